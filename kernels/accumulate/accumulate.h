/* Volume rendering along rays whose samples are packed ray by ray.
 *
 * With d = t_end - t_start: T_i = exp(-sum over j < i of sigma_j d_j), and the weight
 * w_i = T_i (1 - exp(-sigma_i d_i)). */
#ifndef WARPMARK_KERNELS_ACCUMULATE_H
#define WARPMARK_KERNELS_ACCUMULATE_H

#include "../launcher.h"

typedef enum wmk_pass {
    WMK_TRANSMITTANCE, /* out_i = T_i */
    WMK_BACKWARD,      /* out_i = -d_i * sum over j > i of gradient_j transmittance_j */
    WMK_RENDER         /* color, opacity and depth of each ray */
} wmk_pass;

/* A pass reads only the members that it needs. */
typedef struct wmk_accumulate_job {
    wmk_pass pass;
    uint64_t samples;
    uint64_t rays; /* fewer than 2^32 */

    /* `naive` reads ray_start and ray_count. `cub` and `tuned` read ray_of_sample. When it renders,
     * `tuned` also reads ray_count, to find the empty rays.
     *
     * Each run of equal indices in ray_of_sample is taken as one ray. If they are not grouped by
     * ray, or are no ray's, a render's values are unspecified, but it stays within its arrays. */
    const int64_t *ray_start;
    const int64_t *ray_count;
    const uint32_t *ray_of_sample;

    const float *t_start;
    const float *t_end;
    const float *sigma;
    const float *gradient;
    const float *transmittance;
    const float *rgb;
    float background[3];

    float *out;
    float *color;
    float *opacity;
    float *depth;
} wmk_accumulate_job;

WMK_API int wmk_accumulate_naive(const wmk_accumulate_job *job, wmk_stream stream);

/* If `scratch` is NULL, only sets *scratch_bytes to the size needed, which is never 0. */
WMK_API int wmk_accumulate_cub(const wmk_accumulate_job *job, void *scratch, size_t *scratch_bytes,
                               wmk_stream stream);

/* Scratch memory with a use counter, so that a call need not clear it first. Set `uses` to 0
 * initially, and whenever something else has written to the memory. Calls must not use it
 * concurrently. */
typedef struct wmk_scan_scratch {
    void *memory;
    size_t bytes;
    uint32_t uses;
} wmk_scan_scratch;

WMK_API size_t wmk_accumulate_tuned_bytes(const wmk_accumulate_job *job);
WMK_API int wmk_accumulate_tuned(const wmk_accumulate_job *job, wmk_scan_scratch *scratch,
                                 wmk_stream stream);

/* The same for rays that are packed in order, each one ending where the next one starts.
 * Transmittance and its backward pass then need only ray_start, which saves 4 bytes per sample. If
 * ray_of_sample is not NULL, they read that instead where it is faster. A render is as above. */
WMK_API int wmk_accumulate_packed(const wmk_accumulate_job *job, wmk_scan_scratch *scratch,
                                  wmk_stream stream);

#endif
