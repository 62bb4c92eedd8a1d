/* Finds the parameters whose effect the trials cannot yet show: those in which no trial differs
 * from the fastest one alone. */
#ifndef TUNE_NEIGHBOURS_H
#define TUNE_NEIGHBOURS_H

#include "tune/space.h"
#include "tune/trials.h"

/* For each such parameter, the valid configuration with the nearest other value, if there is one.
 * `pending` count as trials. The caller frees the set. */
configuration_set missing_neighbours(const search_space *space, const trial_log *trials,
                                     const configuration_set *pending);

#endif
