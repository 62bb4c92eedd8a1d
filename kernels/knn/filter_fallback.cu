/* Tiled brute force for the queries whose lists overflowed. Only the GPU knows how many there are,
 * so the blocks divide the work themselves. The fewer the queries, the more splits of the points.
 */
#include "knn/filter.cuh"
#include "knn/tile_search.cuh"

namespace wmk {

using fallback_tile = tiling<4, 4>;

/* Blocks with no split to take lie beyond query_blocks * splits. */
__device__ inline tile_plan plan_overflows(const filter_search &search, const fallback_lists &lists,
                                           bool vectorized) {
    uint64_t query_blocks = ceil_div(*search.overflow_count, fallback_tile::BLOCK_QUERIES);
    tile_plan plan = {vectorized, query_blocks, 0, 0, lists.distances, lists.indices};
    split_points<fallback_tile>(search.job, lists.blocks / max_of<uint64_t>(query_blocks, 1), plan);
    return plan;
}

template <int SLOTS>
__global__ void __launch_bounds__(THREADS, 2)
    knn_search_overflows(const __grid_constant__ filter_search search, fallback_lists lists,
                         bool vectorized) {
    tile_plan plan = plan_overflows(search, lists, vectorized);
    if (blockIdx.x >= plan.query_blocks * plan.splits) {
        return;
    }
    wmk_knn_job job = search.job;
    job.queries = *search.overflow_count;
    job.query_values = search.overflow_values;
    job.query_lengths = {};
    search_block<2, SLOTS, fallback_tile, true>(job, plan);
}

template <int SLOTS>
__global__ void __launch_bounds__(THREADS)
    knn_merge_overflows(const __grid_constant__ filter_search search, fallback_lists lists) {
    uint64_t row = thread_index() / WARP_SIZE;
    if (row < *search.overflow_count) {
        warp_list<SLOTS> best;
        merge_splits(plan_overflows(search, lists, false), row, search.job.k, best);
        search.store(search.overflow_queries[row], best);
    }
}

void fallback_lists::allocate_from(scratch_allocator &scratch, const filter_search &search,
                                   int multiprocessors) {
    blocks = max_of<uint32_t>(blocks_for(search.query_count, fallback_tile::BLOCK_QUERIES),
                              2 * multiprocessors);
    uint64_t entries = uint64_t{blocks} * fallback_tile::BLOCK_QUERIES * search.job.k;
    distances = scratch.allocate<float>(entries);
    indices = scratch.allocate<int>(entries);
}

int search_overflows(const filter_search &search, const fallback_lists &lists,
                     cudaStream_t stream) {
    return dispatch_filter_slots(search.job.k, [&](auto slots) {
        constexpr int SLOTS = decltype(slots)::value;
        constexpr size_t SHARED_BYTES = sizeof(fallback_tile::shared_storage);
        WMK_TRY(cudaFuncSetAttribute(knn_search_overflows<SLOTS>,
                                     cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
        knn_search_overflows<SLOTS><<<lists.blocks, THREADS, SHARED_BYTES, stream>>>(
            search, lists, has_vector_rows(search.job));
        knn_merge_overflows<SLOTS>
            <<<blocks_for(uint64_t{search.query_count} * WARP_SIZE), THREADS, 0, stream>>>(search,
                                                                                           lists);
        return static_cast<int>(cudaGetLastError());
    });
}

} // namespace wmk
