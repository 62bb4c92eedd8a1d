/* Centers, scales and rounds the queries and points. It is memory-bound, with one warp per row. */
#include "knn/filter.cuh"
#include "knn/filter_bound.cuh"
#include "knn/mma.cuh"
#include "knn/quantile.cuh"

namespace wmk {

constexpr int CENTER_WARPS = 32;

/* Each lane takes one point as a sample. The center is their median, which outliers do not move.
 * The scale is the power of two that gives most points a norm below 2^8. That leaves a factor of
 * 2^8 before any is clamped, and 2^22 before any is flushed. Both only affect the speed. */
__global__ void __launch_bounds__(CENTER_WARPS *WARP_SIZE) knn_find_center(filter_search search) {
    __shared__ float parts[CENTER_WARPS][WARP_SIZE];
    const wmk_knn_job &job = search.job;
    uint64_t count = valid_rows(job.point_lengths, 0, job.points);
    const float *sample = job.point_values + sampled_row(lane_index(), count) * job.dims;
    float norm = 0;
    for (uint64_t d = warp_in_block(); d < job.dims; d += CENTER_WARPS) {
        float value = count > 0 && isfinite(sample[d]) ? sample[d] : 0;
        float median = warp_quantiles(value).at(WARP_SIZE / 2);
        norm = add_difference<2>(norm, value - median);
        if (lane_index() == 0) {
            search.center[d] = median;
        }
    }
    parts[warp_in_block()][lane_index()] = norm;
    __syncthreads();
    if (warp_in_block() > 0) {
        return;
    }
    for (int warp = 1; warp < CENTER_WARPS; warp++) {
        norm += parts[warp][lane_index()];
    }
    float typical = sqrtf(warp_quantiles(norm).at(3 * WARP_SIZE / 4));
    if (lane_index() == 0) {
        search.center[job.dims] = ldexpf(1, 7 - ilogbf(fminf(fmaxf(typical, 0x1p-64F), 0x1p64F)));
        *search.max_point_norm = 0;
    }
}

/* fmaxf turns NaN into -MAX_HALF. */
__device__ inline float in_half_range(float value) {
    return fabsf(value) < MIN_NORMAL_HALF ? 0 : fminf(fmaxf(value, -MAX_HALF), MAX_HALF);
}

/* Where a row's pair of dimensions goes in a slice, in 32-bit words. A product does not depend on
 * the order of the dimensions, so each lane takes eight consecutive ones for two mma instructions.
 * A 16-byte load then gives it both operands of 8 points, or one of 16 queries. */
template <bool QUERIES>
__device__ uint32_t word_in_slice(uint32_t row, uint32_t pair) {
    if (!QUERIES) {
        return row * 16 + pair;
    }
    uint32_t vector = (row / 16 * 2 + pair / 2 % 2) * WARP_SIZE + row % 8 * 4 + pair / 4;
    return 4 * vector + pair % 2 * 2 + row / 8 % 2;
}

/* Returns the squared norm. A padding row has no `values`, and is packed as zeros. */
template <bool QUERIES>
__device__ float pack_row(const filter_search &search, const float *__restrict__ values,
                          uint32_t row) {
    constexpr uint32_t PAIRS = FILTER_DIMS / 2;
    const float *__restrict__ center = search.center;
    auto dims = static_cast<uint32_t>(search.job.dims);
    uint4 *tile = (QUERIES ? search.queries : search.points).slices +
                  uint64_t{row / FILTER_ROWS} * search.slices * SLICE_VECTORS;
    auto coordinate = [&](uint32_t d) {
        return values != nullptr && d < dims ? in_half_range((values[d] - center[d]) * center[dims])
                                             : 0;
    };
    float norm = 0;
#pragma unroll 2
    for (uint32_t pair = lane_index(); pair < search.slices * PAIRS; pair += WARP_SIZE) {
        float2 both = {coordinate(2 * pair), coordinate(2 * pair + 1)};
        auto *slice = reinterpret_cast<uint32_t *>(tile + pair / PAIRS * SLICE_VECTORS);
        slice[word_in_slice<QUERIES>(row % FILTER_ROWS, pair % PAIRS)] = round_to_halves(both);
        norm = add_difference<2>(add_difference<2>(norm, both.x), both.y);
    }
    return warp_sum(norm);
}

/* A warp takes many rows, so that few atomics update the largest norm. */
template <bool QUERIES>
__global__ void __launch_bounds__(THREADS)
    knn_pack_rows(const __grid_constant__ filter_search search) {
    const wmk_knn_job &job = search.job;
    const packed_rows &packed = QUERIES ? search.queries : search.points;
    uint64_t point_count = valid_rows(job.point_lengths, 0, job.points);
    float max_norm = 0;
    for (auto row = static_cast<uint32_t>(thread_index() / WARP_SIZE);
         row < packed.tiles * FILTER_ROWS; row += gridDim.x * (THREADS / WARP_SIZE)) {
        const float *values = nullptr;
        if (QUERIES && search.is_valid_query(row)) {
            values = search.query_values(row);
        } else if (!QUERIES && row < job.points && search.point_at(row) < point_count) {
            values = job.point_values + search.point_at(row) * job.dims;
        }
        float norm = pack_row<QUERIES>(search, values, row);
        max_norm = fmaxf(max_norm, norm);
        if (lane_index() == 0) {
            packed.norms[row] = values != nullptr ? norm : INFINITY;
        }
    }
    if (!QUERIES && lane_index() == 0) {
        atomicMax(search.max_point_norm, __float_as_uint(max_norm));
    }
    if (QUERIES && thread_index() == 0) {
        *search.overflow_count = 0;
    }
}

static unsigned pack_blocks(const packed_rows &packed, int multiprocessors) {
    return min_of<unsigned>(blocks_for(uint64_t{packed.tiles} * FILTER_ROWS * WARP_SIZE),
                            8 * multiprocessors);
}

int pack_points(const filter_search &search, int multiprocessors, cudaStream_t stream) {
    knn_find_center<<<1, CENTER_WARPS * WARP_SIZE, 0, stream>>>(search);
    knn_pack_rows<false>
        <<<pack_blocks(search.points, multiprocessors), THREADS, 0, stream>>>(search);
    return cudaGetLastError();
}

int pack_queries(const filter_search &search, int multiprocessors, cudaStream_t stream) {
    knn_pack_rows<true>
        <<<pack_blocks(search.queries, multiprocessors), THREADS, 0, stream>>>(search);
    return cudaGetLastError();
}

} // namespace wmk
