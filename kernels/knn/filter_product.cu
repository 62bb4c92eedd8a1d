/* The product of queries and points on tensor cores, which is never written to memory.
 *
 * A block keeps one tile of queries, and runs through its split of the points' tiles. Each of its
 * four warps holds 64 by 64 sums, so each 16-byte read of shared memory feeds four mma
 * instructions. Two blocks fit on an SM, so that one can multiply while the other scans its sums.
 *
 * A sum starts at -|y|^2 / 2, and so ends as the score x.y - |y|^2 / 2. The estimated distance is
 * |x|^2 - 2 score. Scanning therefore takes one maximum per sum, and one comparison per 16. */
#include "knn/filter.cuh"
#include "knn/mma.cuh"

#include <cuda_pipeline.h>

namespace wmk {

constexpr int PRODUCT_THREADS = FILTER_ROWS;
constexpr int WARP_ROWS = FILTER_ROWS / 2;
constexpr int STAGES = 4;

/* A thread's sums: those of one query in 8, with two adjacent points in 8. */
constexpr int THREAD_QUERIES = WARP_ROWS / 8;
constexpr int THREAD_POINTS = WARP_ROWS / 4;

struct product_memory {
    uint4 queries[STAGES][SLICE_VECTORS];
    uint4 points[STAGES][SLICE_VECTORS];
    float point_norms[STAGES][FILTER_ROWS]; /* with a tile's first slice */
    uint32_t counts[FILTER_ROWS];
};

__device__ inline product_memory &block_memory() {
    extern __shared__ float4 shared_memory[];
    return *reinterpret_cast<product_memory *>(shared_memory);
}

__device__ inline int query_in_tile(int query) {
    return warp_in_block() / 2 * WARP_ROWS + 8 * query + lane_index() / 4;
}

__device__ inline int point_in_tile(int point) {
    return warp_in_block() % 2 * WARP_ROWS + point / 2 * 8 + lane_index() % 4 * 2 + point % 2;
}

struct thread_scores {
    float sums[THREAD_QUERIES / 2][THREAD_POINTS / 2][4];

    __device__ float &at(int query, int point) {
        return sums[query / 2][point / 2][query % 2 * 2 + point % 2];
    }

    __device__ void start(const float *point_norms) {
#pragma unroll
        for (int point = 0; point < THREAD_POINTS; point++) {
            float score = -0.5F * point_norms[point_in_tile(point)];
#pragma unroll
            for (int query = 0; query < THREAD_QUERIES; query++) {
                at(query, point) = score;
            }
        }
    }

    __device__ void add_slice(const uint4 *queries, const uint4 *points) {
        queries += warp_in_block() / 2 * (SLICE_VECTORS / 2) + lane_index();
        points += warp_in_block() % 2 * (SLICE_VECTORS / 2) + lane_index();
        uint4 b[THREAD_POINTS / 2];
#pragma unroll
        for (int j = 0; j < THREAD_POINTS / 2; j++) {
            b[j] = points[j * WARP_SIZE];
        }
#pragma unroll
        for (int i = 0; i < THREAD_QUERIES; i++) {
            uint4 a = queries[i * WARP_SIZE];
#pragma unroll
            for (int j = 0; j < THREAD_POINTS / 2; j++) {
                mma(sums[i / 2][j], a, i % 2 == 0 ? uint2{b[j].x, b[j].y} : uint2{b[j].z, b[j].w});
            }
        }
    }

    template <int POINTS = THREAD_POINTS>
    __device__ float best_of(int query, int first = 0) {
        float best = at(query, first);
#pragma unroll
        for (int point = 1; point < POINTS; point++) {
            best = fmaxf(best, at(query, first + point));
        }
        return best;
    }

    __device__ unsigned points_above(int query, float threshold) {
        unsigned points = 0;
#pragma unroll
        for (int point = 0; point < THREAD_POINTS; point++) {
            points |= at(query, point) > threshold ? 1U << point : 0;
        }
        return points;
    }

    /* For a point that is no constant, which would otherwise move the sums to local memory. */
    __device__ float select(int query, int wanted) {
        float score = 0;
#pragma unroll
        for (int point = 0; point < THREAD_POINTS; point++) {
            score = point == wanted ? at(query, point) : score;
        }
        return score;
    }
};

/* Adjacent blocks read the same points, and so share them in L2. */
struct product_block {
    uint32_t query_tile;
    uint32_t split;
    uint32_t first_tile;
    uint32_t end_tile;

    __device__ product_block(const filter_search &search, const product_pass &pass)
        : query_tile(blockIdx.x % search.queries.tiles), split(blockIdx.x / search.queries.tiles),
          first_tile(static_cast<uint32_t>(uint64_t{pass.tiles} * split / pass.splits)),
          end_tile(static_cast<uint32_t>(uint64_t{pass.tiles} * (split + 1) / pass.splits)) {
    }

    __device__ uint32_t query_of(int thread_query) const {
        return query_tile * FILTER_ROWS + query_in_tile(thread_query);
    }
};

__device__ inline void start_slice_copy(uint4 *target, const uint4 *source) {
#pragma unroll
    for (int i = 0; i < SLICE_VECTORS; i += PRODUCT_THREADS) {
        __pipeline_memcpy_async(target + i + threadIdx.x, source + i + threadIdx.x, sizeof(uint4));
    }
}

/* Copies one slice after another into the stages. Queries that fit there whole are copied once. */
struct slice_pipeline {
    const filter_search &search;
    const product_block &block;
    product_memory &memory;
    uint32_t tile;
    uint32_t slice;

    __device__ uint32_t query_stage(uint32_t stage, uint32_t its_slice) const {
        return search.slices <= STAGES ? its_slice : stage;
    }

    __device__ void fetch(uint32_t stage) {
        auto slice_of = [&](const packed_rows &rows, uint64_t its_tile) {
            return rows.slices + (its_tile * search.slices + slice) * SLICE_VECTORS;
        };
        if (tile < block.end_tile) {
            start_slice_copy(memory.points[stage], slice_of(search.points, tile));
            if (search.slices > STAGES || tile == block.first_tile) {
                start_slice_copy(memory.queries[query_stage(stage, slice)],
                                 slice_of(search.queries, block.query_tile));
            }
            if (slice == 0) {
                __pipeline_memcpy_async(&memory.point_norms[stage][threadIdx.x],
                                        &search.points.norms[tile * FILTER_ROWS + threadIdx.x],
                                        sizeof(float));
            }
            slice = slice + 1 < search.slices ? slice + 1 : 0;
            tile += slice == 0 ? 1 : 0;
        }
        __pipeline_commit();
    }

    /* Waits for a stage, and refills the one before it, which all threads have then finished. */
    __device__ void acquire(uint32_t stage) {
        __pipeline_wait_prior(STAGES - 2);
        __syncthreads();
        fetch((stage + STAGES - 1) % STAGES);
    }
};

/* Calls scan(tile, scores) for each of the block's tiles of points. */
template <class Scan>
__device__ void multiply_tiles(const filter_search &search, const product_block &block,
                               product_memory &memory, Scan scan) {
    slice_pipeline pipeline = {search, block, memory, block.first_tile, 0};
#pragma unroll 1
    for (uint32_t stage = 0; stage < STAGES - 1; stage++) {
        pipeline.fetch(stage);
    }
    uint32_t stage = 0;
    thread_scores scores;
    auto add_slice = [&](uint32_t slice) {
        scores.add_slice(memory.queries[pipeline.query_stage(stage, slice)], memory.points[stage]);
        stage = (stage + 1) % STAGES;
    };
    for (uint32_t tile = block.first_tile; tile < block.end_tile; tile++) {
        /* Out of the loop, the first slice's instructions can read the norms' registers. */
        pipeline.acquire(stage);
        scores.start(memory.point_norms[stage]);
        add_slice(0);
#pragma unroll 1
        for (uint32_t slice = 1; slice < search.slices; slice++) {
            pipeline.acquire(stage);
            add_slice(slice);
        }
        scan(tile, scores);
    }
}

__device__ inline float estimate_of(float query_norm, float score) {
    return fmaxf(query_norm - 2 * score, 0);
}

template <int MINIMA>
__global__ void __launch_bounds__(PRODUCT_THREADS, 2)
    knn_find_minima(const __grid_constant__ filter_search search) {
    product_block block(search, search.sample);
    constexpr int POINTS = THREAD_POINTS / MINIMA;
    float best[THREAD_QUERIES * MINIMA];
#pragma unroll
    for (float &each : best) {
        each = -INFINITY;
    }
    multiply_tiles(search, block, block_memory(), [&](uint32_t /*tile*/, thread_scores &scores) {
#pragma unroll
        for (int i = 0; i < THREAD_QUERIES * MINIMA; i++) {
            best[i] = fmaxf(best[i], scores.best_of<POINTS>(i / MINIMA, i % MINIMA * POINTS));
        }
    });
    int thread = warp_in_block() % 2 * 4 + lane_index() % 4;
#pragma unroll
    for (int i = 0; i < THREAD_QUERIES * MINIMA; i++) {
        uint32_t query = block.query_of(i / MINIMA);
        uint64_t list = uint64_t{query} * search.sample.splits + block.split;
        if (query < search.query_count) {
            search.minima[(list * MINIMA + i % MINIMA) * THREADS_PER_QUERY + thread] =
                estimate_of(search.queries.norms[query], best[i]);
        }
    }
}

/* Each block has its own list per query, so a thread waits only for an atomic in shared memory. */
__global__ void __launch_bounds__(PRODUCT_THREADS, 2)
    knn_find_candidates(const __grid_constant__ filter_search search) {
    auto &memory = block_memory();
    product_block block(search, search.all);
    float norms[THREAD_QUERIES];
    float thresholds[THREAD_QUERIES];
#pragma unroll
    for (int i = 0; i < THREAD_QUERIES; i++) {
        norms[i] = search.queries.norms[block.query_of(i)];
        thresholds[i] = (norms[i] - search.limits[block.query_of(i)]) / 2;
    }
    memory.counts[threadIdx.x] = 0;
    auto append = [&](int query, uint32_t position, float score) {
        uint32_t slot = atomicAdd(&memory.counts[query_in_tile(query)], 1);
        uint32_t list = block.query_of(query) * search.all.splits + block.split;
        if (slot < search.capacity) {
            search.candidates[list * search.capacity + slot] = {estimate_of(norms[query], score),
                                                                position};
        } else {
            thresholds[query] = INFINITY;
        }
    };
    multiply_tiles(search, block, memory, [&](uint32_t tile, thread_scores &scores) {
#pragma unroll
        for (int query = 0; query < THREAD_QUERIES; query++) {
            if (scores.best_of(query) <= thresholds[query]) {
                continue;
            }
            for (unsigned points = scores.points_above(query, thresholds[query]); points != 0;
                 points &= points - 1) {
                int point = __ffs(static_cast<int>(points)) - 1;
                append(query, tile * FILTER_ROWS + point_in_tile(point),
                       scores.select(query, point));
            }
        }
    });
    __syncthreads();
    uint32_t query = block.query_tile * FILTER_ROWS + threadIdx.x;
    search.counts[query * search.all.splits + block.split] = memory.counts[threadIdx.x];
}

int prepare_product() {
    for (auto *kernel :
         {knn_find_minima<1>, knn_find_minima<MAX_THREAD_MINIMA>, knn_find_candidates}) {
        cudaFuncAttributes attributes = {};
        WMK_TRY(cudaFuncGetAttributes(&attributes, kernel));
        WMK_TRY(attributes.ptxVersion >= 80 ? 0 : WMK_UNSUPPORTED);
        WMK_TRY(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     sizeof(product_memory)));
    }
    return 0;
}

int find_minima(const filter_search &search, cudaStream_t stream) {
    auto *kernel =
        search.thread_minima == 1 ? knn_find_minima<1> : knn_find_minima<MAX_THREAD_MINIMA>;
    kernel<<<search.queries.tiles * search.sample.splits, PRODUCT_THREADS, sizeof(product_memory),
             stream>>>(search);
    return cudaGetLastError();
}

int find_candidates(const filter_search &search, cudaStream_t stream) {
    knn_find_candidates<<<search.queries.tiles * search.all.splits, PRODUCT_THREADS,
                          sizeof(product_memory), stream>>>(search);
    return cudaGetLastError();
}

} // namespace wmk
