/* Variants whose scratch memory fits only once the harness has moved its input sets to the host. */
#include <utility>

#include "variants/common.cuh"

using namespace variants;

namespace {

constexpr uint32_t INPUTS = 1 << 26;
constexpr uint32_t OUTPUTS = 1 << 10;
constexpr uint32_t STRIDE = INPUTS / OUTPUTS;

struct cache {
    uint32_t *values;
    bool is_filled;
};

__global__ void fill(uint32_t *x, uint32_t seed) {
    x[thread_index()] = hashed(seed + thread_index());
}

__global__ void gather(const uint32_t *x, uint32_t *y) {
    y[thread_index()] = x[thread_index() * STRIDE];
}

void setup(wm_case *c) {
    wm_input(c, "x", WM_U32, INPUTS);
    wm_output(c, "y", WM_U32, OUTPUTS);
    auto seed = static_cast<uint32_t>(wm_random(c, 0, 0) * UINT32_MAX);
    fill<<<INPUTS / THREADS, THREADS>>>(on_device(c, "x"), seed);
}

void reference(wm_case *c) {
    for (size_t i = 0; i < OUTPUTS; i++) {
        on_host(c, "y")[i] = on_host(c, "x")[i * STRIDE];
    }
}

void take_more_than_is_free(wm_case *c) {
    size_t available = 0;
    size_t total = 0;
    wm_cuda(c, cudaMemGetInfo(&available, &total));
    state<cache>(c).values = scratch(c, available / sizeof(uint32_t) + INPUTS / 2);
}

void plain(wm_case *c) {
    launch(c, gather, OUTPUTS / THREADS, on_device(c, "x"), on_device(c, "y"));
}

void cached(wm_case *c) {
    if (!std::exchange(state<cache>(c).is_filled, true)) {
        launch(c, gather, OUTPUTS / THREADS, on_device(c, "x"), state<cache>(c).values);
    }
    copy(c, on_device(c, "y"), state<cache>(c).values, OUTPUTS * sizeof(uint32_t));
}

} // namespace

WM_SUITE(full_memory, .setup = setup, .reference = reference,
         .variants = {{"plain", plain, take_more_than_is_free},
                      {"cached", cached, take_more_than_is_free}});
