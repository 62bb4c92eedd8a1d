/* The state that the parts of the fake GPU share. */
#ifndef FAKE_CONTEXT_H
#define FAKE_CONTEXT_H

#include "fake.h"

struct fake_api_call;
struct fake_work;

typedef enum fake_counting {
    FAKE_NOT_COUNTING,
    FAKE_IN_RANGE,
    FAKE_PATCHING,
    FAKE_SAMPLING
} fake_counting;

typedef struct fake_state {
    bool open; /* since cudaSetDevice */
    int device;
    uint64_t now;         /* the host's clock, in nanoseconds */
    uint32_t correlation; /* of the latest call of the runtime */
    bool evicted;         /* the L2 cache holds nothing of use */

    bool has_set_aside;
    bool has_persisting_lines;
    cudaError_t last_error;
    cudaError_t fault;        /* of a kernel, which the host may not know yet */
    cudaError_t sticky_error; /* the same, once the host has waited */

    /* CUPTI sets these. */
    void (*on_call)(const struct fake_api_call *call, bool entering);
    void (*on_module)(const fake_kernel *kernel);
    void (*on_work)(const struct fake_work *work, uint64_t start, uint64_t end);
    bool has_nvperf; /* libnvperf_host.so is loaded */
    fake_counting counting;
    void (*on_counted)(const fake_kernel *kernel); /* while it counts, before the kernel runs */
} fake_state;

extern fake_state fake_context;

#endif
