#include "tuner/tuning.h"

#include <math.h>
#include <stdlib.h>

#include "driver/interrupt.h"
#include "driver/new_run.h"
#include "driver/passes.h"
#include "support/hash.h"
#include "support/memory.h"
#include "tune/cubin_cache.h"

static bool has_tunable(const point *at, bool on_host) {
    bool found = false;
    for (size_t i = 0; i < at->variants.count; i++) {
        size_t variant = at->variants.items[i];
        found |= at->suite->parameters[variant].names.count > 0 &&
                 at->suite->declared->variants[variant]->host == on_host;
    }
    return found;
}

bool plan_keep_tunable(plan *points, problem *error) {
    for (point *at = points->points; at < points->points + points->count; at++) {
        for (size_t i = at->variants.count; i-- > 0;) {
            size_t variant = at->variants.items[i];
            if (!has_tunable(at, at->suite->declared->variants[variant]->host)) {
                variant_set_remove(&at->variants, variant);
            }
        }
    }
    plan_tidy(points);
    return points->count > 0 ||
           BAD_INPUT(error, "no selected variant has parameters, so there is nothing to tune; "
                            "`list --suites` shows those that have");
}

static bool open_case(tuning *owner, tuned_case *self, problem *error) {
    char *id = case_id(self->at, self->variant);
    self->checked = run_find(&owner->checks, id);
    free(id);
    self->parameters = &self->at->suite->parameters[self->variant];
    self->log.tried.width = self->shared.width = self->parameters->names.count;
    point_space_open(&self->space, self->parameters, self->at->path);
    const wm_variant_builder *declared = self->at->suite->declared->variants[self->variant];
    if (!point_space_survey(&self->space, error) ||
        (variant_has_source(declared) &&
         !kernel_source_read(&declared->source, &self->source, error))) {
        return WITHIN(error, "%s", self->checked->id);
    }
    if (self->parameters->names.count > 0) {
        self->search = tuning_search_create(&self->space.space, (uint64_t)owner->budget.seed,
                                            (size_t)owner->budget.trials);
    }
    return true;
}

bool tuning_open(tuning *self, char **command, problem *error) {
    run_begin(&self->checks, &self->points, &self->options, command);
    self->cases = allocate(self->checks.cases.count, sizeof *self->cases);
    const plan *points = &self->points;
    for (const point *at = points->points; at < points->points + points->count; at++) {
        for (size_t i = 0; i < at->variants.count; i++) {
            tuned_case *added = &self->cases[self->count++];
            *added = (tuned_case){at, at->variants.items[i]};
            if (!open_case(self, added, error)) {
                return false;
            }
        }
    }
    return true;
}

static void free_case(tuned_case *self) {
    for (size_t i = 0; i < self->trial_count; i++) {
        free(self->trials[i].note);
    }
    for (size_t i = 0; i < self->finalist_count; i++) {
        case_free(&self->finalists[i].result);
    }
    if (self->search != NULL) {
        tuning_search_free(self->search);
    }
    free(self->trials);
    free(self->finalists);
    free(self->obstacle);
    trial_log_free(&self->log);
    configuration_set_free(&self->shared);
    kernel_source_free(&self->source);
    point_space_close(&self->space);
}

void tuning_free(tuning *self) {
    trial_worker_stop(&self->worker);
    if (self->journal != NULL) {
        fclose(self->journal);
    }
    for (EACH_TUNED_CASE(each, self)) {
        free_case(each);
    }
    free(self->cases);
    cJSON_Delete(self->table);
    run_free(&self->checks);
    plan_free(&self->points);
}

/* Without a GPU, only host variants can be tuned. */
static bool require_means(tuning *self, problem *error) {
    const run_info *info = &self->checks.info;
    bool any = false;
    for (EACH_TUNED_CASE(each, self)) {
        if (each->checked->runs_on == ON_GPU && info->gpu.name == NULL) {
            text_replace(&each->obstacle, info->no_gpu);
        } else if (each->source.text != NULL &&
                   !(nvrtc_load(error) && cubin_cache_require(error))) {
            return false;
        }
        any |= case_is_tunable(each);
    }
    return any || LACKING(error, "%s", info->no_gpu);
}

bool tuning_check_defaults(tuning *self, problem *error) {
    session checking = {.suites = self->suites,
                        .results = &self->checks,
                        .options = self->options,
                        .require_gpu = self->require_gpu};
    checking.options.rounds = 0;
    if (!session_run(&checking, error)) {
        return false;
    }
    const run_info *info = &self->checks.info;
    self->progress = checking.progress;
    self->worker = (trial_worker){.options = self->options,
                                  .cache_key = hash_text(0, info->program_fingerprint),
                                  .conditions = conditions_unknown()};
    return interrupted() || ((info->timer == NULL ||
                              settings_set(&self->worker.options, "timer", info->timer, error)) &&
                             require_means(self, error));
}

uint64_t tuning_fingerprint(const tuning *self) {
    uint64_t key = hash_text(0, self->checks.info.program_fingerprint);
    for (EACH_TUNED_CASE(each, self)) {
        key = hash_at(key, each->source.checksum);
    }
    return key;
}

bool tuning_require_same_sources(const tuning *self, problem *error) {
    bool ok = true;
    for (EACH_TUNED_CASE(each, self)) {
        if (ok && each->source.text != NULL) {
            kernel_source now;
            ok = kernel_source_read(&each->at->suite->declared->variants[each->variant]->source,
                                    &now, error) &&
                 (now.checksum == each->source.checksum ||
                  LACKING(error, "%s or a header of it changed during the tuning", now.name));
            kernel_source_free(&now);
        }
    }
    return ok;
}

static bool has_failure(const tuned_case *self) {
    bool found = case_failed(self->checked) || self->obstacle_is_failure || self->found_no_more;
    for (size_t i = 0; i < self->trial_count; i++) {
        found |= self->trials[i].status > STATUS_SKIPPED;
    }
    for (size_t i = 0; i < self->finalist_count; i++) {
        found |= case_failed(&self->finalists[i].result);
    }
    return found;
}

bool tuning_succeeded(const tuning *self) {
    bool any_tuned = false;
    bool any_lost = false;
    for (EACH_TUNED_CASE(each, self)) {
        any_tuned |= each->search != NULL && case_best(each) != NULL;
        any_lost |= case_best(each) == NULL && has_failure(each);
    }
    return any_tuned && !any_lost;
}

bool case_is_tunable(const tuned_case *self) {
    return self->search != NULL && self->obstacle == NULL;
}

bool cases_share_variant(const tuned_case *a, const tuned_case *b) {
    return a->parameters == b->parameters;
}

void case_add_trial(tuned_case *self, trial made, bool by_search) {
    if (!trial_log_add(&self->log, made.chosen.at, made.time_ns)) {
        free(made.note);
        return;
    }
    *APPEND(self->trials, self->trial_count) = made;
    if (by_search) {
        tuning_search_tell(self->search, made.chosen.at, made.time_ns);
        self->searched++;
        self->seconds += made.seconds;
    }
}

trial *case_find_trial(const tuned_case *self, const parameter_choice *chosen) {
    ssize_t position =
        self->trial_count > 0 ? configuration_find(&self->log.tried, chosen->at) : -1;
    return position >= 0 ? &self->trials[position] : NULL;
}

const finalist *case_find_finalist(const tuned_case *self, const parameter_choice *chosen) {
    for (size_t i = 0; i < self->finalist_count; i++) {
        if (configurations_equal(&self->finalists[i].chosen, chosen)) {
            return &self->finalists[i];
        }
    }
    return NULL;
}

const finalist *case_best(const tuned_case *self) {
    const finalist *warned = NULL;
    for (size_t i = 0; self->finalists != NULL && i < self->finalist_count; i++) {
        const finalist *each = &self->finalists[i];
        if (case_has_time(&each->result) && each->result.warning == NULL) {
            return each;
        }
        warned = warned == NULL && case_has_time(&each->result) ? each : warned;
    }
    return warned;
}

double case_least_trial_ns(const tuned_case *self) {
    return self->trial_count > 0 ? self->log.times[self->log.ranking[0]] : NAN;
}
