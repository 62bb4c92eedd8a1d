/* The second stage of a race, which measures the suspects of the screening on fresh pairs. */
#ifndef AB_CONFIRMATION_H
#define AB_CONFIRMATION_H

#include "ab/race.h"

/* Records the suspects in the race, and leaves their rounds in the folder. */
bool confirmation_run(ab_race *self, const char *folder, const comparison *screening,
                      problem *error);

#endif
