/* An exclusive sum within each ray, in one pass over the samples.
 *
 * A thread holds four neighbouring samples in each of a few rows, a warp holds neighbouring rows,
 * and a block holds a tile. A ray that began in an earlier tile gets that part of its sum by
 * decoupled look-back (Merrill and Garland, 2016), which stops at the first tile where a ray
 * begins. Nothing is ever subtracted, so a huge value cannot spoil the sums before it. */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr int GROUP = 4;
constexpr int WARPS = THREADS / WARP;

/* A tile's sum since the start of its last ray, in one word with what is known of it. */
using tile_state = unsigned long long;
enum tile_status : unsigned { NOT_YET, WITHIN_TILE, WHOLE };

__device__ inline void publish(tile_state *states, tile_status status, float sum) {
    volatile tile_state *mine = states + blockIdx.x;
    *mine = tile_state{status} << 32 | __float_as_uint(sum);
}

/* The lane where this lane's ray begins, or 0 if it began before the warp. */
__device__ inline int first_lane_of_ray(unsigned beginners) {
    return 31 - __clz(static_cast<int>((beginners | 1) & (ALL_LANES >> (31 - lane_index()))));
}

__device__ inline float sum_from_lane(float value, int first_lane) {
    for (int distance = 1; distance < WARP; distance *= 2) {
        float earlier = __shfl_up_sync(ALL_LANES, value, distance);
        value += lane_index() - distance >= first_lane ? earlier : 0;
    }
    return value;
}

/* One warp's scan of sums that restart in the lanes of `beginners`. */
struct lane_scan {
    unsigned beginners;
    float inclusive;

    __device__ lane_scan() {
    }

    __device__ lane_scan(float value, bool begins) : beginners(__ballot_sync(ALL_LANES, begins)) {
        inclusive = sum_from_lane(value, first_lane_of_ray(beginners));
    }

    /* What reaches this lane from earlier ones, given what reaches the warp. */
    __device__ float carry(float into_warp) const {
        float earlier = __shfl_up_sync(ALL_LANES, inclusive, 1);
        bool open = (beginners & ((1U << lane_index()) - 1)) == 0;
        return (lane_index() > 0 ? earlier : 0) + (open ? into_warp : 0);
    }
};

/* The part of the ray's sum that lies in earlier tiles. A whole warp calls it. */
__device__ inline float look_back(const tile_state *states) {
    float sum = 0;
    for (int64_t tile = int64_t{blockIdx.x} - 1 - lane_index();; tile -= WARP) {
        tile_state state = tile_state{WHOLE} << 32;
        unsigned whole = 0;
        unsigned needed = 0;
        do {
            state = tile >= 0 ? *static_cast<const volatile tile_state *>(states + tile) : state;
            whole = __ballot_sync(ALL_LANES, state >> 32 == WHOLE);
            needed = whole ^ (whole - 1);
        } while ((__ballot_sync(ALL_LANES, state >> 32 == NOT_YET) & needed) != 0);
        float part =
            (needed >> lane_index() & 1) != 0 ? __uint_as_float(static_cast<unsigned>(state)) : 0;
        sum += __shfl_sync(ALL_LANES, sum_from_lane(part, 0), WARP - 1);
        if (whole != 0) {
            return sum;
        }
    }
}

/* Turns the rows' sums into what reaches each row. The block's first warp calls it. */
__device__ inline void join_rows(float *sums, const bool *has_beginning, int rows,
                                 bool tile_begins_ray, tile_state *states) {
    bool is_row = lane_index() < rows;
    lane_scan scan(is_row ? sums[lane_index()] : 0, is_row && has_beginning[lane_index()]);
    bool publishes = lane_index() == WARP - 1;
    if (publishes) {
        publish(states, scan.beginners != 0 ? WHOLE : WITHIN_TILE, scan.inclusive);
    }
    float into_tile = tile_begins_ray ? 0 : look_back(states);
    if (publishes && scan.beginners == 0) {
        publish(states, WHOLE, into_tile + scan.inclusive);
    }
    float carry = scan.carry(into_tile);
    if (is_row) {
        sums[lane_index()] = carry;
    }
}

/* Replaces each value by the sum of those before it in its ray. Bit j of begins[row] says that
 * value j starts a ray. `states` starts as zeros. */
template <int ROWS>
__device__ void scan_rays(float (&values)[ROWS][GROUP], const unsigned (&begins)[ROWS],
                          tile_state *states) {
    __shared__ float row_sums[WARPS * ROWS];
    __shared__ bool row_has_beginning[WARPS * ROWS];
    lane_scan scans[ROWS];
    for (int row = 0; row < ROWS; row++) {
        float tail = 0;
        for (int j = 0; j < GROUP; j++) {
            tail = ((begins[row] >> j & 1) != 0 ? 0 : tail) + values[row][j];
        }
        scans[row] = lane_scan(tail, begins[row] != 0);
        if (lane_index() == WARP - 1) {
            row_sums[warp_in_block() * ROWS + row] = scans[row].inclusive;
            row_has_beginning[warp_in_block() * ROWS + row] = scans[row].beginners != 0;
        }
    }
    __syncthreads();
    if (warp_in_block() == 0) {
        bool tile_begins_ray = (__shfl_sync(ALL_LANES, begins[0], 0) & 1) != 0;
        join_rows(row_sums, row_has_beginning, WARPS * ROWS, tile_begins_ray, states);
    }
    __syncthreads();
    for (int row = 0; row < ROWS; row++) {
        float before = scans[row].carry(row_sums[warp_in_block() * ROWS + row]);
        for (int j = 0; j < GROUP; j++) {
            before = (begins[row] >> j & 1) != 0 ? 0 : before;
            float own = values[row][j];
            values[row][j] = before;
            before += own;
        }
    }
}

} // namespace wmk
