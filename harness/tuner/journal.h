/* journal.jsonl, from which a tuning resumes: a line that says what is tuned and how, and then a
 * line per trial. Only the build of the program that wrote it reads it, so it is no stable format.
 */
#ifndef TUNER_JOURNAL_H
#define TUNER_JOURNAL_H

#include "driver/output_folder.h"
#include "tuner/tuning.h"

/* Gives an array of its lines, which the caller frees. A last line that is cut short is left out.
 */
bool journal_read(const char *folder, cJSON **lines, problem *error);

/* Sets the points, the settings, the budget and the table of a tuning that is not yet open. */
bool journal_restore_plan(const cJSON *lines, tuning *self, problem *error);

/* Gives an open tuning its trials. Fails if they were made in another way. */
bool journal_restore_trials(const cJSON *lines, tuning *self, problem *error);

/* Once the GPU is known: fails if the trials were made on another model. */
bool journal_require_same_gpu(const cJSON *lines, const tuning *self, problem *error);

/* Writes the file anew, with the trials so far, and keeps it open for more. */
bool journal_write(tuning *self, const char *folder, problem *error);
bool journal_add(const tuning *self, const tuned_case *owner, const trial *made, problem *error);

#endif
