/* Watches a variant's calls of the CUDA API through CUPTI, in this program and in any library. */
#ifndef DEVICE_WATCH_H
#define DEVICE_WATCH_H

#include "device/device.h"

typedef struct api_use {
    size_t allocations;
    size_t synchronizations;
    size_t peak_bytes; /* of device memory that it allocated and held at once */
    int failure;       /* of the first launch or allocation that failed, as a cudaError_t */
    const char *failed_function;
    uint32_t correlation; /* of the latest call */
} api_use;

/* Needs trace_start. Nothing is counted until watch_switch turns it on. */
DEVICE_API bool watch_start(problem *error);

/* Starts the counts and the peak from nothing. */
DEVICE_API void watch_clear(void);

/* Returns the earlier setting. */
DEVICE_API bool watch_switch(bool on);

DEVICE_API api_use watch_read(void);

/* The local memory for each thread of a kernel that was seen launching, or NaN. CUPTI's own
 * records give 0 even for a kernel with a stack frame. */
DEVICE_API double watch_local_bytes(const char *symbol);

#endif
