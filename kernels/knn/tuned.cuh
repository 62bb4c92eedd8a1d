/* The methods that only the tuned variant has. They need fewer than 2^31 points per cloud. If
 * `launch` is false, they only allocate their arrays from `scratch`. */
#pragma once

#include "knn/register_list.cuh"

namespace wmk {

/* Register-tiled brute force, for any dims. */
int search_tiles(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                 cudaStream_t stream);

constexpr uint64_t MAX_TREE_DIMS = 3;

/* Builds a tree of bounding boxes, and visits only those that can hold a nearer point. */
int search_tree(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                cudaStream_t stream);

/* Whether search_tree orders the points by radix sorts. */
bool is_long_search(const wmk_knn_job &job);

/* Whether search_filtered covers the shape, and this GPU has its code. */
bool can_filter(const wmk_knn_job &job);

/* See filter.cuh. */
int search_filtered(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                    cudaStream_t stream);

/* search_filtered takes its limits from one point in so many. */
uint64_t sampling_ratio(const wmk_knn_job &job);

/* It searches a cloud's queries in so many groups, one after another. */
uint64_t count_query_groups(const wmk_knn_job &job);

enum class method { by_thread, by_tiles, by_tree, by_filter };

/* By cost_model.cuh. It is infinite for a method that does not cover the shape. */
double estimate_microseconds(const wmk_knn_job &job, method candidate);

method choose_method(const wmk_knn_job &job);

int search_by(method chosen, const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
              cudaStream_t stream);

} // namespace wmk
