/* The bounds of the bulk of a cloud, from one sampled point per thread. In a short search, each
 * block computes them for itself, which saves a launch. */
#pragma once

#include "knn/box.cuh"
#include "knn/quantile.cuh"

namespace wmk {

/* Three warps each find the range of the middle three fifths of their samples along one axis. A
 * point is an outlier if it is beyond those by twice the longest of them. */
__device__ inline bool is_outlier(float4 point, float4 sample) {
    __shared__ float2 ranges[3];
    if (int axis = warp_in_block(); axis < 3) {
        int count = __popc(__ballot_sync(FULL_MASK, is_finite(sample)));
        float value = axis == 0 ? sample.x : axis == 1 ? sample.y : sample.z;
        warp_quantiles quantiles(is_finite(sample) ? value : INFINITY);
        float2 range = {quantiles.at(count / 5), quantiles.at(max_of(count - 1 - count / 5, 0))};
        if (lane_index() == 0) {
            ranges[axis] = range;
        }
    }
    __syncthreads();
    float longest = 0;
    float beyond = 0;
    const float values[] = {point.x, point.y, point.z};
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        float2 range = ranges[axis];
        longest = fmaxf(longest, range.y - range.x);
        beyond = fmaxf(beyond, fmaxf(range.x - values[axis], values[axis] - range.y));
    }
    return !is_finite(point) || (longest > 0 && beyond > 2 * longest);
}

/* All threads of the block must call it, and the cloud must not be empty. */
__device__ inline box sample_bounds(const float *cloud_values, uint64_t count, uint64_t dims) {
    float4 sample = padded_point(cloud_values + sampled_row(threadIdx.x, count) * dims, dims);
    return block_union(warp_union(box_of(sample, !is_outlier(sample, sample))));
}

} // namespace wmk
