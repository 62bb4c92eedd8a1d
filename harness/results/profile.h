/* The time by range and by kernel in a report of nsys or ncu, from the CSV files that they write.
 */
#ifndef RESULTS_PROFILE_H
#define RESULTS_PROFILE_H

#include "support/text.h"

/* Each is in a file STEM_NAME.csv. */
#define NSYS_HOST_RANGES "nvtx_pushpop_sum"
#define NSYS_GPU_RANGES "nvtx_gpu_proj_sum"
#define NSYS_OPERATIONS "cuda_gpu_sum"
#define NCU_LAUNCHES "launches"

#define NCU_TIME "gpu__time_duration.sum"
#define NCU_REGISTERS "launch__registers_per_thread"
#define NCU_OCCUPANCY "sm__warps_active.avg.pct_of_peak_sustained_active"
#define NCU_COMPUTE "sm__throughput.avg.pct_of_peak_sustained_elapsed"
#define NCU_MEMORY "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed"
#define NCU_METRICS NCU_TIME "," NCU_REGISTERS "," NCU_OCCUPANCY "," NCU_COMPUTE "," NCU_MEMORY

/* A range, or a kernel. Unknown numbers are NaN. */
typedef struct profile_row {
    char *name;
    double count;
    double host_ns; /* these two are totals */
    double gpu_ns;
    double registers; /* from ncu, for the kernel's longest launch; the last three in percent */
    double occupancy;
    double compute;
    double memory;
    double longest_ns;
} profile_row;

typedef struct profile_rows {
    profile_row *items;
    size_t count;
} profile_rows;

typedef struct profile {
    profile_rows ranges;
    profile_rows kernels;
} profile;

/* `stem` is the files' path up to _NAME.csv. Call profile_free afterwards. */
bool profile_read_nsys(const char *stem, profile *self, problem *error);
bool profile_read_ncu(const char *stem, profile *self, problem *error);

void profile_free(profile *self);

#endif
