/* The region where a Gaussian's alpha can reach 1/255. The bound is conservative: it may be too
 * large, but is never too small. */
#pragma once

#include "splat/geometry.cuh"

namespace wmk {

/* The ellipse s <= limit, parameterized to give its horizontal extent within a band of rows. */
struct ellipse {
    float slant;   /* dx/dy of the line through the midpoints of its horizontal chords */
    float height;  /* half of its vertical extent */
    float stretch; /* a chord's half length is stretch * sqrt(height^2 - dy^2) */
    float widest;  /* the dy of its rightmost point */

    /* Whether it overlaps the band top <= dy <= bottom, and over which range of dx. The count and
     * emit stages must agree exactly, so intrinsics fix where multiplies and adds are fused. */
    __device__ bool overlaps(float top, float bottom, float &left, float &right) const {
        auto edge = [&](float side) {
            float dy = fminf(fmaxf(side * widest, top), bottom);
            float square = fmaxf(__fsub_rn(height, dy) * __fadd_rn(height, dy), 1e-30F);
            float half_chord = __fmul_rn(stretch, __fmul_rn(square, rsqrtf(square)));
            return fmaf(slant, dy, side * half_chord);
        };
        left = edge(-1);
        right = edge(1);
        return top <= height && bottom >= -height;
    }
};

/* The limit has a margin for the rounding error of s, which grows as the ellipse gets thinner. If
 * that error could be as large as s itself, the outline covers everything. */
__device__ inline ellipse outline_of(const float *covariance, float opacity) {
    double a = covariance[0];
    double b = covariance[1];
    double c = covariance[2];
    double determinant = a * c - b * b;
    auto rounding = static_cast<float>(2e-6 * a * c / determinant);
    if (!(rounding < 0.1F && a < 1e12 && c < 1e12 && a > 1e-12 && c > 1e-12)) {
        return {0, 1e18F, 1, 0};
    }
    float twice_limit = 2 * (logf(opacity / MIN_ALPHA) + 0.01F) * (1.001F + 2 * rounding);
    if (twice_limit < 0) {
        return {0, -INFINITY, 0, 0};
    }
    return {covariance[1] / covariance[2], sqrtf(twice_limit * covariance[2]),
            sqrtf(static_cast<float>(determinant)) / covariance[2],
            covariance[1] * sqrtf(twice_limit / covariance[0])};
}

/* Those of the tiles `within` that may have a pixel center from `low` to `high`. */
__device__ inline tile_span tiles_between(float low, float high, tile_span within) {
    constexpr float MARGIN = 0.25F;
    float first = fmaxf(floorf((low + 0.5F - MARGIN) / TILE), static_cast<float>(within.first));
    float end = fminf(floorf((high - 0.5F + MARGIN) / TILE) + 1, static_cast<float>(within.end));
    return first < end ? tile_span{static_cast<int>(first), static_cast<int>(end)} : tile_span{};
}

/* What finding a Gaussian's tiles and pixels needs, in one sector. */
struct alignas(sizeof(float4)) outlined_gaussian {
    ellipse outline;
    float x;
    float y;
    float depth;
    ushort2 columns; /* of its bounding square */

    __device__ tile_span columns_in(int row) const {
        float top = static_cast<float>(row * TILE) + 0.5F - y;
        float left = 0;
        float right = 0;
        return outline.overlaps(top, top + (TILE - 1), left, right)
                   ? tiles_between(x + left, x + right, {columns.x, columns.y})
                   : tile_span{};
    }

    /* Whether it may reach a square of pixels with this side and this top left pixel. */
    __device__ bool reaches(unsigned pixel_x, unsigned pixel_y, float side) const {
        float top = static_cast<float>(pixel_y) + 0.5F - y;
        float start = static_cast<float>(pixel_x) + 0.5F - x;
        float left = 0;
        float right = 0;
        return outline.overlaps(top, top + (side - 1), left, right) && right >= start &&
               left <= start + (side - 1);
    }
};

} // namespace wmk
