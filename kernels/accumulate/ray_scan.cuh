/* An exclusive scan within each ray, in one pass over the samples.
 *
 * A thread holds four neighbouring samples in each of a few rows, a warp holds neighbouring rows,
 * and a block holds a tile. A ray that began in an earlier tile gets that part by decoupled
 * look-back (Merrill and Garland, 2016), which stops at the first tile where a ray begins. Nothing
 * is ever subtracted, so a huge value cannot spoil the sums before it.
 *
 * A Sum has an array `parts` of PARTS floats, is nothing when they are zeros, and has an
 * associative join(earlier, later). */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr int WARPS = THREADS / WARP;
constexpr unsigned RELAY_TILES = 4;

/* Each tile's sum since the start of its last ray. Every float shares a word with the launch's
 * ticket and a status, so it needs no fence, and what earlier launches left reads as not yet. */
struct tile_board {
    enum status : uint32_t { WITHIN_TILE = 1, WHOLE = 2, STATUSES = 4 };
    static constexpr uint32_t LAST_TICKET = UINT32_MAX / STATUSES;

    volatile unsigned long long *words;
    uint32_t ticket;

    template <class Sum>
    __device__ void publish(status known, const Sum &sum) const {
        unsigned long long tag = ticket * STATUSES + known;
        for (int part = 0; part < Sum::PARTS; part++) {
            words[uint64_t{blockIdx.x} * Sum::PARTS + part] =
                tag << 32 | __float_as_uint(sum.parts[part]);
        }
    }

    /* Returns the status, or 0 if the tile has none yet or is changing it. */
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
        return agree && tags[0] / STATUSES == ticket ? tags[0] % STATUSES : 0;
    }
};

template <class Sum>
__device__ Sum from_lane(Sum sum, int lane) {
    for (float &part : sum.parts) {
        part = __shfl_sync(ALL_LANES, part, lane);
    }
    return sum;
}

/* The last lane of `beginners` up to `lane`, or 0 if there is none. */
__device__ inline int first_lane_of_ray(unsigned beginners, int lane) {
    return 31 - __clz(static_cast<int>((beginners | 1) & (ALL_LANES >> (31 - lane))));
}

/* One warp's scan of sums that restart in the lanes of `beginners`. */
template <class Sum>
struct lane_scan {
    unsigned beginners;
    Sum inclusive;

    /* Short rays need fewer steps. */
    __device__ void run(Sum value, bool begins) {
        beginners = __ballot_sync(ALL_LANES, begins);
        int reach = lane_index() - first_lane_of_ray(beginners, lane_index());
        for (int distance = 1; __any_sync(ALL_LANES, distance <= reach); distance *= 2) {
            Sum earlier = from_lane(value, lane_index() - distance);
            value = distance <= reach ? Sum::join(earlier, value) : value;
        }
        inclusive = value;
    }

    /* What reaches this lane from earlier ones, given what reaches the warp. */
    __device__ Sum carry(const Sum &into_warp) const {
        Sum earlier = from_lane(inclusive, lane_index() - 1);
        bool open = (beginners & ((1U << lane_index()) - 1)) == 0;
        return Sum::join(open ? into_warp : Sum{}, lane_index() > 0 ? earlier : Sum{});
    }
};

/* The part of the ray's sum that lies in earlier tiles. A whole warp calls it. */
template <class Sum>
__device__ Sum look_back(const tile_board &board) {
    Sum sum = {};
    for (int64_t tile = int64_t{blockIdx.x} - WARP + lane_index();; tile -= WARP) {
        Sum mine = {};
        uint32_t status = 0;
        unsigned whole = 0;
        do {
            status = tile >= 0 ? board.read(tile, mine) : tile_board::WHOLE;
            whole = __ballot_sync(ALL_LANES, status == tile_board::WHOLE);
        } while (__ballot_sync(ALL_LANES, status == 0) >> first_lane_of_ray(whole, WARP - 1) != 0);
        lane_scan<Sum> window;
        window.run(mine, lane_index() <= first_lane_of_ray(whole, WARP - 1));
        sum = Sum::join(from_lane(window.inclusive, WARP - 1), sum);
        if (whole != 0) {
            return sum;
        }
    }
}

/* What a thread brings to the scan in one row. Bit j of `begins` says that sample j starts a ray.
 */
template <class Sum>
struct thread_part {
    Sum sum; /* since the last ray that begins among its samples */
    unsigned begins;
};

/* Replaces each part's sum by the one that reaches the thread's first sample.
 *
 * The first warp also brings `halo`: the 32 samples before the tile, one a lane. A ray that begins
 * among those needs no look-back. Otherwise each warp that has a use for the earlier tiles waits
 * for them by itself, and the others go on. */
template <class Sum, int ROWS>
__device__ void scan_rays(thread_part<Sum> (&parts)[ROWS], const thread_part<Sum> &halo,
                          bool uses_carry, const tile_board &board) {
    constexpr int LAST = WARPS * ROWS;
    __shared__ thread_part<Sum> rows[1 + LAST];
    auto scan_row = [&](const thread_part<Sum> &part, int place) {
        lane_scan<Sum> scan;
        scan.run(part.sum, part.begins != 0);
        if (lane_index() == WARP - 1) {
            rows[place] = {scan.inclusive, scan.beginners};
        }
        return scan;
    };
    int first_row = 1 + warp_in_block() * ROWS;
    lane_scan<Sum> scans[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        scans[row] = scan_row(parts[row], first_row + row);
    }
    if (warp_in_block() == 0) {
        scan_row(halo, 0);
    }
    __syncthreads();

    thread_part<Sum> mine = rows[lesser(lane_index(), LAST)];
    lane_scan<Sum> tile;
    tile.run(lane_index() == 0 && mine.begins == 0 ? Sum{} : mine.sum,
             lane_index() > LAST || mine.begins != 0);
    bool closed = tile.beginners << (WARP - 1 - LAST) != 0;
    bool publishes = warp_in_block() == WARPS - 1;
    if (publishes && lane_index() == LAST) {
        board.publish(closed ? tile_board::WHOLE : tile_board::WITHIN_TILE, tile.inclusive);
    }
    /* Now and then, a tile inside a long ray passes the whole sum on, to keep look-backs short. */
    bool relays = publishes && !closed && blockIdx.x % RELAY_TILES == 0;
    bool open = tile.beginners << (WARP - first_row) == 0 &&
                (__shfl_sync(ALL_LANES, parts[0].begins, 0) & 1) == 0;
    Sum into_tile =
        relays || (open && __any_sync(ALL_LANES, uses_carry)) ? look_back<Sum>(board) : Sum{};
    if (relays && lane_index() == LAST) {
        board.publish(tile_board::WHOLE, Sum::join(into_tile, tile.inclusive));
    }
    Sum into_row = tile.carry(into_tile);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row].sum = scans[row].carry(from_lane(into_row, first_row + row));
    }
}

} // namespace wmk
