/* `ab`: programs take their rounds in turn, so that whatever drifts meets them alike. A few pairs
 * screen every case, and fresh pairs then decide on the suspects. */
#ifndef DRIVER_DUEL_H
#define DRIVER_DUEL_H

#include "compare/comparison.h"
#include "driver/contestant.h"

typedef struct duel {
    text_list programs; /* the first is the base */
    text_list globs;
    text_list options;      /* the programs' own, as the user gave them */
    text_list own_options;  /* those of `run` */
    text_list axis_options; /* for the screening only: a suspect's id names its point */

    int rounds;
    int confirming_rounds;

    /* The duel's own, one for each program. */
    contestant *runners;
    side *screened;
    run *confirmed;
} duel;

/* Sees that the programs can be driven. Call duel_free afterwards. */
bool duel_prepare(duel *self, problem *error);

/* Fills and judges a comparison that has only its rules yet. The duel must outlive it. */
bool duel_fight(duel *self, const char *folder, comparison *outcome, problem *error);

void duel_free(duel *self);

#endif
