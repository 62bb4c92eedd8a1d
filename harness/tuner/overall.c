#include "tuner/overall.h"

#include <math.h>

#include "driver/interrupt.h"
#include "tuner/live_search.h"

enum { BATCH = 24, MAX_BATCHES = 4, MAX_RANK = 256, SHARED_FINALISTS = 3 };

/* NaN where the configuration has no time. */
typedef double loss_function(const tuned_case *at, const parameter_choice *chosen);

static bool takes_part(const tuned_case *each, const tuned_case *first) {
    return cases_share_variant(each, first) && !isnan(case_least_trial_ns(each));
}

bool overall_starts_at(const tuning *self, const tuned_case *first) {
    size_t before = 0;
    size_t after = 0;
    for (EACH_TUNED_CASE(each, self)) {
        before += each < first && takes_part(each, first);
        after += each > first && takes_part(each, first);
    }
    return takes_part(first, first) && before == 0 && after > 0;
}

static overall_choice losses_by(loss_function *loss_at, const tuning *self, const tuned_case *first,
                                const parameter_choice *chosen) {
    overall_choice found = {*chosen};
    double log_sum = 0;
    for (EACH_TUNED_CASE(each, self)) {
        if (takes_part(each, first)) {
            double loss = loss_at(each, chosen);
            found.points++;
            found.worst_case = loss > found.worst_loss ? each : found.worst_case;
            found.worst_loss = fmax(found.worst_loss, loss);
            log_sum += log(loss);
        }
    }
    found.mean_loss = exp(log_sum / (double)found.points);
    found.worst_loss = isnan(log_sum) ? NAN : found.worst_loss;
    return found;
}

static void keep_better(overall_choice *best, overall_choice other) {
    if ((isnan(best->worst_loss) && !isnan(other.worst_loss)) ||
        other.worst_loss < best->worst_loss ||
        (other.worst_loss == best->worst_loss && other.mean_loss < best->mean_loss)) {
        *best = other;
    }
}

/* ---- Before the finals ------------------------------------------------------------------- */

static double trial_loss(const tuned_case *at, const parameter_choice *chosen) {
    const trial *made = case_find_trial(at, chosen);
    return made != NULL ? made->time_ns / case_least_trial_ns(at) : NAN;
}

/* Before the extra trials, any configuration that may work counts as the best. */
static double hopeful_loss(const tuned_case *at, const parameter_choice *chosen) {
    return case_find_trial(at, chosen) != NULL          ? trial_loss(at, chosen)
           : space_allows(&at->space.space, chosen->at) ? 1
                                                        : NAN;
}

/* Each point's fastest, then each point's second, and so on; no more than a search has tried. */
static configuration_set leaders_of_points(const tuning *self, const tuned_case *first) {
    configuration_set leaders = {.width = first->parameters->names.count};
    size_t wanted = 0;
    for (EACH_TUNED_CASE(each, self)) {
        wanted = takes_part(each, first) && each->searched > wanted ? each->searched : wanted;
    }
    wanted = wanted < BATCH ? wanted : BATCH;
    for (size_t rank = 0; rank < MAX_RANK; rank++) {
        for (EACH_TUNED_CASE(each, self)) {
            if (takes_part(each, first) && rank < each->trial_count && leaders.count < wanted) {
                const parameter_choice *chosen = &each->trials[each->log.ranking[rank]].chosen;
                if (!isnan(losses_by(hopeful_loss, self, first, chosen).worst_loss)) {
                    configuration_add(&leaders, chosen->at);
                }
            }
        }
    }
    return leaders;
}

static void share_next_best(tuning *self, const tuned_case *first) {
    overall_choice best = {.worst_loss = NAN};
    for (size_t i = 0; i < first->trial_count; i++) {
        const parameter_choice *chosen = &first->trials[i].chosen;
        if (configuration_find(&first->shared, chosen->at) < 0) {
            keep_better(&best, losses_by(trial_loss, self, first, chosen));
        }
    }
    for (EACH_TUNED_CASE(each, self)) {
        if (takes_part(each, first) && !isnan(best.worst_loss)) {
            configuration_add(&each->shared, best.chosen.at);
        }
    }
}

/* Frees the batch. */
static bool try_everywhere(tuning *self, const tuned_case *first, configuration_set batch,
                           problem *error) {
    bool ok = true;
    for (EACH_TUNED_CASE(each, self)) {
        ok = ok && (!takes_part(each, first) || make_extra_trials(self, each, &batch, error));
    }
    configuration_set_free(&batch);
    return ok;
}

typedef struct variant_points {
    const tuning *owner;
    const tuned_case *first;
} variant_points;

static bool may_work_everywhere(const uint32_t *positions, const void *context) {
    const variant_points *self = context;
    parameter_choice chosen = configuration_from(self->first->parameters, positions);
    return !isnan(losses_by(hopeful_loss, self->owner, self->first, &chosen).worst_loss);
}

/* The same search as at one point, with the worst loss for a time. It learns from the
 * configurations that have been tried at every point. */
static configuration_set next_batch(const tuning *self, const tuned_case *first) {
    search_space space = first->space.space;
    space.is_valid = may_work_everywhere;
    space.context = &(variant_points){self, first};
    configuration_set listed = {.width = space.count};
    for (size_t i = 0; space.listed != NULL && i < space.listed->count; i++) {
        if (may_work_everywhere(configuration_at(space.listed, i), space.context)) {
            configuration_add(&listed, configuration_at(space.listed, i));
        }
    }
    space.listed = space.listed != NULL ? &listed : NULL;
    tuning_search *search = tuning_search_create(&space, (uint64_t)self->budget.seed, 0);
    for (size_t i = 0; i < first->trial_count; i++) {
        double loss = losses_by(trial_loss, self, first, &first->trials[i].chosen).worst_loss;
        if (!isnan(loss)) {
            tuning_search_tell(search, first->trials[i].chosen.at, loss);
        }
    }
    configuration_set batch = {.width = space.count};
    parameter_choice chosen;
    while (batch.count < BATCH && tuning_search_ask(search, &batch, chosen.at)) {
        configuration_add(&batch, chosen.at);
    }
    tuning_search_free(search);
    configuration_set_free(&listed);
    return batch;
}

/* Up to half as many trials again as the searches had, unless those left nothing untried. */
static size_t batches_for(const tuning *self, const tuned_case *first) {
    size_t trials = 0;
    for (EACH_TUNED_CASE(each, self)) {
        if (takes_part(each, first) && (double)each->searched != tuning_search_size(each->search)) {
            trials = each->searched > trials ? each->searched : trials;
        }
    }
    return trials / 2 / BATCH < MAX_BATCHES ? trials / 2 / BATCH : MAX_BATCHES;
}

/* The leaders come first, but the best compromise is often a leader nowhere. */
static bool choose_for_variant(tuning *self, const tuned_case *first, problem *error) {
    progress_say(&self->progress, "%s/%s: looking for one configuration for all points",
                 first->checked->suite, first->checked->variant);
    bool ok = try_everywhere(self, first, leaders_of_points(self, first), error);
    for (size_t i = 1; ok && i < batches_for(self, first) && !interrupted(); i++) {
        ok = try_everywhere(self, first, next_batch(self, first), error);
    }
    for (size_t i = 0; i < SHARED_FINALISTS; i++) {
        share_next_best(self, first);
    }
    return ok;
}

bool overall_choose_candidates(tuning *self, problem *error) {
    for (EACH_TUNED_CASE(each, self)) {
        if (!interrupted() && overall_starts_at(self, each) &&
            !choose_for_variant(self, each, error)) {
            return false;
        }
    }
    return true;
}

/* ---- After them -------------------------------------------------------------------------- */

/* As at one point, a configuration with a warning cannot win where one without it has a time. */
static double final_loss(const tuned_case *at, const parameter_choice *chosen) {
    const finalist *timed = case_find_finalist(at, chosen);
    const finalist *best = case_best(at);
    if (timed == NULL || !case_has_time(&timed->result) ||
        (timed->result.warning != NULL && best->result.warning == NULL)) {
        return NAN;
    }
    return timed->result.estimate.time.value / best->result.estimate.time.value;
}

overall_choice overall_losses(const tuning *self, const tuned_case *first,
                              const parameter_choice *chosen) {
    return losses_by(final_loss, self, first, chosen);
}

overall_choice overall_best(const tuning *self, const tuned_case *first) {
    overall_choice best = overall_losses(self, first, &first->parameters->defaults);
    for (size_t i = 0; i < first->finalist_count; i++) {
        keep_better(&best, overall_losses(self, first, &first->finalists[i].chosen));
    }
    return best;
}
