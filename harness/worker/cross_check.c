#include "worker/cross_check.h"

#include "device/api_trace.h"
#include "device/gate.h"
#include "support/clock.h"
#include "worker/buffers.h"
#include "worker/calls.h"
#include "worker/gpu_call.h"
#include "worker/outputs.h"
#include "worker/verify.h"

/* Events read this much more than CUPTI at most, for launching a graph, starting a copy engine or
 * joining streams. */
static const double EVENTS_OFFSET_NS = 12000;
static const double EVENTS_OFFSET_SHARE = 0.03;

/* CUPTI gives way to events where it adds more than this share to a call, and more than that
 * offset. It takes many records to do so, and more where the host sets the pace. */
static const double MAX_TRACING_SHARE = 0.1;
enum { MANY_RECORDS = 8, MANY_UNGATED_RECORDS = 256 };

/* A framework takes this many times as long as C to launch the same work. */
static const double PYTHON_LAUNCH_FACTOR = 20;

/* A wait for an idle device returns well within this. */
static const double IDLE_WAIT_NS = 15000;

/* A doubt stands only if this many calls all raise it, unless they take this long. */
enum { CONFIRMING_CALLS = 5 };
static const double CONFIRMING_SECONDS = 2;

/* In nanoseconds. Noise only adds, so of several calls each member is the least. */
typedef struct observation {
    double span; /* by CUPTI; 0 without it */
    double events;
    double unrecorded; /* what the events saw beyond the span */
    double cpu;        /* in the call, outside the CUDA API as far as that is known */
    double after_events;
    double until_idle;
    size_t records;
    api_use use; /* of one call */
} observation;

static api_use use_since(const wm_case *c, api_use before) {
    api_use after = c->worker->tracing_api ? api_trace_read() : before;
    return (api_use){.calls = after.calls - before.calls,
                     .nanoseconds = after.nanoseconds - before.nanoseconds,
                     .host_functions = after.host_functions - before.host_functions,
                     .prefetches = after.prefetches - before.prefetches};
}

/* Returns whether the gate held. */
static bool observe(gpu_caller *caller, bool traced, observation *seen) {
    wm_case *c = caller->c;
    outputs_poison(c, POISON);
    call_prepare(c, true);
    api_use before = c->worker->tracing_api ? api_trace_read() : (api_use){0};
    call_times times;
    case_cuda(c, traced ? trace_mark_begin() : 0);
    bool held = call_on_gpu(caller, (int64_t)c->variant.calls, true, &times);
    case_cuda(c, traced ? trace_mark_end() : 0);
    traced_call call = {0};
    problem fault;
    if (traced && !trace_collect(&call, 1, &fault)) {
        case_fail(c, "%s", fault.message);
    }
    *seen = (observation){.span = span_of(call),
                          .after_events = times.after_events,
                          .until_idle = times.until_idle,
                          .records = call.count,
                          .use = use_since(c, before)};
    case_cuda(c, event_timer_read(&seen->events));
    seen->unrecorded = seen->events - seen->span;
    seen->cpu = times.in_call - (double)seen->use.nanoseconds;
    verify_call(c);
    return held;
}

/* Turns the gate off if it does not hold. */
static observation observe_once(gpu_caller *caller, bool traced) {
    observation seen;
    while (!observe(caller, traced, &seen)) {
        caller->gated = !gate_has_failed(caller);
    }
    return seen;
}

static void keep_least(observation *least, const observation *seen) {
    least->span = fmin(least->span, seen->span);
    least->events = fmin(least->events, seen->events);
    least->unrecorded = fmin(least->unrecorded, seen->unrecorded);
    least->cpu = fmin(least->cpu, seen->cpu);
    least->after_events = fmin(least->after_events, seen->after_events);
    least->until_idle = fmin(least->until_idle, seen->until_idle);
}

typedef bool doubt(const gpu_caller *caller, const observation *seen);

static bool doubt_stands(gpu_caller *caller, observation *least, doubt *raised) {
    double end = clock_seconds() + CONFIRMING_SECONDS;
    for (int calls = 1; calls < CONFIRMING_CALLS && raised(caller, least) && clock_seconds() < end;
         calls++) {
        observation seen = observe_once(caller, caller->c->worker->tracing);
        keep_least(least, &seen);
    }
    return raised(caller, least);
}

/* Without the gate, events also hold the host's time before the first launch. */
static bool cupti_misses_work(const gpu_caller *caller, const observation *seen) {
    return caller->c->worker->tracing && caller->gated &&
           seen->unrecorded > EVENTS_OFFSET_NS + EVENTS_OFFSET_SHARE * seen->span;
}

static bool both_miss_work(const gpu_caller *caller, const observation *seen) {
    (void)caller;
    return seen->after_events > IDLE_WAIT_NS &&
           seen->after_events > 1.05 * seen->span + IDLE_WAIT_NS;
}

static bool cpu_dwarfs_gpu(const gpu_caller *caller, const observation *seen) {
    enum { TRACED_CALL_NS = 2000, MIN_CPU_NS = 50000, MIN_UNTRACED_CPU_NS = 200000 };
    const worker_state *worker = caller->c->worker;
    double gpu = worker->tracing && (!caller->gated || seen->span > seen->events) ? seen->span
                                                                                  : seen->events;
    double allowed = worker->tracing_api ? MIN_CPU_NS + TRACED_CALL_NS * (double)seen->use.calls
                                         : MIN_UNTRACED_CPU_NS;
    return seen->cpu >
           (worker->tracing_api ? 3 : 5) * gpu +
               allowed * (caller->c->suite->declared->is_python ? PYTHON_LAUNCH_FACTOR : 1);
}

static double events_without_tracing(gpu_caller *caller) {
    problem fault;
    double least = INFINITY;
    bool ok = trace_switch(false, &fault);
    for (int i = 0; ok && i < 3; i++) {
        least = fmin(least, observe_once(caller, false).events);
    }
    if (!ok || !trace_switch(true, &fault)) {
        case_fail(caller->c, "%s", fault.message);
    }
    return least;
}

static bool cupti_slows_call(gpu_caller *caller, observation *seen, bool blocks) {
    bool events_see_all = seen->unrecorded > -EVENTS_OFFSET_SHARE * seen->span;
    /* A record costs a microsecond or two at most. */
    bool could_matter = 3000 * (double)seen->records > MAX_TRACING_SHARE * seen->span;
    if (blocks || !events_see_all || !could_matter ||
        seen->records < (caller->gated ? MANY_RECORDS : MANY_UNGATED_RECORDS)) {
        return false;
    }
    if (!caller->gated) {
        return true;
    }
    seen->events = events_without_tracing(caller);
    return seen->span - seen->events > fmax(MAX_TRACING_SHARE * seen->events, EVENTS_OFFSET_NS);
}

static void use_events(case_result *result, const char *reason) {
    result->timer = TIMED_BY_EVENTS;
    text_append(&result->note, "; ", "timed by events, since %s", reason);
}

static void warn_of_cpu(case_result *result, const observation *seen, const char *where) {
    case_warn(result, "its gpu time leaves out the CPU's work in %s; its wall time is %s", where,
              time_label(seen->until_idle).text);
}

static void choose_timer(gpu_caller *caller, observation *seen, bool blocks) {
    case_result *result = &caller->c->variant.result;
    result->timer = TIMED_BY_CUPTI;
    bool misses_work = doubt_stands(caller, seen, cupti_misses_work);
    if (seen->use.prefetches > 0) {
        use_events(result, "CUPTI has no record of a prefetch");
    } else if (misses_work && seen->use.host_functions > 0) {
        warn_of_cpu(result, seen, "a host function on the stream");
    } else if (misses_work) {
        use_events(result,
                   "CUPTI has no record of some of its work, as when the device launches it");
    } else if (cupti_slows_call(caller, seen, blocks)) {
        use_events(result, "CUPTI slows a call of so many kernels");
    }
    result->cupti_ns = seen->span;
}

void cross_check_timers(wm_case *c, bool blocks) {
    case_result *result = &c->variant.result;
    result->gated = GATED_NO;
    if (result->metric != METRIC_GPU || c->worker->profiled) {
        return;
    }
    gpu_caller caller = {c, .gated = !blocks};
    observation seen = observe_once(&caller, c->worker->tracing);
    result->timer = TIMED_BY_EVENTS;
    if (c->worker->tracing) {
        choose_timer(&caller, &seen, blocks);
    }
    result->events_ns = seen.events;
    if (doubt_stands(&caller, &seen, both_miss_work)) {
        case_warn(result,
                  "its time leaves out work on a stream that the harness does not know; its wall "
                  "time is %s. Use wm_stream_at, or join the stream to one of those with an event",
                  time_label(seen.until_idle).text);
    }
    if (doubt_stands(&caller, &seen, cpu_dwarfs_gpu)) {
        warn_of_cpu(result, &seen, "the call");
    }
    result->gated = caller.gated ? GATED_YES : GATED_NO;
}
