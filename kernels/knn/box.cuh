/* Bounding boxes in up to three dimensions, and their union across a warp or a block. */
#pragma once

#include "knn/shape.cuh"

namespace wmk {

/* An empty box has `low` at infinity, and is infinitely far from everything. */
struct box {
    float4 low;
    float4 high;
};

__device__ inline float4 padded_point(const float *values, uint64_t dims) {
    return {values[0], dims > 1 ? values[1] : 0, dims > 2 ? values[2] : 0, 0};
}

__device__ inline box empty_box() {
    return {{INFINITY, INFINITY, INFINITY, 0}, {-INFINITY, -INFINITY, -INFINITY, 0}};
}

__device__ inline box box_of(float4 point, bool valid) {
    return valid ? box{point, point} : empty_box();
}

__device__ inline bool is_finite(float4 point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

__device__ inline float4 center_of(const box &bounds) {
    return {bounds.low.x / 2 + bounds.high.x / 2, bounds.low.y / 2 + bounds.high.y / 2,
            bounds.low.z / 2 + bounds.high.z / 2, 0};
}

__device__ inline float longest_side(const box &bounds) {
    return fmaxf(fmaxf(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y),
                 bounds.high.z - bounds.low.z);
}

/* As integers in the same order, floats take one reduction instruction. fminf drops a NaN. */
__device__ inline float warp_lowest(float value) {
    constexpr uint32_t SIGN = 0x80000000;
    uint32_t bits = __float_as_uint(fminf(value, INFINITY));
    bits = warp_min((bits & SIGN) != 0 ? ~bits : bits | SIGN);
    return __uint_as_float((bits & SIGN) != 0 ? bits ^ SIGN : ~bits);
}

__device__ inline box warp_union(box mine) {
    auto reduce = [](float &low, float &high) {
        low = warp_lowest(low);
        high = -warp_lowest(-high);
    };
    reduce(mine.low.x, mine.high.x);
    reduce(mine.low.y, mine.high.y);
    reduce(mine.low.z, mine.high.z);
    return mine;
}

/* Takes each warp's box, and returns the block's box to every thread. */
__device__ inline box block_union(const box &warp_box) {
    __shared__ box warps[WARP_SIZE];
    if (lane_index() == 0) {
        warps[warp_in_block()] = warp_box;
    }
    __syncthreads();
    return warp_union(lane_index() < static_cast<int>(blockDim.x / WARP_SIZE) ? warps[lane_index()]
                                                                              : empty_box());
}

} // namespace wmk
