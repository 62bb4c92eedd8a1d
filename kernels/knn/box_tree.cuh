/* A cloud of up to three dimensions, sorted along a Hilbert curve, under three levels of bounding
 * boxes. A box covers 32 points or 32 boxes, so that a warp judges all its children at once. The
 * order only decides how tight the boxes are: any order gives the right neighbours. */
#pragma once

#include "knn/box.cuh"
#include "knn/tuned.cuh"

namespace wmk {

constexpr int TREE_LEVELS = 3;

struct box_tree {
    float4 *points;               /* x, y, z, and the index's bits; cloud after cloud */
    box *boxes[TREE_LEVELS];      /* from the leaves up */
    uint32_t counts[TREE_LEVELS]; /* of one cloud */
};

/* Unless `launch`, these two only take their arrays from `scratch`. */
int order_points(const wmk_knn_job &job, float4 *sorted, scratch_cutter &scratch, bool launch,
                 cudaStream_t stream);
int build_tree(const wmk_knn_job &job, box_tree &tree, scratch_cutter &scratch, bool launch,
               cudaStream_t stream);

} // namespace wmk
