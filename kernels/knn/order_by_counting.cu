/* The coarse and the sampled order of curve_order.cuh, which are bound by their few launches.
 *
 * Both leave the points within a cell unordered, and flag the branches with overfull cells. Each
 * flagged branch is sorted again on its own, but a query still visits all of such a cell's
 * branches, and its points all wait for one atomic counter. A large cloud whose samples show such
 * cells in the grid therefore gets the sampled order, whose cells take longer to find. */
#include "knn/curve_order.cuh"
#include "knn/sample_bounds.cuh"
#include "knn/splitters.cuh"

#include <cub/device/device_scan.cuh>

namespace wmk {

struct cloud_cells {
    box bounds; /* of the cloud's bulk; outliers go to the grid's nearest cell */
    bool has_splitters;
    curve_splitters splitters;
};

struct alignas(8) placement {
    uint32_t cell;
    uint32_t rank : 31; /* in the cell */
    uint32_t is_tied : 1;
};

struct cell_sort {
    int bits;       /* per coordinate of the grid */
    uint64_t cells; /* per cloud */
    bool is_always_sampled;
    uint32_t *split_clouds; /* see tree.h */
    cloud_cells *clouds;    /* null if all clouds get the grid */
    uint32_t *starts;       /* each cell's count, and after the scan its start */
    placement *placements;

    __device__ void count(const thread_point &own, curve_cell cell) const {
        uint32_t rank = atomicAdd(starts + own.cloud * cells + cell.number, 1);
        placements[own.row] = {cell.number, rank, cell.is_tied};
    }
};

/* The number of pairs of the block's threads that have the same cell. A cell that finds its slot
 * taken is left out, which seldom happens to a full one. */
__device__ inline uint32_t count_pairs(uint32_t cell) {
    constexpr int HASH_BITS = 11;
    constexpr uint32_t NO_CELL = UINT32_MAX;
    __shared__ uint2 slots[1 << HASH_BITS]; /* a cell, and its count */
    __shared__ uint32_t pairs;
    for (unsigned i = threadIdx.x; i < 1 << HASH_BITS; i += BUCKETS) {
        slots[i] = {NO_CELL, 0};
    }
    if (threadIdx.x == 0) {
        pairs = 0;
    }
    __syncthreads();
    uint2 &slot = slots[cell * 0x9E3779B9U >> (32 - HASH_BITS)];
    uint32_t owner = atomicCAS(&slot.x, NO_CELL, cell);
    uint32_t in_warp = warp_sum(owner == NO_CELL || owner == cell ? atomicAdd(&slot.y, 1) : 0);
    if (lane_index() == 0) {
        atomicAdd(&pairs, in_warp);
    }
    __syncthreads();
    return pairs;
}

/* The pairs among the samples estimate how many points share a point's cell. From this many, the
 * splitters repay their cost on an H200. A few pairs may be chance. */
__device__ inline bool has_overfull_cells(uint32_t sample_cell, uint64_t points) {
    constexpr uint64_t OVERFULL_POINTS = 700;
    uint32_t pairs = count_pairs(sample_cell);
    return pairs >= 16 && pairs * points >= OVERFULL_POINTS * (BUCKETS * BUCKETS / 2);
}

/* One block per cloud. The blocks beyond those clear the counts, which saves a launch. */
__global__ void __launch_bounds__(BUCKETS)
    knn_choose_cells(wmk_knn_job job, cell_sort sort, uint64_t cleared_vectors) {
    if (blockIdx.x >= job.batch) {
        if (uint64_t i = thread_index() - job.batch * BUCKETS; i < cleared_vectors) {
            reinterpret_cast<uint4 *>(sort.starts)[i] = {};
        }
        return;
    }
    uint64_t count = valid_rows(job.point_lengths, blockIdx.x, job.points);
    if (count == 0) {
        return;
    }
    const float *cloud_values = job.point_values + blockIdx.x * job.points * job.dims;
    box bounds = sample_bounds(cloud_values, count, job.dims);
    uint32_t row = sampled_row(threadIdx.x, count);
    float4 sample = padded_point(cloud_values + row * job.dims, job.dims);
    bool has_splitters =
        sort.is_always_sampled ||
        has_overfull_cells(cell_in<uint32_t>(bounds, sample, job.dims, sort.bits), count);
    cloud_cells &cloud = sort.clouds[blockIdx.x];
    if (has_splitters) {
        cloud.splitters.set(curve_key(bounds, sample, row, job.dims));
    }
    if (threadIdx.x == 0) {
        cloud.bounds = bounds;
        cloud.has_splitters = has_splitters;
        if (has_splitters && sort.split_clouds != nullptr) {
            atomicAdd(sort.split_clouds, 1);
        }
    }
}

__global__ void knn_count_cells(wmk_knn_job job, cell_sort sort) {
    thread_point own(job);
    if (own.point >= own.count) {
        return;
    }
    const cloud_cells &cloud = sort.clouds[own.cloud];
    float4 point = own.values(job.dims);
    box bounds = cloud.bounds;
    curve_cell cell = cloud.has_splitters
                          ? cloud.splitters.cell_of(curve_key(bounds, point, own.point, job.dims),
                                                    static_cast<uint32_t>(sort.cells / BUCKETS))
                          : curve_cell{cell_in<uint32_t>(bounds, point, job.dims, sort.bits)};
    sort.count(own, cell);
}

/* Each block finds the bounds for itself, which is faster than waiting for one to do it. */
__global__ void knn_count_grid_cells(wmk_knn_job job, cell_sort sort) {
    thread_point own(job);
    if (own.count == 0) {
        return;
    }
    float4 point = own.values(job.dims);
    box bounds = sample_bounds(own.cloud_values, own.count, job.dims);
    auto cell = cell_in<uint32_t>(bounds, point, job.dims, sort.bits);
    if (own.point < own.count) {
        sort.count(own, {cell});
    }
}

__global__ void knn_place_points(wmk_knn_job job, cell_sort sort, box_tree tree) {
    /* Up to four leaves are faster to visit than to sort. */
    constexpr uint32_t MAX_UNSORTED_CELL_POINTS = 4 * WARP_SIZE;
    thread_point own(job);
    if (own.point < own.count) {
        const uint32_t *starts = sort.starts + own.cloud * sort.cells;
        placement place = sort.placements[own.row];
        uint32_t position = starts[place.cell] - starts[0] + place.rank;
        tree.points[own.cloud * job.points + position] =
            tree_point(own.cloud_values, own.point, job.dims);
        /* One point per leaf is enough, and stores to one flag wait for each other. */
        bool is_unordered = place.rank >= MAX_UNSORTED_CELL_POINTS || place.is_tied != 0;
        if (is_unordered && position % WARP_SIZE == 0) {
            tree.needs_sort[own.cloud * tree.counts[1] + position / BRANCH_POINTS] = 1;
        }
    }
}

/* Up to here, overfull cells take less than twice the time of a uniform cloud. */
static bool may_need_splitters(const wmk_knn_job &job, wmk_tree_order order) {
    return order == WMK_SAMPLED_ORDER || job.points > 1 << 16;
}

static int count_cells(const wmk_knn_job &job, const cell_sort &sort, uint64_t cleared_vectors,
                       cudaStream_t stream) {
    if (sort.clouds == nullptr) {
        WMK_TRY(cudaMemsetAsync(sort.starts, 0, cleared_vectors * sizeof(uint4), stream));
        knn_count_grid_cells<<<point_blocks(job), THREADS, 0, stream>>>(job, sort);
    } else {
        unsigned blocks = blocks_for(job.batch * BUCKETS + cleared_vectors, BUCKETS);
        knn_choose_cells<<<blocks, BUCKETS, 0, stream>>>(job, sort, cleared_vectors);
        knn_count_cells<<<point_blocks(job), THREADS, 0, stream>>>(job, sort);
    }
    return cudaGetLastError();
}

/* Uses between a quarter of a cell and two cells per point. */
int order_by_counting(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
                      scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    cell_sort sort = {1, 0, options.order == WMK_SAMPLED_ORDER, options.split_clouds};
    while ((sort.bits + 1) * job.dims <= MAX_COORDINATE_BITS &&
           uint64_t{1} << ((sort.bits + 1) * job.dims) <= 2 * job.points) {
        sort.bits++;
    }
    bool may_split = may_need_splitters(job, options.order);
    sort.cells = max_of<uint64_t>(uint64_t{1} << (sort.bits * job.dims), may_split ? BUCKETS : 1);
    auto all_cells = static_cast<int>(job.batch * sort.cells);
    uint64_t cleared_vectors = ceil_div(all_cells + job.batch * tree.counts[1], 4);
    sort.starts = scratch.allocate<uint32_t>(4 * cleared_vectors);
    sort.placements = scratch.allocate<placement>(job.batch * job.points);
    sort.clouds = may_split ? scratch.allocate<cloud_cells>(job.batch) : nullptr;
    size_t scan_bytes = 0;
    WMK_TRY(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, sort.starts, all_cells, stream));
    char *for_scan = scratch.allocate<char>(scan_bytes);
    if (!launch) {
        return 0;
    }
    tree.needs_sort = sort.starts + all_cells;
    WMK_TRY(count_cells(job, sort, cleared_vectors, stream));
    WMK_TRY(cub::DeviceScan::ExclusiveSum(for_scan, scan_bytes, sort.starts, all_cells, stream));
    knn_place_points<<<point_blocks(job), THREADS, 0, stream>>>(job, sort, tree);
    return cudaGetLastError();
}

} // namespace wmk
