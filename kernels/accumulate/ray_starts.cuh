/* Finds the rays that start in a range of samples, from the rays' starts in ascending order. Starts
 * in any other order give wrong rays, but no access out of bounds. */
#pragma once

#include "accumulate/accumulate.h"
#include "common.cuh"

namespace wmk {

/* The first ray that starts at `sample` or later, or the number of rays. All lanes of a warp must
 * call it, and each step tests 32 rays. The first step tests those at doubling distances from where
 * even rays would put the answer, and so for even rays is the only one. */
__device__ inline uint32_t first_ray_from(const wmk_accumulate_job &job, int64_t sample,
                                          double rays_per_sample) {
    constexpr int HALF = WARP_SIZE / 2;
    int lane = lane_index();
    int64_t distance = (int64_t{1} << (lane < HALF ? HALF - 1 - lane : lane - HALF)) - 1;
    auto guess = static_cast<int64_t>(static_cast<double>(sample) * rays_per_sample);
    int64_t wanted = lane < HALF ? guess - 1 - distance : guess + distance;
    uint32_t low = 0;
    auto high = static_cast<uint32_t>(job.rays);
    while (low < high) {
        auto ray = static_cast<uint32_t>(min_of<int64_t>(max_of<int64_t>(wanted, low), high - 1));
        int before = __popc(__ballot_sync(FULL_MASK, job.ray_start[ray] < sample));
        uint32_t last_before = __shfl_sync(FULL_MASK, ray, before - 1);
        uint32_t first_after = __shfl_sync(FULL_MASK, ray, before);
        low = before > 0 ? last_before + 1 : low;
        high = before < WARP_SIZE ? max_of(first_after, low) : high;
        wanted = low + int64_t{high - low} * lane / WARP_SIZE;
    }
    return low;
}

/* A binary search by one thread, among the rays from `low` to `high`. */
__device__ inline bool starts_a_ray(const wmk_accumulate_job &job, int64_t sample, uint32_t low,
                                    uint32_t high) {
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        int64_t start = job.ray_start[middle];
        if (start == sample) {
            return true;
        }
        low = start < sample ? middle + 1 : low;
        high = start < sample ? high : middle;
    }
    return false;
}

/* The block sets flags[i] if one of the rays from `first` to `end` starts at first_sample + i.
 * Where most of them are empty, it is faster to search for each sample than to read them all. */
template <int BLOCK, uint32_t SAMPLES>
__device__ void flag_starts(const wmk_accumulate_job &job, int64_t first_sample, uint32_t first,
                            uint32_t end, uint8_t *flags) {
    uint32_t count = max_of(end, first) - first;
    if (count > 64 * SAMPLES) {
#pragma unroll 1
        for (uint32_t i = threadIdx.x; i < SAMPLES; i += BLOCK) {
            flags[i] = starts_a_ray(job, first_sample + i, first, end) ? 1 : 0;
        }
        return;
    }
    constexpr int LOADS = 4;
#pragma unroll 1
    for (uint32_t ray = threadIdx.x; ray < count; ray += LOADS * BLOCK) {
        uint32_t offsets[LOADS];
#pragma unroll
        for (int j = 0; j < LOADS; j++) {
            /* The low halves are enough within a tile. */
            const int64_t *start = job.ray_start + first + min_of(ray + j * BLOCK, count - 1);
            offsets[j] = static_cast<uint32_t>(*start) - static_cast<uint32_t>(first_sample);
        }
#pragma unroll
        for (uint32_t offset : offsets) {
            if (offset < SAMPLES) {
                flags[offset] = 1;
            }
        }
    }
}

} // namespace wmk
