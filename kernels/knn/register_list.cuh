/* A sorted list of the k best, indexed only by constants so that it stays in registers.
 *
 * The k entries are at the end of the list, after sentinels that are nearer than any point. The
 * k-th best is then always in the last slot, whatever k is. */
#pragma once

#include "knn/shape.cuh"

namespace wmk {

template <int SLOTS>
struct register_slots {
    float distances[SLOTS];
    int indices[SLOTS];

    /* `rank` is the first slot's rank among the k best. Slots of negative rank are sentinels. */
    __device__ void clear(int rank) {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            distances[slot] = rank + slot < 0 ? -1 : INFINITY;
            indices[slot] = -1;
        }
    }

    /* The "before" arguments describe the entry that precedes the first slot. */
    __device__ void insert(float distance, int index, float distance_before, int index_before) {
#pragma unroll
        for (int slot = SLOTS - 1; slot >= 0; slot--) {
            float left = slot > 0 ? distances[max_of(slot - 1, 0)] : distance_before;
            int left_index = slot > 0 ? indices[max_of(slot - 1, 0)] : index_before;
            if (distance < distances[slot]) {
                indices[slot] = distance < left ? left_index : index;
                distances[slot] = fmaxf(distance, left);
            }
        }
    }

    template <class Index>
    __device__ void store(float *out_distances, Index *out_indices, int rank) const {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            if (rank + slot >= 0) {
                out_distances[rank + slot] = distances[slot];
                out_indices[rank + slot] = indices[slot];
            }
        }
    }
};

/* One list distributed over a warp, with SLOTS consecutive entries per lane. All lanes must call
 * each member function together. */
template <int SLOTS>
struct warp_list {
    register_slots<SLOTS> mine;
    float bound; /* the k-th best distance */

    static __device__ int first_rank(uint64_t k) {
        return static_cast<int>(k) - (WARP_SIZE - lane_index()) * SLOTS;
    }

    __device__ void clear(uint64_t k) {
        mine.clear(first_rank(k));
        bound = INFINITY;
    }

    /* Has no effect if the point is too far. Does not update `bound`. */
    __device__ void insert(float distance, int index) {
        float distance_before = __shfl_up_sync(FULL_MASK, mine.distances[SLOTS - 1], 1);
        int index_before = __shfl_up_sync(FULL_MASK, mine.indices[SLOTS - 1], 1);
        mine.insert(distance, index, lane_index() > 0 ? distance_before : -1, index_before);
    }

    __device__ void update_bound() {
        bound = __shfl_sync(FULL_MASK, mine.distances[SLOTS - 1], WARP_SIZE - 1);
    }

    /* Each lane supplies one candidate, whose index is index_of(lane). Most calls cost one ballot.
     * The bound is updated only at the end, which keeps two shuffles out of each insertion's
     * latency. */
    template <class IndexOf>
    __device__ void insert_candidates(float distance, IndexOf index_of) {
        unsigned nearer = __ballot_sync(FULL_MASK, distance < bound);
        if (nearer == 0) {
            return;
        }
        do {
            int lane = 31 - __clz(static_cast<int>(nearer));
            nearer ^= 1U << lane;
            insert(__shfl_sync(FULL_MASK, distance, lane), index_of(lane));
        } while (nearer != 0);
        update_bound();
    }

    template <class Index>
    __device__ void store(float *distances, Index *indices, uint64_t k) const {
        mine.store(distances, indices, first_rank(k));
    }
};

/* A list has 32-bit indices, and a kernel counts up to the end of a tile. */
constexpr uint64_t MAX_INDEXED_POINTS = INT32_MAX - 1024;

} // namespace wmk
