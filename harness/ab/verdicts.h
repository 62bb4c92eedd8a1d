/* Computes the verdicts from the runs in a race folder, in two steps: screening, then
 * confirmation. */
#ifndef AB_VERDICTS_H
#define AB_VERDICTS_H

#include "ab/race.h"

/* The suffix of the folder that holds a program's confirmation rounds. */
#define CONFIRMING "-confirming"

/* The suffix of the folder that holds a program's counts. */
#define COUNTING "-counting"

/* Adds the counts in the folder, if there are any, to the cases of the screening. */
void race_load_counts(ab_race *self, const char *folder);

/* The caller frees these. */
char *race_run_folder(const char *folder, size_t program, const char *suffix);
char *race_suspect_key(const ab_race *self, const match *each);

/* Only fills self->screened. */
bool race_load_screening(ab_race *self, const char *folder, problem *error);

bool race_judge_screening(ab_race *self, const char *folder, comparison *outcome, problem *error);
bool race_judge_suspects(ab_race *self, const char *folder, comparison *outcome, problem *error);

/* Does both steps on the rounds saved in the folder. `self` must already hold what race.json
 * does. */
bool race_judge_saved(ab_race *self, const char *folder, comparison *outcome, problem *error);

#endif
