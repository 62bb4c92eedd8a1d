/* Brings a tile of queries and points to shared memory, a slab of dimensions at a time. */
#pragma once

#include <cuda_pipeline.h>

#include "common.cuh"

namespace wmk {

constexpr int TILE_WARPS = THREADS / WARP;

/* How a block divides its work: the queries of a warp, and the points of a lane. */
template <int WARP_QUERIES, int POINTS_A_LANE>
struct tiling {
    static constexpr int QUERIES = WARP_QUERIES;
    static constexpr int LANE_POINTS = POINTS_A_LANE;
    static constexpr int POINTS = WARP * LANE_POINTS;
    static constexpr int DIMS = 4096 / POINTS; /* of a slab, so that two fit in 48 KiB */

    /* A row of a slab in shared memory. The padding spreads neighbouring rows over all banks. */
    using row = float4[DIMS / 4 + 1];

    /* Two slabs of each: one is summed while the other arrives. */
    struct slabs {
        row queries[2][TILE_WARPS * QUERIES];
        row points[2][POINTS];
    };
};

/* Starts copying a slab's coordinates of each row to shared memory, a Piece a thread at a
 * time, with zeros up to a multiple of four. Rows past `row_count` repeat the last. */
template <class Piece, int ROWS, int PADDED>
__device__ void start_copy(float4 (&slab)[ROWS][PADDED], const float *rows, int row_count, int dims,
                           int dims_left) {
    constexpr int DIMS = 4 * (PADDED - 1);
    constexpr int FLOATS = sizeof(Piece) / sizeof(float);
    constexpr int ROWS_A_TURN = THREADS * FLOATS / DIMS;
    int dim = static_cast<int>(threadIdx.x % (DIMS / FLOATS)) * FLOATS;
    int first = static_cast<int>(threadIdx.x / (DIMS / FLOATS));
    auto target = [&](int row) {
        return reinterpret_cast<Piece *>(reinterpret_cast<float *>(slab[row]) + dim);
    };
    if (dim / 4 * 4 >= dims_left || (ROWS < ROWS_A_TURN && first >= ROWS)) {
        return;
    }
#pragma unroll
    for (int turn = 0; turn * ROWS_A_TURN < ROWS; turn++) {
        int row = first + turn * ROWS_A_TURN;
        if (FLOATS == 4 || dim < dims_left) {
            __pipeline_memcpy_async(target(row), rows + (lesser(row, row_count - 1) * dims + dim),
                                    sizeof(Piece));
        } else {
            *target(row) = Piece{};
        }
    }
}

/* The same for slabs that are whole and wide, as most are. A thread works out its addresses once,
 * since doing that for each slab costs 5% of the kernel's instructions. */
template <int ROWS, int PADDED>
struct whole_copier {
    static constexpr int DIMS = 4 * (PADDED - 1);
    static constexpr int ROWS_A_TURN = THREADS * 4 / DIMS;
    const float *source;
    float4 *target;

    __device__ whole_copier(float4 (&slab)[ROWS][PADDED], const float *rows, int dims)
        : source(rows + (threadIdx.x / (DIMS / 4) * dims + threadIdx.x % (DIMS / 4) * 4)),
          target(&slab[threadIdx.x / (DIMS / 4) % ROWS][threadIdx.x % (DIMS / 4)]) {
    }

    __device__ void start(int side, int64_t offset, int dims) const {
        const float *from = source + offset;
#pragma unroll
        for (int row = 0; row < ROWS; row += ROWS_A_TURN, from += ROWS_A_TURN * dims) {
            if (ROWS >= ROWS_A_TURN || threadIdx.x < ROWS * (DIMS / 4)) {
                __pipeline_memcpy_async(target + (side * ROWS + row) * PADDED, from,
                                        sizeof(float4));
            }
        }
    }
};

} // namespace wmk
