/* The harness's own kernels. Every kernel's name starts with HARNESS_KERNEL_PREFIX, which keeps
 * it out of what is timed and inspected. These symbols are visible to the linker, hence the wm_. */
#ifndef DEVICE_LAUNCHERS_H
#define DEVICE_LAUNCHERS_H

#include <cuda_runtime_api.h>

#include "support/error_ratio.h"
#include "support/generator.h"

#define HARNESS_KERNEL_PREFIX "warpmark_harness_"
#define BEGIN_MARKER_NAME HARNESS_KERNEL_PREFIX "begin"
#define END_MARKER_NAME HARNESS_KERNEL_PREFIX "end"

#ifdef __cplusplus
extern "C" {
#endif

/* Pinned host memory that kernels read and write. */
typedef struct host_flags {
    volatile uint32_t opened;    /* the last gate that the host opened */
    volatile uint32_t timed_out; /* the last gate that opened by itself */
    volatile uint64_t cycles;
    volatile uint64_t nanoseconds;
    volatile uint64_t tick;
} host_flags;

cudaError_t wm_launch_gate(host_flags *flags, uint32_t ticket, uint64_t timeout_ns,
                           cudaStream_t stream);
cudaError_t wm_launch_marker(bool begin, cudaStream_t stream);
cudaError_t wm_launch_clock_probe(host_flags *flags, uint64_t duration_ns);
cudaError_t wm_launch_generate(void *target, size_t count, const generator_spec *spec);

/* Adds `weight` times the checksum to *sum, in device memory. */
cudaError_t wm_launch_checksum(const void *data, size_t bytes, uint64_t weight, uint64_t *sum);

/* Raises *worst, in device memory, to the largest error_ratio. */
cudaError_t wm_launch_compare(const comparison_spec *spec, const void *result, const void *expected,
                              double *worst);

/* `bytes` is a multiple of STREAMING_GRAIN. The data must hold no word with all bits set. */
enum { STREAMING_GRAIN = 16384 };
cudaError_t wm_launch_read(void *data, size_t bytes);
cudaError_t wm_launch_write(void *target, size_t bytes);
cudaError_t wm_launch_copy(void *target, const void *source, size_t bytes);

cudaError_t wm_launch_arithmetic(float *sink, int blocks, double *flops);

/* Blocks of one warp, which do nothing. */
cudaError_t wm_launch_empty(unsigned blocks);

#ifdef __cplusplus
}
#endif

#endif
