/* Double-buffered asynchronous copies of a tile of queries and points to shared memory. Each stage
 * holds a slice: a range of the tile's dimensions. */
#pragma once

#include <cuda_pipeline.h>

#include "common.cuh"

namespace wmk {

constexpr int TILE_WARPS = THREADS / WARP_SIZE;

/* Dimension d of a query is stored at d ^ QUERY_SWIZZLE. Registers alternate between two banks, so
 * subtracting a point's float4 from a query's then reads one operand from each bank. */
constexpr int QUERY_SWIZZLE = 1;

/* How a block divides its work: queries per warp and points per lane. */
template <int QUERIES_PER_WARP, int POINTS_PER_LANE>
struct tiling {
    static constexpr int QUERIES = QUERIES_PER_WARP;
    static constexpr int BLOCK_QUERIES = TILE_WARPS * QUERIES;
    static constexpr int LANE_POINTS = POINTS_PER_LANE;
    static constexpr int POINTS = WARP_SIZE * LANE_POINTS;
    static constexpr int DIMS = 4096 / POINTS; /* per slice, so that two stages fit in 48 KiB */

    /* One row of a slice in shared memory. The padding avoids bank conflicts between adjacent
     * rows. */
    using row = float4[DIMS / 4 + 1];

    /* Two stages: the block computes on one while the other loads. */
    struct shared_storage {
        row queries[2][BLOCK_QUERIES];
        row points[2][POINTS];
    };
};

/* Starts copying a slice to shared memory, one Vector per thread per step. The dimensions are
 * zero-padded to a multiple of four. Rows past `row_count` are zeros too: copies of the last row
 * would make all blocks of a small cloud wait for one line of L2. */
template <class Vector, int SWIZZLE, int ROWS, int PADDED>
__device__ void start_copy(float4 (&slice)[ROWS][PADDED], const float *rows, int row_count,
                           int dims, int dims_left) {
    constexpr int DIMS = 4 * (PADDED - 1);
    constexpr int FLOATS = sizeof(Vector) / sizeof(float);
    constexpr int ROWS_PER_STEP = THREADS * FLOATS / DIMS;
    int dim = static_cast<int>(threadIdx.x % (DIMS / FLOATS)) * FLOATS;
    int first = static_cast<int>(threadIdx.x / (DIMS / FLOATS));
    auto target = [&](int row) {
        return reinterpret_cast<Vector *>(reinterpret_cast<float *>(slice[row]) + (dim ^ SWIZZLE));
    };
    static_assert(ROWS % ROWS_PER_STEP == 0);
    if (dim / 4 * 4 >= dims_left) {
        return;
    }
#pragma unroll
    for (int step = 0; step * ROWS_PER_STEP < ROWS; step++) {
        int row = first + step * ROWS_PER_STEP;
        if (row < row_count && (FLOATS == 4 || dim < dims_left)) {
            __pipeline_memcpy_async(target(row), rows + (row * dims + dim), sizeof(Vector));
        } else {
            *target(row) = Vector{};
        }
    }
}

/* Loads slices of one array into either stage. Most slices are full, and for those each thread
 * precomputes its addresses. Recomputing them would cost 5% of the kernel's instructions. */
template <class Vector, int SWIZZLE, int ROWS, int DIMS>
struct slice_loader {
    static constexpr int FLOATS = sizeof(Vector) / sizeof(float);
    static constexpr int VECTORS = DIMS / FLOATS; /* per row */
    static constexpr int PADDED_VECTORS = (DIMS + 4) / FLOATS;
    static constexpr int ROWS_PER_STEP = THREADS / VECTORS;
    using slice = float4[ROWS][DIMS / 4 + 1];

    slice *stages;
    const float *rows;
    int row_count;
    int dims;
    bool vectorized; /* each row is a whole number of aligned Vectors */
    const float *source;
    Vector *target;

    __device__ slice_loader(slice *stages, const float *rows, int row_count, int dims,
                            bool vectorized)
        : stages(stages), rows(rows), row_count(row_count), dims(dims), vectorized(vectorized),
          source(rows + (threadIdx.x / VECTORS * dims + threadIdx.x % VECTORS * FLOATS)),
          target(reinterpret_cast<Vector *>(stages[0][threadIdx.x / VECTORS]) +
                 ((threadIdx.x % VECTORS) ^ SWIZZLE)) {
    }

    __device__ void start_full(int stage, int64_t offset) const {
        const float *from = source + offset;
#pragma unroll
        for (int row = 0; row < ROWS; row += ROWS_PER_STEP, from += ROWS_PER_STEP * dims) {
            __pipeline_memcpy_async(target + (stage * ROWS + row) * PADDED_VECTORS, from,
                                    sizeof(Vector));
        }
    }

    __device__ void start(int stage, int first_row, int dim) const {
        int64_t offset = int64_t{first_row} * dims + dim;
        int rows_left = row_count - first_row;
        if (!vectorized) {
            start_copy<float, SWIZZLE>(stages[stage], rows + offset, rows_left, dims, dims - dim);
        } else if (rows_left >= ROWS && dim + DIMS <= dims) {
            start_full(stage, offset);
        } else {
            start_copy<Vector, SWIZZLE>(stages[stage], rows + offset, rows_left, dims, dims - dim);
        }
    }
};

} // namespace wmk
