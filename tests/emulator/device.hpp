/* What nvcc gives a .cu file without an include, for the host's compiler. */
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <cuda_runtime_api.h>
#include <initializer_list>
#include <utility>

#include "threads.hpp"

#define __device__
#define __host__
#define __global__
#define __grid_constant__
#define __launch_bounds__(...)
#define __shared__ static

struct alignas(8) uint2 {
    unsigned x, y;
};

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

struct alignas(8) float2 {
    float x, y;
};

struct alignas(16) float4 {
    float x, y, z, w;
};

using std::isfinite;

namespace emulator {

template <class To, class From>
To bit_cast(const From &from) {
    static_assert(sizeof(To) <= sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

/* KERNEL<<<CONFIGURATION>>>(ARGUMENTS) is rewritten as launch(KERNEL, CONFIGURATION)(ARGUMENTS). */
template <class... Parameters>
auto launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads, size_t shared_bytes,
            cudaStream_t /*stream*/) {
    return [=](Parameters... arguments) {
        run_grid(blocks, threads, shared_bytes, [&] { kernel(arguments...); });
    };
}

inline int lane() {
    return static_cast<int>(threadIdx.x % LANES);
}

} // namespace emulator

enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };

template <class Kernel>
cudaError_t cudaFuncSetAttribute(Kernel /*kernel*/, cudaFuncAttribute /*which*/, int /*value*/) {
    return cudaSuccess;
}

struct cudaFuncAttributes {
    int ptxVersion;
};

template <class Kernel>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel /*kernel*/) {
    *attributes = {90};
    return cudaSuccess;
}

inline void __syncthreads() {
    emulator::wait_for_block();
}

/* The warp-level functions ignore their masks, and fail unless all lanes call them. */
template <class T>
T __shfl_sync(unsigned /*mask*/, T value, int lane) {
    return emulator::bit_cast<T>(emulator::exchange(&value, sizeof value)[lane & 31]);
}

template <class T>
T __shfl_xor_sync(unsigned mask, T value, int bits) {
    return __shfl_sync(mask, value, emulator::lane() ^ bits);
}

template <class T>
T __shfl_up_sync(unsigned mask, T value, int distance) {
    int own = emulator::lane();
    return __shfl_sync(mask, value, own >= distance ? own - distance : own);
}

inline unsigned __ballot_sync(unsigned /*mask*/, bool vote) {
    const auto &votes = emulator::exchange(&vote, sizeof vote);
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < emulator::LANES; lane++) {
        lanes |= unsigned{votes[lane][0]} << lane;
    }
    return lanes;
}

inline int __any_sync(unsigned mask, bool vote) {
    return __ballot_sync(mask, vote) != 0 ? 1 : 0;
}

inline void __syncwarp() {
    __ballot_sync(0, false);
}

inline unsigned atomicAdd(unsigned *sum, unsigned amount) {
    return std::exchange(*sum, *sum + amount);
}

inline unsigned long long atomicAdd(unsigned long long *sum, unsigned long long amount) {
    return std::exchange(*sum, *sum + amount);
}

inline unsigned atomicCAS(unsigned *word, unsigned expected, unsigned value) {
    return std::exchange(*word, *word == expected ? value : *word);
}

inline unsigned atomicMax(unsigned *highest, unsigned value) {
    return std::exchange(*highest, *highest > value ? *highest : value);
}

inline int __clz(int bits) {
    return bits == 0 ? 32 : __builtin_clz(static_cast<unsigned>(bits));
}

inline unsigned __brev(unsigned bits) {
    unsigned reversed = 0;
    for (int bit = 0; bit < 32; bit++) {
        reversed = reversed << 1 | (bits >> bit & 1);
    }
    return reversed;
}

inline unsigned __umulhi(unsigned a, unsigned b) {
    return static_cast<unsigned>(uint64_t{a} * b >> 32);
}

inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return static_cast<unsigned>((uint64_t{high} << 32 | low) << (shift & 31) >> 32);
}

inline int __ffs(int bits) {
    return __builtin_ffs(bits);
}

inline int __popc(unsigned bits) {
    return __builtin_popcount(bits);
}

inline unsigned __float_as_uint(float value) {
    return emulator::bit_cast<unsigned>(value);
}

inline int __float_as_int(float value) {
    return emulator::bit_cast<int>(value);
}

inline float __uint_as_float(unsigned bits) {
    return emulator::bit_cast<float>(bits);
}

inline float __int_as_float(int bits) {
    return emulator::bit_cast<float>(bits);
}
