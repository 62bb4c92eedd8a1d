/* A benchmark program, written in a .cu file, whose GPU variants misbehave. */
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <warpmark/warpmark.h>

#include "gpu_library.cuh"
#include "passes.h"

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

void prepare_to_poll(wm_case *c) {
    note_pass(c, "polls_later", 0);
}

void polls_later(wm_case *c) {
    (pass_of(c)->is_round ? polls : right)(c);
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

void long_wait(wm_case *c) {
    wait_for<<<1, 1, 0, wm_stream(c)>>>(LONG_WAIT);
}

void waits_then_scales(wm_case *c) {
    long_wait(c);
    launch(c);
}

void with_host_gap(wm_case *c) {
    long_wait(c);
    auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(700);
    while (std::chrono::steady_clock::now() < end) {
    }
    launch(c);
}

/* ---- Dependent loads from a table that fits in the L2 cache ---- */

constexpr uint32_t ENTRIES = 1 << 20;
constexpr uint32_t WALKERS = 256;
constexpr uint32_t HOPS = 64;

__host__ __device__ uint32_t walk_from(const uint32_t *table, uint32_t walker) {
    uint32_t at = walker;
    for (uint32_t hop = 0; hop < HOPS; hop++) {
        at = (table[at] + hop * WALKERS + walker) % ENTRIES;
    }
    return at;
}

__global__ void walk_table(const uint32_t *table, uint32_t *ends) {
    ends[blockIdx.x] = walk_from(table, blockIdx.x);
}

void walk_setup(wm_case *c) {
    wm_input_uniform(c, "table", WM_U32, ENTRIES, 0, ENTRIES - 1);
    wm_output(c, "ends", WM_U32, WALKERS);
}

void walk_reference(wm_case *c) {
    for (uint32_t i = 0; i < WALKERS; i++) {
        static_cast<uint32_t *>(wm_host(c, "ends"))[i] =
            walk_from(static_cast<uint32_t *>(wm_host(c, "table")), i);
    }
}

void walk(wm_case *c) {
    walk_table<<<WALKERS, 1, 0, wm_stream(c)>>>(static_cast<uint32_t *>(wm_device(c, "table")),
                                                static_cast<uint32_t *>(wm_device(c, "ends")));
}

/* In each point of a process, the input must have the same place in a block of cudaMalloc's. */
void placed_setup(wm_case *c) {
    setup(c);
    wm_input_uniform(c, "padding", WM_U8, wm_axis_size(c, "padding"), 0, 255);
}

void placed_alike(wm_case *c) {
    uintptr_t offset = reinterpret_cast<uintptr_t>(x(c)) % (2 << 20);
    static const uintptr_t first = offset;
    if (offset != first) {
        wm_fail(c, "x is at %zu in its block, and was at %zu", size_t{offset}, size_t{first});
    }
    launch(c);
}

/* ---- A variant that stops writing its output after a round's warm-up ---- */

void idle_later_setup(wm_case *c) {
    wm_output(c, "y", WM_U8, wm_axis_size(c, "bytes"));
}

void idle_later_reference(wm_case *c) {
    std::fill_n(static_cast<char *>(wm_host(c, "y")), wm_count(c, "y"), 1);
}

void prepare_to_idle(wm_case *c) {
    note_pass(c, "idle_later", wm_count(c, "y"));
}

void idle_later(wm_case *c) {
    if (!pass_of(c)->is_round || pass_of(c)->calls++ < 4) {
        wm_cuda(c, cudaMemsetAsync(y(c), 1, wm_count(c, "y"), wm_stream(c)));
    }
}

/* ---- A kernel that counts how many of its blocks an SM holds at once ---- */

constexpr int RESIDENT_THREADS = 64;

__device__ int resident_blocks;
__device__ int most_resident_blocks;

template <int BARRIER>
__global__ void count_resident_blocks() {
    unsigned sm = 0;
    asm("mov.u32 %0, %%smid;" : "=r"(sm));
    bool counts = sm == 0 && threadIdx.x == 0;
    if (counts) {
        atomicMax(&most_resident_blocks, atomicAdd(&resident_blocks, 1) + 1);
    }
    long long start = clock64();
    while (clock64() - start < LONG_WAIT / 10) {
    }
    if (counts) {
        atomicSub(&resident_blocks, 1);
    }
    asm volatile("bar.sync %0;" ::"n"(BARRIER) : "memory");
}

/* Writes the share of an SM's threads that the kernel held to barrier_BARRIER.txt. */
template <int BARRIER>
void observe_occupancy(wm_case *c) {
    cudaDeviceProp device;
    wm_cuda(c, cudaGetDeviceProperties(&device, 0));
    int blocks = device.multiProcessorCount * device.maxBlocksPerMultiProcessor;
    int most = 0;
    wm_cuda(c, cudaMemcpyToSymbol(most_resident_blocks, &most, sizeof most));
    count_resident_blocks<BARRIER><<<blocks, RESIDENT_THREADS>>>();
    wm_cuda(c, cudaMemcpyFromSymbol(&most, most_resident_blocks, sizeof most));
    std::ofstream("barrier_" + std::to_string(BARRIER) + ".txt")
        << static_cast<double>(most * RESIDENT_THREADS) / device.maxThreadsPerMultiProcessor;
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
                      {"polls_later", polls_later, prepare_to_poll}});

WM_SUITE(seen, .setup = setup, .reference = reference,
         .variants = {{"right", right, untimed_launch, untimed_launch},
                      {"own_stream", on_own_stream, open_stream},
                      {"default_stream", on_default_stream},
                      {"third_stream", on_third_stream},
                      {"phases", in_phases}});

WM_SUITE(excluded, .setup = setup, .reference = reference,
         .variants = {{"host_gap", with_host_gap},
                      {"untimed_steps", waits_then_scales, long_wait, long_wait}});

WM_SUITE(walk, .setup = walk_setup, .reference = walk_reference, .variants = {{"plain", walk}});

WM_SUITE(placed, .axes = {{"padding", "1500000,1200000"}}, .setup = placed_setup,
         .reference = reference, .variants = {{"alike", placed_alike}});

WM_SUITE(idle_later, .axes = {{"bytes", "100,1000000"}}, .metric = WM_METRIC_WALL,
         .setup = idle_later_setup, .reference = idle_later_reference,
         .variants = {{"fill", idle_later, prepare_to_idle}});

WM_SUITE(resident, .variants = {{"barrier_0", observe_occupancy<0>},
                                {"barrier_5", observe_occupancy<5>},
                                {"barrier_15", observe_occupancy<15>}});

WM_SUITE(idle, .variants = {{"nothing", [](wm_case *) {}}});
