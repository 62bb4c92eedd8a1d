/* For each query of each cloud in a batch, its k nearest points, sorted, exact in float32. */
#ifndef WARPMARK_KERNELS_KNN_H
#define WARPMARK_KERNELS_KNN_H

#include "../launcher.h"

/* The number of valid rows in each cloud. The launcher validates the host copy. If both pointers
 * are NULL, all rows are valid. */
typedef struct wmk_lengths {
    const int64_t *on_host;
    const int64_t *on_device;
} wmk_lengths;

/* A slot with no neighbor gets index -1 and an infinite distance. A point at an infinite or NaN
 * distance is never a neighbor. Ties may come out in any order. */
typedef struct wmk_knn_job {
    uint64_t batch;
    uint64_t queries;
    uint64_t points;
    uint64_t dims;
    uint64_t k;
    int norm;                  /* 2 for squared L2, 1 for L1 */
    const float *query_values; /* [batch][queries][dims] */
    const float *point_values; /* [batch][points][dims] */
    wmk_lengths query_lengths;
    wmk_lengths point_lengths;
    float *distances; /* [batch][queries][k] */
    int64_t *indices;
} wmk_knn_job;

WMK_API int wmk_knn_generic(const wmk_knn_job *job, wmk_stream stream);

/* For dims 1, 2, 3, 4, 8, 16 and 32. */
WMK_API int wmk_knn_specialized_dims(const wmk_knn_job *job, wmk_stream stream);

/* For dims 1, 2, 3, 4 and 8, and k up to 32. */
WMK_API int wmk_knn_specialized(const wmk_knn_job *job, wmk_stream stream);
WMK_API int wmk_knn_registers(const wmk_knn_job *job, wmk_stream stream);

/* The same with `threads` per block, each of which tests `group` points, 1, 4 or 16, before it
 * inserts any. wmk_knn_registers has 64 and 1. */
WMK_API int wmk_knn_registers_with(const wmk_knn_job *job, int threads, int group,
                                   wmk_stream stream);

/* For any shape. If `scratch` is NULL, only sets *scratch_bytes to the size needed, which is never
 * 0. */
WMK_API int wmk_knn_tuned(const wmk_knn_job *job, void *scratch, size_t *scratch_bytes,
                          wmk_stream stream);

/* Whether, for this shape, wmk_knn_tuned builds a tree and skips most distances. */
WMK_API bool wmk_knn_tuned_prunes(const wmk_knn_job *job);

/* Whether, for this shape and the current device, it estimates the distances on tensor cores, and
 * computes only those in float32 that can be among the k nearest. */
WMK_API bool wmk_knn_tuned_filters(const wmk_knn_job *job);

#endif
