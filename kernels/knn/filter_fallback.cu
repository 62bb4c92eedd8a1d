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
    wmk_knn_job job = search.job;
    job.queries = *search.overflow_count;
    tile_plan plan = plan_tiles<fallback_tile>(job, lists.blocks);
    plan.vectorized = vectorized;
    plan.split_distances = lists.distances;
    plan.split_indices = lists.indices;
    plan.buffers = lists.buffers;
    return plan;
}

template <class List>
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
    search_block<2, List, fallback_tile, true>(job, plan);
}

template <class List>
__global__ void __launch_bounds__(THREADS)
    knn_merge_overflows(const __grid_constant__ filter_search search, fallback_lists lists) {
    uint64_t row = thread_index() / WARP_SIZE;
    if (row < *search.overflow_count) {
        List best;
        merge_splits(plan_overflows(search, lists, false), row, search.job.k, best);
        search.store(search.overflow_queries[row], best);
    }
}

/* Enough blocks to fill the GPU, unless a large k makes their lists too large. */
void fallback_lists::allocate_from(scratch_allocator &scratch, const filter_search &search,
                                   size_t list_bytes, int multiprocessors) {
    constexpr uint64_t ROWS = fallback_tile::BLOCK_QUERIES;
    uint64_t row_bytes = sizeof(uint64_t) * (search.job.k + search.buffers.capacity);
    auto wanted = min_of<uint64_t>(2 * multiprocessors, list_bytes / (ROWS * row_bytes));
    blocks = max_of<uint32_t>(blocks_for(search.query_count, ROWS), wanted);
    distances = scratch.allocate<float>(blocks * ROWS * search.job.k);
    indices = scratch.allocate<int>(blocks * ROWS * search.job.k);
    buffers = list_buffers::allocate_from(scratch, search.job, blocks * ROWS);
}

int search_overflows(const filter_search &search, const fallback_lists &lists,
                     cudaStream_t stream) {
    return dispatch_list(search.job.k, [&](auto list) {
        using List = decltype(list);
        constexpr size_t SHARED_BYTES = sizeof(fallback_tile::shared_storage);
        WMK_TRY(cudaFuncSetAttribute(knn_search_overflows<List>,
                                     cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
        knn_search_overflows<List><<<lists.blocks, THREADS, SHARED_BYTES, stream>>>(
            search, lists, has_vector_rows(search.job));
        knn_merge_overflows<List>
            <<<blocks_for(uint64_t{search.query_count} * WARP_SIZE), THREADS, 0, stream>>>(search,
                                                                                           lists);
        return static_cast<int>(cudaGetLastError());
    });
}

} // namespace wmk
