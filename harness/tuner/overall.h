/* The one configuration of a variant that loses least over all of its points. A configuration's
 * loss at a point is its time divided by the best time there, and its worst loss decides. */
#ifndef TUNER_OVERALL_H
#define TUNER_OVERALL_H

#include "tuner/tuning.h"

/* After the searches: searches for it with extra trials at all of a variant's points, and gives
 * every case the few that lose least, to be timed with its finalists. */
bool overall_choose_candidates(tuning *self, problem *error);

typedef struct overall_choice {
    parameter_choice chosen;
    size_t points;
    double worst_loss;
    double mean_loss; /* geometric */
    const tuned_case *worst_case;
} overall_choice;

/* Whether this is the first case of a variant that has trials at several points. */
bool overall_starts_at(const tuning *self, const tuned_case *first);

/* After the finals: the losses of a configuration of that variant, which are NaN unless it was
 * timed at every point. */
overall_choice overall_losses(const tuning *self, const tuned_case *first,
                              const parameter_choice *chosen);

/* The finalist that loses least. Its losses are NaN if none works at every point. */
overall_choice overall_best(const tuning *self, const tuned_case *first);

#endif
