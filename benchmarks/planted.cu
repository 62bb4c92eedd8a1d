/* A kernel of about 100 µs, built twice for measuring `ab`: with WORK_PERCENT at 100 and at 103. */
#include <warpmark/warpmark.h>

#ifndef WORK_PERCENT
#define WORK_PERCENT 100
#endif

namespace {

constexpr int THREADS = 256;
constexpr int BLOCKS = 1024;
constexpr int STEPS = 125 * WORK_PERCENT;

__device__ float iterate(float x) {
    float value = x;
    for (int step = 0; step < STEPS; step++) {
        value = fmaf(value, 0.5F, x);
    }
    return value;
}

__global__ void iterate_all(const float *x, float *y) {
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    y[i] = iterate(x[i]);
}

void setup(wm_case *c) {
    wm_input_uniform(c, "x", WM_F32, size_t{THREADS} * BLOCKS, 1, 2);
    wm_output(c, "y", WM_F32, size_t{THREADS} * BLOCKS);
}

/* The iteration's fixed point. */
void reference(wm_case *c) {
    const auto *x = static_cast<const float *>(wm_host(c, "x"));
    auto *y = static_cast<float *>(wm_host(c, "y"));
    for (size_t i = 0; i < size_t{THREADS} * BLOCKS; i++) {
        y[i] = 2 * x[i];
    }
}

void kernel(wm_case *c) {
    iterate_all<<<BLOCKS, THREADS, 0, wm_stream(c)>>>(static_cast<float *>(wm_device(c, "x")),
                                                      static_cast<float *>(wm_device(c, "y")));
}

} // namespace

WM_SUITE(planted, .setup = setup, .reference = reference, .variants = {{"kernel", kernel}});
