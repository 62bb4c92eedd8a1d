/* Captions for a run, shared by the terminal output, the charts and the HTML page. The caller frees
 * each. */
#ifndef REPORT_CAPTIONS_H
#define REPORT_CAPTIONS_H

#include "results/run.h"

/* A variant's name, with "(CPU)" after one that runs on the host. */
char *variant_title(const case_result *self);

/* Such as "NVIDIA H200, GPU time, cold cache", for the timed cases among these. */
char *measurement_caption(const run *self, case_span cases);

/* Such as "n=4, k=8", leaving out the axis `except`, which may be NULL. */
char *point_caption(const case_result *self, const char *except);

/* Such as "100% of the outputs checked, worst error 3.2% of the tolerance"; NULL if unknown. */
char *check_depth_text(const case_result *self);

/* Such as "12 cases: 10 ok, 2 skipped". */
char *status_summary(const run *self);

/* Warnings to read before trusting the run's times. */
text_list run_cautions(const run *self);

/* If run.json lacks the information, these return NULL and a colour chosen by position. */
const char *suite_description(const run *self, const char *suite);
int variant_color(const run *self, const case_result *each, size_t position);

/* The variants among one suite's cases, in declared order. */
text_list ordered_variants(const run *self, case_span suite);

/* Such as "copy 4.21 TB/s". */
char *ceiling_caption(const char *name, double rate, const char *unit, bool is_lower_bound);

#endif
