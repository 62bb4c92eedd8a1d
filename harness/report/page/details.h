/* The details that expand below a table row, as JSON for page.js to draw. */
#ifndef REPORT_PAGE_DETAILS_H
#define REPORT_PAGE_DETAILS_H

#include "compare/trends.h"
#include "results/run.h"

/* Takes ownership of the lines. */
cJSON *details_begin(text_list lines);

/* Adds a case's samples by round, its kernels and its hot source lines. `side` names the run if
 * there are several. The more `cases` a page has, the fewer samples are kept per round. */
void details_add_case(cJSON *self, const char *side, const case_result *shown, size_t cases);

/* Adds a series with its levels, downsampled in the same way. */
void details_add_trend(cJSON *self, const trends *all, const trend *shown);

#endif
