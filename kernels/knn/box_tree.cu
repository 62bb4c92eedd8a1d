/* Builds the tree: sorts the points, then computes the boxes from the leaves up. Each step is one
 * short kernel, so below a million points the build is bound by launch overhead. */
#include "knn/block_sort.cuh"
#include "knn/curve_order.cuh"
#include "knn/hilbert.cuh"
#include "knn/sample_bounds.cuh"

namespace wmk {

/* Sorts the points of a block's first `count` threads along a Hilbert curve over the bounds of
 * their bulk, and returns the point that this thread now holds. Outliers come last. They keep their
 * order, as the points of one cell do. */
__device__ inline float4 sort_branch(float4 point, uint32_t count, uint64_t dims) {
    constexpr int CURVE_BITS = 21; /* so that a key with a thread's index takes one shuffle */
    __shared__ float4 unsorted[BRANCH_POINTS];
    unsorted[threadIdx.x] = point;
    __syncthreads();
    bool is_in_bulk =
        !is_outlier(point, unsorted[sampled_row(threadIdx.x, count)]) && threadIdx.x < count;
    box bounds = block_union(warp_union(box_of(point, is_in_bulk)));
    if (longest_side(bounds) == 0) {
        __syncthreads(); /* before the caller's next union */
        return point;    /* the bulk are copies of one point */
    }
    auto cell = cell_in<uint32_t>(bounds, point, dims, CURVE_BITS / static_cast<int>(dims));
    uint32_t key = (is_in_bulk ? cell : 1U << CURVE_BITS) * BRANCH_POINTS + threadIdx.x;
    return unsorted[sort_in_block<BRANCH_POINTS>(key) % BRANCH_POINTS];
}

/* Each warp computes a leaf's box, and each block the box of a branch of 32 leaves. A cloud that
 * fits in one branch is sorted here and nowhere else. */
__global__ void __launch_bounds__(BRANCH_POINTS) knn_box_points(wmk_knn_job job, box_tree tree) {
    uint64_t cloud = blockIdx.x / tree.counts[1];
    uint64_t leaf = uint64_t{blockIdx.x % tree.counts[1]} * WARP_SIZE + warp_in_block();
    uint64_t position = leaf * WARP_SIZE + lane_index();
    const float *cloud_values = job.point_values + cloud * job.points * job.dims;
    float4 *points = tree.points + cloud * job.points;
    bool unordered = tree.counts[1] == 1;
    bool needs_sort = tree.needs_sort != nullptr && tree.needs_sort[blockIdx.x] != 0;
    uint64_t count = valid_rows(job.point_lengths, cloud, job.points);
    bool valid = position < count;
    float4 point = {};
    if (valid) {
        point = unordered ? tree_point(cloud_values, position, job.dims) : points[position];
    }
    if (uint64_t first = position - threadIdx.x; (unordered || needs_sort) && first < count) {
        auto own_count = static_cast<uint32_t>(min_of<uint64_t>(count - first, BRANCH_POINTS));
        point = sort_branch(point, own_count, job.dims);
        if (valid) {
            points[position] = point;
        }
    }
    box mine = warp_union(box_of(point, valid));
    if (lane_index() == 0 && leaf < tree.counts[0]) {
        tree.boxes[0][cloud * tree.counts[0] + leaf] = mine;
    }
    mine = block_union(mine);
    if (threadIdx.x == 0) {
        tree.boxes[1][blockIdx.x] = mine;
    }
}

__global__ void knn_box_boxes(const box *children, uint32_t child_count, box *boxes,
                              uint32_t count) {
    uint64_t cloud = blockIdx.x / count;
    uint64_t child = uint64_t{blockIdx.x % count} * WARP_SIZE + lane_index();
    box mine =
        warp_union(child < child_count ? children[cloud * child_count + child] : empty_box());
    if (lane_index() == 0) {
        boxes[blockIdx.x] = mine;
    }
}

int build_tree(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
               scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    tree.points = scratch.allocate<float4>(job.batch * job.points);
    for (int level = 0; level < TREE_LEVELS; level++) {
        tree.counts[level] = blocks_for(level > 0 ? tree.counts[level - 1] : job.points, WARP_SIZE);
        tree.boxes[level] = scratch.allocate<box>(job.batch * tree.counts[level]);
    }
    if (tree.counts[1] > 1) {
        bool is_counting_sort =
            options.order == WMK_COARSE_ORDER || options.order == WMK_SAMPLED_ORDER;
        auto *order_points = is_counting_sort ? order_by_counting : order_by_radix;
        WMK_TRY(order_points(job, options, tree, scratch, launch, stream));
    }
    if (!launch) {
        return 0;
    }
    knn_box_points<<<blocks_for(job.batch * tree.counts[1], 1), BRANCH_POINTS, 0, stream>>>(job,
                                                                                            tree);
    for (int level = 2; level < TREE_LEVELS && tree.counts[level] > 1; level++) {
        knn_box_boxes<<<blocks_for(job.batch * tree.counts[level], 1), WARP_SIZE, 0, stream>>>(
            tree.boxes[level - 1], tree.counts[level - 1], tree.boxes[level], tree.counts[level]);
    }
    return cudaGetLastError();
}

} // namespace wmk
