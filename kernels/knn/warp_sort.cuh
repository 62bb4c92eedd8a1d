/* A warp's bitonic sort of any number of keys in shared or global memory. It is bound by the
 * latency of its loads, so each lane has several in flight, and the steps within a chunk of keys
 * run in registers. All exchanges ascend, so keys beyond the end need no memory: they count as the
 * highest, and never move. */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr uint64_t NO_KEY = UINT64_MAX;

__device__ inline uint64_t key_at(const uint64_t *keys, uint32_t index, uint32_t count) {
    return index < count ? keys[index] : NO_KEY;
}

/* Consecutive keys in registers, striped across the lanes. */
template <int SLOTS>
struct key_chunk {
    static constexpr uint32_t SIZE = SLOTS * WARP_SIZE;

    uint64_t slots[SLOTS];

    static __device__ uint32_t index_of(uint32_t first, int slot) {
        return first + slot * WARP_SIZE + lane_index();
    }

    static __device__ key_chunk load(const uint64_t *keys, uint32_t first, uint32_t count) {
        key_chunk chunk;
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            chunk.slots[slot] = key_at(keys, index_of(first, slot), count);
        }
        return chunk;
    }

    __device__ void store(uint64_t *keys, uint32_t first, uint32_t count) const {
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            if (index_of(first, slot) < count) {
                keys[index_of(first, slot)] = slots[slot];
            }
        }
    }

    __device__ uint32_t count_own_up_to(uint64_t limit) const {
        uint32_t count = 0;
#pragma unroll
        for (uint64_t key : slots) {
            count += key <= limit ? 1 : 0;
        }
        return count;
    }

    /* Orders each key with the one at its index ^ partner, whose highest bit is `stride`. */
    __device__ void exchange(int stride, int partner) {
        uint64_t others[SLOTS];
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            uint64_t key = slots[slot ^ (partner / WARP_SIZE)];
            int lanes = partner % WARP_SIZE;
            others[slot] = lanes != 0 ? __shfl_xor_sync(FULL_MASK, key, lanes) : key;
        }
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            bool is_lower = (index_of(0, slot) & stride) == 0;
            slots[slot] = (others[slot] < slots[slot]) == is_lower ? others[slot] : slots[slot];
        }
    }

    /* The steps of a merge, from this stride down. */
    __device__ void finish_merge(int first_stride) {
#pragma unroll
        for (int stride = first_stride; stride > 0; stride /= 2) {
            exchange(stride, stride);
        }
    }

    __device__ void sort() {
#pragma unroll
        for (int half = 1; half < SLOTS * WARP_SIZE; half *= 2) {
            exchange(half, 2 * half - 1);
            finish_merge(half / 2);
        }
    }
};

/* As key_chunk::exchange, for a stride of a chunk or more. */
template <int SLOTS>
__device__ void exchange_in_memory(uint64_t *keys, uint32_t count, uint32_t stride,
                                   uint32_t partner) {
    using chunk = key_chunk<SLOTS>;
    for (uint32_t first = 0; first < count; first += chunk::SIZE, first += first & stride) {
        chunk lower = chunk::load(keys, first, count);
        uint64_t upper[SLOTS];
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            upper[slot] = key_at(keys, chunk::index_of(first, slot) ^ partner, count);
        }
#pragma unroll
        for (int slot = 0; slot < SLOTS; slot++) {
            if (upper[slot] < lower.slots[slot]) {
                keys[chunk::index_of(first, slot)] = upper[slot];
                keys[chunk::index_of(first, slot) ^ partner] = lower.slots[slot];
            }
        }
    }
    __syncwarp();
}

template <int SLOTS, class Action>
__device__ void update_chunks(uint64_t *keys, uint32_t count, Action action) {
#pragma unroll 1
    for (uint32_t first = 0; first < count; first += key_chunk<SLOTS>::SIZE) {
        auto chunk = key_chunk<SLOTS>::load(keys, first, count);
        action(chunk);
        chunk.store(keys, first, count);
    }
    __syncwarp();
}

/* All lanes must call it together. */
inline __device__ __attribute__((noinline)) void sort_in_warp(uint64_t *keys, uint32_t count) {
    constexpr int SLOTS = 4;
    constexpr uint32_t CHUNK = key_chunk<SLOTS>::SIZE;
    auto sort = [](auto &chunk) { chunk.sort(); };
    __syncwarp();
    if (count <= CHUNK / 2) {
        update_chunks<SLOTS / 2>(keys, count, sort);
        return;
    }
    update_chunks<SLOTS>(keys, count, sort);
    for (uint32_t half = CHUNK; half < count; half *= 2) {
        for (uint32_t stride = half; stride >= CHUNK; stride /= 2) {
            exchange_in_memory<SLOTS>(keys, count, stride, stride == half ? 2 * half - 1 : stride);
        }
        update_chunks<SLOTS>(keys, count, [](auto &chunk) { chunk.finish_merge(CHUNK / 2); });
    }
}

} // namespace wmk
