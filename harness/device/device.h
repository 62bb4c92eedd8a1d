/* The GPU, for code that includes no CUDA header. An `int` result is a cudaError_t.
 *
 * A build without CUDA defines only what is not marked DEVICE_API. There, device_open finds no
 * GPU, so nothing calls the rest. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "results/flops_kind.h"
#include "results/run_info.h"
#include "support/error_ratio.h"
#include "support/generator.h"

#ifdef WARPMARK_HOST_ONLY
#define DEVICE_API __attribute__((weak))
#else
#define DEVICE_API
#endif

typedef enum device_state { DEVICE_READY, DEVICE_ABSENT, DEVICE_REFUSED } device_state;

/* The part of device_open that comes before a context. That reports any failure. */
void device_initialize(void);

/* Unless the GPU is ready, says why in `reason`. It is absent on a machine that has none, and
 * refused where one should work but does not. */
device_state device_open(int index, problem *reason);

/* The name of each GPU, without opening one. None where CUDA cannot start. */
text_list device_models(void);

/* Such as "cudaErrorInvalidValue (invalid argument)". The caller frees it. */
char *device_error_text(int error);

/* Fills in the GPU and the driver. */
DEVICE_API void device_describe(run_info *environment);

DEVICE_API int device_allocate(void **memory, size_t bytes);
DEVICE_API void device_free(void *memory);
DEVICE_API size_t device_free_bytes(void);
DEVICE_API bool device_error_is_out_of_memory(int error);

/* Either side may be host memory. */
DEVICE_API int device_copy(void *target, const void *source, size_t bytes);
DEVICE_API int device_fill(void *target, int byte, size_t bytes, struct CUstream_st *stream);
DEVICE_API int device_generate(void *target, size_t count, const generator_spec *spec);
DEVICE_API int device_fill_rows(void *target, int byte, size_t width, size_t pitch, size_t rows,
                                struct CUstream_st *stream);

/* These queue work on one total, so that many buffers cost one wait. device_take_total waits,
 * gives the total's eight bytes, and starts the next from 0. */
DEVICE_API int device_add_checksum(const void *data, size_t bytes, uint64_t weight);
DEVICE_API int device_add_worst_error(const comparison_spec *spec, const void *result,
                                      const void *expected);
DEVICE_API int device_take_total(void *total);

/* Streams that synchronize with the default one. Each is made when first asked for. */
DEVICE_API int device_stream(size_t index, struct CUstream_st **stream);

/* The harness's one stream that does not, made likewise. */
DEVICE_API int device_nonblocking_stream(struct CUstream_st **stream);

/* Waits until the device is idle, and returns any error since the last wait. */
DEVICE_API int device_wait(void);

/* Keeps the GPU busy until its clock stops changing, for half a second at most. */
DEVICE_API int device_settle_clock(double *megahertz);

/* The step of the GPU's timer. It can become finer once CUPTI has started. */
DEVICE_API int device_measure_tick(double *tick_ns);

/* Measures the rates of copying, reading, writing, fp32 arithmetic and transfer. Any that cannot be
 * measured is NaN. */
DEVICE_API void device_measure_ceilings(gpu_ceilings *ceilings);

/* The same for one kind of arithmetic. */
DEVICE_API double device_measure_flops(flops_kind kind);

#endif
