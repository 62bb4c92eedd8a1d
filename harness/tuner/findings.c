#include "tuner/findings.h"

#include <math.h>
#include <stdlib.h>

#include "results/summary.h"
#include "support/memory.h"
#include "tune/summary.h"
#include "tune/tuned_table.h"
#include "tuner/overall.h"

static void set_interval(cJSON *row, const char *key, const char *low_key, const char *high_key,
                         interval measured) {
    json_set_measured(row, key, measured.value);
    json_set_measured(row, low_key, measured.low);
    json_set_measured(row, high_key, measured.high);
}

static void describe_finalist(cJSON *row, const tuned_case *owner, const finalist *timed) {
    json_set(row, "parameters", configuration_to_json(owner->parameters, &timed->chosen));
    set_interval(row, "time_ns", "ci_low_ns", "ci_high_ns", timed->result.estimate.time);
    json_set_text(row, "warning", timed->result.warning);
}

static void set_ratio(cJSON *row, const case_result *self, const case_result *best) {
    json_set_measured(row, "ratio",
                      best != NULL ? self->estimate.time.value / best->estimate.time.value : NAN);
    json_set_bool(row, "tie", case_ties_with(self, best));
}

/* NULL unless it has a time. */
static const case_result *default_of(const tuned_case *self) {
    const finalist *found = case_find_finalist(self, &self->parameters->defaults);
    return found != NULL && case_has_time(&found->result) ? &found->result : NULL;
}

/* ---- One case ---------------------------------------------------------------------------- */

static void add_best(cJSON *rows, const tuned_case *self) {
    const finalist *best = case_best(self);
    const case_result *baseline = default_of(self);
    cJSON *row = json_append_object(rows);
    json_set_text(row, "case", self->checked->id);
    describe_finalist(row, self, best);
    json_set_measured(row, "default_time_ns",
                      baseline != NULL ? baseline->estimate.time.value : NAN);
    set_interval(row, "gain", "gain_low", "gain_high",
                 baseline == NULL ? (interval){NAN, NAN, NAN}
                 : baseline == &best->result
                     ? (interval){1, 1, 1}
                     : estimate_ratio(&baseline->estimate, &best->result.estimate));
    size_t ties = 0;
    for (size_t i = 0; i < self->finalist_count; i++) {
        ties += case_ties_with(&self->finalists[i].result, &best->result);
    }
    json_set_number(row, "ties", (double)ties);
}

static cJSON *leaders_of(const tuned_case *self) {
    cJSON *rows = must_have(cJSON_CreateArray());
    const finalist *best = case_best(self);
    for (size_t i = 0; i < self->finalist_count; i++) {
        const finalist *each = &self->finalists[i];
        if (case_has_time(&each->result)) {
            const trial *made = case_find_trial(self, &each->chosen);
            cJSON *row = json_append_object(rows);
            describe_finalist(row, self, each);
            set_ratio(row, &each->result, &best->result);
            json_set_bool(row, "best", each == best);
            json_set_bool(row, "default", &each->result == default_of(self));
            json_set_number(row, "trial", (double)(made - self->trials) + 1);
            json_set_measured(row, "trial_time_ns", made->time_ns);
        }
    }
    return rows;
}

static cJSON *failures_of(const tuned_case *self) {
    cJSON *rows = must_have(cJSON_CreateArray());
    for (const trial *each = self->trials; each < self->trials + self->trial_count; each++) {
        if (each->status != STATUS_OK) {
            cJSON *row = json_append_object(rows);
            json_set(row, "parameters", configuration_to_json(self->parameters, &each->chosen));
            json_set_number(row, "trial", (double)(each - self->trials) + 1);
            json_set_text(row, "status", STATUS_NAMES[each->status]);
            json_set_text(row, "note", each->note);
        }
    }
    return rows;
}

/* The case's own log still has the times of finalists that failed later. */
static cJSON *sensitivity_of(const tuned_case *self) {
    const finalist *best = case_best(self);
    if (best == NULL) {
        return must_have(cJSON_CreateArray());
    }
    trial_log log = {.tried.width = self->parameters->names.count};
    for (size_t i = 0; i < self->trial_count; i++) {
        trial_log_add(&log, self->trials[i].chosen.at, self->trials[i].time_ns);
    }
    cJSON *rows = tuning_sensitivity(&self->space.space, &log,
                                     (size_t)(case_find_trial(self, &best->chosen) - self->trials));
    trial_log_free(&log);
    return rows;
}

static char *note_on(const tuned_case *self) {
    const finalist *best = case_best(self);
    char *note = NULL;
    text_replace(&note, self->obstacle);
    if (best != NULL && best->result.checked == CHECKED_NO) {
        text_append(&note, "; ", "the suite has no reference, so no trial's outputs were checked");
    }
    if (self->found_no_more) {
        text_append(&note, "; ",
                    "sampling found no other valid configuration, though there may be more; give "
                    "the parameters fewer values");
    }
    if (self->disturbance != NULL) {
        text_append(&note, "; ", "times may be off, since %s", self->disturbance);
    }
    return note;
}

static void add_case(cJSON *rows, const tuned_case *self) {
    size_t dropped = 0;
    for (size_t i = 0; i < self->trial_count; i++) {
        dropped += self->trials[i].dropped;
    }
    cJSON *failures = failures_of(self);
    char *note = note_on(self);
    cJSON *row = json_append_object(rows);
    json_set_text(row, "case", self->checked->id);
    json_set_number(row, "configurations", tuning_search_size(self->search));
    json_set_number(row, "trials", (double)self->searched);
    json_set_number(row, "extra_trials", (double)(self->trial_count - self->searched));
    json_set_number(row, "failed", cJSON_GetArraySize(failures));
    json_set_number(row, "dropped", (double)dropped);
    json_set_measured(row, "seconds", self->seconds);
    json_set_text(row, "note", note);
    json_set(row, "leaders", leaders_of(self));
    json_set(row, "sensitivity", sensitivity_of(self));
    json_set(row, "failures", failures);
    free(note);
}

/* ---- Across cases ------------------------------------------------------------------------ */

static void add_variant(cJSON *rows, const tuned_case *self, const case_result *winner) {
    const finalist *best = case_best(self);
    const case_result *baseline = default_of(self);
    bool is_rival = winner != NULL && winner->runs_on == best->result.runs_on;
    cJSON *row = json_append_object(rows);
    json_set_text(row, "variant", self->checked->variant);
    describe_finalist(row, self, best);
    set_ratio(row, &best->result, is_rival ? winner : NULL);
    json_set_measured(row, "default_time_ns",
                      baseline != NULL ? baseline->estimate.time.value : NAN);
}

static void add_point(cJSON *rows, const tuned_case *first) {
    const tuned_case *end = first + first->at->variants.count;
    case_span bests = {0};
    for (const tuned_case *each = first; each < end; each++) {
        if (case_best(each) != NULL) {
            *APPEND(bests.items, bests.count) = (case_result *)&case_best(each)->result;
        }
    }
    if (bests.count > 1) {
        const case_result *winner = point_winner(bests);
        char *name = text_format("%s%s", first->at->suite->name, first->at->path);
        cJSON *row = json_append_object(rows);
        json_set_text(row, "point", name);
        json_set_text(row, "winner", winner != NULL ? winner->variant : NULL);
        cJSON *variants = must_have(cJSON_AddArrayToObject(row, "variants"));
        for (const tuned_case *each = first; each < end; each++) {
            if (case_best(each) != NULL) {
                add_variant(variants, each, winner);
            }
        }
        free(name);
    }
    free(bests.items);
}

static void add_overall(cJSON *rows, const tuning *self, const tuned_case *first) {
    overall_choice best = overall_best(self, first);
    overall_choice baseline = overall_losses(self, first, &first->parameters->defaults);
    bool exists = !isnan(best.worst_loss);
    char *name = text_format("%s/%s", first->checked->suite, first->checked->variant);
    cJSON *row = json_append_object(rows);
    json_set_text(row, "variant", name);
    json_set_number(row, "points", (double)best.points);
    json_set(row, "parameters",
             exists ? configuration_to_json(first->parameters, &best.chosen) : cJSON_CreateNull());
    json_set_measured(row, "worst_ratio", best.worst_loss);
    json_set_text(row, "worst_case", exists ? best.worst_case->checked->id : NULL);
    json_set_measured(row, "mean_ratio", best.mean_loss);
    json_set_measured(row, "default_worst_ratio", baseline.worst_loss);
    json_set_measured(row, "default_mean_ratio", baseline.mean_loss);
    free(name);
}

static double sum_of(const cJSON *rows, const char *key) {
    double sum = 0;
    for (const cJSON *row = rows->child; row != NULL; row = row->next) {
        sum += json_number(row, key);
    }
    return sum;
}

cJSON *tuning_findings(const tuning *self) {
    cJSON *best = must_have(cJSON_CreateArray());
    cJSON *cases = must_have(cJSON_CreateArray());
    cJSON *points = must_have(cJSON_CreateArray());
    cJSON *overall = must_have(cJSON_CreateArray());
    for (EACH_TUNED_CASE(each, self)) {
        if (each->search != NULL) {
            add_case(cases, each);
        }
        if (each->search != NULL && case_best(each) != NULL) {
            add_best(best, each);
        }
        if (each == self->cases || each[-1].at != each->at) {
            add_point(points, each);
        }
        if (overall_starts_at(self, each)) {
            add_overall(overall, self, each);
        }
    }
    cJSON *findings = must_have(cJSON_CreateObject());
    json_set_number(findings, "trials", sum_of(cases, "trials"));
    json_set_number(findings, "failed", sum_of(cases, "failed"));
    json_set_text(findings, "gpu", self->checks.info.gpu.name);
    json_set(findings, "best", best);
    json_set(findings, "points", points);
    json_set(findings, "overall", overall);
    json_set(findings, "cases", cases);
    return findings;
}
