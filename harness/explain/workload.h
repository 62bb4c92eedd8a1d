/* What one call of a case does, gathered from its trace, its counters and its source lines. */
#ifndef EXPLAIN_WORKLOAD_H
#define EXPLAIN_WORKLOAD_H

#include "explain/units.h"

/* A set of instruction kinds. */
#define KIND(name) (1U << KIND_##name)
#define GLOBAL_KINDS (KIND(LOAD) | KIND(STORE))
#define ARITHMETIC_KINDS (KIND(OTHER) | KIND(SPECIAL))
#define ALL_KINDS (~0U)

typedef struct workload {
    const case_result *result;
    const run_info *info;

    double time_ns;
    double kernel_ns; /* these three add up to the time */
    double copy_ns;
    double idle_ns;

    bool counted; /* otherwise what follows is 0 or NaN, apart from LINE_CODE */
    double busy_ns[UNIT_COUNT];
    double active_share; /* of the SMs, over the time of the busiest */
    double warps;        /* resident per SM, likewise */
    double counts[INSTRUCTION_KINDS][LINE_COUNTS];
    instruction_kind *kinds; /* that each source line counts as */
} workload;

/* The case and the run must outlive it. Call workload_free afterwards. */
workload workload_of(const case_result *result, const run_info *info, double time_ns);
void workload_free(workload *self);

double workload_sum(const workload *self, unsigned kinds, line_count which);

/* The share of the stall samples that a set of instruction kinds has; 0 without samples. A wait at
 * a barrier is for other warps, and belongs to no kind. */
double workload_stall_share(const workload *self, unsigned kinds);

/* The share of a unit's peak that a kernel bound by it typically reaches. */
double attainable_share(gpu_unit unit);

/* The time that the fullest unit needs for the call's work, at that share. */
double workload_least_ns(const workload *self);

bool same_source_line(const source_line *a, const source_line *b);

/* The row with the most stall samples, or NULL. */
const source_line *most_sampled_line(const case_counts *counts);

stall_reason line_main_stall(const source_line *self);

#endif
