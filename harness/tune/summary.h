/* What the trials of a search show: the fastest configurations, and which parameters matter. */
#ifndef TUNE_SUMMARY_H
#define TUNE_SUMMARY_H

#include "support/json.h"
#include "tune/space.h"
#include "tune/trials.h"

/* How many of the fastest trials are reported. A failed trial never is. */
size_t tuning_leader_count(const trial_log *trials);

/* The object that docs/search.md describes, without a replay's members. The caller frees it. */
cJSON *tuning_summary(const search_space *space, const trial_log *trials);

/* Its member "sensitivity", around the trial at the position `best`; and that as a table, unless it
 * is empty. */
cJSON *tuning_sensitivity(const search_space *space, const trial_log *trials, size_t best);
void tuning_sensitivity_print(FILE *stream, const cJSON *rows);

/* Adds a replay's members. `optimum` is NaN if every configuration fails. */
void tuning_summary_add_optimum(cJSON *summary, size_t configurations, double optimum);

void tuning_summary_print_table(FILE *stream, const cJSON *summary);

#endif
