/* Builds the tree: orders the points, then makes the boxes from the leaves up. Each step is one
 * short kernel, so below a million points the build is bound by its launches. */
#include "knn/box_tree.cuh"

namespace wmk {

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

int build_tree(const wmk_knn_job &job, box_tree &tree, scratch_cutter &scratch, bool launch,
               cudaStream_t stream) {
    tree.points = scratch.take<float4>(job.batch * job.points);
    for (int level = 0; level < TREE_LEVELS; level++) {
        tree.counts[level] = blocks_for(level > 0 ? tree.counts[level - 1] : job.points, WARP);
        tree.boxes[level] = scratch.take<box>(job.batch * tree.counts[level]);
    }
    WMK_TRY(order_points(job, tree.points, scratch, launch, stream));
    if (!launch) {
        return 0;
    }
    knn_box_points<<<blocks_for(job.batch * tree.counts[1], 1), WARP * WARP, 0, stream>>>(job,
                                                                                          tree);
    if (tree.counts[2] > 1) {
        knn_box_boxes<<<blocks_for(job.batch * tree.counts[2], 1), WARP, 0, stream>>>(tree);
    }
    return cudaGetLastError();
}

} // namespace wmk
