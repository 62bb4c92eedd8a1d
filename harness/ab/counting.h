/* Counts a race's changed cases in each program, so that their causes can be found. */
#ifndef AB_COUNTING_H
#define AB_COUNTING_H

#include "ab/race.h"

/* Runs each program once more with --explain, on the GPU cases that are slower or faster, and loads
 * the counts. A program that fails there only leaves its cases uncounted. */
void race_count_changes(ab_race *self, const char *folder, const comparison *outcome);

#endif
