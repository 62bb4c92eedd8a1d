/* A warp's list of the k best for large k, in shared or global memory. It appends 32 candidates at
 * a time, drops the far ones when it is full, and sorts once at the end. A candidate so costs about
 * the same for any k, where an insertion into registers costs in proportion to k. */
#pragma once

#include "knn/register_list.cuh"

namespace wmk {

constexpr uint64_t MAX_K_IN_REGISTERS = 128;

struct list_buffers {
    uint64_t *keys;    /* [list][capacity] */
    uint32_t kept;     /* k, or fewer if the cloud has fewer points */
    uint32_t capacity; /* a list is full once another 32 might not fit */

    static list_buffers for_job(const wmk_knn_job &job) {
        uint64_t kept = min_of(job.k, job.points);
        uint64_t capacity = kept + max_of<uint64_t>(kept / 2, 24) + WARP_SIZE;
        return {nullptr, static_cast<uint32_t>(kept), static_cast<uint32_t>(capacity)};
    }

    /* They get no keys if dispatch_list keeps k in registers. */
    static list_buffers allocate_from(scratch_allocator &scratch, const wmk_knn_job &job,
                                      uint64_t lists) {
        list_buffers buffers = for_job(job);
        if (job.k > MAX_K_IN_REGISTERS) {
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
        append(uint64_t{__float_as_uint(distance)} << 32 | index, distance < bound);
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

    /* The same, if that drops enough to be worth it. */
    __device__ void trim() {
        if (count > kept + kept / 8) {
            drop_far();
        }
    }

    template <class Index>
    __device__ void store(float *distances, Index *indices, uint64_t k) {
        trim();
        sort(keys, count);
        for (uint64_t i = lane_index(); i < k; i += WARP_SIZE) {
            distances[i] = i < count ? distance_of(keys[i]) : INFINITY;
            indices[i] = i < count ? static_cast<int>(keys[i]) : -1;
        }
        __syncwarp();
    }

private:
    uint64_t *keys; /* a distance's bits above an index */
    uint32_t kept;
    uint32_t full;
    uint32_t count;

    static __device__ float distance_of(uint64_t key) {
        return __uint_as_float(static_cast<uint32_t>(key >> 32));
    }

    __device__ void append(uint64_t key, bool is_wanted) {
        unsigned lanes = __ballot_sync(FULL_MASK, is_wanted);
        if (is_wanted) {
            keys[count + __popc(lanes & lanemask_lt())] = key;
        }
        count += __popc(lanes);
    }

    /* A bitonic sort whose exchanges all ascend, so that it can skip those with keys beyond the
     * end.
     */
    static __device__ __attribute__((noinline)) void sort(uint64_t *keys, uint32_t count) {
        for (uint32_t half = 1; half < count; half *= 2) {
            for (uint32_t stride = half; stride > 0; stride /= 2) {
                __syncwarp();
                uint32_t partner = stride == half ? 2 * half - 1 : stride;
                auto lower_of = [&](uint32_t pair) { return pair + (pair & ~(stride - 1)); };
                for (uint32_t pair = lane_index(); lower_of(pair) < count; pair += WARP_SIZE) {
                    uint32_t lower = lower_of(pair);
                    uint32_t upper = lower ^ partner;
                    uint64_t first = keys[lower];
                    uint64_t second = upper < count ? keys[upper] : UINT64_MAX;
                    if (second < first) {
                        keys[lower] = second;
                        keys[upper] = first;
                    }
                }
            }
        }
        __syncwarp();
    }

    /* The smallest of 32 sampled keys that has `kept` keys up to it, by quickselect. The lanes'
     * samples are in the order of a binary search, because the keys tend to ascend. */
    static __device__ __attribute__((noinline)) uint64_t find_cut(const uint64_t *keys,
                                                                  uint32_t count, uint32_t kept) {
        uint64_t sample = keys[__umulhi(__brev(lane_index() + 1), count)];
        uint64_t cut = UINT64_MAX;
        for (unsigned open = FULL_MASK; open != 0;) {
            uint64_t pivot = __shfl_sync(FULL_MASK, sample, __ffs(static_cast<int>(open)) - 1);
            uint32_t within = 0;
            for (uint32_t i = lane_index(); i < count; i += WARP_SIZE) {
                within += keys[i] <= pivot ? 1 : 0;
            }
            bool is_enough = warp_sum(within) >= kept;
            cut = is_enough ? pivot : cut;
            open &= __ballot_sync(FULL_MASK, is_enough ? sample < pivot : sample > pivot);
        }
        return cut;
    }

    /* If the samples miss the k-th best by far, sorting finds it. */
    __device__ void drop_far() {
        __syncwarp();
        uint64_t cut = find_cut(keys, count, kept);
        uint32_t end = count;
        count = 0;
        for (uint32_t first = 0; first < end; first += WARP_SIZE) {
            uint32_t i = first + lane_index();
            uint64_t key = i < end ? keys[i] : 0;
            __syncwarp();
            append(key, i < end && key <= cut);
        }
        if (cut == UINT64_MAX || count > kept + (full - kept) / 4 * 3) {
            sort(keys, count);
            count = kept;
            cut = keys[kept - 1];
        }
        bound = distance_of(cut);
        __syncwarp();
    }
};

/* Calls action(list) with the kind of list that suits k. */
template <class Action>
int dispatch_list(uint64_t k, Action action) {
    return k <= WARP_SIZE            ? action(warp_list<1>{})
           : k <= MAX_K_IN_REGISTERS ? action(warp_list<4>{})
                                     : action(buffered_list{});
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
