/* Tiled brute force with fused top-k selection, so the distance matrix is never written to memory.
 *
 * Each warp owns four queries, and each lane four or eight points of a tile. A shared-memory read
 * therefore feeds 16 or more arithmetic instructions, and the kernel is compute-bound. Eight
 * queries per warp would need twice the splits, whose lists cost more than the reads saved. The
 * kernel subtracts before it squares, at twice the cost of a matrix product, because
 * |q|^2 + |p|^2 - 2 q.p suffers from cancellation. If the queries alone cannot fill the GPU, the
 * points are split across blocks, and a second kernel merges their lists. */
#pragma once

#include "knn/buffered_list.cuh"
#include "knn/tile_loader.cuh"

namespace wmk {

struct tile_plan {
    bool vectorized;       /* points can be loaded as aligned float4s */
    uint64_t query_blocks; /* per cloud */
    uint64_t splits;
    uint64_t split_points;
    float *split_distances; /* [row][split][k], if there are several splits */
    int *split_indices;
    list_buffers buffers; /* for buffered lists: [block of this launch][query] */
    uint64_t first_block; /* of this launch */
};

/* Accumulates four dimensions. A lane's points are WARP_SIZE rows apart. */
template <int NORM, int QUERIES, int LANE_POINTS, class Row>
__device__ void add_dimensions(float (&sums)[QUERIES][LANE_POINTS], const Row *queries,
                               const Row *points, int quad) {
    float4 point_quads[LANE_POINTS];
    float4 query_quads[QUERIES];
#pragma unroll
    for (int j = 0; j < LANE_POINTS; j++) {
        point_quads[j] = points[j * WARP_SIZE + lane_index()][quad];
    }
#pragma unroll
    for (int q = 0; q < QUERIES; q++) {
        query_quads[q] = queries[warp_in_block() * QUERIES + q][quad];
    }
    auto add = [&](float float4::*dim, float float4::*swapped) {
#pragma unroll
        for (int i = 0; i < QUERIES * LANE_POINTS; i++) {
            int q = i / LANE_POINTS;
            int j = i % LANE_POINTS;
            sums[q][j] =
                add_difference<NORM>(sums[q][j], query_quads[q].*swapped - point_quads[j].*dim);
        }
    };
    add(&float4::x, &float4::y);
    add(&float4::y, &float4::x);
    add(&float4::z, &float4::w);
    add(&float4::w, &float4::z);
}

/* Inserts a finished tile's distances into the lists, and clears the sums for the next tile. */
template <class List, int QUERIES, int LANE_POINTS>
__device__ void select_from_tile(List (&best)[QUERIES], float (&sums)[QUERIES][LANE_POINTS],
                                 int first_point, int points_in_tile) {
#pragma unroll
    for (int q = 0; q < QUERIES; q++) {
        float nearest = sums[q][0];
#pragma unroll
        for (int j = 1; j < LANE_POINTS; j++) {
            nearest = fminf(nearest, sums[q][j]);
        }
        if (__any_sync(FULL_MASK, nearest < best[q].bound)) {
#pragma unroll
            for (int j = 0; j < LANE_POINTS; j++) {
                best[q].insert_candidates(
                    j * WARP_SIZE + lane_index() < points_in_tile ? sums[q][j] : INFINITY,
                    [&](int lane) { return first_point + j * WARP_SIZE + lane; });
            }
        }
#pragma unroll
        for (int j = 0; j < LANE_POINTS; j++) {
            sums[q][j] = 0;
        }
    }
}

/* The warps of a block wait for each other at every tile, and so for each list that becomes full.
 * All therefore trim their lists together, before points in random order would fill them. */
template <class List, int QUERIES>
__device__ void trim_together(List (&best)[QUERIES], int64_t seen, int tile_points,
                              int64_t &full_at) {
    if constexpr (std::is_same_v<List, buffered_list>) {
        if (seen + tile_points > full_at) {
#pragma unroll
            for (int q = 0; q < QUERIES; q++) {
                best[q].trim();
            }
            full_at = seen + seen / 3;
        }
    }
}

/* The queries and points of one block. */
struct block_work {
    uint64_t split;
    uint64_t first_row;
    int rows;    /* output rows that the block writes */
    int queries; /* how many of those are valid */
    const float *points;
    int point_count;
    int first_point; /* the index of points[0] in its cloud */

    __device__ block_work(const wmk_knn_job &job, const tile_plan &plan, uint64_t block_queries) {
        uint64_t block = plan.first_block + blockIdx.x;
        split = block % plan.splits;
        uint64_t cloud = block / plan.splits / plan.query_blocks;
        uint64_t first_query = block / plan.splits % plan.query_blocks * block_queries;
        uint64_t valid_end = max_of(valid_rows(job.query_lengths, cloud, job.queries), first_query);
        first_row = cloud * job.queries + first_query;
        rows = static_cast<int>(min_of(job.queries - first_query, block_queries));
        queries = static_cast<int>(min_of(valid_end - first_query, block_queries));
        uint64_t length = queries > 0 ? valid_rows(job.point_lengths, cloud, job.points) : 0;
        uint64_t start = min_of(split * plan.split_points, length);
        points = job.point_values + (cloud * job.points + start) * job.dims;
        first_point = static_cast<int>(start);
        point_count = static_cast<int>(min_of(length - start, plan.split_points));
    }
};

template <int NORM, class List, class Tile>
__device__ void scan_points(const wmk_knn_job &job, const block_work &work, bool vectorized,
                            List (&best)[Tile::QUERIES]) {
    extern __shared__ float4 shared_memory[];
    auto &queries = reinterpret_cast<typename Tile::shared_storage *>(shared_memory)->queries;
    auto &points = reinterpret_cast<typename Tile::shared_storage *>(shared_memory)->points;
    int dims = static_cast<int>(job.dims);
    slice_loader<float, QUERY_SWIZZLE, Tile::BLOCK_QUERIES, Tile::DIMS> query_loader(
        queries, job.query_values + work.first_row * job.dims, work.queries, dims, true);
    slice_loader<float4, 0, Tile::POINTS, Tile::DIMS> point_loader(
        points, work.points, work.point_count, dims, vectorized);
    auto fetch = [&](int stage, int point, int dim) {
        if (point >= work.point_count) {
            return;
        }
        /* If one slice holds all dimensions, each stage loads the queries only once. */
        if (dims > Tile::DIMS || point < 2 * Tile::POINTS) {
            query_loader.start(stage, 0, dim);
        }
        point_loader.start(stage, point, dim);
        __pipeline_commit();
    };
    float sums[Tile::QUERIES][Tile::LANE_POINTS] = {};
    bool has_queries = warp_in_block() * Tile::QUERIES < work.queries;
    auto full_at = static_cast<int64_t>(job.k + job.k / 2);
    fetch(0, 0, 0);
    for (int point = 0, stage = 0; point < work.point_count; point += Tile::POINTS) {
        for (int dim = 0; dim < dims; dim += Tile::DIMS, stage ^= 1) {
            __pipeline_wait_prior(0);
            __syncthreads();
            bool ends_tile = dim + Tile::DIMS >= dims;
            fetch(stage ^ 1, ends_tile ? point + Tile::POINTS : point,
                  ends_tile ? 0 : dim + Tile::DIMS);
            int dims_here = has_queries ? min_of(dims - dim, Tile::DIMS) : 0;
            if (dims_here == Tile::DIMS) {
#pragma unroll
                for (int quad = 0; quad < Tile::DIMS / 4; quad++) {
                    add_dimensions<NORM>(sums, queries[stage], points[stage], quad);
                }
                continue;
            }
#pragma unroll 1
            for (int quad = 0; 4 * quad < dims_here; quad++) {
                add_dimensions<NORM>(sums, queries[stage], points[stage], quad);
            }
        }
        select_from_tile(best, sums, work.first_point + point, work.point_count - point);
        if (point + Tile::POINTS < work.point_count) {
            trim_together(best, int64_t{point} + Tile::POINTS, Tile::POINTS, full_at);
        }
    }
}

/* The lists of a single split go straight to the job's output, unless the caller ALWAYS_MERGES. */
template <int NORM, class List, class Tile, bool ALWAYS_MERGES = false>
__device__ void search_block(const wmk_knn_job &job, const tile_plan &plan) {
    block_work work(job, plan, Tile::BLOCK_QUERIES);
    List best[Tile::QUERIES];
#pragma unroll
    for (int q = 0; q < Tile::QUERIES; q++) {
        int row = warp_in_block() * Tile::QUERIES + q;
        clear_list(best[q], job.k, plan.buffers, uint64_t{blockIdx.x} * Tile::BLOCK_QUERIES + row);
        /* No distance is below a bound of 0, so a padding row keeps its empty list. */
        best[q].bound = row < work.queries ? INFINITY : 0;
    }
    scan_points<NORM, List, Tile>(job, work, plan.vectorized, best);
#pragma unroll
    for (int q = 0; q < Tile::QUERIES; q++) {
        int row = warp_in_block() * Tile::QUERIES + q;
        uint64_t slot = ((work.first_row + row) * plan.splits + work.split) * job.k;
        if (!ALWAYS_MERGES && row < work.rows && plan.splits == 1) {
            best[q].store(job.distances + slot, job.indices + slot, job.k);
        } else if (row < work.rows) {
            best[q].store(plan.split_distances + slot, plan.split_indices + slot, job.k);
        }
    }
}

/* A warp merges one row's lists. It reads the entries rank by rank, so it can stop once consecutive
 * entries from all the splits have been too far. */
template <class List>
__device__ void merge_splits(const tile_plan &plan, uint64_t row, uint64_t k, List &best) {
    clear_list(best, k, plan.buffers, row);
    auto splits = static_cast<unsigned>(plan.splits);
    unsigned entries = splits * static_cast<unsigned>(k);
    for (unsigned first = 0, too_far = 0; first < entries && too_far < splits; first += WARP_SIZE) {
        unsigned entry = min_of(first + lane_index(), entries - 1);
        uint64_t slot = (row * splits + entry % splits) * k + entry / splits;
        float distance = entry == first + lane_index() ? plan.split_distances[slot] : INFINITY;
        int index = plan.split_indices[slot];
        too_far = __any_sync(FULL_MASK, distance < best.bound) != 0 ? 0 : too_far + WARP_SIZE;
        best.insert_candidates(distance,
                               [&](int lane) { return __shfl_sync(FULL_MASK, index, lane); });
    }
}

inline bool has_vector_rows(const wmk_knn_job &job) {
    return job.dims % 4 == 0 && aligned_for_float4(job.point_values);
}

/* Splits the points until there are up to `max_blocks` blocks. Each split fills and stores its own
 * list, which must not cost far more than its distances. */
template <class Tile>
__host__ __device__ tile_plan plan_tiles(const wmk_knn_job &job, uint64_t max_blocks) {
    tile_plan plan = {};
    plan.query_blocks = ceil_div(job.queries, Tile::BLOCK_QUERIES);
    uint64_t max_by_work = job.points / max_of<uint64_t>(2 * Tile::POINTS, job.k / 2);
    uint64_t max_splits = max_blocks / job.batch / max_of<uint64_t>(plan.query_blocks, 1);
    uint64_t splits = max_of<uint64_t>(min_of(max_splits, max_by_work), 1);
    uint64_t tiles = max_of<uint64_t>(ceil_div(job.points, Tile::POINTS), 1);
    plan.split_points = ceil_div(tiles, splits) * Tile::POINTS;
    plan.splits = ceil_div(tiles, ceil_div(tiles, splits));
    return plan;
}

} // namespace wmk
