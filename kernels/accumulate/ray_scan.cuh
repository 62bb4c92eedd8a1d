/* Building blocks of a single-pass segmented scan, with one segment per ray.
 *
 * Each thread holds a group of consecutive samples. A warp's groups form a row, and a block's rows
 * form a tile. A head is the first sample of a ray. A ray that started in an earlier tile gets its
 * prefix from the halo, the 32 samples before the tile. If it started before the halo, it gets the
 * prefix by decoupled look-back (Merrill and Garland, 2016), which stops at the first tile that
 * contains a head. Nothing is ever subtracted, so a huge value cannot corrupt the sums before it.
 *
 * A Sum type has an array `parts` of PARTS floats and an associative combine(earlier, later), whose
 * identity is all zeros. */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr int WARPS = THREADS / WARP_SIZE;

/* Inside a long ray, one tile in this many publishes its inclusive prefix, to keep look-backs
 * short. */
constexpr unsigned INCLUSIVE_INTERVAL = 4;

struct scalar_sum {
    static constexpr int PARTS = 1;
    float parts[PARTS];

    static __device__ scalar_sum combine(const scalar_sum &earlier, const scalar_sum &later) {
        return {earlier.parts[0] + later.parts[0]};
    }
};

/* The tile state for decoupled look-back: each tile's sum over its last ray. A PARTIAL sum covers
 * only that tile, and an INCLUSIVE sum goes back to the ray's head.
 *
 * Each float shares a 64-bit word with a status and the launch's epoch. It therefore needs no
 * memory fence, and words left by earlier launches read as not ready. */
struct tile_board {
    enum status : uint32_t { PARTIAL = 1, INCLUSIVE = 2, STATUSES = 4 };
    static constexpr uint32_t MAX_EPOCH = UINT32_MAX / STATUSES;

    volatile unsigned long long *words;
    uint32_t epoch;

    template <class Sum>
    __device__ void publish(uint32_t tile, status kind, const Sum &sum) const {
        unsigned long long tag = epoch * STATUSES + kind;
        for (int part = 0; part < Sum::PARTS; part++) {
            words[uint64_t{tile} * Sum::PARTS + part] =
                tag << 32 | __float_as_uint(sum.parts[part]);
        }
    }

    /* Returns the status, or 0 if the tile has not published yet or is in the middle of doing
     * so. */
    template <class Sum>
    __device__ uint32_t read(int64_t tile, Sum &sum) const {
        uint32_t tags[Sum::PARTS];
        bool agree = true;
        for (int part = 0; part < Sum::PARTS; part++) {
            unsigned long long word = words[tile * Sum::PARTS + part];
            sum.parts[part] = __uint_as_float(static_cast<uint32_t>(word));
            tags[part] = static_cast<uint32_t>(word >> 32);
            agree = agree && tags[part] == tags[0];
        }
        return agree && tags[0] / STATUSES == epoch ? tags[0] % STATUSES : 0;
    }
};

template <class Sum>
__device__ Sum shuffle(Sum sum, int lane) {
    for (float &part : sum.parts) {
        part = __shfl_sync(FULL_MASK, part, lane);
    }
    return sum;
}

/* The highest lane of `head_lanes` that is at most `lane`, or 0 if there is none. */
__device__ inline int first_lane_of_ray(unsigned head_lanes, int lane) {
    return 31 - __clz(static_cast<int>((head_lanes | 1) & (FULL_MASK >> (31 - lane))));
}

/* A warp-level segmented scan. The sum restarts at each lane in the mask `head_lanes`. */
template <class Sum>
struct warp_scan {
    unsigned head_lanes;
    Sum inclusive;

    /* The loop ends once it has covered the longest segment, so short rays take fewer steps. */
    __device__ void run(Sum value, bool is_head) {
        head_lanes = __ballot_sync(FULL_MASK, is_head);
        int reach = lane_index() - first_lane_of_ray(head_lanes, lane_index());
        for (int distance = 1; __any_sync(FULL_MASK, distance <= reach); distance *= 2) {
            Sum earlier = shuffle(value, lane_index() - distance);
            value = distance <= reach ? Sum::combine(earlier, value) : value;
        }
        inclusive = value;
    }

    /* Whether this lane's ray started before the warp's first lane. */
    __device__ bool reaches_back() const {
        return head_lanes << (WARP_SIZE - 1 - lane_index()) == 0;
    }

    __device__ bool no_head_before(int lane) const {
        return (head_lanes & ((1U << lane) - 1)) == 0;
    }

    /* This lane's exclusive prefix, given the prefix of the warp. */
    __device__ Sum exclusive(const Sum &warp_prefix) const {
        Sum earlier = shuffle(inclusive, lane_index() - 1);
        bool open = no_head_before(lane_index());
        return Sum::combine(open ? warp_prefix : Sum{}, lane_index() > 0 ? earlier : Sum{});
    }
};

/* Decoupled look-back over 32 tiles per step. Returns the part of the ray's sum that lies in the
 * tiles before `from`. All lanes of the warp must call it. */
template <class Sum>
__device__ Sum look_back(const tile_board &tile_state, uint32_t from) {
    Sum sum = {};
    for (int64_t tile = int64_t{from} - WARP_SIZE + lane_index();; tile -= WARP_SIZE) {
        Sum mine = {};
        uint32_t status = 0;
        unsigned inclusive_lanes = 0;
        do {
            status = tile >= 0 ? tile_state.read(tile, mine) : tile_board::INCLUSIVE;
            inclusive_lanes = __ballot_sync(FULL_MASK, status == tile_board::INCLUSIVE);
        } while (__ballot_sync(FULL_MASK, status == 0) >>
                     first_lane_of_ray(inclusive_lanes, WARP_SIZE - 1) !=
                 0);
        warp_scan<Sum> window;
        window.run(mine, lane_index() <= first_lane_of_ray(inclusive_lanes, WARP_SIZE - 1));
        sum = Sum::combine(shuffle(window.inclusive, WARP_SIZE - 1), sum);
        if (inclusive_lanes != 0) {
            return sum;
        }
    }
}

/* Called by a warp that has scanned the tile's row sums. The lane that `publishes`, if any, holds
 * the last row. Returns the prefix from earlier tiles, if any lane `needs_prefix`. */
template <class Sum>
__device__ Sum publish_and_look_back(const tile_board &tile_state, uint32_t tile,
                                     const warp_scan<Sum> &rows, bool publishes,
                                     bool needs_prefix) {
    if (publishes) {
        tile_state.publish(tile, rows.reaches_back() ? tile_board::PARTIAL : tile_board::INCLUSIVE,
                           rows.inclusive);
    }
    bool publishes_inclusive = publishes && rows.reaches_back() && tile % INCLUSIVE_INTERVAL == 0;
    if (!__any_sync(FULL_MASK, publishes_inclusive || needs_prefix)) {
        return {};
    }
    Sum tile_prefix = look_back<Sum>(tile_state, tile);
    if (publishes_inclusive) {
        tile_state.publish(tile, tile_board::INCLUSIVE, Sum::combine(tile_prefix, rows.inclusive));
    }
    return tile_prefix;
}

/* The two halves of a named barrier. Only the warps that need other warps' row sums wait at it.
 * All lanes of a warp must call the same half. Without .aligned, ptxas before 12.8 reserves all 16
 * barriers, and an SM of sm_90 then holds only four blocks. */
template <int BLOCK>
__device__ void barrier_arrive() {
    asm volatile("barrier.arrive.aligned 1, %0;" ::"n"(BLOCK) : "memory");
}

template <int BLOCK>
__device__ void barrier_sync() {
    asm volatile("barrier.sync.aligned 1, %0;" ::"n"(BLOCK) : "memory");
}

/* A run of consecutive samples. `head_flags` is nonzero if a ray starts in it. */
template <class Sum>
struct segment {
    Sum sum; /* from the last head, if there is one */
    unsigned head_flags;
};

} // namespace wmk
