/* The tiled search with its options given, for tests. This header is not installed. */
#ifndef KERNELS_KNN_TILES_H
#define KERNELS_KNN_TILES_H

#include "knn.h"

typedef struct wmk_knn_tile_options {
    int warp_queries;   /* 1 or 4 */
    bool splits_points; /* across blocks, if the queries alone do not fill the GPU */
} wmk_knn_tile_options;

/* Is called as wmk_knn_tuned is. It needs fewer than 2^31 points, and than 2^23 dimensions. */
WMK_API int wmk_knn_tiles(const wmk_knn_job *job, wmk_knn_tile_options options, void *scratch,
                          size_t *scratch_bytes, wmk_stream stream);

#endif
