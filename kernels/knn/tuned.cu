/* Chooses a method from the job's shape: one thread per query for tiny clouds, a tree in up to
 * three dimensions, tensor cores as a filter for large jobs, and tiled brute force otherwise. */
#include "knn/box_tree.cuh"

#include <algorithm>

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

/* A cost model in microseconds, fitted on an H200. Only its crossover points need to be
 * accurate. */
struct estimates {
    double rows;
    double points;
    double dims;
    double k;

    double by_thread(per_thread_search *search) const {
        bool in_registers = search == wmk_knn_registers || search == wmk_knn_specialized;
        double pair = (0.13 + 0.14 * dims) * (search == wmk_knn_generic ? 3 : 1);
        double selection = in_registers ? 0.12 * (k - 1) * points : 8 * k * std::min(points, 4 * k);
        double latency = points * (0.035 + 0.045 * pair + 0.008 * std::min(k, 12.0)) +
                         (in_registers ? 0 : 1e-2 * selection);
        return 1.1 + std::max(latency, 1e-6 * rows * (20 * (k - 1) + pair * points + selection));
    }

    /* A block takes 8 or 32 queries of one cloud, and costs about the same when half empty. */
    double by_tiles(double batch) const {
        double block = rows / batch <= 8 || rows <= 4096 ? 8 : 32;
        double row = (block == 8 ? 1900 : 600) + 60 * k +
                     std::max(points, 128.0) *
                         (0.65 + 0.07 * dims + 0.02 * std::max(dims - 32, 0.0) + 0.03 * k);
        double all_blocks = 1e-6 * batch * std::ceil(rows / batch / block) * block * row;
        double one_block = block == 8 ? 1.9 : 9;
        return 2.2 + std::max(all_blocks, one_block) + (points > 512 ? 4 : 0);
    }

    /* A cloud that fits in one branch is built in one launch, whose time does not depend on the
     * number of points. */
    double by_tree(double batch) const {
        double build = points <= BRANCH_POINTS ? 15 + 0.08 * batch : 19 + 1e-4 * batch * points;
        return build + 1e-6 * rows * (350 + 55 * k);
    }

    /* The clouds are searched in turn. */
    double by_filter(double batch) const {
        if (points < 20 * k) {
            return INFINITY; /* too few groups of points for a limit */
        }
        double queries = rows / batch;
        double padded_dims = 32 * std::ceil(dims / 32);
        double pack = 1e-6 * (points + queries) * (220 + 1.7 * padded_dims);
        double product =
            1e-6 * 128 * std::ceil(queries / 128) * points * (0.3 + 0.0052 * padded_dims);
        double rank =
            std::max(1e-6 * queries * (1200 + k * (350 + dims)), k * (0.6 + 0.002 * dims));
        return batch * (32 + 0.035 * dims + pack + product + rank);
    }
};

enum class method { by_thread, by_tiles, by_tree, by_filter };

static method choose_method(const wmk_knn_job &job) {
    /* The tiled method uses 32 bits to index the floats of a tile. */
    if (job.points > MAX_INDEXED_POINTS || job.dims >= 1 << 23) {
        return method::by_thread;
    }
    auto batch = static_cast<double>(job.batch);
    estimates cost = {batch * static_cast<double>(job.queries), static_cast<double>(job.points),
                      static_cast<double>(job.dims), static_cast<double>(job.k)};
    bool can_prune =
        job.dims <= MAX_TREE_DIMS && job.points >= 128 && batch * cost.points < MAX_TREE_ROWS;
    double tree = can_prune ? cost.by_tree(batch) : INFINITY;
    double tiles = cost.by_tiles(batch);
    double thread = cost.by_thread(best_per_thread_search(job));
    if (cost.by_filter(batch) < std::min({tree, tiles, thread}) && !can_prune && can_filter(job)) {
        return method::by_filter;
    }
    if (thread < std::min(tree, tiles)) {
        return method::by_thread;
    }
    return tree < tiles ? method::by_tree : method::by_tiles;
}

static int search(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                  cudaStream_t stream) {
    method chosen = choose_method(job);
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
        return wmk::search(*job, from, launch, stream);
    };
    return wmk::search_in_scratch(*job, scratch, scratch_bytes, search);
}

bool wmk_knn_tuned_prunes(const wmk_knn_job *job) {
    return wmk::choose_method(*job) == wmk::method::by_tree;
}

bool wmk_knn_tuned_filters(const wmk_knn_job *job) {
    return wmk::choose_method(*job) == wmk::method::by_filter;
}
