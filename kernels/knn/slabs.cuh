/* Brings a tile of queries and points to shared memory, a slab of dimensions at a time. */
#pragma once

#include <cuda_pipeline.h>

#include "common.cuh"

namespace wmk {

constexpr int TILE_WARPS = THREADS / WARP;
constexpr int LANE_POINTS = 4;
constexpr int TILE_POINTS = WARP * LANE_POINTS;
constexpr int TILE_DIMS = 32;

/* A row of a slab in shared memory. The padding spreads neighbouring rows over all banks. */
using slab_row = float4[TILE_DIMS / 4 + 1];

/* Two slabs of each: one is summed while the other arrives. */
template <int QUERIES>
struct slabs {
    slab_row queries[2][TILE_WARPS * QUERIES];
    slab_row points[2][TILE_POINTS];
};

/* Starts copying up to TILE_DIMS coordinates of each row to shared memory, a Piece a thread at a
 * time, with zeros up to a multiple of four. Rows past `row_count` repeat the last. */
template <class Piece, int ROWS>
__device__ void start_copy(slab_row (&slab)[ROWS], const float *rows, int row_count, int dims,
                           int dims_left) {
    constexpr int FLOATS = sizeof(Piece) / sizeof(float);
    constexpr int ROWS_A_TURN = THREADS * FLOATS / TILE_DIMS;
    int dim = static_cast<int>(threadIdx.x % (TILE_DIMS / FLOATS)) * FLOATS;
    int first = static_cast<int>(threadIdx.x / (TILE_DIMS / FLOATS));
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
template <int ROWS>
struct whole_copier {
    static constexpr int ROWS_A_TURN = THREADS * 4 / TILE_DIMS;
    const float *source;
    float4 *target;

    __device__ whole_copier(slab_row (&slab)[ROWS], const float *rows, int dims)
        : source(rows + (threadIdx.x / (TILE_DIMS / 4) * dims + threadIdx.x % (TILE_DIMS / 4) * 4)),
          target(&slab[threadIdx.x / (TILE_DIMS / 4) % ROWS][threadIdx.x % (TILE_DIMS / 4)]) {
    }

    __device__ void start(int side, int64_t offset, int dims) const {
        constexpr int ROW = sizeof(slab_row) / sizeof(float4);
        const float *from = source + offset;
#pragma unroll
        for (int row = 0; row < ROWS; row += ROWS_A_TURN, from += ROWS_A_TURN * dims) {
            if (ROWS >= ROWS_A_TURN || threadIdx.x < ROWS * (TILE_DIMS / 4)) {
                __pipeline_memcpy_async(target + (side * ROWS + row) * ROW, from, sizeof(float4));
            }
        }
    }
};

} // namespace wmk
