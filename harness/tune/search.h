/* Chooses the configurations to try: ask for one, measure it, and tell the search its time.
 *
 * A choice depends only on the space, the seed, the budget, the pending trials, and the trials told
 * so far, in their order. To resume, create the search again and tell it the earlier trials.
 * docs/search.md describes the method. */
#ifndef TUNE_SEARCH_H
#define TUNE_SEARCH_H

#include "tune/space.h"
#include "tune/trials.h"

typedef struct tuning_search tuning_search;

/* What the space points to must outlive the search. `budget` is the number of trials planned, or 0
 * if that is unknown. It only decides whether the space is searched in full, without a model. */
tuning_search *tuning_search_create(const search_space *space, uint64_t seed, size_t budget);
void tuning_search_free(tuning_search *self);

/* Fills in a valid configuration that has not been tried. Returns false if there is none or, in a
 * space that is too large to list, if none could be found. `pending`, which may be NULL, holds
 * configurations that are still being compiled or measured, and those are not chosen either. */
bool tuning_search_ask(const tuning_search *self, const configuration_set *pending,
                       uint32_t *configuration);

/* Records a trial of any valid configuration, such as a default. `time` is NaN if it failed. Only
 * a configuration's first trial counts. */
void tuning_search_tell(tuning_search *self, const uint32_t *configuration, double time);

/* The number of valid configurations, or NaN in a space that is too large to list. */
double tuning_search_size(const tuning_search *self);

const trial_log *tuning_search_trials(const tuning_search *self);

#endif
