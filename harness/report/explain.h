/* A run's explanations: each variant's causes against the fastest at its point, or against the one
 * that the run names, and what bounds that one. */
#ifndef REPORT_EXPLAIN_H
#define REPORT_EXPLAIN_H

#include "explain/causes.h"

/* The lines for one case; causes are indented. */
text_list explain_case(const run_info *info, case_span point, const case_result *self);

/* Those of every case, the reference last. */
text_list explain_point(const run_info *info, case_span point);

/* Fails unless some suite of the run has the variant. */
bool run_explain_against(run *self, const char *variant, problem *error);

/* Writes causes.csv. */
bool run_save_causes(const run *self, const char *folder, problem *error);

#endif
