/* A cloud of up to three dimensions, sorted along a Hilbert curve, under three levels of bounding
 * boxes. A box covers 32 points or 32 boxes, so that a warp judges all its children at once. The
 * order only decides how tight the boxes are: any order gives the right neighbours. */
#pragma once

#include "knn/tuned.cuh"

namespace wmk {

constexpr int TREE_LEVELS = 3;

/* An empty box has `low` at infinity, and is infinitely far from everything. */
struct box {
    float4 low;
    float4 high;
};

struct box_tree {
    float4 *points;               /* x, y, z, and the index's bits; cloud after cloud */
    box *boxes[TREE_LEVELS];      /* from the leaves up */
    uint32_t counts[TREE_LEVELS]; /* of one cloud */
};

__device__ inline float4 padded_point(const float *values, uint64_t dims) {
    return {values[0], dims > 1 ? values[1] : 0, dims > 2 ? values[2] : 0, 0};
}

/* Unless `launch`, it only takes its arrays from `scratch`. */
int build_tree(const wmk_knn_job &job, box_tree &tree, scratch_cutter &scratch, bool launch,
               cudaStream_t stream);

} // namespace wmk
