/* A multiresolution hash-grid encoding, as an operation that needs scratch memory on every call.
 *
 * Level l has the resolution floor(16 * 1.5^l) and 2^19 entries of two features. A corner's entry
 * is (x ^ 2654435761 y ^ 805459861 z) mod 2^19, and a point blends its eight corners. */
#ifndef WARPMARK_KERNELS_WORKSPACE_H
#define WARPMARK_KERNELS_WORKSPACE_H

#include "allocator.h"

enum { WMK_GRID_LEVELS = 16, WMK_GRID_ENTRIES = 1 << 19, WMK_GRID_FEATURES = 2 };

typedef struct wmk_grid_job {
    uint64_t points;
    const float *positions; /* [points][3], from 0 to 1 */
    /* The layout of the encoding and of its gradient: [points][levels][features], which goes
     * through scratch, or else [levels][points][features], which needs none. */
    bool by_point;
} wmk_grid_job;

/* Tables are [levels][entries][features]. All arrays but `positions` are aligned to 8 bytes. */
WMK_API int wmk_grid_forward(const wmk_grid_job *job, const float *table, float *encoding,
                             wmk_allocator *scratch, wmk_stream stream);

/* Adds to the table's gradient. */
WMK_API int wmk_grid_backward(const wmk_grid_job *job, const float *encoding_gradient,
                              float *table_gradient, wmk_allocator *scratch, wmk_stream stream);

static inline size_t wmk_grid_scratch_bytes(const wmk_grid_job *job) {
    return job->by_point ? job->points * WMK_GRID_LEVELS * WMK_GRID_FEATURES * sizeof(float) : 0;
}

#endif
