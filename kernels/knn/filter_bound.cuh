/* How far an estimated distance can be from the true one, and so which points the filter may drop.
 *
 * A query x and a point y are centered and scaled alike. Their coordinates are then clamped to the
 * range of half precision, which can only bring them closer, and rounded to x' and y'. The tensor
 * cores give the estimate e = |x'|^2 + |y'|^2 - 2 x'.y' of r^2, where r = |x' - y'|. With a = |x'|,
 * and b >= |y'|:
 *
 *   rounding       r is within U (a + b) + 2 F of the clamped distance, by the triangle inequality
 *   accumulation   e is within G (a + b)^2 of r^2
 *
 * U is half precision's unit roundoff, and F the norm of the coordinates that were flushed to zero.
 * G allows each term of a sum to lose two units in the last place of the largest partial sum. The
 * tensor cores, which truncate, lose up to one (Fasi, Higham, Mikaitis and Pranesh, 2021). Its 64
 * extra terms cover this file's own arithmetic.
 *
 * For b there are two bounds: the cloud's largest norm, and a + r. The second keeps a distant point
 * from loosening the bound of any query that is not near it. */
#pragma once

#include "common.cuh"

namespace wmk {

constexpr float MAX_HALF = 65504;
constexpr float MIN_NORMAL_HALF = 0x1p-14F;

/* So that 5 G is well below 1. */
constexpr uint64_t MAX_FILTER_DIMS = 1 << 16;

class filter_bound {
public:
    /* The norms are squared, and of the rounded values. */
    __device__ filter_bound(uint64_t dims, float query_norm, float max_point_norm)
        : g((static_cast<float>(dims) + 64) * 0x1p-22F),
          f(sqrtf(static_cast<float>(dims)) * MIN_NORMAL_HALF), a(sqrtf(query_norm * (1 + g))),
          max_b(sqrtf(max_point_norm * (1 + g))) {
    }

    /* If k points have estimates of at most `kth`, the k nearest have estimates below the result.
     */
    __device__ float max_estimate(float kth) const {
        /* This r follows from (2 a + r)^2 <= 5 (a^2 + r^2). */
        float b = point_norm_within(sqrtf((kth + 5 * g * a * a) / (1 - 5 * g)));
        /* A clamped point or query may be much further away than it seems. */
        if (!(fmaxf(a, b) < MAX_HALF)) {
            return INFINITY;
        }
        float kth_distance = sqrtf(kth + accumulation(b)) + rounding(b);
        b = point_norm_within((kth_distance + rounding(a)) / (1 - U));
        float r = kth_distance + rounding(b);
        return r * r + accumulation(b);
    }

private:
    /* With room for the rounding of the subtraction that centers a coordinate. */
    static constexpr float U = 0x1.004p-11F;

    float g;
    float f;
    float a;
    float max_b;

    __device__ float point_norm_within(float r) const {
        return fminf(a + r, max_b);
    }

    __device__ float rounding(float b) const {
        return U * (a + b) + 2 * f;
    }

    __device__ float accumulation(float b) const {
        return g * (a + b) * (a + b);
    }
};

} // namespace wmk
