/* Orders work by stream, gives it its times, and does it. */
#include "queue.h"

#include <stdlib.h>
#include <string.h>

/* The head of the list of all streams. */
static struct CUstream_st legacy;

#define EACH_STREAM(each)                                                                          \
    cudaStream_t each = &legacy;                                                                   \
    each != NULL;                                                                                  \
    each = each->next

/* What is held up, in the order of its launches; and when the first spinning kernel gives up. */
static fake_work pending[FAKE_QUEUE_LENGTH];
static size_t pending_count;
static uint64_t next_timeout;

static uint64_t later(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

cudaStream_t fake_add_stream(bool non_blocking) {
    cudaStream_t added = malloc(sizeof *added);
    if (added != NULL) {
        *added = (struct CUstream_st){.non_blocking = non_blocking, .next = legacy.next};
        legacy.next = added;
    }
    return added;
}

cudaStream_t fake_stream(cudaStream_t stream) {
    return stream == NULL || stream == cudaStreamLegacy ? &legacy : stream;
}

static bool are_ordered(cudaStream_t a, cudaStream_t b) {
    return a == b || (a == &legacy && !b->non_blocking) || (b == &legacy && !a->non_blocking);
}

/* Returns false if that is not known yet. */
static bool find_idle_time(cudaStream_t stream, uint64_t *time) {
    bool held = false;
    for (EACH_STREAM(each)) {
        if (are_ordered(stream, each)) {
            held |= each->held;
            *time = later(*time, each->idle_at);
        }
    }
    return !held;
}

static bool find_start(const fake_work *work, uint64_t *start) {
    bool waits = work->kind == WORK_WAIT;
    *start = later(work->queued_at, waits ? work->event->time : 0);
    return find_idle_time(work->stream, start) &&
           (!waits || work->event->reached >= work->awaited_record);
}

static bool find_end(const fake_work *work, uint64_t start, uint64_t *end) {
    const fake_kernel *kernel = &work->kernel;
    uint64_t tracing = fake_context.on_work != NULL ? kernel->traced_nanoseconds : 0;
    bool is_slowed = fake_context.counting != FAKE_NOT_COUNTING && kernel->listing != NULL;
    *end = start + kernel->nanoseconds + tracing + (is_slowed ? FAKE_COUNTING_NS : 0) +
           (fake_context.evicted ? kernel->cold_nanoseconds : 0);
    if (kernel->until == NULL || *end <= fake_context.now) {
        return true;
    }
    if (kernel->until(work->argument)) {
        *end = later(start, fake_context.now);
        return true;
    }
    next_timeout = *end < next_timeout ? *end : next_timeout;
    return false;
}

/* After a fault the device does nothing more. */
static void finish(const fake_work *work, uint64_t start, uint64_t end) {
    work->stream->idle_at = end;
    if (work->kind == WORK_RECORD) {
        work->event->reached++;
        work->event->time = end;
    }
    if (fake_context.fault != cudaSuccess) {
        return;
    }
    fake_context.fault = work->kernel.fault;
    fake_context.has_persisting_lines |=
        fake_context.has_set_aside && work->stream->window.accessPolicyWindow.num_bytes > 0;
    if (fake_context.counting != FAKE_NOT_COUNTING && work->kind == WORK_KERNEL) {
        fake_context.on_counted(&work->kernel);
    }
    fake_context.evicted &= work->kernel.cold_nanoseconds == 0;
    if (work->kernel.run != NULL) {
        work->kernel.run(work->argument);
    }
    if (fake_context.on_work != NULL) {
        fake_context.on_work(work, start, end);
    }
}

/* Does all the work that nothing holds up. */
static void drain(void) {
    for (EACH_STREAM(each)) {
        each->held = false;
    }
    next_timeout = UINT64_MAX;
    size_t kept = 0;
    for (const fake_work *work = pending; work < pending + pending_count; work++) {
        uint64_t start = 0;
        uint64_t end = 0;
        if (find_start(work, &start) && find_end(work, start, &end)) {
            finish(work, start, end);
        } else {
            work->stream->held = true;
            pending[kept++] = *work;
        }
    }
    pending_count = kept;
}

/* The first pass sees what the host wrote, such as the gate's flag, at the time that it did. */
void fake_host_work(uint64_t nanoseconds) {
    drain();
    fake_context.now += nanoseconds;
    drain();
}

bool fake_is_held(void) {
    drain();
    return pending_count > 0;
}

/* A host that is waiting cannot release a spinning kernel. */
static void wait_for_timeout(void) {
    fake_host_work(next_timeout - fake_context.now);
}

cudaError_t fake_queue(fake_work work, cudaStream_t stream) {
    if (work.kernel.argument_bytes > sizeof work.argument) {
        return cudaErrorInvalidValue;
    }
    fake_host_work(FAKE_LAUNCH_NS + (fake_context.on_work != NULL ? FAKE_TRACING_NS : 0));
    while (pending_count == FAKE_QUEUE_LENGTH) {
        wait_for_timeout();
    }
    work.stream = fake_stream(stream);
    work.queued_at = fake_context.now;
    work.correlation = fake_context.correlation;
    if (work.event != NULL) {
        work.event->queued += work.kind == WORK_RECORD;
        work.awaited_record = work.event->queued;
    }
    if (work.kernel.argument != NULL) {
        memcpy(work.argument, work.kernel.argument, work.kernel.argument_bytes);
    }
    pending[pending_count++] = work;
    drain();
    return cudaSuccess;
}

bool fake_stream_is_idle(cudaStream_t stream) {
    drain();
    uint64_t idle_at = 0;
    return find_idle_time(fake_stream(stream), &idle_at) && idle_at <= fake_context.now;
}

cudaError_t fake_wait_for_stream(cudaStream_t stream) {
    drain();
    uint64_t idle_at = 0;
    while (!find_idle_time(fake_stream(stream), &idle_at)) {
        wait_for_timeout();
    }
    fake_host_work(later(idle_at, fake_context.now) - fake_context.now);
    fake_context.sticky_error = fake_context.fault;
    return fake_context.sticky_error;
}

cudaError_t fake_wait_for_device(void) {
    for (EACH_STREAM(each)) {
        fake_wait_for_stream(each);
    }
    return fake_context.sticky_error;
}
