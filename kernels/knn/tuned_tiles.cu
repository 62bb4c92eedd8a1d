/* The kernels of tile_search.cuh for a whole job, and the choice of their tiles. */
#include "knn/cost_model.cuh"
#include "knn/tile_search.cuh"

namespace wmk {

template <int NORM, class List, class Tile>
__global__ void __launch_bounds__(THREADS, 2) knn_by_tiles(wmk_knn_job job, tile_plan plan) {
    search_block<NORM, List, Tile>(job, plan);
}

template <class List>
__global__ void knn_merge_parts(wmk_knn_job job, tile_plan plan) {
    uint64_t row = thread_index() / WARP_SIZE;
    if (row >= job.batch * job.queries) {
        return;
    }
    List best;
    merge_splits(plan, row, job.k, best);
    best.store(job.distances + row * job.k, job.indices + row * job.k, job.k);
}

/* Buffered lists take memory for each block of a launch. With this many waves, the last one's idle
 * time is small. */
constexpr uint64_t MAX_BUFFERED_WAVES = 32;

template <class List, class Tile>
int search_with(const wmk_knn_job &job, bool splits_points, scratch_allocator &scratch, bool launch,
                cudaStream_t stream) {
    int multiprocessors = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    uint64_t wave = 2 * static_cast<uint64_t>(multiprocessors);
    tile_plan plan = plan_tiles<Tile>(job, splits_points ? wave : 1);
    plan.vectorized = has_vector_rows(job);
    uint64_t rows = job.batch * job.queries;
    uint64_t blocks = job.batch * plan.query_blocks * plan.splits;
    uint64_t at_once = job.k > WARP_SIZE ? min_of(blocks, MAX_BUFFERED_WAVES * wave) : blocks;
    if (plan.splits > 1) {
        plan.split_distances = scratch.allocate<float>(rows * plan.splits * job.k);
        plan.split_indices = scratch.allocate<int>(rows * plan.splits * job.k);
    }
    plan.buffers = list_buffers::allocate_from(scratch, job, at_once * Tile::BLOCK_QUERIES);
    if (!launch) {
        return 0;
    }
    auto *kernel = job.norm == 2 ? knn_by_tiles<2, List, Tile> : knn_by_tiles<1, List, Tile>;
    constexpr size_t SHARED_BYTES = sizeof(typename Tile::shared_storage);
    WMK_TRY(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
    for (; plan.first_block < blocks; plan.first_block += at_once) {
        kernel<<<blocks_for(min_of(blocks - plan.first_block, at_once), 1), THREADS, SHARED_BYTES,
                 stream>>>(job, plan);
    }
    if (plan.splits > 1) {
        knn_merge_parts<List><<<blocks_for(rows * WARP_SIZE), THREADS, 0, stream>>>(job, plan);
    }
    return cudaGetLastError();
}

static int search_with(const wmk_knn_job &job, const wmk_knn_tile_options &options,
                       scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    if (cost_model(job).has_wide_tiles(options)) {
        return search_with<warp_list<1>, tiling<4, 8>>(job, options.splits_points, scratch, launch,
                                                       stream);
    }
    return dispatch_list(job.k, [&](auto list) {
        using List = decltype(list);
        auto *search = options.warp_queries == 1 ? search_with<List, tiling<1, 4>>
                                                 : search_with<List, tiling<4, 4>>;
        return search(job, options.splits_points, scratch, launch, stream);
    });
}

int search_tiles(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                 cudaStream_t stream) {
    return search_with(job, cost_model(job).best_tiles().options, scratch, launch, stream);
}

} // namespace wmk

int wmk_knn_tiles(const wmk_knn_job *job, wmk_knn_tile_options options, void *scratch,
                  size_t *scratch_bytes, wmk_stream stream) {
    auto search = [&](wmk::scratch_allocator &from, bool launch) {
        return wmk::search_with(*job, options, from, launch, stream);
    };
    return wmk::search_in_scratch(*job, scratch, scratch_bytes, search);
}
