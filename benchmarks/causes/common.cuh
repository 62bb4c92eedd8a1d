/* What the pairs share. Each suite has one fixed size, which its blocks divide exactly, so most
 * kernels need no bounds test. One variant of each pair is the reference for the other.
 *
 * expected.csv refers to lines of these files by number: update it after any edit. */
#ifndef WARPMARK_BENCHMARKS_CAUSES_COMMON_CUH
#define WARPMARK_BENCHMARKS_CAUSES_COMMON_CUH

#include <cstdint>
#include <warpmark/warpmark.hpp>

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / 32;
constexpr unsigned ALL_LANES = 0xffffffff;

/* The most shared memory that a block can have without opting in to more. */
constexpr int MAX_SHARED_BYTES = 48 * 1024;

__device__ inline int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

/* The sum over each group of LANES neighboring threads. */
template <int LANES = 32, typename T>
__device__ T warp_sum(T value) {
    for (int distance = LANES / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    }
    return value;
}

/* The sum over a block of THREADS threads, in thread 0. A kernel may call it once. */
template <typename T>
__device__ T block_sum(T value) {
    __shared__ T of_warp[WARPS];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0) {
        of_warp[threadIdx.x / 32] = value;
    }
    __syncthreads();
    return threadIdx.x < 32 ? warp_sum<WARPS>(of_warp[threadIdx.x % WARPS]) : T{};
}

__device__ inline float dot(float4 a, float4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

inline float4 *as_float4(const wm::buffer<float> &values) {
    return reinterpret_cast<float4 *>(values.data());
}

#endif
