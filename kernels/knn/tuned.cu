/* Chooses a method from the job's shape: one thread per query for tiny clouds, a tree in up to
 * three dimensions, tensor cores as a filter for large jobs, and tiled brute force otherwise. */
#include "knn/cost_model.cuh"

namespace wmk {

using per_thread_search = int(const wmk_knn_job *job, wmk_stream stream);

/* A launcher reports an unsupported shape even for an empty batch. At k = 1, `specialized` also
 * keeps its list in registers, and its insertion is shorter. */
static per_thread_search *best_per_thread_search(wmk_knn_job job) {
    job.batch = 0;
    per_thread_search *in_registers = job.k == 1 ? wmk_knn_specialized : wmk_knn_registers;
    for (per_thread_search *search : {in_registers, wmk_knn_specialized_dims}) {
        if (search(&job, nullptr) == 0) {
            return search;
        }
    }
    return wmk_knn_generic;
}

static thread_variant variant_of(per_thread_search *search) {
    return search == wmk_knn_generic            ? thread_variant::generic
           : search == wmk_knn_specialized_dims ? thread_variant::fixed_dims
                                                : thread_variant::in_registers;
}

double estimate_microseconds(const wmk_knn_job &job, method candidate) {
    cost_model cost(job);
    double all_points = static_cast<double>(job.batch) * static_cast<double>(job.points);
    bool can_prune = job.dims <= MAX_TREE_DIMS && job.points >= 128 && all_points < MAX_TREE_ROWS;
    switch (candidate) {
    case method::by_thread:
        return cost.by_thread(variant_of(best_per_thread_search(job)));
    case method::by_tree:
        return can_prune ? cost.by_tree() : INFINITY;
    case method::by_filter:
        return can_prune ? INFINITY : cost.by_filter();
    default:
        return cost.best_tiles().microseconds;
    }
}

method choose_method(const wmk_knn_job &job) {
    /* The tiled method uses 32 bits to index the floats of a tile. */
    if (has_nothing_to_do(job) || job.points > MAX_INDEXED_POINTS || job.dims >= 1 << 23) {
        return method::by_thread;
    }
    double tree = estimate_microseconds(job, method::by_tree);
    double tiles = estimate_microseconds(job, method::by_tiles);
    double thread = estimate_microseconds(job, method::by_thread);
    double filter = estimate_microseconds(job, method::by_filter);
    if (filter < std::min({tree, tiles, thread}) && can_filter(job)) {
        return method::by_filter;
    }
    if (thread < std::min(tree, tiles)) {
        return method::by_thread;
    }
    return tree < tiles ? method::by_tree : method::by_tiles;
}

int search_by(method chosen, const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
              cudaStream_t stream) {
    if (chosen == method::by_thread) {
        return launch ? best_per_thread_search(job)(&job, stream) : 0;
    }
    auto *search_with = chosen == method::by_tree     ? search_tree
                        : chosen == method::by_filter ? search_filtered
                                                      : search_tiles;
    return search_with(job, scratch, launch, stream);
}

} // namespace wmk

int wmk_knn_tuned(const wmk_knn_job *job, void *scratch, size_t *scratch_bytes, wmk_stream stream) {
    auto search = [&](wmk::scratch_allocator &from, bool launch) {
        return wmk::search_by(wmk::choose_method(*job), *job, from, launch, stream);
    };
    return wmk::search_in_scratch(*job, scratch, scratch_bytes, search);
}

bool wmk_knn_tuned_prunes(const wmk_knn_job *job) {
    return wmk::choose_method(*job) == wmk::method::by_tree;
}

bool wmk_knn_tuned_filters(const wmk_knn_job *job) {
    return wmk::choose_method(*job) == wmk::method::by_filter;
}
