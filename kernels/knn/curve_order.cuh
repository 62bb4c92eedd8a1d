/* Sorts each cloud along a Hilbert curve, in one of three ways. From the fastest to the best:
 *
 * - The coarse order is a counting sort into the cells of one grid.
 * - The sampled order is a counting sort into pieces of the curve that hold about equally many
 *   points, and so also suits tight clusters.
 * - The fine order is a radix sort, on nested grids that are much finer. */
#pragma once

#include "knn/box_tree.cuh"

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

inline unsigned point_blocks(const wmk_knn_job &job) {
    return blocks_for(job.batch * blocks_for(job.points), 1);
}

/* If `launch` is false, these two only allocate their arrays from `scratch`. */
int order_by_counting(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
                      scratch_allocator &scratch, bool launch, cudaStream_t stream);
int order_by_radix(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
                   scratch_allocator &scratch, bool launch, cudaStream_t stream);

} // namespace wmk
