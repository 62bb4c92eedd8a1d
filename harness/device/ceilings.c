/* The GPU's best rates, each from the fastest of a few long runs of a plain kernel or copy. */
#include <stdlib.h>

#include "device/context.h"
#include "device/flops_kernel.h"
#include "device/gate.h"
#include "device/ptx_module.h"

enum { REPEATS = 4, EMPTY_BLOCKS = 1 << 19 };

static const size_t MAX_BUFFER_BYTES = (size_t)1 << 30;
static const size_t TRANSFER_BYTES = (size_t)16 << 20;

/* Long enough to hide the launch, and too short for a power limit to act. */
static const double FLOPS_RUN_SECONDS = 1e-3;
enum { TRIAL_TURNS = 16 };

typedef struct test_state {
    void *source;
    void *target;
    void *pinned;
    size_t bytes;

    flops_kernel kernel;
    ptx_module module;
    uint32_t turns;
} test_state;

/* Queues the work on the default stream, and says how much it is. */
typedef int workload(const test_state *self, double *amount);

static int copy_by_kernel(const test_state *self, double *amount) {
    *amount = 2.0 * (double)self->bytes;
    return (int)wm_launch_copy(self->target, self->source, self->bytes);
}

static int copy_by_runtime(const test_state *self, double *amount) {
    *amount = 2.0 * (double)self->bytes;
    return (int)cudaMemcpyAsync(self->target, self->source, self->bytes, cudaMemcpyDefault, NULL);
}

static int read_all(const test_state *self, double *amount) {
    *amount = (double)self->bytes;
    return (int)wm_launch_read(self->source, self->bytes);
}

static int write_all(const test_state *self, double *amount) {
    *amount = (double)self->bytes;
    return (int)wm_launch_write(self->target, self->bytes);
}

static int fill_by_runtime(const test_state *self, double *amount) {
    *amount = (double)self->bytes;
    return (int)cudaMemsetAsync(self->target, POISON, self->bytes, NULL);
}

static int multiply_and_add(const test_state *self, double *amount) {
    return (int)wm_launch_arithmetic(self->target, 16 * gpu.properties.multiProcessorCount, amount);
}

static int start_blocks(const test_state *self, double *amount) {
    (void)self;
    *amount = EMPTY_BLOCKS;
    return (int)wm_launch_empty(EMPTY_BLOCKS);
}

static int flops_blocks(const test_state *self) {
    return self->kernel.blocks_per_multiprocessor * gpu.properties.multiProcessorCount;
}

static int run_flops_kernel(const test_state *self, double *amount) {
    void *operands = self->source;
    uint32_t turns = self->turns;
    *amount = self->kernel.flops_per_turn * flops_blocks(self) * turns;
    return ptx_module_launch(&self->module, flops_blocks(self), FLOPS_BLOCK_THREADS,
                             (void *[]){(void *)&operands, &turns});
}

static int upload(const test_state *self, double *amount) {
    *amount = (double)TRANSFER_BYTES;
    return (int)cudaMemcpyAsync(self->target, self->pinned, TRANSFER_BYTES, cudaMemcpyDefault,
                                NULL);
}

static int download(const test_state *self, double *amount) {
    *amount = (double)TRANSFER_BYTES;
    return (int)cudaMemcpyAsync(self->pinned, self->source, TRANSFER_BYTES, cudaMemcpyDefault,
                                NULL);
}

/* An untimed run just before hides the host's delay in launching the timed one. */
static int measure_once(const test_state *self, workload *work, double *rate) {
    double amount = 0;
    double nanoseconds = 0;
    RETURN_ON_ERROR(work(self, &amount));
    RETURN_ON_ERROR(event_timer_start(0));
    RETURN_ON_ERROR(work(self, &amount));
    RETURN_ON_ERROR(event_timer_stop(0));
    RETURN_ON_ERROR(device_wait());
    RETURN_ON_ERROR(event_timer_read(&nanoseconds));
    *rate = round(amount / nanoseconds * 1e9);
    return 0;
}

static double best_rate(const test_state *self, workload *work) {
    double best = NAN;
    double rate = 0;
    for (int i = 0; i < REPEATS; i++) {
        best = measure_once(self, work, &rate) == 0 ? fmax(best, rate) : best;
    }
    return best;
}

static int allocate_buffers(test_state *self) {
    self->bytes = MAX_BUFFER_BYTES;
    while (self->bytes > TRANSFER_BYTES && 4 * self->bytes > device_free_bytes()) {
        self->bytes /= 2;
    }
    generator_spec noise = {.type = WM_U32, .choices = UINT32_MAX};
    RETURN_ON_ERROR(device_allocate(&self->source, self->bytes));
    RETURN_ON_ERROR(device_allocate(&self->target, self->bytes));
    RETURN_ON_ERROR(device_generate(self->source, self->bytes / 4, &noise));
    return (int)cudaMallocHost(&self->pinned, TRANSFER_BYTES);
}

static void free_state(test_state *self) {
    ptx_module_unload(&self->module);
    free(self->kernel.ptx);
    cudaFreeHost(self->pinned);
    device_free(self->target);
    device_free(self->source);
    cudaGetLastError();
}

static int capability(void) {
    return 10 * gpu.properties.major + gpu.properties.minor;
}

void device_measure_ceilings(gpu_ceilings *ceilings) {
    test_state self = {0};
    if (allocate_buffers(&self) == 0) {
        ceilings->copy_bytes =
            fmax(best_rate(&self, copy_by_kernel), best_rate(&self, copy_by_runtime));
        ceilings->read_bytes = best_rate(&self, read_all);
        ceilings->write_bytes =
            fmax(best_rate(&self, write_all), best_rate(&self, fill_by_runtime));
        ceilings->fp32_flops = best_rate(&self, multiply_and_add);
        ceilings->transfer_bytes = fmax(best_rate(&self, download), best_rate(&self, upload));
        ceilings->blocks = best_rate(&self, start_blocks);
    }
    free_state(&self);
    for (flops_kind kind = FLOPS_FP32; kind < FLOPS_KIND_COUNT; kind++) {
        if (flops_kernel_is_lower_bound(kind, capability())) {
            text_list_add(&ceilings->lower_bounds, FLOPS_KIND_NAMES[kind]);
        }
    }
}

/* Rates differ a thousandfold between kinds and between GPUs, so a trial sets the run's length. */
static int prepare_flops_kernel(test_state *self) {
    const flops_kernel *kernel = &self->kernel;
    double rate = 0;
    self->turns = TRIAL_TURNS;
    RETURN_ON_ERROR(ptx_module_load(&self->module, kernel->ptx, FLOPS_KERNEL_NAME));
    RETURN_ON_ERROR(device_allocate(&self->source, 2 * (size_t)FLOPS_OPERAND_BYTES));
    RETURN_ON_ERROR(device_generate(self->source, kernel->operand_count, &kernel->operands));
    RETURN_ON_ERROR(measure_once(self, run_flops_kernel, &rate));
    double turns = FLOPS_RUN_SECONDS * rate / (kernel->flops_per_turn * flops_blocks(self));
    self->turns = (uint32_t)fmin(fmax(turns, TRIAL_TURNS), UINT16_MAX);
    return 0;
}

double device_measure_flops(flops_kind kind) {
    test_state self = {0};
    double rate = NAN;
    if (kind == FLOPS_FP32 && device_allocate(&self.target, sizeof(float)) == 0) {
        rate = best_rate(&self, multiply_and_add);
    } else if (flops_kernel_create(kind, capability(), &self.kernel) &&
               prepare_flops_kernel(&self) == 0) {
        rate = best_rate(&self, run_flops_kernel);
    }
    free_state(&self);
    return rate;
}
