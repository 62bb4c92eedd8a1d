/* What differs between the variants of a point, from the facts that inspection saw and no more. */
#ifndef REPORT_EXPLAIN_H
#define REPORT_EXPLAIN_H

#include "results/run.h"

/* A line for each GPU variant that has a speed-up over another. */
text_list explain_point(case_span point);

/* The line of one of them, or NULL. The caller frees it. */
char *explain_case(case_span point, const case_result *self);

#endif
