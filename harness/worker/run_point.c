#include "worker/run_point.h"

#include <stdlib.h>

#include "device/ranges.h"
#include "support/memory.h"
#include "support/palette.h"
#include "worker/events.h"
#include "worker/inputs.h"
#include "worker/order.h"
#include "worker/reference.h"
#include "worker/requests.h"
#include "worker/run_variant.h"
#include "worker/setup.h"

typedef struct point_run {
    wm_case *c;
    size_t index;
    variant_set unreported;
    bool has_begun;
    bool healthy;
} point_run;

static void announce(const point_run *self, const variant_set *running, const char *step) {
    cJSON *message = event_create(EVENT_BEGIN);
    json_set_number(message, "point", (double)self->index);
    json_set(message, "variants", variant_set_to_json(running));
    json_set_text(message, "step", step);
    json_set_bool(message, "inputs_on_host", self->c->inputs_on_host);
    event_send(message);
}

static void report(point_run *self, size_t variant, const case_result *result) {
    cJSON *message = event_create(EVENT_RESULT);
    json_set_number(message, "point", (double)self->index);
    json_set_number(message, "variant", (double)variant);
    result_to_json(result, message);
    event_send(message);
    variant_set_remove(&self->unreported, variant);
    self->healthy &= !case_failed(result);
}

static void report_status(point_run *self, size_t variant, case_status status, const char *reason) {
    case_result result;
    case_init(&result, "");
    result.status = status;
    result.note = text_copy(reason);
    report(self, variant, &result);
    case_free(&result);
}

/* The failure of a step that all variants share. */
static void report_outcome(point_run *self) {
    const wm_case *c = self->c;
    for (size_t i = 0; i < c->wanted.count; i++) {
        report_status(self, c->wanted.items[i], c->outcome, c->reason);
    }
}

/* A round needs no reference for variants whose outputs have known checksums. */
static bool needs_reference(const wm_case *c) {
    bool needed = case_is_checking(c) || c->worker->job->pass == PASS_TRIAL;
    for (size_t i = 0; c->worker->job->pass == PASS_SAMPLE && i < c->wanted.count; i++) {
        needed |= job_earlier_result(c->worker->job, c->at, c->wanted.items[i])->checksums == NULL;
    }
    return needed;
}

/* Values that setup did not make for this state may be more than the reference can take. The own
 * inputs come last, so that any state that the reference leaves is theirs. */
static void run_references(wm_case *c) {
    range_push("set-up", palette_rgb(HOST_COLOR), NO_PAYLOAD);
    if (c->variation > INPUTS_FIXED) {
        bool may_retry = case_is_checking(c) && c->variation > INPUTS_GENERATED;
        case_retry_on_failure(c, may_retry ? ATTEMPT_SETUP : ATTEMPT_PLAIN);
        inputs_load(c, OTHER_INPUTS);
        reference_require(c);
        case_retry_on_failure(c, ATTEMPT_PLAIN);
        inputs_load(c, OWN_INPUTS);
    }
    reference_require(c);
}

static void begin_point(point_run *self) {
    wm_case *c = self->c;
    self->has_begun = true;
    announce(self, &c->wanted, "setup");
    bool ok = case_attempt(c, setup_point);
    for (size_t i = 0; i < c->suite->variant_names.count; i++) {
        if (c->skip_reasons[i] != NULL) {
            report_status(self, i, STATUS_SKIPPED, c->skip_reasons[i]);
        }
    }
    if (ok && needs_reference(c)) {
        announce(self, &c->wanted, "the reference");
        ok = case_attempt(c, run_references);
    }
    if (!ok) {
        report_outcome(self);
    }
}

static void run_case(point_run *self, size_t variant) {
    wm_case *c = self->c;
    size_t depth = range_depth();
    char *id = case_id(c->at, variant);
    range_push(id, palette_rgb(c->suite->colors[variant]), NO_PAYLOAD);
    free(id);
    if (!self->has_begun) {
        begin_point(self);
    }
    if (variant_set_has(&self->unreported, variant) && c->worker->job->requests != 0) {
        self->healthy = requests_serve(c);
    } else if (variant_set_has(&self->unreported, variant)) {
        announce(self, &(variant_set){&variant, 1}, NULL);
        run_variant(c, variant);
        report(self, variant, &c->variant.result);
        if (self->healthy) {
            variant_close(c);
        }
    }
    range_pop_to(depth);
}

static void end_point(point_run *self) {
    wm_case *c = self->c;
    if (c->is_set_up) {
        announce(self, &c->wanted, "teardown");
    }
    if (!case_attempt(c, teardown_point)) {
        report_outcome(self);
    }
}

bool run_point(const worker_state *worker, size_t point_index, const char *no_gpu) {
    const point *at = &worker->job->cases.points[point_index];
    const variant_set *variants = &at->variants;
    wm_case *c = allocate(1, sizeof *c);
    case_open(c, worker, at);
    point_run self = {
        .c = c, .index = point_index, .unreported = variant_set_copy(variants), .healthy = true};
    for (size_t i = 0; i < variants->count; i++) {
        if (!variant_set_has(&c->wanted, variants->items[i])) {
            report_status(&self, variants->items[i], STATUS_SKIPPED, no_gpu);
        }
    }
    for (size_t i = 0; self.healthy && i < variants->count; i++) {
        size_t place =
            case_is_checking(c) ? i : balanced_order(variants->count, worker->job->round, i);
        if (variant_set_has(&self.unreported, variants->items[place])) {
            run_case(&self, variants->items[place]);
        }
    }
    if (self.healthy) {
        end_point(&self);
    }
    if (self.healthy) {
        buffers_free(c);
        case_close(c);
        free(c);
    }
    variant_set_free(&self.unreported);
    return self.healthy;
}
