/* A thread's four neighbouring samples in one row of a tile, moved 16 bytes at a time. */
#pragma once

#include "accumulate/ray_scan.cuh"

namespace wmk {

constexpr int GROUP = 4;
constexpr uint32_t NO_RAY = UINT32_MAX;

/* A BACKWARD scan meets the samples last to first. A WIDE group is aligned and lies wholly within
 * the arrays. Choosing that for a whole tile lets all its loads start before any is waited for. */
template <bool BACKWARD, bool WIDE>
struct sample_group {
    uint64_t first;
    uint64_t samples;

    template <class T>
    struct alignas(sizeof(float4)) vector {
        T items[GROUP];
    };

    __device__ sample_group(uint64_t samples, int rows, int row) : samples(samples) {
        uint64_t turn =
            ((uint64_t{blockIdx.x} * WARPS + warp_in_block()) * rows + row) * WARP + lane_index();
        first = GROUP * (BACKWARD ? uint64_t{gridDim.x} * THREADS * rows - 1 - turn : turn);
    }

    static __device__ int place(int j) {
        return BACKWARD ? GROUP - 1 - j : j;
    }

    /* For arrays with `width` values a sample, gives group `part` of the thread's values. */
    template <class T>
    __device__ void load(const T *array, T *values, T padding = 0, int width = 1,
                         int part = 0) const {
        uint64_t start = first * width + uint64_t{GROUP} * part;
        vector<T> loaded;
        if (WIDE) {
            loaded = *reinterpret_cast<const vector<T> *>(array + start);
        }
        for (int j = 0; !WIDE && j < GROUP; j++) {
            loaded.items[j] = start + j < samples * width ? array[start + j] : padding;
        }
        for (int j = 0; j < GROUP; j++) {
            values[j] = loaded.items[place(j)];
        }
    }

    __device__ void store(float *array, const float *values) const {
        if (WIDE) {
            *reinterpret_cast<float4 *>(array + first) = {values[place(0)], values[place(1)],
                                                          values[place(2)], values[place(3)]};
        }
        for (int j = 0; !WIDE && j < GROUP; j++) {
            if (first + j < samples) {
                array[first + j] = values[place(j)];
            }
        }
    }

    /* The rays of the samples that the scan meets just before and just after this group. */
    __device__ uint32_t ray_before(const uint32_t *ray_of_sample) const {
        return ray_at(ray_of_sample, BACKWARD ? first + GROUP : first - 1);
    }

    __device__ uint32_t ray_after(const uint32_t *ray_of_sample) const {
        return ray_at(ray_of_sample, BACKWARD ? first - 1 : first + GROUP);
    }

    __device__ uint32_t ray_at(const uint32_t *ray_of_sample, uint64_t sample) const {
        return sample < samples ? ray_of_sample[sample] : NO_RAY;
    }
};

/* This lane's sample among the 32 that the scan meets before the tile, as a part of the scan.
 * sum_at(sample) gives what one sample adds. */
template <class Sum, bool BACKWARD, class SumAt>
__device__ thread_part<Sum> load_halo(const uint32_t *ray_of_sample, uint64_t samples, int rows,
                                      SumAt sum_at) {
    uint64_t tile_size = uint64_t{THREADS} * GROUP * rows;
    uint64_t turn = blockIdx.x * tile_size - WARP + lane_index();
    uint64_t sample = BACKWARD ? gridDim.x * tile_size - 1 - turn : turn;
    if (warp_in_block() > 0 || sample >= samples) {
        return {Sum{}, 1};
    }
    uint64_t before = BACKWARD ? sample + 1 : sample - 1;
    uint32_t ray_before = before < samples ? ray_of_sample[before] : NO_RAY;
    return {sum_at(sample), ray_of_sample[sample] != ray_before ? 1U : 0U};
}

/* Bit j says that sample j starts a ray. */
__device__ inline unsigned find_beginnings(const uint32_t *rays, uint32_t ray_before) {
    unsigned begins = rays[0] != ray_before ? 1 : 0;
    for (int j = 1; j < GROUP; j++) {
        begins |= rays[j] != rays[j - 1] ? 1U << j : 0;
    }
    return begins;
}

__device__ inline bool has_bit(unsigned bits, int j) {
    return (bits >> j & 1) != 0;
}

} // namespace wmk
