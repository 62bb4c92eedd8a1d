/* Makes trials: compiles each configuration if it must, and has a worker check and time it. */
#ifndef TUNER_LIVE_SEARCH_H
#define TUNER_LIVE_SEARCH_H

#include "tuner/tuning.h"

/* Searches each case until its budget is spent, or a signal comes. It goes on from the trials that
 * a case already has, and adds the new ones to the journal. */
bool search_cases(tuning *self, problem *error);

/* Tries those of the configurations that the case has not, outside its budget. */
bool make_extra_trials(tuning *self, tuned_case *each, const configuration_set *wanted,
                       problem *error);

#endif
