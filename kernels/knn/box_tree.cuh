/* A four-level bounding volume hierarchy over a cloud of up to three dimensions, sorted along a
 * Hilbert curve. Each box covers 32 points or 32 boxes, so a warp tests all its children at once.
 * The order only affects how tight the boxes are: any order gives the right neighbors. */
#pragma once

#include "knn/box.cuh"
#include "knn/tree.h"
#include "knn/tuned.cuh"

namespace wmk {

constexpr int TREE_LEVELS = 4;

/* Of all clouds together. The sorts and scans count in 32 bits, and up to two cells per point. */
constexpr uint64_t MAX_TREE_ROWS = 1000000000;

/* A branch is a box of the second level. This is the number of points under one. */
constexpr int BRANCH_POINTS = WARP_SIZE * WARP_SIZE;

struct box_tree {
    float4 *points;               /* x, y, z and the index's bits; one cloud after another */
    float4 *queries;              /* the same, in their own order; may be null */
    box *boxes[TREE_LEVELS];      /* from the leaves up */
    uint32_t counts[TREE_LEVELS]; /* boxes per cloud; above the branches, a single one is unset */
    uint32_t *needs_sort;         /* per branch, whether its order is too coarse; may be null */

    /* The highest level whose boxes are set. */
    __host__ __device__ int top_level() const {
        return counts[2] == 1 ? 1 : counts[3] == 1 ? 2 : 3;
    }

    /* An unset box is taken to hold everything. */
    template <int LEVEL>
    __device__ box box_at(uint32_t cloud, uint32_t number) const {
        if (LEVEL > 1 && counts[LEVEL] == 1) {
            return {empty_box().high, empty_box().low};
        }
        return boxes[LEVEL][cloud * counts[LEVEL] + number];
    }
};

__device__ inline float4 tree_point(const float *cloud_values, uint64_t index, uint64_t dims) {
    float4 result = padded_point(cloud_values + index * dims, dims);
    result.w = __int_as_float(static_cast<int>(index));
    return result;
}

/* If `launch` is false, it only allocates its arrays from `scratch`. */
int build_tree(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
               scratch_allocator &scratch, bool launch, cudaStream_t stream);

} // namespace wmk
