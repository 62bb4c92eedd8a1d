#include "worker/check.h"

#include <stdlib.h>

#include "support/clock.h"
#include "worker/calls.h"
#include "worker/guards.h"
#include "worker/inputs.h"
#include "worker/outputs.h"
#include "worker/tolerance.h"
#include "worker/verify.h"

/* A quick variant gets this many calls, for faults that take a few calls to show. */
enum { QUICK_CALLS = 12 };
static const double QUICK_SECONDS = 0.005;

static void note_inputs(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        each->checksum = each->role == INPUT ? buffer_checksum(c, each) : 0;
    }
}

/* The checksums add up, so one wait clears them all. */
static void require_same_inputs(wm_case *c) {
    uint64_t sum = 0;
    for (EACH_BUFFER(each, c)) {
        sum += each->checksum;
    }
    bool changed = buffers_checksum(c, false) != sum;
    for (EACH_BUFFER(each, c)) {
        if (changed && each->role == INPUT && buffer_checksum(c, each) != each->checksum) {
            case_wrong(c, "changed the input %s; if it should, declare that with %sin_place",
                       each->name, case_api_prefix(c));
        }
    }
}

static void make_call(wm_case *c, unsigned char poison) {
    outputs_poison(c, poison);
    call_prepare(c, false);
    call_observed(c);
}

static void make_guarded_call(wm_case *c, unsigned char poison) {
    guards_set(c);
    make_call(c, poison);
    guards_require_intact(c);
    require_same_inputs(c);
    case_run_callback(c, &c->suite->declared->collect);
}

void check_another_call(wm_case *c) {
    make_call(c, POISON);
    verify_call(c);
}

/* Two calls that leave the same bytes over different poison wrote every element, and need only one
 * comparison. So did two that pass a comparison of every element. */
static void check_first_calls(wm_case *c) {
    static const unsigned char POISONS[RESULT_COPIES] = {FIRST_POISON, POISON};
    uint64_t checksums[RESULT_COPIES];
    bool on_host[RESULT_COPIES];
    for (size_t i = 0; i < RESULT_COPIES; i++) {
        make_guarded_call(c, POISONS[i]);
        checksums[i] = buffers_checksum(c, true);
        on_host[i] = (i == 0 || checksums[i] != checksums[0]) &&
                     (case_checks_subset(c) || !verify_on_device(c));
        if (on_host[i]) {
            outputs_download(c, i);
        }
    }
    if (on_host[0] && on_host[1]) {
        c->variant.judged_call = 0;
        outputs_require_written(c);
    }
    for (size_t i = 0; i < RESULT_COPIES; i++) {
        c->variant.judged_call = i + 1;
        if (on_host[i]) {
            verify_copy(c, i);
        }
    }
    c->variant.verified[c->input_set] = (verified_outputs){true, checksums[1]};
}

/* A variant that fails on the other inputs may be stale, which is wrong. Or an untimed step may
 * have worked on the values that it saw, and the calls are right for those. Fresh workers tell
 * which:
 *
 *   ATTEMPT_FIRST_CALL  makes the first call on the other inputs. If that is right, it was stale.
 *   ATTEMPT_PREPARE     runs prepare on them too. If that is right, prepare works on the inputs.
 *   ATTEMPT_SETUP       runs setup for them too. If that is right, the suite's state follows from
 *                       its inputs. Values that were only altered may be invalid, and are dropped.
 */
static check_attempt next_attempt(const wm_case *c) {
    bool by_prepare = case_has_step(c, WM_STEP_PREPARE);
    check_attempt by_setup = c->variation > INPUTS_GENERATED ? ATTEMPT_SETUP : ATTEMPT_PLAIN;
    switch (c->variant.earlier->attempt) {
    case ATTEMPT_PLAIN:
        return by_prepare || by_setup != ATTEMPT_PLAIN ? ATTEMPT_FIRST_CALL : ATTEMPT_PLAIN;
    case ATTEMPT_FIRST_CALL:
        return by_prepare ? ATTEMPT_PREPARE : by_setup;
    case ATTEMPT_PREPARE:
        return by_setup;
    default:
        return ATTEMPT_PLAIN;
    }
}

static void check_other_inputs(wm_case *c) {
    case_retry_on_failure(c, next_attempt(c));
    inputs_load(c, OTHER_INPUTS);
    note_inputs(c);
    make_guarded_call(c, POISON);
    verify_call(c);
    case_retry_on_failure(c, ATTEMPT_PLAIN);
}

static _Noreturn void repeat_first_failure(wm_case *c) {
    const case_result *earlier = c->variant.earlier;
    c->variant.judged_call = 0;
    if (earlier->first_failure == STATUS_WRONG) {
        case_wrong(c, "%s", earlier->note);
    }
    case_fail(c, "%s", earlier->note);
}

void check_before_prepare(wm_case *c) {
    if (c->variant.earlier->attempt == ATTEMPT_PREPARE) {
        case_retry_on_failure(c, next_attempt(c));
    }
    note_inputs(c);
}

void check_variant(wm_case *c) {
    if (c->variant.earlier->attempt == ATTEMPT_FIRST_CALL && c->variant.changes_inputs) {
        check_other_inputs(c);
        repeat_first_failure(c);
    }
    check_first_calls(c);
    if (c->variant.earlier->attempt == ATTEMPT_PREPARE) {
        case_retry_on_failure(c, ATTEMPT_PLAIN);
    }
    if (c->variant.changes_inputs) {
        check_other_inputs(c);
    }
    double end = clock_seconds() + QUICK_SECONDS;
    while (case_can_judge(c) && buffers_written_bytes(c) > 0 && c->variant.calls < QUICK_CALLS &&
           clock_seconds() < end) {
        inputs_load(c, c->variant.changes_inputs ? INPUT_SETS - 1 - c->input_set : c->input_set);
        check_another_call(c);
    }
    inputs_load(c, c->variant.home_set);
}

/* Outputs with the same bytes as the default configuration's need no comparison. */
void check_trial(wm_case *c) {
    make_guarded_call(c, POISON);
    const verified_outputs *known = &c->variant.verified[c->input_set];
    if (!known->known || known->checksum != buffers_checksum(c, true)) {
        check_first_calls(c);
    }
    if (c->variant.changes_inputs) {
        check_other_inputs(c);
        inputs_load(c, c->variant.home_set);
    }
}

void check_no_damage(wm_case *c) {
    call_wait(c);
    guards_require_intact(c);
    require_same_inputs(c);
}

static check_depth depth_reached(const wm_case *c) {
    bool has_output = false;
    for (EACH_BUFFER(each, c)) {
        has_output |= each->role != INPUT;
    }
    if (!case_can_judge(c) || (!has_output && !case_has_step(c, WM_STEP_CHECK))) {
        return CHECKED_NO;
    }
    return case_checks_subset(c) ? CHECKED_SUBSET : CHECKED_FULL;
}

/* A count or a flag beside the real outputs may well be constant, so it takes most of the bytes. */
static void warn_if_constant_passes(wm_case *c) {
    char *names = NULL;
    double bytes = 0;
    for (EACH_BUFFER(each, c)) {
        if (inputs_exist(c) && constant_would_pass(c, each)) {
            text_append(&names, " and ", "%s", each->name);
            bytes += buffer_bytes(each);
        }
    }
    if (2 * bytes > buffers_written_bytes(c)) {
        case_warn(
            &c->variant.result,
            "the check cannot tell a constant from the answer in %s, with %.3g%% of the outputs "
            "checked; use other inputs or a tighter tolerance",
            names, 100 * c->variant.result.checked_fraction);
    }
    free(names);
}

static void explain_attempt(wm_case *c) {
    case_result *result = &c->variant.result;
    check_attempt attempt = c->variant.earlier->attempt;
    if (attempt == ATTEMPT_PREPARE) {
        case_warn(result,
                  "prepare works on the inputs, and that work is not timed; move it into "
                  "the call, or declare the input with %sconstant",
                  case_api_prefix(c));
    } else if (attempt == ATTEMPT_SETUP) {
        text_append(
            &result->note, "; ",
            "its inputs kept their values, since it is right only for those that setup made");
    } else if (c->variant.declared == c->reference_variant) {
        text_append(&result->note, "; ", "this variant is the reference");
    }
}

void check_finish(wm_case *c) {
    guards_require_intact(c);
    case_result *result = &c->variant.result;
    const struct reference_state *reference = &c->references[c->input_set];
    result->checked = depth_reached(c);
    result->checked_fraction = result->checked == CHECKED_NO ? 0
                               : result->checked == CHECKED_FULL
                                   ? 1
                                   : reference->visited / reference->covered;
    result->inputs = c->variant.changes_inputs ? c->variation : INPUTS_FIXED;
    explain_attempt(c);
    warn_if_constant_passes(c);
    verify_save(c);
}
