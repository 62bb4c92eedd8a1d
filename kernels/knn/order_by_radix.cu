/* Sorts each cloud along a Hilbert curve through a grid, in one of two ways.
 *
 * The coarse order is a counting sort into about one cell per point, which is bound by its few
 * launches. Its grid covers the bulk of the cloud, and outliers go to the nearest cell. It leaves
 * the points within a cell unordered, and flags the branches with overfull cells. Each flagged
 * branch is sorted again on its own, but a query in a tight cluster still visits all of the
 * cluster's branches. The fine order avoids that by a radix sort, on nested grids that are much
 * finer. It is used when the search is long enough to repay its cost. */
#include "knn/box_tree.cuh"
#include "knn/hilbert.cuh"
#include "knn/sample_bounds.cuh"
#include "radix_sorter.cuh"

#include <cub/device/device_scan.cuh>

namespace wmk {

/* This thread's point, in a grid where no block spans two clouds. */
struct thread_point {
    uint64_t cloud;
    uint64_t point;
    uint64_t row;
    uint64_t count; /* valid points in the cloud */
    const float *cloud_values;

    __device__ explicit thread_point(const wmk_knn_job &job) {
        auto blocks = static_cast<uint32_t>(ceil_div(job.points, THREADS));
        cloud = blockIdx.x / blocks;
        point = uint64_t{blockIdx.x % blocks} * THREADS + threadIdx.x;
        row = cloud * job.points + point;
        count = valid_rows(job.point_lengths, cloud, job.points);
        cloud_values = job.point_values + cloud * job.points * job.dims;
    }

    /* For a cloud that is not empty. Threads beyond its end get its last point. */
    __device__ float4 values(uint64_t dims) const {
        return padded_point(cloud_values + min_of(point, count - 1) * dims, dims);
    }
};

static unsigned point_blocks(const wmk_knn_job &job) {
    return blocks_for(job.batch * blocks_for(job.points), 1);
}

struct cell_sort {
    int bits;          /* per cell coordinate */
    uint64_t cells;    /* per cloud */
    uint32_t *starts;  /* each cell's count, and after the scan its start */
    uint2 *placements; /* each point's cell, and its rank in that cell */
};

__global__ void knn_count_cells(wmk_knn_job job, cell_sort sort) {
    thread_point own(job);
    if (own.count == 0) {
        return;
    }
    float4 point = own.values(job.dims);
    box bounds = sample_bounds(own.cloud_values, own.count, job.dims);
    auto cell = cell_in<uint32_t>(bounds, point, job.dims, sort.bits);
    if (own.point < own.count) {
        uint32_t rank = atomicAdd(sort.starts + own.cloud * sort.cells + cell, 1);
        sort.placements[own.row] = {cell, rank};
    }
}

__global__ void knn_place_points(wmk_knn_job job, cell_sort sort, box_tree tree) {
    /* Up to 12 leaves are faster to visit than to sort. */
    constexpr uint32_t MAX_UNSORTED_CELL_POINTS = 12 * WARP_SIZE;
    thread_point own(job);
    if (own.point < own.count) {
        const uint32_t *starts = sort.starts + own.cloud * sort.cells;
        uint2 placement = sort.placements[own.row];
        uint32_t position = starts[placement.x] - starts[0] + placement.y;
        tree.points[own.cloud * job.points + position] =
            tree_point(own.cloud_values, own.point, job.dims);
        if (placement.y >= MAX_UNSORTED_CELL_POINTS) {
            tree.needs_sort[own.cloud * tree.counts[1] + position / BRANCH_POINTS] = 1;
        }
    }
}

/* Uses between a quarter of a cell and two cells per point. */
static int order_by_counting(const wmk_knn_job &job, box_tree &tree, scratch_allocator &scratch,
                             bool launch, cudaStream_t stream) {
    cell_sort sort = {1, 0, nullptr, nullptr};
    while ((sort.bits + 1) * job.dims <= MAX_COORDINATE_BITS &&
           uint64_t{1} << ((sort.bits + 1) * job.dims) <= 2 * job.points) {
        sort.bits++;
    }
    sort.cells = uint64_t{1} << (sort.bits * job.dims);
    auto all_cells = static_cast<int>(job.batch * sort.cells);
    uint64_t cleared = all_cells + job.batch * tree.counts[1];
    sort.starts = scratch.allocate<uint32_t>(cleared);
    sort.placements = scratch.allocate<uint2>(job.batch * job.points);
    size_t scan_bytes = 0;
    WMK_TRY(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, sort.starts, all_cells, stream));
    char *for_scan = scratch.allocate<char>(scan_bytes);
    if (!launch) {
        return 0;
    }
    tree.needs_sort = sort.starts + all_cells;
    WMK_TRY(cudaMemsetAsync(sort.starts, 0, cleared * sizeof *sort.starts, stream));
    knn_count_cells<<<point_blocks(job), THREADS, 0, stream>>>(job, sort);
    WMK_TRY(cub::DeviceScan::ExclusiveSum(for_scan, scan_bytes, sort.starts, all_cells, stream));
    knn_place_points<<<point_blocks(job), THREADS, 0, stream>>>(job, sort, tree);
    return cudaGetLastError();
}

__global__ void knn_find_bounds(wmk_knn_job job, box *bounds) {
    uint64_t count = valid_rows(job.point_lengths, blockIdx.x, job.points);
    if (count == 0) {
        return;
    }
    box found =
        sample_bounds(job.point_values + blockIdx.x * job.points * job.dims, count, job.dims);
    if (threadIdx.x == 0) {
        bounds[blockIdx.x] = found;
    }
}

/* A key holds the cloud above the cell. Padding rows get the last cell, and the sort is stable, so
 * they stay behind all valid rows. */
__global__ void knn_make_keys(wmk_knn_job job, const box *bounds, int bits, uint64_t *keys,
                              uint32_t *points) {
    thread_point own(job);
    uint64_t cells = uint64_t{1} << (NESTING_BITS + bits * job.dims);
    uint64_t cell = own.point < own.count
                        ? cell_in_nested(bounds[own.cloud], own.values(job.dims), job.dims, bits)
                        : cells - 1;
    if (own.point < job.points) {
        keys[own.row] = own.cloud * cells + cell;
        points[own.row] = static_cast<uint32_t>(own.point);
    }
}

__global__ void knn_gather_points(wmk_knn_job job, const uint32_t *points, float4 *sorted) {
    thread_point own(job);
    if (own.point < own.count) {
        sorted[own.row] = tree_point(own.cloud_values, points[own.row], job.dims);
    }
}

static int sort_points(const wmk_knn_job &job, radix_sorter<uint64_t> sorter, box *bounds,
                       float4 *sorted, cudaStream_t stream) {
    constexpr int MAX_KEY_BITS = 56; /* seven passes of the sort */
    int upper_bits = NESTING_BITS;
    for (uint64_t clouds = 1; clouds < job.batch; clouds *= 2) {
        upper_bits++;
    }
    auto dims = static_cast<int>(job.dims);
    int bits = min_of((MAX_KEY_BITS - upper_bits) / dims, MAX_COORDINATE_BITS);
    knn_find_bounds<<<blocks_for(job.batch, 1), THREADS, 0, stream>>>(job, bounds);
    knn_make_keys<<<point_blocks(job), THREADS, 0, stream>>>(
        job, bounds, bits, sorter.keys.Current(), sorter.values.Current());
    WMK_TRY(sorter.sort(job.batch * job.points, upper_bits + bits * dims, stream));
    knn_gather_points<<<point_blocks(job), THREADS, 0, stream>>>(job, sorter.values.Current(),
                                                                 sorted);
    return cudaGetLastError();
}

static bool searches_itself(const wmk_knn_job &job) {
    return job.query_values == job.point_values && job.queries == job.points &&
           job.query_lengths.on_device == job.point_lengths.on_device;
}

/* The scratch memory does not depend on the job's pointers, which a caller may set only later. */
int order_points(const wmk_knn_job &job, wmk_tree_order order, box_tree &tree,
                 scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    if (order == WMK_COARSE_ORDER) {
        return order_by_counting(job, tree, scratch, launch, stream);
    }
    uint64_t queries = order == WMK_FINE_ORDER_WITH_QUERIES ? job.queries : 0;
    auto *sorted_queries = scratch.allocate<float4>(job.batch * queries);
    auto *bounds = scratch.allocate<box>(job.batch);
    radix_sorter<uint64_t> sorter;
    WMK_TRY(sorter.allocate_from(scratch, job.batch * max_of(job.points, queries)));
    WMK_TRY(launch ? sort_points(job, sorter, bounds, tree.points, stream) : 0);
    if (!launch || queries == 0) {
        return 0;
    }
    tree.queries = searches_itself(job) ? tree.points : sorted_queries;
    wmk_knn_job swapped = job;
    swapped.points = job.queries;
    swapped.point_values = job.query_values;
    swapped.point_lengths = job.query_lengths;
    return searches_itself(job) ? 0 : sort_points(swapped, sorter, bounds, sorted_queries, stream);
}

} // namespace wmk
