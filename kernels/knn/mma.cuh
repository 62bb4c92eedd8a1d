/* The tensor cores' instruction, and its operands' type. It needs compute capability 8.0. */
#pragma once

#include <cuda_fp16.h>

namespace wmk {

/* Rounds both to the nearest half, and returns them packed, the first in the low bits. */
__device__ inline uint32_t round_to_halves(float2 &values) {
    __half2 halves = __float22half2_rn(values);
    values = __half22float2(halves);
    return uint32_t{__half_as_ushort(halves.y)} << 16 | __half_as_ushort(halves.x);
}

/* Adds the product of a 16x16 and a 16x8 matrix of halves to a 16x8 matrix of floats. The lanes
 * hold them as PTX defines for mma.m16n8k16. */
__device__ inline void mma([[maybe_unused]] float (&sums)[4], [[maybe_unused]] const uint4 &a,
                           [[maybe_unused]] uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
    __trap();
#endif
}

} // namespace wmk
