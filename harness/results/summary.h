/* What follows from a run's samples: times, speed-ups, rates and the distance to the GPU's limit.
 */
#ifndef RESULTS_SUMMARY_H
#define RESULTS_SUMMARY_H

#include "results/run.h"

/* Fills the derived members of every case. The run must be grouped. */
void run_summarize(run *self);

/* Why a case's flops leave its limit unknown. */
typedef enum limit_gap { LIMIT_KNOWN, LIMIT_UNMEASURED, LIMIT_EXCEEDED } limit_gap;

/* A case's rate against one ceiling. */
typedef struct case_limit {
    const char *name; /* NULL if no ceiling applies */
    const char *unit;
    double rate;
    double ceiling;
    double fraction; /* NaN if no ceiling applies, or there is a gap */
    bool is_lower_bound;
    limit_gap gap;
} case_limit;

/* The ceiling that a summarized case comes nearest to, or that of its flops if there is a gap. */
case_limit case_find_limit(const case_result *self, const gpu_ceilings *ceilings);

/* The fastest case of a point that has no warning, or NULL where fewer than two can be compared.
 * Host variants compete only where no GPU variant has a time. */
const case_result *point_winner(case_span point);

/* Whether the data cannot tell a case from its point's winner. */
bool case_ties_with(const case_result *self, const case_result *winner);

bool run_has_failure(const run *self);
bool run_has_warning(const run *self);

/* The number of cases with each status. */
void run_count_statuses(const run *self, size_t counts[STATUS_COUNT]);

#endif
