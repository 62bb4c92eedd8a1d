/* The units of a GPU that can bound a kernel, and the CUPTI metrics that measure their work. */
#ifndef EXPLAIN_UNITS_H
#define EXPLAIN_UNITS_H

#include "results/run.h"

typedef enum gpu_unit {
    UNIT_DRAM,
    UNIT_L2, /* these two are of its busiest slice */
    UNIT_L2_ATOMICS,
    UNIT_L2_REQUESTS, /* the path from the SMs to it */
    UNIT_L1,
    UNIT_LOAD_STORE,
    UNIT_ISSUE,
    UNIT_FMA,
    UNIT_FMA_HEAVY,
    UNIT_ALU,
    UNIT_SPECIAL,
    UNIT_FP64,
    UNIT_TENSOR,
    UNIT_COUNT
} gpu_unit;

/* The metrics that are no unit's work. */
#define METRIC_DRAM_READ "dram__bytes_read.sum"
#define METRIC_L2_READ_SECTORS "l1tex__m_xbar2l1tex_read_sectors.sum"
#define METRIC_ACTIVE_CYCLES "sm__cycles_active.sum"
#define METRIC_MAX_ACTIVE_CYCLES "sm__cycles_active.max"
#define METRIC_WARP_CYCLES "sm__warps_active.sum"
#define METRIC_MAX_WARPS "sm__warps_active.avg.peak_sustained"

/* All the metrics that explaining uses. A GPU may lack some. */
text_list metric_names(void);

/* Such as "DRAM bandwidth". */
const char *unit_name(gpu_unit unit);

/* Whether each SM has its own. */
bool unit_is_in_sm(gpu_unit unit);

/* A call's work in the unit's own measure, such as bytes. NaN if it was not counted. */
double unit_work(const case_result *self, gpu_unit unit);

/* How long that takes at the unit's peak rate; for DRAM, at the run's measured ceiling. */
double unit_busy_ns(const case_result *self, const run_info *info, gpu_unit unit);

/* The SMs' clock during the run. */
double run_cycles_per_ns(const run_info *info);

#endif
