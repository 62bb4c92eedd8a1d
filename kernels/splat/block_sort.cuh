/* Sorts distinct keys, each a depth above an index, in a block's shared memory.
 *
 * A counting sort spreads the keys over about as many buckets of depth, and each key then counts
 * the smaller ones in its bucket. If depths crowd into one bucket, a merge sort takes over. */
#pragma once

#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_scan.cuh>

#include "common.cuh"

namespace wmk {

constexpr int SORT_THREADS = 128;

/* Odd numbers of keys per thread avoid bank conflicts. */
constexpr int MAX_THREAD_KEYS = 15;

constexpr uint32_t MAX_BUCKET_KEYS = 48;

template <int KEYS>
using merge_sort = cub::BlockMergeSort<uint64_t, SORT_THREADS, KEYS>;
using bucket_scan = cub::BlockScan<uint32_t, SORT_THREADS, cub::BLOCK_SCAN_WARP_SCANS>;

struct sort_storage {
    union {
        merge_sort<MAX_THREAD_KEYS>::TempStorage for_merge;
        uint64_t keys[SORT_THREADS * MAX_THREAD_KEYS];
    };
    uint32_t starts[SORT_THREADS * MAX_THREAD_KEYS + 1]; /* of the buckets */
    uint2 depths[SORT_THREADS / WARP_SIZE];              /* each warp's lowest and highest */
    bucket_scan::TempStorage for_scan;
};

__device__ inline uint32_t count_smaller(const uint64_t *keys, uint32_t first, uint32_t end,
                                         uint64_t key) {
    uint32_t smaller = 0;
#pragma unroll 2
    for (uint32_t i = first; i < end; i++) {
        smaller += keys[i] < key ? 1 : 0;
    }
    return smaller;
}

/* For up to one key per thread. */
__device__ inline void sort_by_ranks(uint64_t *keys, uint32_t count, sort_storage &storage) {
    uint64_t key = threadIdx.x < count ? keys[threadIdx.x] : 0;
    storage.keys[threadIdx.x] = key;
    __syncthreads();
    if (threadIdx.x < count) {
        keys[count_smaller(storage.keys, 0, count, key)] = key;
    }
}

/* Buckets are even in a depth's bits, and so nearly in its logarithm. A distant background then
 * does not squeeze the rest into a few. */
struct depth_buckets {
    uint32_t lowest;
    float scale;

    __device__ uint32_t of(uint64_t key) const {
        return static_cast<uint32_t>(static_cast<float>(static_cast<uint32_t>(key >> 32) - lowest) *
                                     scale);
    }
};

template <int KEYS>
struct run_sort {
    static constexpr uint32_t BUCKETS = SORT_THREADS * KEYS;

    uint32_t count;
    sort_storage &storage;
    uint64_t keys[KEYS];

    static __device__ uint32_t position(int j) {
        return j * SORT_THREADS + threadIdx.x;
    }

    /* Also clears the buckets. */
    __device__ depth_buckets load(const uint64_t *source) {
        uint2 depths = {UINT32_MAX, 0};
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            keys[j] = source[min_of(position(j), count - 1)];
            auto depth = static_cast<uint32_t>(keys[j] >> 32);
            depths = {min_of(depths.x, depth), max_of(depths.y, depth)};
            storage.starts[position(j)] = 0;
        }
        depths = {warp_min(depths.x), warp_max(depths.y)};
        if (lane_index() == 0) {
            storage.depths[warp_in_block()] = depths;
        }
        __syncthreads();
        for (uint2 other : storage.depths) {
            depths = {min_of(depths.x, other.x), max_of(depths.y, other.y)};
        }
        return {depths.x, (BUCKETS - 1) / static_cast<float>(depths.y - depths.x + 1)};
    }

    /* Returns false if a bucket has too many keys. */
    __device__ bool place_in_buckets(const depth_buckets &buckets) {
        uint32_t ranks[KEYS];
        uint32_t max_rank = 0;
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            ranks[j] = position(j) < count ? atomicAdd(storage.starts + buckets.of(keys[j]), 1) : 0;
            max_rank = max_of(max_rank, ranks[j]);
        }
        if (__syncthreads_or(max_rank >= MAX_BUCKET_KEYS) != 0) {
            return false;
        }
        auto &own = *reinterpret_cast<uint32_t(*)[KEYS]>(storage.starts + threadIdx.x * KEYS);
        bucket_scan(storage.for_scan).ExclusiveSum(own, own);
        if (threadIdx.x == 0) {
            storage.starts[BUCKETS] = count;
        }
        __syncthreads();
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            if (position(j) < count) {
                storage.keys[storage.starts[buckets.of(keys[j])] + ranks[j]] = keys[j];
            }
        }
        __syncthreads();
        return true;
    }

    __device__ void store_by_ranks(const depth_buckets &buckets, uint64_t *target) const {
        for (uint32_t i = threadIdx.x; i < count; i += SORT_THREADS) {
            uint64_t key = storage.keys[i];
            const uint32_t *range = storage.starts + buckets.of(key);
            target[range[0] + count_smaller(storage.keys, range[0], range[1], key)] = key;
        }
    }

    __device__ void store_by_merging(uint64_t *target) {
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            keys[j] = position(j) < count ? keys[j] : UINT64_MAX;
        }
        merge_sort<KEYS>(
            reinterpret_cast<typename merge_sort<KEYS>::TempStorage &>(storage.for_merge))
            .Sort(keys, [](uint64_t a, uint64_t b) { return a < b; });
#pragma unroll
        for (int j = 0; j < KEYS; j++) {
            if (uint32_t i = threadIdx.x * KEYS + j; i < count) {
                target[i] = keys[j];
            }
        }
    }
};

/* For 1 to KEYS * SORT_THREADS keys. The target may be the source. */
template <int KEYS>
__device__ void sort_run(const uint64_t *source, uint64_t *target, uint32_t count,
                         sort_storage &storage) {
    run_sort<KEYS> sort = {count, storage};
    depth_buckets buckets = sort.load(source);
    if (sort.place_in_buckets(buckets)) {
        sort.store_by_ranks(buckets, target);
    } else {
        sort.store_by_merging(target);
    }
}

} // namespace wmk
