/* Traces a variant's calls of the CUDA API through CUPTI, in this program and in any library. */
#ifndef DEVICE_API_TRACE_H
#define DEVICE_API_TRACE_H

#include "device/device.h"

typedef struct api_use {
    size_t calls;
    int64_t nanoseconds; /* that the host spent in them */
    size_t launches;     /* of kernels and of graphs */
    size_t allocations;
    int64_t allocation_ns;       /* that the host spent in those and in freeing */
    size_t blocking_allocations; /* those that are not ordered on a stream */
    size_t synchronizations;
    size_t host_functions; /* queued on a stream */
    size_t prefetches;     /* of managed memory, which leave no activity record */
    size_t late_launches;  /* by other threads, while tracing was switched off */
    size_t peak_bytes;     /* of device memory that it allocated and held at once */
    int failure;           /* of the first launch or allocation that failed, as a cudaError_t */
    const char *failed_function;
    uint32_t correlation; /* of the latest call */
} api_use;

/* Needs trace_start. Nothing is counted until api_trace_switch turns it on. */
DEVICE_API bool api_trace_start(problem *error);

/* Starts the counts and the peak from nothing. */
DEVICE_API void api_trace_clear(void);

/* Returns the earlier setting. */
DEVICE_API bool api_trace_switch(bool on);

/* Meanwhile, nothing counts among the late launches. */
DEVICE_API void api_trace_ignore_threads(bool ignores);

DEVICE_API api_use api_trace_read(void);

/* Whether this call was a copy that was counted as a synchronization. Only its record shows if it
 * stayed on the device, and so did not wait. True once for each. */
DEVICE_API bool api_trace_take_blocking_copy(uint32_t correlation);

#endif
