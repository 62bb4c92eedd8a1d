/* Chooses how to order a cloud and how to traverse its tree. */
#include "knn/tree_search.cuh"

namespace wmk {

/* A query in a plane visits fewer boxes than one in space. */
static double weighted_queries(const wmk_knn_job &job) {
    return static_cast<double>(job.batch) * static_cast<double>(job.queries) /
           (job.dims < MAX_TREE_DIMS ? 1.5 : 1);
}

static double all_points(const wmk_knn_job &job) {
    return static_cast<double>(job.batch) * static_cast<double>(job.points);
}

/* Whether packets would about repay the radix sorts in a uniform cloud, based on H200 timings. In
 * other clouds they gain more. */
bool is_long_search(const wmk_knn_job &job) {
    double search = weighted_queries(job) * static_cast<double>(job.k + 10);
    return job.points >= 2048 && search >= 3.4e6 + 3.5 * all_points(job);
}

/* Sparse queries share too few leaves, the more so as k grows, and a few make too few packets to
 * fill the GPU. */
static bool suits_packets(const wmk_knn_job &job) {
    auto k = static_cast<double>(job.k);
    double per_point = 1.0 / MAX_PACKET_SPARSITY + k / 400;
    return job.k <= MAX_PACKET_K &&
           weighted_queries(job) >= 32768 + 3000 * k + per_point * all_points(job);
}

/* One warp per query also gains from ordered queries, once the points no longer fit in L2. */
static wmk_knn_tree_options choose_options(const wmk_knn_job &job) {
    if (!is_long_search(job)) {
        return {WMK_COARSE_ORDER, false};
    }
    bool orders_queries =
        job.batch * job.queries < MAX_TREE_ROWS && (suits_packets(job) || job.points > 1 << 20);
    return {orders_queries ? WMK_FINE_ORDER_WITH_QUERIES : WMK_FINE_ORDER,
            orders_queries && suits_packets(job)};
}

static int search_with(const wmk_knn_job &job, const wmk_knn_tree_options &options,
                       scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    box_tree tree = {};
    WMK_TRY(build_tree(job, options, tree, scratch, launch, stream));
    return options.by_packet
               ? search_by_packet(job, tree, options.unfinished_packets, scratch, launch, stream)
               : search_by_warp(job, tree, scratch, launch, stream);
}

int search_tree(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                cudaStream_t stream) {
    return search_with(job, choose_options(job), scratch, launch, stream);
}

} // namespace wmk

int wmk_knn_tree(const wmk_knn_job *job, wmk_knn_tree_options options, void *scratch,
                 size_t *scratch_bytes, wmk_stream stream) {
    auto search = [&](wmk::scratch_allocator &from, bool launch) {
        return wmk::search_with(*job, options, from, launch, stream);
    };
    return wmk::search_in_scratch(*job, scratch, scratch_bytes, search);
}
