/* The folder of a tuning. docs/tuning.md lists its files. */
#ifndef TUNER_TUNING_FILES_H
#define TUNER_TUNING_FILES_H

#include "tuner/tuning.h"

/* Fails if the folder has something that a tuning would replace. */
bool require_no_tuning_files(const char *folder, problem *error);

/* Writes each case's trials in the form that a replay reads, and failures.csv. */
bool save_trials(const tuning *self, const char *folder, problem *error);

/* Puts the best configurations in the tuning's table, and writes that as tuned.json and tuned.h.
 * Also writes overall.json, and the findings as summary.json. */
bool save_findings(tuning *self, const cJSON *findings, const char *folder, problem *error);

/* Draws, for each case, its trials' times against each parameter, in FOLDER/charts. */
bool draw_trials(const tuning *self, const char *folder, bool png, problem *error);

#endif
