/* Builds the tree by a counting sort into the cells of a grid. Each step is one short kernel, so
 * below a million points the build is bound by its launches. */
#include "knn/box_tree.cuh"

#include <cub/device/device_scan.cuh>

namespace wmk {

struct cell_sort {
    int bits;          /* of a cell's coordinate */
    uint64_t cells;    /* of one cloud */
    uint32_t blocks;   /* of one cloud */
    uint32_t *starts;  /* each cell's count, and after the scan its start */
    uint2 *placements; /* each point's cell, and its turn there */
};

__device__ inline box empty_box() {
    return {{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

/* fminf and fmaxf pass over a NaN. */
__device__ inline box join_warp(box mine) {
    auto join = [](float &low, float &high) {
        for (int distance = WARP / 2; distance > 0; distance /= 2) {
            low = fminf(low, __shfl_xor_sync(ALL_LANES, low, distance));
            high = fmaxf(high, __shfl_xor_sync(ALL_LANES, high, distance));
        }
    };
    join(mine.low.x, mine.high.x);
    join(mine.low.y, mine.high.y);
    join(mine.low.z, mine.high.z);
    return mine;
}

/* Takes each warp's joined box, and gives every thread the box of the block. */
__device__ inline box join_block(const box &of_warp) {
    __shared__ box warps[WARP];
    if (lane_index() == 0) {
        warps[warp_in_block()] = of_warp;
    }
    __syncthreads();
    return join_warp(lane_index() < static_cast<int>(blockDim.x / WARP) ? warps[lane_index()]
                                                                        : empty_box());
}

/* The position along the curve, by Skilling's transform (2004). */
__device__ inline uint32_t hilbert_index(uint32_t (&cell)[MOST_TREE_DIMS], int dims, int bits) {
    for (uint32_t bit = 1U << (bits - 1); bit > 1; bit /= 2) {
#pragma unroll
        for (int d = 0; d < static_cast<int>(MOST_TREE_DIMS); d++) {
            bool inverts = (cell[d] & bit) != 0;
            uint32_t exchanged = inverts || d >= dims ? 0 : (cell[0] ^ cell[d]) & (bit - 1);
            cell[0] ^= inverts ? bit - 1 : exchanged;
            cell[d] ^= exchanged;
        }
    }
    uint32_t index = 0;
    for (int bit = bits - 1; bit >= 0; bit--) {
#pragma unroll
        for (int d = 0; d < static_cast<int>(MOST_TREE_DIMS); d++) {
            index = d < dims ? index << 1 | ((index ^ cell[d] >> bit) & 1) : index;
        }
    }
    return index;
}

/* The grid is laid over a sample of the cloud, which every block takes for itself. That spares a
 * launch, and a few far points cannot squeeze the others into one cell. */
__global__ void knn_count_cells(wmk_knn_job job, cell_sort sort) {
    uint64_t cloud = blockIdx.x / sort.blocks;
    uint64_t point = uint64_t{blockIdx.x % sort.blocks} * THREADS + threadIdx.x;
    uint64_t count = rows_in_use(job.point_lengths, cloud, job.points);
    const float *values = job.point_values + cloud * job.points * job.dims;
    if (count == 0) {
        return;
    }
    float4 mine = padded_point(values + lesser(point, count - 1) * job.dims, job.dims);
    float4 sample = padded_point(values + count * threadIdx.x / THREADS * job.dims, job.dims);
    box bounds = join_block(join_warp({sample, sample}));
    float side = fmaxf(fmaxf(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y),
                       bounds.high.z - bounds.low.z);
    auto cells_a_side = static_cast<float>(1U << sort.bits);
    auto coordinate = [&](float offset) {
        return static_cast<uint32_t>(
            fminf(fmaxf(offset * (cells_a_side / side), 0), cells_a_side - 1));
    };
    uint32_t cell[] = {coordinate(mine.x - bounds.low.x), coordinate(mine.y - bounds.low.y),
                       coordinate(mine.z - bounds.low.z)};
    if (point < count) {
        uint32_t index = hilbert_index(cell, static_cast<int>(job.dims), sort.bits);
        uint32_t turn = atomicAdd(sort.starts + cloud * sort.cells + index, 1);
        sort.placements[cloud * job.points + point] = {index, turn};
    }
}

__global__ void knn_place_points(wmk_knn_job job, cell_sort sort, float4 *sorted) {
    uint64_t cloud = blockIdx.x / sort.blocks;
    uint64_t point = uint64_t{blockIdx.x % sort.blocks} * THREADS + threadIdx.x;
    if (point >= rows_in_use(job.point_lengths, cloud, job.points)) {
        return;
    }
    uint64_t row = cloud * job.points + point;
    const uint32_t *starts = sort.starts + cloud * sort.cells;
    uint2 placement = sort.placements[row];
    float4 entry = padded_point(job.point_values + row * job.dims, job.dims);
    entry.w = __int_as_float(static_cast<int>(point));
    sorted[cloud * job.points + (starts[placement.x] - starts[0]) + placement.y] = entry;
}

/* A warp makes a leaf, and its block the box above 32 of them. */
__global__ void __launch_bounds__(WARP *WARP) knn_box_points(wmk_knn_job job, box_tree tree) {
    uint64_t cloud = blockIdx.x / tree.counts[1];
    uint64_t leaf = uint64_t{blockIdx.x % tree.counts[1]} * WARP + warp_in_block();
    uint64_t point = leaf * WARP + lane_index();
    box mine = empty_box();
    if (point < rows_in_use(job.point_lengths, cloud, job.points)) {
        mine.low = tree.points[cloud * job.points + point];
        mine.high = mine.low;
    }
    mine = join_warp(mine);
    if (lane_index() == 0 && leaf < tree.counts[0]) {
        tree.boxes[0][cloud * tree.counts[0] + leaf] = mine;
    }
    mine = join_block(mine);
    if (threadIdx.x == 0) {
        tree.boxes[1][blockIdx.x] = mine;
    }
}

__global__ void knn_box_boxes(box_tree tree) {
    uint64_t cloud = blockIdx.x / tree.counts[2];
    uint64_t child = uint64_t{blockIdx.x % tree.counts[2]} * WARP + lane_index();
    box mine = join_warp(child < tree.counts[1] ? tree.boxes[1][cloud * tree.counts[1] + child]
                                                : empty_box());
    if (lane_index() == 0) {
        tree.boxes[2][blockIdx.x] = mine;
    }
}

/* Between a quarter of a cell and two cells a point. A float holds 24 bits of a coordinate. */
static cell_sort plan_cells(const wmk_knn_job &job) {
    cell_sort sort = {1, 0, blocks_for(job.points), nullptr, nullptr};
    while ((sort.bits + 1) * job.dims <= 24 &&
           uint64_t{1} << ((sort.bits + 1) * job.dims) <= 2 * job.points) {
        sort.bits++;
    }
    sort.cells = uint64_t{1} << (sort.bits * job.dims);
    return sort;
}

int build_tree(const wmk_knn_job &job, box_tree &tree, scratch_cutter &scratch, bool launch,
               cudaStream_t stream) {
    tree.points = scratch.take<float4>(job.batch * job.points);
    for (int level = 0; level < TREE_LEVELS; level++) {
        tree.counts[level] = blocks_for(level > 0 ? tree.counts[level - 1] : job.points, WARP);
        tree.boxes[level] = scratch.take<box>(job.batch * tree.counts[level]);
    }
    cell_sort sort = plan_cells(job);
    auto all_cells = static_cast<int>(job.batch * sort.cells);
    sort.starts = scratch.take<uint32_t>(all_cells);
    sort.placements = scratch.take<uint2>(job.batch * job.points);
    size_t scan_bytes = 0;
    WMK_TRY(cub::DeviceScan::ExclusiveSum(nullptr, scan_bytes, sort.starts, all_cells, stream));
    char *for_scan = scratch.take<char>(scan_bytes);
    if (!launch) {
        return 0;
    }
    unsigned point_blocks = blocks_for(job.batch * sort.blocks, 1);
    WMK_TRY(cudaMemsetAsync(sort.starts, 0, all_cells * sizeof *sort.starts, stream));
    knn_count_cells<<<point_blocks, THREADS, 0, stream>>>(job, sort);
    WMK_TRY(cub::DeviceScan::ExclusiveSum(for_scan, scan_bytes, sort.starts, all_cells, stream));
    knn_place_points<<<point_blocks, THREADS, 0, stream>>>(job, sort, tree.points);
    knn_box_points<<<blocks_for(job.batch * tree.counts[1], 1), WARP * WARP, 0, stream>>>(job,
                                                                                          tree);
    if (tree.counts[2] > 1) {
        knn_box_boxes<<<blocks_for(job.batch * tree.counts[2], 1), WARP, 0, stream>>>(tree);
    }
    return cudaGetLastError();
}

} // namespace wmk
