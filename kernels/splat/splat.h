/* Draws 2D Gaussians front to back, in tiles of 16 by 16 pixels.
 *
 * A covariance (a, b, c) has the radius r = ceil(3 sqrt(m + sqrt(max(0.1, m^2 - det)))), with
 * m = (a + c) / 2. The Gaussian is drawn in those of the image's tiles that lie from
 * floor((x - r) / 16) to floor((x + r) / 16) on each axis. At a pixel's center its alpha is
 * min(0.999, opacity e^-s), where s is half the squared Mahalanobis distance. An alpha below 1/255
 * is skipped, and a pixel stops before its transmittance would fall to 1e-4.
 *
 * Equal depths keep their order. A Gaussian is culled if its mean or covariance is not finite, or
 * if its a, determinant, depth or opacity is not above 0. */
#ifndef WARPMARK_KERNELS_SPLAT_H
#define WARPMARK_KERNELS_SPLAT_H

#include "../launcher.h"

enum {
    WMK_SPLAT_TILE = 16,
    WMK_SPLAT_MAX_SIDE = 1 << 19,
    WMK_SPLAT_LONGEST_SIDE = WMK_SPLAT_MAX_SIDE /* alias */
};

/* cudaErrorMemoryAllocation: there are more intersections than most_intersections. */
enum { WMK_SPLAT_NO_ROOM = 2 };

typedef struct wmk_splat_job {
    uint64_t gaussians; /* fewer than 2^31 */
    uint64_t width;
    uint64_t height;
    uint64_t most_intersections; /* capacity for (Gaussian, tile) pairs; fewer than 2^31 */
    const float *means;          /* [gaussians][2] */
    const float *covariances;    /* [gaussians][3] */
    const float *depths;
    const float *opacities;
    const float *colors; /* [gaussians][3] */
    float background[3];
    float *image; /* [height][width][3] */

    /* If not NULL, called on the host before each stage is launched. */
    void (*on_stage)(void *context, const char *name);
    void *context;
} wmk_splat_job;

/* If `scratch` is NULL, these only set *scratch_bytes to the size needed, which is never 0. Both
 * synchronize the stream once, to read the number of intersections. Their images are
 * bit-identical. */
WMK_API int wmk_splat_baseline(const wmk_splat_job *job, void *scratch, size_t *scratch_bytes,
                               wmk_stream stream);
WMK_API int wmk_splat_tuned(const wmk_splat_job *job, void *scratch, size_t *scratch_bytes,
                            wmk_stream stream);

/* wmk_splat_tuned without the synchronization, so that a CUDA graph can capture it. The device
 * writes the number of intersections to *intersections, which may be in mapped host memory. If that
 * is above most_intersections, it leaves the image as it was. */
WMK_API int wmk_splat_tuned_async(const wmk_splat_job *job, uint64_t *intersections, void *scratch,
                                  size_t *scratch_bytes, wmk_stream stream);

#endif
