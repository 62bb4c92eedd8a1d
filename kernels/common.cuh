/* Constants and helpers shared by the kernels. */
#pragma once

#include <cstdint>

#include "checked.h"
#include "launcher.h"

namespace wmk {

constexpr int WARP_SIZE = 32;
constexpr int THREADS = 256;
constexpr unsigned FULL_MASK = 0xFFFFFFFF;

__host__ __device__ constexpr uint64_t ceil_div(uint64_t amount, uint64_t step) {
    return amount / step + (amount % step != 0 ? 1 : 0);
}

template <class T>
__host__ __device__ constexpr T min_of(T a, T b) {
    return b < a ? b : a;
}

template <class T>
__host__ __device__ constexpr T max_of(T a, T b) {
    return a < b ? b : a;
}

/* For __launch_bounds__. A Turing SM holds only 1,024 threads, and ptxas ignores a bound beyond. */
__host__ __device__ constexpr int blocks_per_sm(int wanted, [[maybe_unused]] int block_threads) {
#if __CUDA_ARCH__ == 750
    return min_of(wanted, 1024 / block_threads);
#else
    return wanted;
#endif
}

/* Saturates, so that too many blocks make the launch fail instead of wrapping to a smaller grid. */
inline unsigned blocks_for(uint64_t items, uint64_t items_per_block = THREADS) {
    return static_cast<unsigned>(min_of<uint64_t>(ceil_div(items, items_per_block), UINT32_MAX));
}

/* Queries the current device. */
inline int device_attribute(cudaDeviceAttr attribute, int &value) {
    int device = 0;
    WMK_TRY(cudaGetDevice(&device));
    return cudaDeviceGetAttribute(&value, attribute, device);
}

__device__ inline uint64_t thread_index() {
    return uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

__device__ inline int lane_index() {
    return static_cast<int>(threadIdx.x % WARP_SIZE);
}

__device__ inline int warp_in_block() {
    return static_cast<int>(threadIdx.x / WARP_SIZE);
}

/* The first lane for which the condition holds, or -1. */
__device__ inline int first_lane(bool condition) {
    return __ffs(static_cast<int>(__ballot_sync(FULL_MASK, condition))) - 1;
}

/* As the PTX register of that name: the lanes below this one. */
__device__ inline unsigned lanemask_lt() {
    return (1U << lane_index()) - 1;
}

/* Every lane gets the same sum. */
__device__ inline float warp_sum(float value) {
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(FULL_MASK, value, distance);
    }
    return value;
}

__device__ inline unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(FULL_MASK, value);
#else
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(FULL_MASK, value, distance);
    }
    return value;
#endif
}

__device__ inline unsigned warp_min(unsigned value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(FULL_MASK, value);
#else
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        value = min_of(value, __shfl_xor_sync(FULL_MASK, value, distance));
    }
    return value;
#endif
}

__device__ inline unsigned warp_max(unsigned value) {
    return ~warp_min(~value);
}

template <class... Pointers>
bool all_non_null(Pointers... pointers) {
    return ((pointers != nullptr) && ...);
}

template <class... Pointers>
bool aligned_for_float4(Pointers... pointers) {
    return ((reinterpret_cast<uintptr_t>(pointers) | ...) % sizeof(float4)) == 0;
}

/* A bump allocator of aligned arrays in scratch memory. Given a null pointer, it only adds up their
 * sizes. */
class scratch_allocator {
public:
    explicit scratch_allocator(void *memory) : start(static_cast<char *>(memory)) {
    }

    template <class T>
    T *allocate(uint64_t count) {
        char *array = start != nullptr ? start + used : nullptr;
        used += ceil_div(count * sizeof(T), ALIGNMENT) * ALIGNMENT;
        return reinterpret_cast<T *>(array);
    }

    size_t bytes() const {
        return used;
    }

private:
    static constexpr size_t ALIGNMENT = 256;
    char *start;
    size_t used = 0;
};

} // namespace wmk
