/* Quantiles of one value per lane. */
#pragma once

#include "common.cuh"

namespace wmk {

/* Sorts the values by a bitonic network. None may be NaN. */
class warp_quantiles {
public:
    __device__ explicit warp_quantiles(float value) : sorted(value) {
#pragma unroll
        for (int run = 2; run <= WARP_SIZE; run *= 2) {
#pragma unroll
            for (int distance = run / 2; distance > 0; distance /= 2) {
                float other =
                    __shfl_xor_sync(FULL_MASK, sorted, distance == run / 2 ? run - 1 : distance);
                sorted =
                    (lane_index() & distance) == 0 ? fminf(sorted, other) : fmaxf(sorted, other);
            }
        }
    }

    __device__ float at(int rank) const {
        return __shfl_sync(FULL_MASK, sorted, rank);
    }

private:
    float sorted;
};

/* The row of a cloud that sample `number` takes. Multiples of the golden ratio spread evenly, and
 * do not fall in step with a scanner's period. */
__device__ inline uint32_t sampled_row(uint32_t number, uint64_t rows) {
    return __umulhi(number * 0x9E3779B9U, static_cast<uint32_t>(rows));
}

} // namespace wmk
