/* A fake GPU, for testing the harness's logic on a machine that has none. This header is what
 * suites and tests need of it; for the rest, suites call the CUDA runtime as usual.
 *
 * Device memory is host memory, and a kernel is a host function. Time is simulated, on the device
 * and on the host, so every time is exact. None says anything about a real GPU. One thread only.
 *
 * FAKE_GPUS            the GPUs' models, with commas between. One by default; empty for none
 * FAKE_DRIVER_VERSION  such as 11080; by default that of the toolkit
 * FAKE_FAIL            NAME[@DEVICE]=ERROR,... makes a function of the runtime, CUPTI or NVML, or
 *                      the launch of a kernel, return that number
 * FAKE_MISSING         a shell pattern for the libraries and functions that cannot be loaded
 * FAKE_CUPTI_CAPACITY  how many records CUPTI holds between flushes; it drops and counts the rest
 * FAKE_CUPTI_OMITS     a kernel whose records CUPTI loses without counting them
 * FAKE_CUPTI_PASSES    how many passes the range profiler needs, in place of FAKE_PROFILER_PASSES
 * FAKE_NVML_PROCESSES, FAKE_NVML_THROTTLE, FAKE_NVML_SM_MHZ
 *                      other processes, throttle bits and the clock: a number for each of a
 *                      driver's workers in turn, with commas between. The last one stays */
#ifndef FAKE_FAKE_H
#define FAKE_FAKE_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#include "listing.h"

#define FAKE_MODEL "Fake GPU"
#define FAKE_DRIVER_RELEASE "999.1"

enum {
    FAKE_MEMORY_BYTES = 64 << 20,
    FAKE_L2_BYTES = 64 << 10,
    FAKE_SMS = 4,
    FAKE_SM_MHZ = 1500,
    FAKE_MEMORY_MHZ = 3000,
    FAKE_TEMPERATURE_C = 40,
    FAKE_TICK_NS = 32,

    /* What it costs the host to queue a kernel, a copy or an event; and how much more once CUPTI
     * records. Queued work can start when the host has paid. */
    FAKE_LAUNCH_NS = 4000,
    FAKE_TRACING_NS = 1000,
    /* How long a host function holds up its stream. */
    FAKE_HOST_FUNCTION_NS = 50000,
    /* How much longer a kernel with a listing takes while it is counted. */
    FAKE_COUNTING_NS = 7000,
    /* How often the range profiler needs a call to be repeated. */
    FAKE_PROFILER_PASSES = 3,
    /* With this much work held up, the next launch waits. */
    FAKE_QUEUE_LENGTH = 256,

    /* Rates for each nanosecond. A copy counts what it reads and what it writes. */
    FAKE_COPY_BYTES = 512,
    FAKE_READ_BYTES = 1024,
    FAKE_TRANSFER_BYTES = 32,
    FAKE_PAGEABLE_BYTES = 8, /* in place of that, to or from memory that is not pinned */
    FAKE_BLOCKS = 2,
    FAKE_FLOPS = 8192, /* of fp32; fp64 has half, and fp16 twice as many */
    FAKE_MMA_FLOPS = 32768,
    FAKE_WGMMA_FLOPS = 131072
};

typedef struct fake_kernel {
    const char *name; /* as CUPTI gives it, mangled or not; it must last */
    uint64_t nanoseconds;
    uint64_t cold_nanoseconds; /* more, for the first such kernel after the cache was evicted */
    void (*run)(const void *argument);
    const void *argument; /* copied at the launch */
    size_t argument_bytes;

    /* A kernel with this spins until it is true, for `nanoseconds` at most, and then runs. */
    bool (*until)(const void *argument);
    cudaError_t fault; /* sticky, from the next wait on */
    bool untraced;     /* CUPTI makes no record of it */
    bool by_driver;    /* its module is loaded by cuModuleLoadData, and not by the runtime */

    int blocks;  /* 0 stands for 1 */
    int threads; /* likewise; a launch with more than 1024 fails */
    int registers;
    int shared_bytes;
    int local_bytes;
    unsigned barriers;
    uint64_t traced_nanoseconds; /* more, while CUPTI records */
    uint64_t code;               /* its machine code, in a module that its first launch loads */
    const fake_listing *listing; /* in place of `code`, for one that can be counted; it must last */
} fake_kernel;

#define FAKE_ARGUMENT(value) .argument = &(value), .argument_bytes = sizeof(value)

/* Like cudaLaunchKernel. */
cudaError_t fake_launch(const fake_kernel *kernel, cudaStream_t stream);

/* The host is busy for so long. Real work takes no simulated time. */
void fake_host_work(uint64_t nanoseconds);

/* Whether a spinning kernel, such as the gate, is holding up any work. */
bool fake_is_held(void);

#endif
