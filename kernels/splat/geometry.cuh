/* A Gaussian's tiles and its contribution to a pixel. Both variants use this arithmetic, so they
 * round identically. */
#pragma once

#include "common.cuh"
#include "splat/splat.h"

namespace wmk {

constexpr int TILE = WMK_SPLAT_TILE;
constexpr float MIN_ALPHA = 1.0F / 255;
constexpr float MIN_TRANSMITTANCE = 1e-4F;

__host__ __device__ inline uint32_t tiles_across(const wmk_splat_job &job) {
    return static_cast<uint32_t>(ceil_div(job.width, TILE));
}

__host__ __device__ inline uint32_t tiles_down(const wmk_splat_job &job) {
    return static_cast<uint32_t>(ceil_div(job.height, TILE));
}

inline uint32_t tile_count(const wmk_splat_job &job) {
    return tiles_across(job) * tiles_down(job);
}

/* The half-open range [first, end) of tiles along one axis. */
struct tile_span {
    int first;
    int end;

    __device__ int count() const {
        return max_of(end - first, 0);
    }
};

__device__ inline tile_span span_around(double center, double radius, double tiles) {
    return {static_cast<int>(fmin(fmax(floor((center - radius) / TILE), 0.0), tiles)),
            static_cast<int>(fmin(fmax(floor((center + radius) / TILE) + 1, 0.0), tiles))};
}

/* log2(alpha) = xx dx^2 + xy dx dy + yy dy^2 + log_opacity. */
struct alignas(sizeof(float4)) conic {
    float xx;
    float xy;
    float yy;
    float log_opacity;

    /* Pixels of one column share all but two operations. exp2f would take three more instructions
     * for subnormal results, which are far below the cutoff. */
    __device__ float alpha_at(float dx, float dy) const {
        float exponent =
            fmaf(dy, fmaf(yy, dy, __fmul_rn(xy, dx)), fmaf(__fmul_rn(xx, dx), dx, log_opacity));
        float alpha = 0;
        asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(alpha) : "f"(exponent));
        return fminf(0.999F, alpha);
    }
};

/* The tiles of a Gaussian's bounding square; a culled Gaussian has none. In double, the determinant
 * of floats is rounded only once, so every machine finds the same tiles. */
struct footprint {
    tile_span columns = {};
    tile_span rows = {};
    conic shape = {};

    __device__ footprint(const wmk_splat_job &job, uint64_t i) {
        double x = job.means[2 * i];
        double y = job.means[2 * i + 1];
        double a = job.covariances[3 * i];
        double b = job.covariances[3 * i + 1];
        double c = job.covariances[3 * i + 2];
        float depth = job.depths[i];
        float opacity = job.opacities[i];
        double determinant = a * c - b * b;
        /* Without a short circuit, no load waits for another. */
        if (!(isfinite(x + y + determinant) & (a > 0) & (determinant > 0) & (depth > 0) &
              (opacity > 0))) {
            return;
        }
        double middle = (a + c) / 2;
        double radius = ceil(3 * sqrt(middle + sqrt(fmax(0.1, middle * middle - determinant))));
        columns = span_around(x, radius, tiles_across(job));
        rows = span_around(y, radius, tiles_down(job));
        double factor = -M_LOG2E / determinant;
        shape = {static_cast<float>(c * factor / 2), static_cast<float>(-b * factor),
                 static_cast<float>(a * factor / 2), log2f(opacity)};
    }
};

/* A Gaussian as the blend keeps it in shared memory, aligned for 16-byte reads. */
struct alignas(sizeof(float4)) shared_gaussian {
    conic shape;
    float x;
    float y;
    float rgb[3];
};

struct pixel {
    float color[3] = {};
    float transmittance = 1;
    float remaining = 1; /* the same, but it goes on falling once the pixel is done */

    __device__ void finish() {
        remaining = 0;
    }

    __device__ bool is_done() const {
        return remaining <= MIN_TRANSMITTANCE;
    }

    __device__ void add(const shared_gaussian &next, unsigned x, unsigned y) {
        float alpha = next.shape.alpha_at(static_cast<float>(x) + 0.5F - next.x,
                                          static_cast<float>(y) + 0.5F - next.y);
        float weight = __fmul_rn(alpha, remaining);
        bool contributes = alpha >= MIN_ALPHA;
        remaining = contributes ? __fsub_rn(remaining, weight) : remaining;
        bool is_drawn = contributes & !is_done();
        for (int channel = 0; channel < 3; channel++) {
            color[channel] =
                is_drawn ? fmaf(weight, next.rgb[channel], color[channel]) : color[channel];
        }
        transmittance = is_drawn ? remaining : transmittance;
    }

    __device__ void store(const wmk_splat_job &job, float *rgb) const {
        for (int channel = 0; channel < 3; channel++) {
            rgb[channel] = fmaf(transmittance, job.background[channel], color[channel]);
        }
    }
};

} // namespace wmk
