/* CUPTI's three ways to count what a call does. A process uses only one, since changing between
 * them costs more than a case does. */
#ifndef DEVICE_COUNTING_H
#define DEVICE_COUNTING_H

#include "device/device.h"
#include "results/counts.h"

/* Only the two start functions exist where CUPTI is too old, and they fail. */
#define RANGE_PROFILER_API __attribute__((weak))

/* Loads CUPTI, and has it report modules to device/modules.h. It comes before device_open. */
bool counting_load(problem *error);

/* ---- The range profiler: hardware counters of a whole call, over several passes. */

/* Takes the metrics in `optional` that this GPU has, and all of `required`. An unknown one of
 * those is bad input. */
DEVICE_API bool range_profiler_start(const text_list *optional, const text_list *required,
                                     problem *error);
RANGE_PROFILER_API bool range_profiler_begin_case(problem *error);
RANGE_PROFILER_API bool range_profiler_begin_pass(problem *error);
RANGE_PROFILER_API bool range_profiler_begin_call(problem *error);

/* Ends the call and its pass. After the last pass, sets *done and adds the metrics. */
RANGE_PROFILER_API bool range_profiler_end_pass(case_counts *counts, bool *done, problem *error);

/* ---- The other two count for each instruction. */

typedef struct instruction_count {
    const char *symbol;
    uint32_t module; /* its checksum */
    uint64_t offset;
    line_count which;
    double amount;
} instruction_count;

typedef void count_visitor(const instruction_count *count, void *context);

/* SASS metrics are exact. CUPTI patches each kernel, which then runs many times slower. Reading
 * starts the counts again from 0; `visit` may be NULL. */
DEVICE_API bool sass_metrics_start(problem *error);
RANGE_PROFILER_API bool sass_metrics_read(count_visitor *visit, void *context, problem *error);

/* PC sampling gives the stall reasons. The interval suits a call of the given duration. */
DEVICE_API bool pc_sampling_start(problem *error);
DEVICE_API bool pc_sampling_begin_call(double nanoseconds, problem *error);
DEVICE_API bool pc_sampling_end_call(count_visitor *visit, void *context, problem *error);

#endif
