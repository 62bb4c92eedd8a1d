/* The harness's own kernels, in place of harness/device/launchers.cu. */
#include "device/launchers.h"

#include <string.h>

#include "context.h"

enum { SHORT_KERNEL_NS = 1000, FLOPS_PER_BLOCK = 1 << 24 };

/* Each kernel uses some of these. */
typedef struct arguments {
    void *target;
    const void *source;
    size_t size;
    host_flags *flags;
    uint32_t ticket;
    generator_spec spec;
    uint64_t weight;
    comparison_spec comparison;
    const void *expected;
} arguments;

/* As the real launchers do, it returns and clears an earlier error too. */
static cudaError_t launch_on(cudaStream_t stream, fake_kernel kernel, arguments given) {
    kernel.argument = &given;
    kernel.argument_bytes = sizeof given;
    fake_launch(&kernel, stream);
    return cudaGetLastError();
}

static cudaError_t launch(const char *name, uint64_t nanoseconds, void (*run)(const void *),
                          arguments given) {
    return launch_on(NULL, (fake_kernel){name, nanoseconds, .run = run}, given);
}

static bool gate_is_open(const void *argument) {
    const arguments *given = argument;
    return given->flags->opened == given->ticket;
}

static void leave_gate(const void *argument) {
    const arguments *given = argument;
    if (!gate_is_open(given)) {
        given->flags->timed_out = given->ticket;
    }
}

cudaError_t wm_launch_gate(host_flags *flags, uint32_t ticket, uint64_t timeout_ns,
                           cudaStream_t stream) {
    fake_kernel gate = {HARNESS_KERNEL_PREFIX "gate", timeout_ns, .run = leave_gate,
                        .until = gate_is_open};
    return launch_on(stream, gate, (arguments){.flags = flags, .ticket = ticket});
}

cudaError_t wm_launch_marker(bool begin, cudaStream_t stream) {
    fake_kernel marker = {begin ? BEGIN_MARKER_NAME : END_MARKER_NAME, SHORT_KERNEL_NS};
    return launch_on(stream, marker, (arguments){0});
}

static void probe_clock(const void *argument) {
    const arguments *given = argument;
    given->flags->cycles = given->size * FAKE_SM_MHZ / 1000;
    given->flags->nanoseconds = given->size;
    given->flags->tick = FAKE_TICK_NS;
}

cudaError_t wm_launch_clock_probe(host_flags *flags, uint64_t duration_ns) {
    return launch(HARNESS_KERNEL_PREFIX "clock", duration_ns, probe_clock,
                  (arguments){.flags = flags, .size = duration_ns});
}

static void generate(const void *argument) {
    const arguments given = *(const arguments *)argument;
    for (size_t i = 0; i < given.size; i++) {
        generator_store(&given.spec, given.target, i);
    }
}

cudaError_t wm_launch_generate(void *target, size_t count, const generator_spec *spec) {
    return launch(HARNESS_KERNEL_PREFIX "generate", SHORT_KERNEL_NS, generate,
                  (arguments){.target = target, .size = count, .spec = *spec});
}

static void add_checksum(const void *argument) {
    const arguments *given = argument;
    *(uint64_t *)given->target += given->weight * checksum_of(given->source, given->size);
}

cudaError_t wm_launch_checksum(const void *data, size_t bytes, uint64_t weight, uint64_t *sum) {
    return launch(HARNESS_KERNEL_PREFIX "checksum", SHORT_KERNEL_NS, add_checksum,
                  (arguments){sum, data, bytes, .weight = weight});
}

static void find_worst_error(const void *argument) {
    const arguments *given = argument;
    double *worst = given->target;
    for (size_t i = 0; i < given->comparison.values.count; i++) {
        *worst = fmax(*worst, error_ratio(&given->comparison, given->source, given->expected, i));
    }
}

cudaError_t wm_launch_compare(const comparison_spec *spec, const void *result, const void *expected,
                              double *worst) {
    return launch(HARNESS_KERNEL_PREFIX "compare", SHORT_KERNEL_NS, find_worst_error,
                  (arguments){worst, result, .comparison = *spec, .expected = expected});
}

cudaError_t wm_launch_write(void *target, size_t bytes) {
    return launch(HARNESS_KERNEL_PREFIX "write", bytes / FAKE_COPY_BYTES, NULL,
                  (arguments){target});
}

static void read_through_cache(const void *argument) {
    const arguments *given = argument;
    fake_context.evicted |=
        !fake_context.has_persisting_lines && given->size >= 2 * (size_t)FAKE_L2_BYTES;
}

cudaError_t wm_launch_read(void *data, size_t bytes) {
    return launch(HARNESS_KERNEL_PREFIX "read", bytes / FAKE_READ_BYTES, read_through_cache,
                  (arguments){.source = data, .size = bytes});
}

static void copy(const void *argument) {
    const arguments *given = argument;
    memcpy(given->target, given->source, given->size);
}

cudaError_t wm_launch_copy(void *target, const void *source, size_t bytes) {
    return launch(HARNESS_KERNEL_PREFIX "copy", 2 * bytes / FAKE_COPY_BYTES, copy,
                  (arguments){target, source, bytes});
}

cudaError_t wm_launch_arithmetic(float *sink, int blocks, double *flops) {
    *flops = (double)blocks * FLOPS_PER_BLOCK;
    return launch(HARNESS_KERNEL_PREFIX "arithmetic", (uint64_t)*flops / FAKE_FLOPS, NULL,
                  (arguments){.target = sink});
}

cudaError_t wm_launch_empty(unsigned blocks) {
    return launch(HARNESS_KERNEL_PREFIX "empty", blocks / FAKE_BLOCKS, NULL, (arguments){0});
}
