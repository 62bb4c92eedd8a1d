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

template <class Tile>
int plan_tiles(const wmk_knn_job &job, tile_plan &plan) {
    int multiprocessors = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    plan.vectorized = has_vector_rows(job);
    plan.query_blocks = ceil_div(job.queries, Tile::BLOCK_QUERIES);
    uint64_t blocks = job.batch * plan.query_blocks;
    split_points<Tile>(job, 2 * static_cast<uint64_t>(multiprocessors) / blocks, plan);
    return 0;
}

template <class List, class Tile>
int search_with(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                cudaStream_t stream) {
    tile_plan plan = {};
    WMK_TRY(plan_tiles<Tile>(job, plan));
    uint64_t rows = job.batch * job.queries;
    if (plan.splits > 1) {
        plan.split_distances = scratch.allocate<float>(rows * plan.splits * job.k);
        plan.split_indices = scratch.allocate<int>(rows * plan.splits * job.k);
    }
    plan.buffers = list_buffers::allocate_from(scratch, job, rows * plan.splits);
    if (!launch) {
        return 0;
    }
    auto *kernel = job.norm == 2 ? knn_by_tiles<2, List, Tile> : knn_by_tiles<1, List, Tile>;
    constexpr size_t SHARED_BYTES = sizeof(typename Tile::shared_storage);
    WMK_TRY(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, SHARED_BYTES));
    kernel<<<blocks_for(job.batch * plan.query_blocks * plan.splits, 1), THREADS, SHARED_BYTES,
             stream>>>(job, plan);
    if (plan.splits > 1) {
        knn_merge_parts<List><<<blocks_for(rows * WARP_SIZE), THREADS, 0, stream>>>(job, plan);
    }
    return cudaGetLastError();
}

/* Tiles of eight points per lane run the selection half as often, which pays once the cloud fills
 * many of them. */
int search_tiles(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                 cudaStream_t stream) {
    cost_model cost(job);
    bool small = cost.has_one_query_per_warp();
    if (!small && job.k <= WARP_SIZE && job.dims >= 16 && job.points >= 4096 &&
        cost.work() >= 1e9) {
        return search_with<warp_list<1>, tiling<4, 8>>(job, scratch, launch, stream);
    }
    return dispatch_list(job.k, [&](auto list) {
        using List = decltype(list);
        auto *search = small ? search_with<List, tiling<1, 4>> : search_with<List, tiling<4, 4>>;
        return search(job, scratch, launch, stream);
    });
}

} // namespace wmk
