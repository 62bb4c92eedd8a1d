/* The search of filter.cuh on its own, for tests. This header is not installed. */
#ifndef KERNELS_KNN_FILTER_H
#define KERNELS_KNN_FILTER_H

#include "knn.h"

typedef struct wmk_knn_filter_options {
    /* For the candidates' lists. Queries beyond it are searched in further launches. 0 is 256 MiB.
     */
    size_t list_bytes;
    /* If not NULL, the device adds the number of queries that it searched by brute force. */
    unsigned long long *overflows;
} wmk_knn_filter_options;

/* Is called as wmk_knn_tuned is. It needs compute capability 8.0, norm 2, at least one point, and k
 * up to 2^21. */
WMK_API int wmk_knn_filter(const wmk_knn_job *job, wmk_knn_filter_options options, void *scratch,
                           size_t *scratch_bytes, wmk_stream stream);

#endif
