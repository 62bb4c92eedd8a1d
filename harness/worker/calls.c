#include "worker/calls.h"

#include <string.h>

#include "device/api_trace.h"
#include "device/cache.h"
#include "device/ranges.h"
#include "support/clock.h"
#include "support/memory.h"
#include "worker/inputs.h"
#include "worker/source_kernels.h"

void call_wait(wm_case *c) {
    if (c->space == DEVICE_MEMORY) {
        case_cuda(c, device_wait());
    }
}

void call_begin_variant(wm_case *c) {
    c->step = WM_STEP_PREPARE;
    source_kernels_load(c);
    inputs_prepare(c);
    case_cuda(c, c->space == DEVICE_MEMORY ? cache_save_settings(&c->variant.cache_before) : 0);
    call_wait(c);
}

void call_end_variant(wm_case *c) {
    case_run_step(c, WM_STEP_RELEASE);
    call_wait(c);
    case_cuda(c, c->space == DEVICE_MEMORY ? cache_restore_settings(c->variant.cache_before) : 0);
}

void call_prepare(wm_case *c, bool like_a_sample) {
    case_run_callback(c, &c->suite->declared->discard);
    c->variant.keeps_cache = false;
    inputs_restore(c);
    if (case_has_step(c, WM_STEP_RESET)) {
        call_wait(c);
        run_traced(c, WM_STEP_RESET);
        call_wait(c);
    }
    if (like_a_sample && c->space == DEVICE_MEMORY && c->worker->job->options.cache == CACHE_COLD) {
        case_cuda(c, cache_evict());
    }
    call_wait(c);
}

size_t call_open_range(wm_case *c, int64_t number) {
    size_t depth = range_depth();
    range_push(number == UNTIMED ? "untimed call" : "call", c->variant.rgb, number);
    variant_drop_marks(c);
    c->variant.judged_call = ++c->variant.calls;
    c->variant.call_depth = depth + 1;
    return depth;
}

/* Where the API is traced, work from another thread counts as late unless this says a call is
 * running. */
void call_launch(wm_case *c) {
    run_traced(c, WM_STEP_CALL);
}

double call_timed_on_host(wm_case *c, int64_t number) {
    size_t depth = call_open_range(c, number);
    int64_t start = clock_nanoseconds();
    call_launch(c);
    call_wait(c);
    int64_t end = clock_nanoseconds();
    range_pop_to(depth);
    return (double)(end - start);
}

void run_traced(wm_case *c, wm_step_kind step) {
    if (!c->worker->tracing_api) {
        case_run_step(c, step);
        return;
    }
    api_trace_switch(true);
    case_run_step(c, step);
    api_trace_switch(false);
    /* A library with a runtime of its own keeps its launch errors from ours. */
    api_use use = api_trace_read();
    if (use.failure != 0 && strstr(use.failed_function, "Launch") != NULL) {
        case_cuda(c, use.failure);
    }
}

static void mark_phase(wm_case *c, const char *name) {
    *APPEND(c->variant.marks, c->variant.mark_count) = (phase_mark){
        name != NULL ? text_copy(name) : NULL,
        c->worker->tracing_api ? api_trace_read().correlation : 0, clock_nanoseconds()};
}

void call_observed(wm_case *c) {
    size_t depth = call_open_range(c, (int64_t)c->variant.calls);
    run_traced(c, WM_STEP_CALL);
    mark_phase(c, NULL);
    call_wait(c);
    range_pop_to(depth);
}

void wm_phase(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NOTHING);
    /* A host variant may double as the reference, and a call may be captured in prepare. */
    if (c->step != WM_STEP_CALL || c->variant.call_depth == 0 ||
        range_depth() < c->variant.call_depth) {
        return;
    }
    if (name == NULL || *name == '\0') {
        case_fail(c, "a phase needs a name");
    }
    range_pop_to(c->variant.call_depth);
    range_push(name, c->variant.rgb, NO_PAYLOAD);
    if (case_is_checking(c)) {
        mark_phase(c, name);
    }
}

struct CUstream_st *wm_stream_at(wm_case *c, size_t index) {
    RETURN_ON_FAILURE(c, NULL);
    if (index >= WM_MAX_STREAMS) {
        case_fail(c, "there is no stream %zu; the last is %d", index, WM_MAX_STREAMS - 1);
    }
    for (; c->worker->has_gpu && c->variant.stream_count <= index; c->variant.stream_count++) {
        case_cuda(c, device_stream(c->variant.stream_count,
                                   &c->variant.streams[c->variant.stream_count]));
    }
    return c->variant.streams[index];
}

struct CUstream_st *wm_stream(wm_case *c) {
    return wm_stream_at(c, 0);
}
