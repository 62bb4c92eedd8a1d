/* Where a point lies along a Hilbert curve through a grid. */
#pragma once

#include "knn/box.cuh"
#include "knn/tuned.cuh"

namespace wmk {

/* A float holds 24 bits of a coordinate. */
constexpr int MAX_COORDINATE_BITS = 24;

/* Runs of `run` ones, one in every `dims`. */
__host__ __device__ constexpr uint64_t runs_of_ones(int run, int dims) {
    uint64_t mask = 0;
    for (int bit = 0; bit < 64; bit++) {
        mask |= bit % (run * dims) < run ? uint64_t{1} << bit : 0;
    }
    return mask;
}

/* Moves bit i to bit DIMS * i, by halving the runs of bits that move together. */
template <int DIMS, int RUN = 16, class Index>
__device__ Index spread_bits(Index bits) {
    if constexpr (RUN == 0) {
        return bits;
    } else {
        constexpr uint64_t MASK = runs_of_ones(RUN, DIMS);
        return spread_bits<DIMS, RUN / 2>(
            static_cast<Index>((bits | uint64_t{bits} << RUN * (DIMS - 1)) & MASK));
    }
}

/* The position along the curve, by Skilling's transform (2004). */
template <class Index, int DIMS>
__device__ Index hilbert_index(uint32_t (&cell)[MAX_TREE_DIMS], int bits) {
    for (uint32_t bit = 1U << (bits - 1); bit > 1; bit /= 2) {
#pragma unroll
        for (int d = 0; d < DIMS; d++) {
            bool inverts = (cell[d] & bit) != 0;
            uint32_t exchanged = inverts ? 0 : (cell[0] ^ cell[d]) & (bit - 1);
            cell[0] ^= inverts ? bit - 1 : exchanged;
            cell[d] ^= exchanged;
        }
    }
    Index index = 0;
#pragma unroll
    for (int d = 0; d < DIMS; d++) {
        index = index << 1 | spread_bits<DIMS>(Index{cell[d]});
    }
#pragma unroll
    for (unsigned shift = 1; shift < 8 * sizeof index; shift *= 2) {
        index ^= index >> shift;
    }
    return index;
}

/* The point's Hilbert index in a cubic grid that encloses `bounds`, with 2^bits cells per side. */
template <class Index>
__device__ Index cell_in(const box &bounds, float4 point, uint64_t dims, int bits) {
    float side = longest_side(bounds);
    auto cells_per_side = static_cast<float>(1U << bits);
    auto coordinate = [&](float offset) {
        return static_cast<uint32_t>(
            fminf(fmaxf(offset * (cells_per_side / side), 0), cells_per_side - 1));
    };
    uint32_t cell[] = {coordinate(point.x - bounds.low.x), coordinate(point.y - bounds.low.y),
                       coordinate(point.z - bounds.low.z)};
    return dims == 3   ? hilbert_index<Index, 3>(cell, bits)
           : dims == 2 ? hilbert_index<Index, 2>(cell, bits)
                       : cell[0];
}

constexpr int NESTING_BITS = 4;

/* The same among nested grids, for points at any distance from `bounds`. The first grid has twice
 * their side, and each further one 16 times the last one's. The number of the smallest grid that
 * holds the point goes above its index there. */
__device__ inline uint64_t cell_in_nested(const box &bounds, float4 point, uint64_t dims,
                                          int bits) {
    constexpr uint64_t LAST_GRID = (1 << NESTING_BITS) - 1;
    float4 center = center_of(bounds);
    float4 offset = {point.x - center.x, point.y - center.y, point.z - center.z, 0};
    float distance = fmaxf(fmaxf(fabsf(offset.x), fabsf(offset.y)), fabsf(offset.z));
    float reach = fmaxf(longest_side(bounds), 0x1p-40F);
    uint64_t grid = is_finite(point) ? 0 : LAST_GRID;
    for (; grid < LAST_GRID && distance > reach; grid++) {
        reach *= 16;
    }
    box cube = {{-reach, -reach, -reach, 0}, {reach, reach, reach, 0}};
    return grid << (bits * dims) | cell_in<uint64_t>(cube, offset, dims, bits);
}

} // namespace wmk
