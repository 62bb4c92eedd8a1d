/* A benchmark program, written in a .cu file, whose GPU variants misbehave. */
#include <cstdio>
#include <warpmark/warpmark.h>

#include "gpu_library.cuh"

namespace {

constexpr size_t COUNT = 1000;
constexpr unsigned BLOCKS = 4;

__global__ void scale(const float *x, float *y, size_t n, float factor) {
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = factor * x[i];
    }
}

/* A run-time index keeps the array in local memory. */
__global__ void scale_through_memory(const float *x, float *y, size_t n, unsigned slot) {
    __shared__ float shared[256];
    float local[32];
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    for (int j = 0; j < 32; j++) {
        local[(j + slot) % 32] = i < n ? static_cast<float>(j + 2) * x[i] : 0;
    }
    shared[threadIdx.x ^ 1] = local[slot];
    __syncthreads();
    if (i < n) {
        y[i] = shared[threadIdx.x ^ 1];
    }
}

__global__ void wait_for(long long cycles) {
    long long start = clock64();
    while (clock64() - start < cycles) {
    }
}

__global__ void chatter() {
    printf("{\"event\":4}\n");
}

void setup(wm_case *c) {
    wm_input_uniform(c, "x", WM_F32, COUNT, 1, 2);
    wm_output(c, "y", WM_F32, COUNT);
}

void reference(wm_case *c) {
    for (size_t i = 0; i < COUNT; i++) {
        static_cast<float *>(wm_host(c, "y"))[i] = 2 * static_cast<float *>(wm_host(c, "x"))[i];
    }
}

float *x(wm_case *c) {
    return static_cast<float *>(wm_device(c, "x"));
}

float *y(wm_case *c) {
    return static_cast<float *>(wm_device(c, "y"));
}

void launch(wm_case *c, size_t n = COUNT, float factor = 2, unsigned blocks = BLOCKS) {
    scale<<<blocks, 256, 0, wm_stream(c)>>>(x(c), y(c), n, factor);
}

void right(wm_case *c) {
    launch(c);
}

void out_of_memory(wm_case *c) {
    void *memory = nullptr;
    cudaMalloc(&memory, size_t{1} << 46);
    launch(c);
}

void spoils_input(wm_case *c) {
    launch(c);
    cudaMemsetAsync(x(c), 0, 4, wm_stream(c));
}

/* It ends by itself, in about four seconds. */
void hangs(wm_case *c) {
    wait_for<<<1, 1, 0, wm_stream(c)>>>(8000000000);
    launch(c);
}

void prints(wm_case *c) {
    chatter<<<1, 1, 0, wm_stream(c)>>>();
    launch(c);
}

void library_out_of_memory(wm_case *c) {
    if (library_allocate(size_t{1} << 46)) {
        launch(c);
    }
}

void synchronizes(wm_case *c) {
    launch(c);
    cudaStreamSynchronize(wm_stream(c));
    launch(c);
    cudaDeviceSynchronize();
}

void allocates(wm_case *c) {
    void *memory = nullptr;
    wm_cuda(c, cudaMalloc(&memory, 1 << 20));
    launch(c);
    wm_cuda(c, cudaFree(memory));
}

void floods(wm_case *c) {
    for (int i = 0; i < 5000; i++) {
        launch(c);
    }
}

/* Polling makes no call that is known to wait. */
void polls(wm_case *c) {
    launch(c);
    while (cudaStreamQuery(wm_stream(c)) == cudaErrorNotReady) {
    }
}

/* The check pass makes fewer calls than this, and a round more. */
void polls_later(wm_case *c) {
    int *calls = static_cast<int *>(wm_variant_state(c, sizeof(int)));
    (++*calls > 4 ? polls : right)(c);
}

cudaStream_t &own_stream(wm_case *c) {
    return *static_cast<cudaStream_t *>(wm_variant_state(c, sizeof(cudaStream_t)));
}

void open_stream(wm_case *c) {
    wm_cuda(c, cudaStreamCreateWithFlags(&own_stream(c), cudaStreamNonBlocking));
}

constexpr long long LONG_WAIT = 1000000;

void on_own_stream(wm_case *c) {
    wait_for<<<1, 1, 0, own_stream(c)>>>(LONG_WAIT);
    launch(c);
}

void on_default_stream(wm_case *c) {
    wait_for<<<1, 1>>>(LONG_WAIT);
    launch(c);
}

void on_third_stream(wm_case *c) {
    wait_for<<<1, 1, 0, wm_stream_at(c, 2)>>>(LONG_WAIT);
    launch(c);
}

void in_phases(wm_case *c) {
    wm_phase(c, "clear");
    wm_cuda(c, cudaMemsetAsync(y(c), 0, COUNT * sizeof(float), wm_stream(c)));
    wm_phase(c, "scale");
    for (int i = 0; i < 3; i++) {
        scale_through_memory<<<BLOCKS, 256, 0, wm_stream(c)>>>(x(c), y(c), COUNT, 2);
    }
}

/* Launches in its reset and prepare too, which must not count. */
void untimed_launch(wm_case *c) {
    wait_for<<<1, 1, 0, wm_stream(c)>>>(100);
}

} // namespace

/* NOLINTNEXTLINE(cert-err58-cpp): the lambdas do not run until they are called. */
WM_SUITE(
    fault, .setup = setup, .reference = reference,
    .variants = {
        {"right", right},
        {"wrong", [](wm_case *c) { launch(c, COUNT, 2.01F); }},
        {"unwritten", [](wm_case *c) { launch(c, COUNT - 1); }},
        {"overrun", [](wm_case *c) { launch(c, COUNT + 1); }},
        {"spoils_input", spoils_input},
        {"illegal", [](wm_case *c) { scale<<<1, 1>>>(x(c), nullptr, 1, 2); }},
        {"zero_blocks", [](wm_case *c) { launch(c, COUNT, 2, 0); }},
        {"out_of_memory", out_of_memory},
        {"hangs", hangs},
        {"prints", prints},
        {"library", [](wm_case *c) { library_launch(x(c), y(c), COUNT, BLOCKS, wm_stream(c)); }},
        {"library_illegal", [](wm_case *c) { library_launch(x(c), nullptr, 1, 1, wm_stream(c)); }},
        {"library_zero_blocks", [](wm_case *c) { library_launch(x(c), y(c), 1, 0, wm_stream(c)); }},
        {"library_out_of_memory", library_out_of_memory},
        {"last", right}});

WM_SUITE(blocking, .setup = setup, .reference = reference,
         .variants = {{"right", right},
                      {"synchronizes", synchronizes},
                      {"allocates", allocates},
                      {"floods", floods},
                      {"polls", polls},
                      {"polls_later", polls_later}});

WM_SUITE(seen, .setup = setup, .reference = reference,
         .variants = {{"right", right, untimed_launch, untimed_launch},
                      {"own_stream", on_own_stream, open_stream},
                      {"default_stream", on_default_stream},
                      {"third_stream", on_third_stream},
                      {"phases", in_phases}});

WM_SUITE(idle, .variants = {{"nothing", [](wm_case *) {}}});
