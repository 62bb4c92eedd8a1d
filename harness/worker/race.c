#include "worker/race.h"

#include <stdlib.h>

#include "device/ranges.h"
#include "device/watch.h"
#include "support/memory.h"
#include "support/palette.h"
#include "worker/buffers.h"
#include "worker/calls.h"
#include "worker/check.h"
#include "worker/inspect.h"
#include "worker/outbox.h"
#include "worker/sample.h"

typedef struct race {
    wm_case *c;
    size_t index;
    variant_set unreported;
    bool is_set_up;
    bool is_sound;
} race;

static void announce(const race *self, variant_set at_stake, const char *step) {
    cJSON *message = outbox_message(EVENT_BEGIN);
    json_set_number(message, "point", (double)self->index);
    json_set_number(message, "variants", at_stake);
    json_set_text(message, "step", step);
    outbox_send(message);
}

static void report(race *self, size_t variant, const case_result *result) {
    cJSON *message = outbox_message(EVENT_RESULT);
    json_set_number(message, "point", (double)self->index);
    json_set_number(message, "variant", (double)variant);
    result_to_json(result, message);
    outbox_send(message);
    self->unreported &= ~variant_bit(variant);
    self->is_sound &= !case_failed(result);
}

static void report_all(race *self, variant_set variants, case_status status, const char *reason) {
    case_result result;
    case_init(&result, "");
    result.status = status;
    result.note = text_copy(reason);
    for (size_t i = 0; i < WM_MAX_VARIANTS; i++) {
        if ((variants & variant_bit(i)) != 0) {
            report(self, i, &result);
        }
    }
    case_free(&result);
}

/* ---- The point --------------------------------------------------------------------------- */

static void wait_if_on_gpu(wm_case *c) {
    wm_cuda(c, c->shop->has_gpu ? device_wait() : 0);
}

static void run_setup(wm_case *c) {
    range_push("set-up", palette_rgb(HOST_COLOR), NO_PAYLOAD);
    case_run_step(c, IN_SETUP, c->suite->declared->setup);
    wait_if_on_gpu(c);
}

static void run_commit_and_reference(wm_case *c) {
    range_push("set-up", palette_rgb(HOST_COLOR), NO_PAYLOAD);
    buffers_commit(c);
    if (case_is_checking(c)) {
        check_run_reference(c);
    }
}

static void run_teardown(wm_case *c) {
    case_run_step(c, IN_TEARDOWN, c->suite->declared->teardown);
    wait_if_on_gpu(c);
}

static void set_up_point(race *self) {
    wm_case *c = self->c;
    announce(self, c->wanted, "setup");
    self->is_set_up = case_attempt(c, run_setup);
    for (size_t i = 0; i < WM_MAX_VARIANTS; i++) {
        if (c->skip_reasons[i] != NULL) {
            report_all(self, variant_bit(i), STATUS_SKIPPED, c->skip_reasons[i]);
        }
    }
    if (self->is_set_up) {
        announce(self, c->wanted, case_is_checking(c) ? "the reference" : "setup");
    }
    if (!self->is_set_up || !case_attempt(c, run_commit_and_reference)) {
        report_all(self, c->wanted, c->outcome, c->reason);
    }
}

/* ---- A variant's turn -------------------------------------------------------------------- */

static void run_prepare(wm_case *c) {
    range_push("set-up", c->turn.rgb, NO_PAYLOAD);
    c->step = IN_PREPARE;
    buffers_bring(c);
    if (case_is_checking(c)) {
        check_note_inputs(c);
    }
    run_watched(c, IN_PREPARE, c->turn.declared->prepare);
    call_wait(c);
}

static void run_check(wm_case *c) {
    range_push("check", c->turn.rgb, NO_PAYLOAD);
    check_variant(c);
    inspect_variant(c);
}

static void run_release(wm_case *c) {
    case_run_step(c, IN_RELEASE, c->turn.declared->release);
    call_wait(c);
}

/* A library may swallow a failed allocation, and the wrong result is then only the symptom. */
static void record_outcome(wm_case *c) {
    case_result *result = &c->turn.result;
    result->status = c->outcome;
    text_replace(&result->note, c->outcome != STATUS_OK ? c->reason : NULL);
    if (!c->shop->watching) {
        return;
    }
    watch_switch(false);
    api_use use = watch_read();
    if (c->outcome == STATUS_WRONG && use.failure != 0) {
        char *failure = device_error_text(use.failure);
        result->status = STATUS_ERROR;
        text_append(&result->note, ", ", "after %s failed with %s", use.failed_function, failure);
        free(failure);
    }
}

static void take_turn(race *self, size_t variant) {
    wm_case *c = self->c;
    announce(self, variant_bit(variant), NULL);
    turn_open(c, variant);
    if (c->shop->watching) {
        watch_clear();
    }
    bool prepared = case_attempt(c, run_prepare);
    if (prepared) {
        case_attempt(c, case_is_checking(c) ? run_check : sample_variant);
    }
    record_outcome(c);
    if (prepared && !case_failed(&c->turn.result) && !case_attempt(c, run_release)) {
        record_outcome(c);
    }
    report(self, variant, &c->turn.result);
    if (self->is_sound) {
        turn_close(c);
    }
}

static void run_case(race *self, size_t variant) {
    wm_case *c = self->c;
    size_t depth = range_depth();
    char *id = case_id(c->at, variant);
    range_push(id, palette_rgb(c->suite->colors[variant]), NO_PAYLOAD);
    free(id);
    if (!self->is_set_up) {
        set_up_point(self);
    }
    if ((self->unreported & variant_bit(variant)) != 0) {
        take_turn(self, variant);
    }
    range_pop_to(depth);
}

static void skip_gpu_variants(race *self, const char *reason) {
    wm_case *c = self->c;
    for (size_t i = 0; i < c->suite->variant_names.count; i++) {
        if (!c->suite->declared->variants[i].host) {
            report_all(self, c->wanted & variant_bit(i), STATUS_SKIPPED, reason);
            c->wanted &= ~variant_bit(i);
        }
    }
}

bool race_point(const workshop *shop, size_t point_index, const char *no_gpu) {
    const point *at = &shop->job->cases.points[point_index];
    wm_case *c = allocate(1, sizeof *c);
    case_open(c, shop, at);
    race self = {.c = c, .index = point_index, .unreported = at->variants, .is_sound = true};
    if (!shop->has_gpu) {
        skip_gpu_variants(&self, no_gpu);
    }
    /* Each round starts one variant later, so that none always follows the same other. */
    size_t count = at->suite->variant_names.count;
    size_t first = shop->job->round > 0 ? (size_t)shop->job->round - 1 : 0;
    for (size_t i = 0; self.is_sound && i < count; i++) {
        if ((self.unreported & variant_bit((first + i) % count)) != 0) {
            run_case(&self, (first + i) % count);
        }
    }
    if (self.is_sound && self.is_set_up) {
        announce(&self, c->wanted, "teardown");
        if (!case_attempt(c, run_teardown)) {
            report_all(&self, c->wanted, c->outcome, c->reason);
        }
    }
    if (self.is_sound) {
        buffers_free(c);
        case_close(c);
        free(c);
    }
    return self.is_sound;
}
