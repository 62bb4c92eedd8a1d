/* What a finished tuning shows, as the JSON object that docs/tuning.md describes, and that object
 * as text. */
#ifndef TUNER_FINDINGS_H
#define TUNER_FINDINGS_H

#include "tuner/tuning.h"

/* The caller frees it. */
cJSON *tuning_findings(const tuning *self);

void tuning_print_table(FILE *stream, const cJSON *findings);
void tuning_print_csv(FILE *stream, const cJSON *findings);

#endif
