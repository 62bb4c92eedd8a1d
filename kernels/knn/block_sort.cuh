/* A bitonic sort with one key per thread. Most of its steps are warp shuffles, which CUB's block
 * sorts do not exploit at one key per thread. */
#pragma once

#include "common.cuh"

namespace wmk {

template <unsigned BLOCK, class Key>
__device__ Key sort_in_block(Key key) {
    __shared__ Key keys[2][BLOCK];
    int buffer = 0;
#pragma unroll
    for (unsigned run = 2; run <= BLOCK; run *= 2) {
#pragma unroll
        for (unsigned distance = run / 2; distance > 0; distance /= 2) {
            unsigned partner = distance == run / 2 ? run - 1 : distance;
            Key other = 0;
            if (distance < WARP_SIZE) {
                other = __shfl_xor_sync(FULL_MASK, key, static_cast<int>(partner));
            } else {
                buffer ^= 1;
                keys[buffer][threadIdx.x] = key;
                __syncthreads();
                other = keys[buffer][threadIdx.x ^ partner];
            }
            key = (other < key) == ((threadIdx.x & distance) == 0) ? other : key;
        }
    }
    return key;
}

} // namespace wmk
