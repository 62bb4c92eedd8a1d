/* Cells that follow a cloud's density. As in a sample sort, the sorted keys of sampled points split
 * the curve into buckets of about equally many points. A bucket's cells divide its keys evenly. */
#pragma once

#include "knn/block_sort.cuh"
#include "knn/hilbert.cuh"

namespace wmk {

constexpr unsigned BUCKETS = 1024;
constexpr int TIE_BITS = 12;

struct curve_cell {
    uint32_t number;
    bool is_tied; /* whether it was chosen by the point's index, for want of bits of its position */
};

/* A hash of the index spreads the copies of a point over many cells. */
__device__ inline uint64_t curve_key(const box &bounds, float4 point, uint64_t index,
                                     uint64_t dims) {
    int bits = min_of((64 - NESTING_BITS - TIE_BITS) / static_cast<int>(dims), MAX_COORDINATE_BITS);
    uint32_t hash = static_cast<uint32_t>(index) * 0x85EBCA6BU;
    return cell_in_nested(bounds, point, dims, bits) << TIE_BITS | hash >> (32 - TIE_BITS);
}

class curve_splitters {
public:
    /* Each thread of a block of BUCKETS supplies one sample. */
    __device__ void set(uint64_t key) {
        uint32_t leaf = BUCKETS + threadIdx.x;
        keys[leaf >> __ffs(static_cast<int>(leaf))] = sort_in_block<BUCKETS>(key);
    }

    __device__ curve_cell cell_of(uint64_t key, uint32_t bucket_cells) const {
        uint64_t low = 0;
        uint64_t high = UINT64_MAX;
        uint32_t node = 1;
#pragma unroll
        for (unsigned nodes = 1; nodes < BUCKETS; nodes *= 2) {
            uint64_t splitter = keys[node];
            node = 2 * node + (key < splitter ? 0 : 1);
            (key < splitter ? high : low) = splitter;
        }
        float fraction = static_cast<float>(key - low) / (static_cast<float>(high - low) + 1);
        auto cell = static_cast<uint32_t>(fraction * static_cast<float>(bucket_cells));
        return {(node - BUCKETS) * bucket_cells + min_of(cell, bucket_cells - 1),
                (high - low) >> TIE_BITS < 2};
    }

private:
    /* A binary search tree, in which node i has children 2i and 2i + 1. A warp's loads from its
     * upper levels share a cache line. */
    uint64_t keys[BUCKETS];
};

} // namespace wmk
