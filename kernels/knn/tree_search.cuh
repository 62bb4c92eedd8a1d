/* What the two traversals of the tree share.
 *
 * Their pruning is exact in float32: a box's distance is computed by the same operations as a
 * point's, on differences that are no larger, and rounding is monotonic. */
#pragma once

#include "knn/box_tree.cuh"

namespace wmk {

/* Distances are non-negative, so their bit patterns sort in the same order, with NaN last. */
__device__ inline float farthest_in_warp(float distance) {
    return __uint_as_float(warp_max(__float_as_uint(distance)));
}

template <int NORM>
__device__ float add_differences(float sum, float x, float y, float z) {
    return add_difference<NORM>(add_difference<NORM>(add_difference<NORM>(sum, x), y), z);
}

template <int NORM>
__device__ float distance_between(float4 a, float4 b) {
    return add_differences<NORM>(0, a.x - b.x, a.y - b.y, a.z - b.z);
}

template <int NORM>
__device__ float distance_between(const box &a, const box &b) {
    auto gap = [&](float float4::*axis) {
        return fmaxf(fmaxf(b.low.*axis - a.high.*axis, a.low.*axis - b.high.*axis), 0);
    };
    return add_differences<NORM>(0, gap(&float4::x), gap(&float4::y), gap(&float4::z));
}

/* The query at a position of a cloud's search order. Padding rows keep their positions. */
struct tree_query {
    float4 point = {};
    uint64_t row;
    bool is_valid; /* one that is not finite has no neighbors, and would prune nothing */

    __device__ tree_query(const wmk_knn_job &job, const box_tree &tree, uint64_t cloud,
                          uint64_t position)
        : row(cloud * job.queries + position),
          is_valid(position < valid_rows(job.query_lengths, cloud, job.queries)) {
        if (is_valid && tree.queries != nullptr) {
            point = tree.queries[row];
            row = cloud * job.queries + __float_as_uint(point.w);
        } else if (is_valid) {
            point = padded_point(job.query_values + row * job.dims, job.dims);
        }
        is_valid = is_valid && is_finite(point);
    }
};

/* What packets are for: lists that fit in registers, and up to this many points per query. */
constexpr uint64_t MAX_PACKET_K = 96;
constexpr uint64_t MAX_PACKET_SPARSITY = 8;

/* Each is a cloud, and the number of a packet in it. */
struct unfinished_packets {
    uint32_t *count;
    uint2 *packets;
};

/* If `launch` is false, these two only allocate their arrays from `scratch`. See tree.h for
 * what packets need. */
int search_by_warp(const wmk_knn_job &job, const box_tree &tree, scratch_allocator &scratch,
                   bool launch, cudaStream_t stream);
int search_by_packet(const wmk_knn_job &job, const box_tree &tree, uint32_t *unfinished_count,
                     scratch_allocator &scratch, bool launch, cudaStream_t stream);

int finish_packets(const wmk_knn_job &job, const box_tree &tree,
                   const unfinished_packets &unfinished, cudaStream_t stream);

} // namespace wmk
