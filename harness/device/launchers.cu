#include "device/launchers.h"

#include <algorithm>

namespace {

constexpr unsigned THREADS = 256;
constexpr unsigned WORDS_PER_THREAD = STREAMING_GRAIN / THREADS / sizeof(uint4);
constexpr int CHAINS = 8;
constexpr int STEPS_PER_TURN = 64;
constexpr int TURNS = 64;

__device__ uint64_t global_time() {
    uint64_t nanoseconds = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
}

__device__ uint64_t next_tick() {
    uint64_t start = global_time();
    uint64_t now = start;
    while (now == start) {
        now = global_time();
    }
    return now;
}

__device__ uint64_t first_index() {
    return uint64_t{blockIdx.x} * THREADS + threadIdx.x;
}

__device__ uint64_t grid_stride() {
    return uint64_t{gridDim.x} * THREADS;
}

unsigned blocks_for(size_t count) {
    return static_cast<unsigned>(std::min<size_t>(count / THREADS + 1, 4096));
}

} // namespace

extern "C" {

__global__ void warpmark_harness_gate(host_flags *flags, uint32_t ticket, uint64_t timeout_ns) {
    uint64_t start = global_time();
    while (flags->opened != ticket) {
        if (global_time() - start > timeout_ns) {
            flags->timed_out = ticket;
            return;
        }
    }
}

__global__ void warpmark_harness_begin() {
}

__global__ void warpmark_harness_end() {
}

__global__ void warpmark_harness_empty() {
}

__global__ void warpmark_harness_clock(host_flags *flags, uint64_t duration_ns) {
    uint64_t start = next_tick();
    long long first_cycle = clock64();
    uint64_t now = start;
    uint64_t tick = UINT64_MAX;
    while (now - start < duration_ns) {
        uint64_t later = next_tick();
        tick = later - now < tick ? later - now : tick;
        now = later;
    }
    flags->cycles = clock64() - first_cycle;
    flags->nanoseconds = now - start;
    flags->tick = tick;
}

__global__ void warpmark_harness_generate(void *target, size_t count, generator_spec spec) {
    for (uint64_t i = first_index(); i < count; i += grid_stride()) {
        generator_store(&spec, target, i);
    }
}

__global__ void warpmark_harness_checksum(const void *data, size_t bytes, uint64_t weight,
                                          unsigned long long *sum) {
    unsigned long long part = 0;
    for (uint64_t word = first_index(); word < (bytes + 7) / 8; word += grid_stride()) {
        part += checksum_term(data, bytes, word);
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        part += __shfl_down_sync(~0U, part, distance);
    }
    __shared__ unsigned long long parts[THREADS / 32];
    if (threadIdx.x % 32 == 0) {
        parts[threadIdx.x / 32] = part;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        for (unsigned warp = 1; warp < THREADS / 32; warp++) {
            part += parts[warp];
        }
        atomicAdd(sum, weight * part);
    }
}

/* Doubles that are not negative are ordered as their bits are. */
__global__ void warpmark_harness_compare(comparison_spec spec, const void *result,
                                         const void *expected, unsigned long long *worst) {
    double mine = 0;
    for (uint64_t i = first_index(); i < spec.values.count; i += grid_stride()) {
        mine = fmax(mine, error_ratio(&spec, result, expected, i));
    }
    for (int distance = 16; distance > 0; distance /= 2) {
        mine = fmax(mine, __shfl_down_sync(~0U, mine, distance));
    }
    if (threadIdx.x % 32 == 0 && mine > 0) {
        atomicMax(worst, static_cast<unsigned long long>(__double_as_longlong(mine)));
    }
}

__global__ void warpmark_harness_write(uint4 *target) {
    unsigned value = static_cast<unsigned>(first_index());
    target[first_index()] = {value, value, value, value};
}

/* The store never happens, but the compiler cannot know that, so the loads stay. */
__global__ void warpmark_harness_read(uint4 *data) {
    uint4 *mine = data + uint64_t{blockIdx.x} * THREADS * WORDS_PER_THREAD + threadIdx.x;
    unsigned common = ~0U;
    for (size_t i = 0; i < WORDS_PER_THREAD; i++) {
        uint4 word = mine[i * THREADS];
        common &= word.x & word.y & word.z & word.w;
    }
    if (common == ~0U) {
        mine->x = 0;
    }
}

__global__ void warpmark_harness_copy(uint4 *__restrict__ target,
                                      const uint4 *__restrict__ source) {
    target[first_index()] = source[first_index()];
}

/* Independent chains of multiply-adds, unrolled so that the loop costs under 1%. */
__global__ void warpmark_harness_arithmetic(float *sink, float factor) {
    float chains[CHAINS];
    for (int i = 0; i < CHAINS; i++) {
        chains[i] = static_cast<float>(threadIdx.x + i);
    }
#pragma unroll 1
    for (int turn = 0; turn < TURNS; turn++) {
#pragma unroll
        for (int step = 0; step < STEPS_PER_TURN * CHAINS; step++) {
            chains[step % CHAINS] = fmaf(chains[step % CHAINS], factor, 0.25F);
        }
    }
    float sum = 0;
    for (float chain : chains) {
        sum += chain;
    }
    if (sum < 0) {
        *sink = sum;
    }
}

cudaError_t wm_launch_gate(host_flags *flags, uint32_t ticket, uint64_t timeout_ns,
                           cudaStream_t stream) {
    warpmark_harness_gate<<<1, 1, 0, stream>>>(flags, ticket, timeout_ns);
    return cudaGetLastError();
}

cudaError_t wm_launch_marker(bool begin, cudaStream_t stream) {
    auto *marker = begin ? warpmark_harness_begin : warpmark_harness_end;
    marker<<<1, 1, 0, stream>>>();
    return cudaGetLastError();
}

cudaError_t wm_launch_clock_probe(host_flags *flags, uint64_t duration_ns) {
    warpmark_harness_clock<<<1, 1>>>(flags, duration_ns);
    return cudaGetLastError();
}

cudaError_t wm_launch_generate(void *target, size_t count, const generator_spec *spec) {
    warpmark_harness_generate<<<blocks_for(count), THREADS>>>(target, count, *spec);
    return cudaGetLastError();
}

cudaError_t wm_launch_checksum(const void *data, size_t bytes, uint64_t weight, uint64_t *sum) {
    warpmark_harness_checksum<<<blocks_for(bytes / 8), THREADS>>>(
        data, bytes, weight, reinterpret_cast<unsigned long long *>(sum));
    return cudaGetLastError();
}

cudaError_t wm_launch_compare(const comparison_spec *spec, const void *result, const void *expected,
                              double *worst) {
    warpmark_harness_compare<<<blocks_for(spec->values.count), THREADS>>>(
        *spec, result, expected, reinterpret_cast<unsigned long long *>(worst));
    return cudaGetLastError();
}

cudaError_t wm_launch_write(void *target, size_t bytes) {
    warpmark_harness_write<<<bytes / sizeof(uint4) / THREADS, THREADS>>>(
        static_cast<uint4 *>(target));
    return cudaGetLastError();
}

cudaError_t wm_launch_read(void *data, size_t bytes) {
    warpmark_harness_read<<<bytes / STREAMING_GRAIN, THREADS>>>(static_cast<uint4 *>(data));
    return cudaGetLastError();
}

cudaError_t wm_launch_copy(void *target, const void *source, size_t bytes) {
    warpmark_harness_copy<<<bytes / sizeof(uint4) / THREADS, THREADS>>>(
        static_cast<uint4 *>(target), static_cast<const uint4 *>(source));
    return cudaGetLastError();
}

cudaError_t wm_launch_arithmetic(float *sink, int blocks, double *flops) {
    *flops = 2.0 * blocks * THREADS * CHAINS * STEPS_PER_TURN * TURNS;
    warpmark_harness_arithmetic<<<blocks, THREADS>>>(sink, 0.999F);
    return cudaGetLastError();
}

cudaError_t wm_launch_empty(unsigned blocks) {
    warpmark_harness_empty<<<blocks, 32>>>();
    return cudaGetLastError();
}
}
