/* What opens below a row of the page, as the JSON that page.js draws. */
#ifndef REPORT_PAGE_DETAILS_H
#define REPORT_PAGE_DETAILS_H

#include "compare/trends.h"
#include "results/run.h"

/* Takes over the lines. */
cJSON *details_begin(text_list lines);

/* A case's samples round by round, and its kernels. `side` names the run where there are several.
 * The more `cases` a page has, the fewer samples stand for each round. */
void details_add_case(cJSON *self, const char *side, const case_result *shown, size_t cases);

/* A series with its levels, thinned in the same way. */
void details_add_trend(cJSON *self, const trends *all, const trend *shown);

#endif
