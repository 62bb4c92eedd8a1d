#include "worker/setup.h"

#include <stdlib.h>

#include "device/cache.h"
#include "device/ranges.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/palette.h"
#include "worker/inputs.h"
#include "worker/variation.h"

/* A setup that takes longer is not run again for other values. */
static const double MAX_SETUP_SECONDS = 5;

static void wait_if_on_gpu(wm_case *c) {
    case_cuda(c, c->worker->has_gpu ? device_wait() : 0);
}

static void run_setup(wm_case *c) {
    c->variation = INPUTS_FIXED;
    case_cuda(c, c->worker->has_gpu ? cache_save_settings(&c->cache_before) : 0);
    case_run_step(c, WM_STEP_SETUP);
    wait_if_on_gpu(c);
    c->is_set_up = true;
    inputs_commit(c);
}

void teardown_point(wm_case *c) {
    if (c->is_set_up) {
        c->is_set_up = false;
        case_run_step(c, WM_STEP_TEARDOWN);
        wait_if_on_gpu(c);
    }
    case_cuda(c, c->cache_before != NULL ? cache_restore_settings(c->cache_before) : 0);
}

static void run_other_setup(wm_case *other) {
    run_setup(other);
    variation_keep_values(other);
}

/* Setups never overlap, since a suite may keep its state in globals. A failure of this one costs
 * only the other values. */
static bool set_up_other(wm_case *other) {
    bool ok = case_attempt(other, run_other_setup);
    ok = case_attempt(other, teardown_point) && ok;
    for (EACH_BUFFER(each, other)) {
        for (int i = 0; i < SPACE_COUNT; i++) {
            allocation_free(&each->working[i]);
        }
    }
    return ok;
}

static void start_again(wm_case *c) {
    teardown_point(c);
    wm_case earlier = *c;
    case_open(c, earlier.worker, earlier.at);
    c->attempt_exit = earlier.attempt_exit;
    c->outcome = STATUS_OK;
    buffers_free(&earlier);
    case_close(&earlier);
}

/* The point's own setup comes last, so that it is the one whose state the variants get. */
static bool set_up_with_other(wm_case *c, input_variation variation) {
    wm_case *other = allocate(1, sizeof *other);
    case_open(other, c->worker, c->at);
    other->setup_variation = variation;
    bool has_values = set_up_other(other);
    bool finished = case_attempt(c, run_setup);
    bool adopted = finished && has_values && variation_adopt(c, other);
    buffers_free(other);
    case_close(other);
    free(other);
    if (!finished) {
        case_rethrow(c);
    }
    return adopted;
}

/* Other values for everything are tried first, and then other values for the generated inputs
 * alone, which seldom change the work. */
static void find_variation(wm_case *c) {
    double start = clock_seconds();
    run_setup(c);
    if (!case_can_judge(c) || !buffers_fit_twice(c)) {
        return;
    }
    if (variation_needs_setup(c, false) && clock_seconds() < start + MAX_SETUP_SECONDS) {
        start_again(c);
        if (!set_up_with_other(c, INPUTS_SETUP) && variation_needs_setup(c, true)) {
            start_again(c);
            set_up_with_other(c, INPUTS_SETUP_GENERATED);
        }
    }
    variation_finish(c);
}

static bool is_by_setup(input_variation variation) {
    return variation == INPUTS_SETUP || variation == INPUTS_SETUP_GENERATED;
}

static void repeat_variation(wm_case *c, input_variation variation) {
    if (is_by_setup(variation)) {
        set_up_with_other(c, variation);
    } else {
        run_setup(c);
    }
    if (variation > INPUTS_FIXED) {
        variation_finish(c);
    }
}

void setup_point(wm_case *c) {
    range_push("set-up", palette_rgb(HOST_COLOR), NO_PAYLOAD);
    const job *task = c->worker->job;
    input_variation found = INPUTS_UNKNOWN;
    check_attempt attempt = ATTEMPT_PLAIN;
    for (size_t i = 0; i < c->wanted.count; i++) {
        const case_result *earlier = job_earlier_result(task, c->at, c->wanted.items[i]);
        found = earlier->inputs > found ? earlier->inputs : found;
        attempt = earlier->attempt;
    }
    if (task->fixed_inputs || attempt == ATTEMPT_SETUP) {
        c->setup_variation =
            attempt == ATTEMPT_SETUP && is_by_setup(found) ? found : INPUTS_UNKNOWN;
        run_setup(c);
    } else if (case_is_checking(c) || (task->pass == PASS_TRIAL && found == INPUTS_UNKNOWN)) {
        find_variation(c);
    } else {
        repeat_variation(c, found);
    }
}
