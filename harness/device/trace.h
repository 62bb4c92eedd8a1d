/* The GPU's own record of kernels and copies, through CUPTI, cut into calls by marker kernels. */
#ifndef DEVICE_TRACE_H
#define DEVICE_TRACE_H

#include "device/device.h"

typedef struct activity {
    uint64_t start; /* in nanoseconds */
    uint64_t end;
    uint32_t correlation; /* rises with each call of the CUDA API */
    const char *symbol;   /* a kernel's mangled name; NULL for a copy or a fill */
    int grid[3];
    int block[3];
    int registers;
    int static_shared_bytes;
    int dynamic_shared_bytes;
    uint64_t bytes;       /* of a copy or a fill */
    bool stays_on_device; /* of a copy */
    bool is_pageable;
} activity;

/* What ran between two markers, in order of start, without the harness's kernels. */
typedef struct traced_call {
    const activity *items;
    size_t count;
} traced_call;

/* From here on, the host's clock reads 1-2 microseconds more for a call and its wait. */
DEVICE_API bool trace_start(problem *error);

/* Stops or restarts recording. */
DEVICE_API bool trace_switch(bool on, problem *error);

/* Forgets calls that were marked and never collected. */
DEVICE_API void trace_discard(void);

/* Each waits for the device, so that no work can cross the marker. */
DEVICE_API int trace_mark_begin(void);
DEVICE_API int trace_mark_end(void);

/* Gives the `count` calls that were marked since the last time. They last until the next. */
DEVICE_API bool trace_collect(traced_call *calls, size_t count, problem *error);

/* A kernel's name as it is in the source. The caller frees it. */
DEVICE_API char *trace_kernel_name(const activity *kernel);

/* The share of a multiprocessor's threads that this launch's resources allow, or NaN. `barriers` is
 * NaN if unknown. */
DEVICE_API double trace_occupancy(const activity *kernel, double barriers);

#endif
