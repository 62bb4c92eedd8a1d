#include "worker/arithmetic.h"

#include <stdlib.h>

#include "device/gate.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/number.h"
#include "worker/calls.h"
#include "worker/events.h"
#include "worker/gpu_call.h"
#include "worker/verify.h"

/* A GPU meets its power limit only under dense arithmetic, and takes a while to lower its clock. */
static const double MIN_CEILING_SHARE = 0.6;
static const double SUSTAINED_SECONDS = 1;

/* Between shorter calls the GPU is idle for much of the time, and a longer one is no burst. */
static const double MIN_CALL_NS = 1e5;
static const double MAX_CALL_NS = 1e8;

/* A case must not time out because of these calls. */
static const double MIN_TIMEOUT_SECONDS = 10;

static const double NOTABLE_SLOWDOWN = 1.05;
static const double RECOVERY_SECONDS = 1;

/* Waits for the clock that the worker began with, which a power limit may have lowered since. */
static void recover_clock(wm_case *c) {
    double end = clock_seconds() + RECOVERY_SECONDS;
    double megahertz = 0;
    while (megahertz < 0.99 * c->worker->megahertz && clock_seconds() < end) {
        case_cuda(c, device_settle_clock(&megahertz));
    }
}

static void report_ceiling(flops_kind kind, double rate) {
    run_info environment = run_info_create();
    flops_ceiling_set(&environment.ceilings, kind, rate);
    cJSON *message = event_create(EVENT_CEILING);
    json_set(message, "environment", run_info_to_json(&environment));
    event_send(message);
    record_free(&RUN_INFO, &environment);
}

/* A worker measures each kind once. */
static double require_ceiling(wm_case *c, flops_kind kind) {
    static double rates[FLOPS_KIND_COUNT];
    if (rates[kind] == 0) {
        recover_clock(c);
        rates[kind] = device_measure_flops(kind);
        report_ceiling(kind, rates[kind]);
    }
    return rates[kind];
}

static bool may_meet_power_limit(wm_case *c) {
    const case_result *result = &c->variant.result;
    const job *task = c->worker->job;
    return task->measure_sustained && task->options.timeout >= MIN_TIMEOUT_SECONDS &&
           result->events_ns >= MIN_CALL_NS && result->events_ns <= MAX_CALL_NS &&
           1e9 * result->flops / result->events_ns >=
               MIN_CEILING_SHARE * require_ceiling(c, flops_kind_or_fp32(result->flops_kind));
}

static double time_call(gpu_caller *caller) {
    double nanoseconds = 0;
    call_prepare(caller->c, false);
    caller->gated &= call_on_gpu(caller, UNTIMED, true, NULL);
    case_cuda(caller->c, event_timer_read(&nanoseconds));
    return nanoseconds;
}

/* The median of calls that follow each other for so long, and of three at least. */
static double time_calls(gpu_caller *caller, double seconds) {
    double *times = NULL;
    size_t count = 0;
    for (double end = clock_seconds() + seconds; count < 3 || clock_seconds() < end;) {
        double nanoseconds = time_call(caller);
        *APPEND(times, count) = nanoseconds;
    }
    double median = median_of(times, count);
    free(times);
    return median;
}

static void measure_sustained(wm_case *c) {
    case_result *result = &c->variant.result;
    gpu_caller caller = {c, .gated = result->gated == GATED_YES};
    double burst_ns = time_calls(&caller, 0);
    time_calls(&caller, SUSTAINED_SECONDS / 2);
    result->sustained_ns = time_calls(&caller, SUSTAINED_SECONDS / 2);
    verify_call(c);
    if (result->sustained_ns > NOTABLE_SLOWDOWN * burst_ns) {
        text_append(&result->note, "; ",
                    "a burst is faster than the GPU can sustain: %s at first, and %s after %g s of "
                    "calls",
                    time_label(burst_ns).text, time_label(result->sustained_ns).text,
                    SUSTAINED_SECONDS);
    }
    recover_clock(c);
}

void measure_arithmetic(wm_case *c) {
    const case_result *result = &c->variant.result;
    if (!c->worker->job->has_rounds || c->worker->profiled || c->space == HOST_MEMORY ||
        isnan(result->flops)) {
        return;
    }
    if (result->flops_kind > FLOPS_FP32) {
        require_ceiling(c, result->flops_kind);
    }
    if (may_meet_power_limit(c)) {
        measure_sustained(c);
    }
}
