#include "worker/count.h"

#include <math.h>

#include "explain/units.h"
#include "worker/calls.h"
#include "worker/source_lines.h"

enum { MAX_PASSES = 1000 };

static bool start_counting(const job *task, problem *error) {
    if (task->counting != COUNT_METRICS) {
        return task->counting == COUNT_INSTRUCTIONS ? sass_metrics_start(error)
                                                    : pc_sampling_start(error);
    }
    text_list own = metric_names();
    text_list asked = task->counters != NULL ? text_split(task->counters, ",") : (text_list){0};
    bool ok = range_profiler_start(&own, &asked, error);
    text_list_free(&asked);
    text_list_free(&own);
    return ok;
}

bool count_open(const job *task, problem *error) {
    return counting_load(error) && device_open((int)task->options.device, error) == DEVICE_READY &&
           start_counting(task, error);
}

static void require(wm_case *c, bool ok, const problem *error) {
    if (!ok) {
        case_fail(c, "%s", error->message);
    }
}

/* Starting a pass may disturb the cache, so its state is made afterwards. */
static void count_metrics(wm_case *c) {
    problem error;
    bool done = false;
    require(c, range_profiler_begin_case(&error), &error);
    for (int pass = 0; !done && pass < MAX_PASSES; pass++) {
        require(c, range_profiler_begin_pass(&error), &error);
        if (c->worker->job->options.cache == CACHE_HOT) {
            call_prepare(c, false);
            call_timed_on_host(c, UNTIMED);
        }
        call_prepare(c, true);
        require(c, range_profiler_begin_call(&error), &error);
        call_timed_on_host(c, UNTIMED);
        require(c, range_profiler_end_pass(&c->variant.result.counts, &done, &error), &error);
    }
    if (!done) {
        case_fail(c, "the counters need more than %d passes; ask for fewer", MAX_PASSES);
    }
}

/* The counts do not depend on the cache. */
static void count_instructions(wm_case *c) {
    problem error;
    call_prepare(c, false);
    require(c, sass_metrics_read(NULL, NULL, &error), &error);
    call_timed_on_host(c, UNTIMED);
    line_counter lines = {&c->variant.result.counts};
    bool ok = sass_metrics_read(line_counter_add, &lines, &error);
    line_counter_free(&lines);
    require(c, ok, &error);
}

static void count_stalls(wm_case *c) {
    problem error;
    call_prepare(c, false);
    double nanoseconds = call_timed_on_host(c, UNTIMED);
    call_prepare(c, true);
    require(c, pc_sampling_begin_call(nanoseconds, &error), &error);
    call_timed_on_host(c, UNTIMED);
    line_counter lines = {&c->variant.result.counts};
    bool ok = pc_sampling_end_call(line_counter_add, &lines, &error);
    line_counter_free(&lines);
    require(c, ok, &error);
}

/* The first call loads the kernels. Its time tells the driver that the case is done. */
void count_variant(wm_case *c) {
    static wm_step *const WAYS[] = {[COUNT_METRICS] = count_metrics,
                                    [COUNT_INSTRUCTIONS] = count_instructions,
                                    [COUNT_STALLS] = count_stalls};
    call_prepare(c, false);
    double nanoseconds = call_timed_on_host(c, UNTIMED);
    WAYS[c->worker->job->counting](c);
    case_add_sample(&c->variant.result, c->worker->job->round, fmax(nanoseconds, 1));
}
