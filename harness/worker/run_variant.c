#include "worker/run_variant.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "device/api_trace.h"
#include "device/ranges.h"
#include "device/trace.h"
#include "worker/arithmetic.h"
#include "worker/calls.h"
#include "worker/capture.h"
#include "worker/check.h"
#include "worker/configuration.h"
#include "worker/count.h"
#include "worker/cross_check.h"
#include "worker/inputs.h"
#include "worker/inspect.h"
#include "worker/probes.h"
#include "worker/sample.h"
#include "worker/verify.h"

static void choose_inputs(wm_case *c) {
    variant_run *self = &c->variant;
    bool varies = c->variation > INPUTS_FIXED;
    bool on_other = case_is_checking(c) && varies && self->earlier->attempt == ATTEMPT_PREPARE;
    self->home_set = on_other ? OTHER_INPUTS : OWN_INPUTS;
    self->changes_inputs = varies && !on_other && self->earlier->inputs != INPUTS_FIXED;
    for (EACH_BUFFER(each, c)) {
        each->given_to_variant[HOST_MEMORY] = false;
        each->given_to_variant[DEVICE_MEMORY] = false;
    }
    inputs_load(c, self->home_set);
}

static void run_prepare(wm_case *c) {
    range_push("set-up", c->variant.rgb, NO_PAYLOAD);
    configuration_choose(c);
    choose_inputs(c);
    call_begin_variant(c);
    verify_begin(c);
    if (case_is_checking(c) || c->worker->job->pass == PASS_TRIAL) {
        check_before_prepare(c);
    }
    run_traced(c, WM_STEP_PREPARE);
    call_wait(c);
}

static void run_check(wm_case *c) {
    range_push("check", c->variant.rgb, NO_PAYLOAD);
    check_variant(c);
    bool blocks = inspect_variant(c);
    probe_variant(c);
    cross_check_timers(c, blocks);
    measure_arithmetic(c);
    c->variant.judged_call = 0;
    check_finish(c);
}

static void run_trial(wm_case *c) {
    check_trial(c);
    sample_variant(c);
}

/* What each kind of pass does with a variant that is prepared. */
static wm_step *const PASSES[] = {[PASS_CHECK] = run_check,
                                  [PASS_SAMPLE] = sample_variant,
                                  [PASS_CAPTURE] = capture_variant,
                                  [PASS_TRIAL] = run_trial,
                                  [PASS_COUNT] = count_variant};

/* A variant that is wrong from its first call needs no number. */
static void name_call(wm_case *c) {
    char **note = &c->variant.result.note;
    size_t call = c->variant.judged_call;
    int round = c->worker->job->round;
    if (case_is_checking(c)) {
        if (call > 1) {
            text_append(note, ", ", "in call %zu of the check pass", call);
        }
    } else if (call > 0) {
        text_append(note, ", ", "in call %zu of round %d", call, round);
    } else {
        text_append(note, ", ", "in round %d", round);
    }
}

/* A wrong result may be only the symptom: of a failed allocation that a library ignored, or of
 * work that another thread has yet to launch. */
static void explain_by_api(wm_case *c) {
    enum { LATE_WORK_US = 20000 };
    static const char LATE[] = "work arrived after the call returned, from another thread";
    case_result *result = &c->variant.result;
    api_trace_switch(false);
    if (case_failed(result) && c->space == DEVICE_MEMORY) {
        usleep(LATE_WORK_US);
    }
    api_use use = api_trace_read();
    if (result->status == STATUS_WRONG && use.failure != 0) {
        char *failure = device_error_text(use.failure);
        result->status = STATUS_ERROR;
        text_append(&result->note, ", ", "after %s failed with %s", use.failed_function, failure);
        free(failure);
    }
    if (use.late_launches > 0 && case_failed(result)) {
        if (strstr(result->note, "arrived after") == NULL) {
            text_append(&result->note, "; ", "%s", LATE);
        }
    } else if (use.late_launches > 0 && c->step != WM_STEP_RELEASE) {
        case_warn(result, "%s, so a time may leave it out", LATE);
    }
}

static void record_outcome(wm_case *c) {
    case_result *result = &c->variant.result;
    result->status = c->outcome;
    if (c->outcome != STATUS_OK) {
        text_replace(&result->note, c->reason);
    }
    if (c->outcome == STATUS_WRONG && c->worker->job->pass != PASS_TRIAL) {
        name_call(c);
    }
    if (c->worker->tracing_api) {
        explain_by_api(c);
    }
}

void run_variant(wm_case *c, size_t variant) {
    variant_open(c, variant);
    if (c->worker->tracing) {
        trace_discard();
    }
    if (c->worker->tracing_api) {
        api_trace_clear();
    }
    bool prepared = case_attempt(c, run_prepare);
    if (prepared) {
        case_attempt(c, PASSES[c->worker->job->pass]);
    }
    record_outcome(c);
    c->variant.judged_call = 0;
    if (prepared && !case_failed(&c->variant.result) && !case_attempt(c, call_end_variant)) {
        record_outcome(c);
    }
    if (!case_failed(&c->variant.result)) {
        verify_end(c);
    }
}
