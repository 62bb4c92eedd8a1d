#include "worker/probes.h"

#include <stdlib.h>

#include "stats/estimate.h"
#include "support/clock.h"
#include "worker/calls.h"
#include "worker/check.h"
#include "worker/guards.h"
#include "worker/inputs.h"
#include "worker/outputs.h"
#include "worker/verify.h"

/* A probe makes no further call once it has taken this long. */
static const double PROBE_SECONDS = 1;

/* ---- Reads past an input ----------------------------------------------------------------- */

static bool passes_between(wm_case *c, size_t extreme) {
    guards_set_extreme(c, extreme);
    return case_attempt(c, check_another_call);
}

/* The guards are blamed only if the failure comes and goes with them. */
static _Noreturn void explain_failure(wm_case *c, size_t extreme) {
    char *first = text_copy(c->reason);
    size_t call = c->variant.judged_call;
    case_recover(c);
    guards_set(c);
    bool follows_guards = case_attempt(c, check_another_call) && !passes_between(c, extreme);
    c->variant.judged_call = call;
    c->outcome = STATUS_WRONG;
    free(c->reason);
    c->reason = text_format(
        "%s%s", follows_guards ? "reads past the end or before the start of an input: " : "",
        first);
    free(first);
    case_rethrow(c);
}

static void probe_guards(wm_case *c) {
    guards_require_intact(c);
    double end = clock_seconds() + PROBE_SECONDS;
    for (size_t extreme = 0; extreme < GUARD_EXTREMES && clock_seconds() < end; extreme++) {
        if (!passes_between(c, extreme)) {
            if (c->outcome == STATUS_WRONG) {
                explain_failure(c, extreme);
            }
            case_rethrow(c);
        }
    }
}

/* ---- Work in reset ----------------------------------------------------------------------- */

static bool reset_leaves_the_answer(wm_case *c) {
    outputs_poison(c, POISON);
    inputs_restore(c);
    uint64_t before = buffers_checksum(c, true);
    call_prepare(c, false);
    uint64_t after = buffers_checksum(c, true);
    call_observed(c);
    verify_call(c);
    return after != before && after == buffers_checksum(c, true);
}

/* Reset sees one set of values, and the call another. In-place buffers hold the call's all along,
 * since reset may clear them. */
static void change_inputs_after_reset(wm_case *c) {
    case_retry_on_failure(c, ATTEMPT_RESET);
    outputs_poison(c, POISON);
    inputs_restore(c);
    inputs_load(c, OTHER_INPUTS);
    call_wait(c);
    run_traced(c, WM_STEP_RESET);
    call_wait(c);
    inputs_load(c, OWN_INPUTS);
    call_wait(c);
    call_observed(c);
    verify_call(c);
    case_retry_on_failure(c, ATTEMPT_PLAIN);
}

static void probe_reset(wm_case *c) {
    if (c->variant.earlier->attempt == ATTEMPT_RESET || reset_leaves_the_answer(c)) {
        case_warn(&c->variant.result,
                  "reset works on the inputs, and that work is not timed; move "
                  "it into the call, or use %sin_place or %sconstant",
                  case_api_prefix(c), case_api_prefix(c));
    } else if (c->variant.changes_inputs) {
        change_inputs_after_reset(c);
    }
}

/* ---- Remembered results ------------------------------------------------------------------ */

static double time_one_call(wm_case *c) {
    outputs_poison(c, POISON);
    call_prepare(c, true);
    return call_timed_on_host(c, (int64_t)c->variant.calls);
}

/* A cache that is keyed by the inputs' content is always right, so only its time gives it away. The
 * values are new ones that have no reference. A CPU learns the branches of values that repeat. On a
 * shared GPU a few calls are faster than the rest by chance, so the repeats count by their median.
 */
static void probe_memory_of_inputs(wm_case *c) {
    enum { MIN_TRIES = 3, MAX_TRIES = 15, SLACK_NS = 15000, PYTHON_SLACK_NS = 200000 };
    /* Loading the values takes an interpreter out of the CPU's caches. */
    double slack = c->suite->declared->is_python ? PYTHON_SLACK_NS : SLACK_NS;
    double factor = c->space == HOST_MEMORY ? 8 : 1.5;
    double first = INFINITY;
    double again = 0;
    double repeats[MAX_TRIES];
    double end = clock_seconds() + PROBE_SECONDS;
    for (size_t tries = 0; tries < MAX_TRIES && first > factor * again + slack &&
                           (tries < MIN_TRIES || clock_seconds() < end);
         tries++) {
        inputs_load(c, INPUT_SETS + 1 + tries);
        first = fmin(first, time_one_call(c));
        repeats[tries] = time_one_call(c);
        again = median_of(repeats, tries + 1);
    }
    inputs_load(c, OWN_INPUTS);
    if (first > factor * again + slack) {
        case_warn(&c->variant.result,
                  "a call on new input values takes %s by the host's clock, and one on the same "
                  "values again %s; it may remember results",
                  time_label(first).text, time_label(again).text);
    }
}

void probe_variant(wm_case *c) {
    if (!case_can_judge(c) || !inputs_exist(c)) {
        return;
    }
    probe_guards(c);
    if (case_has_step(c, WM_STEP_RESET)) {
        probe_reset(c);
    }
    if (c->variant.changes_inputs && !c->worker->profiled) {
        probe_memory_of_inputs(c);
    }
}
