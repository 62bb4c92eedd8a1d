/* A warp's list of the k best for large k, in shared or global memory. It appends 32 candidates at
 * a time, drops the far ones when it is full, and sorts once at the end. A candidate so costs about
 * the same for any k, where an insertion into registers costs in proportion to k. */
#pragma once

#include "knn/register_list.cuh"
#include "knn/warp_sort.cuh"

namespace wmk {

struct list_buffers {
    uint64_t *keys;    /* [list][capacity] */
    uint32_t kept;     /* k, or fewer if the cloud has fewer points */
    uint32_t capacity; /* a list is full once another 32 might not fit */

    /* Little spare room keeps a list's bound tight, which lets a tree skip more boxes. */
    static list_buffers for_job(const wmk_knn_job &job, uint64_t min_spare = 24) {
        uint64_t kept = min_of(job.k, job.points);
        uint64_t capacity = kept + max_of(kept / 2, min_spare) + WARP_SIZE;
        return {nullptr, static_cast<uint32_t>(kept), static_cast<uint32_t>(capacity)};
    }

    bool fit_in_shared_memory() const {
        return capacity * sizeof *keys <= 48 * 1024;
    }

    /* With room for a tile of points, and no keys if dispatch_list keeps k in registers. */
    static list_buffers allocate_from(scratch_allocator &scratch, const wmk_knn_job &job,
                                      uint64_t lists) {
        list_buffers buffers = for_job(job, 96);
        if (job.k > WARP_SIZE) {
            buffers.keys = scratch.allocate<uint64_t>(lists * buffers.capacity);
        }
        return buffers;
    }
};

/* All lanes must call each member function together. */
class buffered_list {
public:
    float bound; /* at least the k-th best distance */

    __device__ void clear(const list_buffers &buffers, uint64_t list) {
        keys = buffers.keys + list * buffers.capacity;
        kept = buffers.kept;
        full = buffers.capacity - WARP_SIZE;
        count = 0;
        bound = INFINITY;
    }

    /* Each lane supplies one candidate, whose index is index_of(lane). */
    template <class IndexOf>
    __device__ void insert_candidates(float distance, IndexOf index_of) {
        auto index = static_cast<uint32_t>(index_of(lane_index()));
        uint64_t key = uint64_t{__float_as_uint(distance)} << 32 | index;
        count = append(keys, count, key, distance < bound);
        if (count > full) {
            drop_far();
        }
    }

    /* Brings the bound close to the k-th best distance. */
    __device__ void update_bound() {
        if (count >= kept) {
            drop_far();
        }
    }

    /* The same, if that drops enough to be worth it, and needs no sort. */
    __device__ void trim() {
        if (count > kept + kept / 8) {
            drop_far(UINT32_MAX);
        }
    }

    template <class Index>
    __device__ void store(float *distances, Index *indices, uint64_t k) {
        if (count > chunk::SIZE) {
            trim();
        }
        sort_in_warp(keys, count);
        for (uint64_t i = lane_index(); i < k; i += WARP_SIZE) {
            distances[i] = i < count ? distance_of(keys[i]) : INFINITY;
            indices[i] = i < count ? static_cast<int>(keys[i]) : -1;
        }
        __syncwarp();
    }

private:
    using chunk = key_chunk<4>;

    uint64_t *keys; /* a distance's bits above an index */
    uint32_t kept;
    uint32_t full;
    uint32_t count;

    static __device__ float distance_of(uint64_t key) {
        return __uint_as_float(static_cast<uint32_t>(key >> 32));
    }

    /* Returns the new count. */
    static __device__ uint32_t append(uint64_t *keys, uint32_t count, uint64_t key,
                                      bool is_wanted) {
        unsigned lanes = __ballot_sync(FULL_MASK, is_wanted);
        if (is_wanted) {
            keys[count + __popc(lanes & lanemask_lt())] = key;
        }
        return count + __popc(lanes);
    }

    /* The smallest of 32 sampled keys that has `kept` keys up to it, or NO_KEY. A long list does
     * not fit in L1, so the search reads it only twice, and tries five samples each time. */
    static __device__ uint64_t find_cut(const uint64_t *keys, uint32_t count, uint32_t kept) {
        constexpr int PIVOTS = 5;
        key_chunk<1> samples = {{keys[__umulhi(__brev(lane_index() + 1), count)]}};
        samples.sort();
        auto sample = [&](int rank) {
            return __shfl_sync(FULL_MASK, samples.slots[0], min_of(rank, WARP_SIZE - 1));
        };
        int too_low = 0;
#pragma unroll 1
        for (int step = PIVOTS + 1; step > 0; step /= PIVOTS + 1) {
            uint64_t pivots[PIVOTS];
            uint32_t within[PIVOTS] = {};
#pragma unroll
            for (int i = 0; i < PIVOTS; i++) {
                pivots[i] = sample(too_low + (i + 1) * step - 1);
            }
#pragma unroll 1
            for (uint32_t first = 0; first < count; first += chunk::SIZE) {
                chunk loaded = chunk::load(keys, first, count);
#pragma unroll
                for (int i = 0; i < PIVOTS; i++) {
                    within[i] += loaded.count_own_up_to(pivots[i]);
                }
            }
#pragma unroll
            for (uint32_t own : within) {
                too_low += warp_sum(own) < kept ? step : 0;
            }
        }
        return too_low < WARP_SIZE ? sample(too_low) : NO_KEY;
    }

    struct remainder {
        uint32_t count;
        float bound; /* NaN if no cut was found */
    };

    /* If the samples miss the k-th best by far, sorting finds it. The function is kept out of the
     * search's inner loop, and takes no `this`, so that the list's members stay in registers. */
    static __device__ __attribute__((noinline)) remainder
    keep_near(uint64_t *keys, uint32_t count, uint32_t kept, uint32_t max_left) {
        __syncwarp();
        uint64_t cut = find_cut(keys, count, kept);
        uint32_t left = 0;
#pragma unroll 1
        for (uint32_t first = 0; cut != NO_KEY && first < count; first += chunk::SIZE) {
            chunk loaded = chunk::load(keys, first, count);
            __syncwarp();
#pragma unroll
            for (uint64_t key : loaded.slots) {
                left = append(keys, left, key, key <= cut);
            }
        }
        left = cut == NO_KEY ? count : left;
        if ((cut == NO_KEY ? UINT32_MAX : left) > max_left) {
            sort_in_warp(keys, left);
            left = kept;
            cut = keys[kept - 1];
        }
        __syncwarp();
        return {left, distance_of(cut)};
    }

    __device__ void drop_far(uint32_t max_left) {
        remainder left = keep_near(keys, count, kept, max_left);
        count = left.count;
        bound = fminf(bound, left.bound);
    }

    __device__ void drop_far() {
        drop_far(kept + (full - kept) / 4 * 3);
    }
};

/* Calls action(list) with the kind of list that suits k. */
template <class Action>
int dispatch_list(uint64_t k, Action action) {
    return k <= WARP_SIZE ? action(warp_list<1>{}) : action(buffered_list{});
}

/* So that a kernel can take either kind of list. */
__device__ inline void clear_list(buffered_list &list, uint64_t /*k*/, const list_buffers &buffers,
                                  uint64_t number) {
    list.clear(buffers, number);
}

template <int SLOTS>
__device__ void clear_list(warp_list<SLOTS> &list, uint64_t k, const list_buffers & /*buffers*/,
                           uint64_t /*number*/) {
    list.clear(k);
}

} // namespace wmk
