/* The search in a tree with its choices made by the caller, for tests. This header is not
 * installed. */
#ifndef KERNELS_KNN_TREE_H
#define KERNELS_KNN_TREE_H

#include "knn.h"

/* See curve_order.cuh. */
typedef enum wmk_tree_order {
    WMK_COARSE_ORDER, /* or the sampled one, for a large cloud that needs it */
    WMK_SAMPLED_ORDER,
    WMK_FINE_ORDER,
    WMK_FINE_ORDER_WITH_QUERIES
} wmk_tree_order;

typedef struct wmk_knn_tree_options {
    wmk_tree_order order;
    bool by_packet; /* needs ordered queries, over 1,024 points, and k up to 96 */
    /* If not NULL, gets the number of packets that were left to one warp per query. */
    uint32_t *unfinished_packets;
    /* If not NULL, is increased by the number of clouds that get the sampled order. */
    uint32_t *split_clouds;
} wmk_knn_tree_options;

/* Is called as wmk_knn_tuned is, with at least one point, of up to three dimensions. */
WMK_API int wmk_knn_tree(const wmk_knn_job *job, wmk_knn_tree_options options, void *scratch,
                         size_t *scratch_bytes, wmk_stream stream);

#endif
