#include "worker/calls.h"

#include <string.h>

#include "device/ranges.h"
#include "device/watch.h"
#include "support/clock.h"
#include "support/memory.h"
#include "worker/buffers.h"

void call_wait(wm_case *c) {
    if (!c->turn.declared->host) {
        wm_cuda(c, device_wait());
    }
}

void call_prepare(wm_case *c, bool like_a_sample) {
    buffers_restore(c);
    run_watched(c, IN_CALL, c->turn.declared->reset);
    if (like_a_sample && !c->turn.declared->host && c->shop->job->options.cache == CACHE_COLD) {
        if (c->turn.declared->reset != NULL) {
            call_wait(c);
        }
        wm_cuda(c, device_evict_cache());
    }
    call_wait(c);
}

size_t call_open_range(wm_case *c, int64_t number) {
    size_t depth = range_depth();
    range_push("call", c->turn.rgb, number);
    c->turn.call_depth = depth + 1;
    return depth;
}

void call_launch(wm_case *c) {
    c->turn.declared->call(c);
}

void run_watched(wm_case *c, step_kind step, wm_step *action) {
    if (!c->shop->watching) {
        case_run_step(c, step, action);
        return;
    }
    watch_switch(true);
    case_run_step(c, step, action);
    watch_switch(false);
    /* A library with a runtime of its own keeps its launch errors from ours. */
    api_use use = watch_read();
    if (use.failure != 0 && strstr(use.failed_function, "Launch") != NULL) {
        wm_cuda(c, use.failure);
    }
}

static void mark_phase(wm_case *c, const char *name) {
    *APPEND(c->turn.marks, c->turn.mark_count) =
        (phase_mark){name != NULL ? text_copy(name) : NULL,
                     c->shop->watching ? watch_read().correlation : 0, clock_nanoseconds()};
}

void call_observed(wm_case *c, int64_t number) {
    turn_drop_marks(c);
    size_t depth = call_open_range(c, number);
    run_watched(c, IN_CALL, c->turn.declared->call);
    mark_phase(c, NULL);
    call_wait(c);
    range_pop_to(depth);
}

void wm_phase(wm_case *c, const char *name) {
    /* A host variant may double as the reference, and a call may be captured in prepare. */
    if (c->step != IN_CALL || c->turn.call_depth == 0 || range_depth() < c->turn.call_depth) {
        return;
    }
    if (name == NULL || *name == '\0') {
        wm_fail(c, "a phase needs a name");
    }
    range_pop_to(c->turn.call_depth);
    range_push(name, c->turn.rgb, NO_PAYLOAD);
    if (case_is_checking(c)) {
        mark_phase(c, name);
    }
}

struct CUstream_st *wm_stream_at(wm_case *c, size_t index) {
    if (index >= WM_MAX_STREAMS) {
        wm_fail(c, "there is no stream %zu; the last is %d", index, WM_MAX_STREAMS - 1);
    }
    for (; c->shop->has_gpu && c->turn.stream_count <= index; c->turn.stream_count++) {
        wm_cuda(c, device_stream(c->turn.stream_count, &c->turn.streams[c->turn.stream_count]));
    }
    return c->turn.streams[index];
}

struct CUstream_st *wm_stream(wm_case *c) {
    return wm_stream_at(c, 0);
}
