/* The folder of a tuning. docs/tuning.md lists its files. */
#ifndef TUNER_TUNING_FILES_H
#define TUNER_TUNING_FILES_H

#include "tuner/tuning.h"

/* Writes each case's trials in the form that a replay reads, and failures.csv. */
bool save_trials(const tuning *self, const char *folder, problem *error);

/* Adds the best configurations to `table`, a table as JSON, and writes it as tuned.json and
 * tuned.h. Also writes overall.json, and the findings as summary.json. */
bool save_findings(const tuning *self, const cJSON *findings, cJSON *table, const char *folder,
                   problem *error);

/* Draws, for each case, its trials' times against each parameter, in FOLDER/charts. */
bool draw_trials(const tuning *self, const char *folder, bool png, problem *error);

#endif
