/* The state of a live tuning: its cases, their trials, and the finalists that are timed again. */
#ifndef TUNER_TUNING_H
#define TUNER_TUNING_H

#include "core/point_space.h"
#include "driver/progress.h"
#include "tune/kernel_source.h"
#include "tune/search.h"
#include "tuner/trial_worker.h"

typedef struct trial {
    parameter_choice chosen;
    case_status status;
    double time_ns; /* the median of its samples; NaN unless it is ok */
    char *note;
    bool dropped;   /* after its first few samples */
    double seconds; /* that it added to the search */
} trial;

typedef struct finalist {
    parameter_choice chosen;
    case_result result;
} finalist;

/* A variant at a point. One without parameters is only timed, for the others to be compared with.
 */
typedef struct tuned_case {
    const point *at;
    size_t variant;
    const parameter_set *parameters;
    const case_result *checked; /* with the default configuration; it has the case's id */
    point_space space;
    kernel_source source;
    char *obstacle; /* why none of its configurations can run */
    bool obstacle_is_failure;

    tuning_search *search; /* NULL without parameters */
    trial *trials;         /* the search's, and then the extra ones */
    size_t trial_count;
    trial_log log; /* the same, by configuration and by time */
    size_t searched;
    bool found_no_more; /* sampling gave the search no further configuration */
    double seconds;     /* of the search */
    double longest_trial_seconds;

    configuration_set shared; /* those that are fast at all of the variant's points */
    finalist *finalists;      /* fastest first, once they are timed; failed ones last */
    size_t finalist_count;
    const char *disturbance; /* of its trials or rounds */
} tuned_case;

typedef struct tuning_budget {
    int trials;     /* for each case; 0 for no limit */
    double seconds; /* for the searches of all cases; 0 for no limit */
    int64_t seed;
} tuning_budget;

/* It must not move. */
typedef struct tuning {
    const catalog *suites;
    settings options;
    tuning_budget budget;
    plan points;
    int compile_jobs;
    bool has_own_timeout; /* the user's, which then holds for every trial */
    bool require_gpu;
    cJSON *table; /* of tuned configurations, which the results are added to */

    run checks;
    tuned_case *cases; /* point by point */
    size_t count;
    FILE *journal;
    trial_worker worker;
    progress progress;
} tuning;

#define EACH_TUNED_CASE(each, owner)                                                               \
    tuned_case *each = (owner)->cases;                                                             \
    each != NULL &&each < (owner)->cases + (owner)->count;                                         \
    each++

/* Leaves the points where a variant has parameters, and there the variants that run on the same
 * processor as one of those. Fails if nothing is left. */
bool plan_keep_tunable(plan *points, problem *error);

/* Makes the cases of self->points, and fails if a space is empty or a source is missing. Call
 * tuning_free afterwards, whether or not this succeeds. */
bool tuning_open(tuning *self, char **command, problem *error);
void tuning_free(tuning *self);

/* Checks every default configuration, as `check` would, and so learns of the GPU. */
bool tuning_check_defaults(tuning *self, problem *error);

/* Of the program and the sources as they were read. */
uint64_t tuning_fingerprint(const tuning *self);

/* Fails if a source file no longer holds what was read. */
bool tuning_require_same_sources(const tuning *self, problem *error);

/* Whether something was tuned, and every case that is not skipped has a configuration that works.
 */
bool tuning_succeeded(const tuning *self);

bool case_is_tunable(const tuned_case *self);
bool cases_share_variant(const tuned_case *a, const tuned_case *b);

/* Takes ownership of the trial's note. With `by_search`, it counts against the budget. */
void case_add_trial(tuned_case *self, trial made, bool by_search);

/* These give NULL if there is none. */
trial *case_find_trial(const tuned_case *self, const parameter_choice *chosen);
const finalist *case_find_finalist(const tuned_case *self, const parameter_choice *chosen);

/* The fastest finalist without a warning, or else the fastest. */
const finalist *case_best(const tuned_case *self);

/* NaN if no trial has a time. */
double case_least_trial_ns(const tuned_case *self);

#endif
