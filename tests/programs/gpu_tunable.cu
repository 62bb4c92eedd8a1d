/* Parameters on a real GPU: a precompiled kernel of about 100 µs, and configurations that fail in
 * every way, precompiled and through NVRTC. */
#include <warpmark/warpmark.hpp>

struct doubling : wm::point {
    size_t n = axis("n");
    wm::buffer<float> x = uniform_input<float>("x", n, 1, 2), y = make_output<float>("y", n);
    void reference() {
        for (size_t i = 0; i < n; i++) {
            y[i] = 2 * x[i];
        }
    }
};

template <int ITEMS>
__global__ void double_items(const float *__restrict__ x, float *__restrict__ y, size_t n) {
    size_t step = size_t{gridDim.x} * blockDim.x * ITEMS;
    for (size_t first = size_t{blockIdx.x} * blockDim.x * ITEMS + threadIdx.x; first < n;
         first += step) {
        float values[ITEMS];
        for (int i = 0; i < ITEMS; i++) {
            size_t at = first + size_t{blockDim.x} * i;
            values[i] = at < n ? x[at] : 0;
        }
        for (int i = 0; i < ITEMS; i++) {
            size_t at = first + size_t{blockDim.x} * i;
            if (at < n) {
                y[at] = 2 * values[i];
            }
        }
    }
}

/* The hang ends by itself, after at most about four seconds. */
static const char SOURCE[] = R"(
#include <cuda_fp16.h>
enum fault { none, streaming, wrong, illegal, hangs, uncompiled, too_many_threads, large_shared };
static_assert(FAULT != uncompiled, "as asked");
static_assert(sizeof(FACTOR) == sizeof(double), "a real value stays real");
extern "C" __global__ void double_each(const float *x, float *y, size_t n) {
    extern __shared__ float staged[];
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    for (long long start = clock64(); FAULT == hangs && i == 0 && clock64() < start + 6000000000;) {
    }
    if (i < n) {
        float value = FAULT == streaming ? __ldcs(x + i) : x[i];
        staged[threadIdx.x] = FACTOR * value + __half2float(__float2half(FAULT == wrong));
        (FAULT == illegal ? y + (1ULL << 44) : y)[i] = staged[threadIdx.x];
    }
})";

static void compiled(doubling &p) {
    auto fault = wm::parameter<std::string>(p, "FAULT");
    unsigned threads = fault == "too_many_threads" ? 2048 : 256;
    unsigned bytes = fault == "large_shared" ? 60000 : 4 * threads;
    wm::launch(p, "double_each", {p.n / threads + 1, threads, bytes}, p.x.data(), p.y.data(), p.n);
}

int main(int argc, char **argv) {
    wm::suite<doubling>("doubling")
        .axis("n", "4e7")
        .variant("precompiled", wm::template_parameters(wm::values<1, 2, 4, 8>("items")),
                 [](auto &p, auto items) {
                     int blocks = wm::parameter(p, "blocks");
                     int threads = wm::parameter(p, "threads");
                     double_items<decltype(items)::value>
                         <<<blocks, threads, 0, p.stream()>>>(p.x.data(), p.y.data(), p.n);
                 })
        .parameter("blocks", "256:65536:x2", "1024")
        .parameter("threads", "32:2048:x2", "256")
        .variant("compiled", compiled)
        .source_text(SOURCE)
        .parameter("FAULT",
                   "none,streaming,wrong,illegal,hangs,uncompiled,too_many_threads,large_shared")
        .parameter("FACTOR", "2.0");
    return wm_main(argc, argv);
}
