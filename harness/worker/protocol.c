#include "worker/protocol.h"

#include <stdlib.h>

#include "results/fields.h"
#include "support/memory.h"
#include "support/number.h"

const case_result *job_earlier_result(const job *self, const point *at, size_t variant) {
    static const case_result NOTHING_KNOWN = {0};
    char *id = case_id(at, variant);
    const case_result *found = run_find(self->earlier, id);
    free(id);
    return found != NULL ? found : &NOTHING_KNOWN;
}

/* Only what steers a worker, and only where there is some. */
static void add_earlier(cJSON *array, const case_result *known) {
    if (known->inputs == INPUTS_UNKNOWN && known->parameters == NULL && known->runs_on != ON_HOST) {
        return;
    }
    cJSON *item = json_append_object(array);
    json_set_text(item, "case", known->id);
    json_set_number(item, "inputs", known->inputs);
    json_set_number(item, "runs_on", known->runs_on);
    json_set_number(item, "timer", known->timer);
    json_set_number(item, "events_ns", known->events_ns);
    json_set_number(item, "attempt", known->attempt);
    json_set_number(item, "first_failure", known->first_failure);
    json_set_text(item, "checksums", known->checksums);
    json_set_text(item, "note", known->note);
    json_set_text(item, "parameters", known->parameters);
}

static void read_earlier(const cJSON *item, run *earlier) {
    case_result *known = run_add(earlier, json_text(item, "case"));
    known->inputs = (input_variation)json_number(item, "inputs");
    known->runs_on = (processor)json_number(item, "runs_on");
    known->timer = (case_timer)json_number(item, "timer");
    known->events_ns = json_number(item, "events_ns");
    known->attempt = (check_attempt)json_number(item, "attempt");
    known->first_failure = (case_status)json_number(item, "first_failure");
    text_replace(&known->checksums, json_text(item, "checksums"));
    text_replace(&known->note, json_text(item, "note"));
    text_replace(&known->parameters, json_text(item, "parameters"));
}

cJSON *job_to_json(const job *self) {
    cJSON *object = must_have(cJSON_CreateObject());
    settings_write(&self->options, object);
    json_set_number(object, "pass", self->pass);
    json_set_number(object, "captured_calls", self->captured_calls);
    json_set_number(object, "counting", self->counting);
    json_set_text(object, "counters", self->counters);
    json_set_number(object, "round", self->round);
    json_set_bool(object, "has_rounds", self->has_rounds);
    json_set_text(object, "cache_key", hash_label(self->cache_key).text);
    json_set_number(object, "requests", self->requests);
    json_set_number(object, "start_event", self->start_event);
    json_set_number(object, "cutoff_ns", self->cutoff_ns);
    json_set_bool(object, "require_gpu", self->require_gpu);
    json_set_bool(object, "measure_ceilings", self->measure_ceilings);
    json_set_bool(object, "measure_sustained", self->measure_sustained);
    cJSON *earlier = cJSON_AddArrayToObject(object, "earlier");
    cJSON *points = cJSON_AddArrayToObject(object, "points");
    for (const point *at = self->cases.points; at < self->cases.points + self->cases.count; at++) {
        cJSON *item = json_append_object(points);
        json_set_text(item, "suite", at->suite->name);
        json_set_text(item, "path", at->path);
        json_set(item, "variants", variant_set_to_json(&at->variants));
        json_set_bool(item, "ungated", at->ungated);
        for (size_t i = 0; i < at->variants.count; i++) {
            add_earlier(earlier, job_earlier_result(self, at, at->variants.items[i]));
        }
    }
    return object;
}

bool job_from_json(const catalog *suites, const cJSON *object, job *self, run *earlier,
                   problem *error) {
    *self = (job){.earlier = earlier,
                  .pass = (pass_kind)json_number(object, "pass"),
                  .captured_calls = (int)json_number(object, "captured_calls"),
                  .counting = (counting_way)json_number(object, "counting"),
                  .counters = json_text(object, "counters"),
                  .round = (int)json_number(object, "round"),
                  .has_rounds = json_true(object, "has_rounds"),
                  .cache_key = strtoull(json_text(object, "cache_key"), NULL, 16),
                  .requests = (int)json_number(object, "requests"),
                  .start_event = (int)json_number(object, "start_event"),
                  .cutoff_ns = json_number(object, "cutoff_ns"),
                  .require_gpu = json_true(object, "require_gpu"),
                  .measure_sustained = json_true(object, "measure_sustained"),
                  .measure_ceilings = json_true(object, "measure_ceilings")};
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_get(object, "earlier")) {
        read_earlier(item, earlier);
    }
    cJSON_ArrayForEach(item, json_get(object, "points")) {
        point *added = APPEND(self->cases.points, self->cases.count);
        added->path = text_copy(json_text(item, "path"));
        added->variants = variant_set_from_json(json_get(item, "variants"));
        added->ungated = json_true(item, "ungated");
        if (!catalog_find(suites, json_text(item, "suite"), &added->suite, error)) {
            return false;
        }
    }
    return settings_read(&self->options, object, error);
}

void result_to_json(const case_result *self, cJSON *object) {
    fields_to_json(&CASE_FIELDS, self, object);
    cJSON *kernels = cJSON_AddArrayToObject(object, "kernels");
    for (size_t i = 0; i < self->kernel_count; i++) {
        fields_to_json(&KERNEL_FIELDS, &self->kernels[i], json_append_object(kernels));
    }
    cJSON *phases = cJSON_AddArrayToObject(object, "phases");
    for (size_t i = 0; i < self->phase_count; i++) {
        fields_to_json(&PHASE_FIELDS, &self->phases[i], json_append_object(phases));
    }
    counts_to_json(&self->counts, object);
    if (self->round_count > 0) {
        const round_samples *samples = &self->rounds[0];
        json_set(object, "times", cJSON_CreateDoubleArray(samples->times, (int)samples->count));
    }
}

bool result_merge_json(case_result *self, const cJSON *object, int round, problem *error) {
    bool ok = fields_from_json(&CASE_FIELDS, object, self, error) &&
              counts_from_json(object, &self->counts, error);
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_get(object, "kernels")) {
        kernel_summary *kernel = APPEND(self->kernels, self->kernel_count);
        fields_clear(&KERNEL_FIELDS, kernel);
        ok = ok && fields_from_json(&KERNEL_FIELDS, item, kernel, error);
    }
    cJSON_ArrayForEach(item, json_get(object, "phases")) {
        phase_time *phase = APPEND(self->phases, self->phase_count);
        ok = ok && fields_from_json(&PHASE_FIELDS, item, phase, error);
    }
    cJSON_ArrayForEach(item, json_get(object, "times")) {
        case_add_sample(self, round, item->valuedouble);
    }
    return ok;
}

case_metric metric_of(const settings *options, const suite *owner, size_t variant) {
    bool wall = options->metric == METRIC_OF_SUITE ? owner->declared->metric == WM_METRIC_WALL
                                                   : options->metric == METRIC_ALL_WALL;
    return wall || owner->declared->variants[variant]->host ? METRIC_WALL : METRIC_GPU;
}
