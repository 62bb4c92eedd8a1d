/* Chooses a method by the whole shape. */
#include "knn/tuned.cuh"

namespace wmk {

/* The tree's seven launches take as long as a few million distances, and it must prune enough to
 * pay for sorting the points. */
static bool tree_pays(const wmk_knn_job &job) {
    double all_points = static_cast<double>(job.batch) * static_cast<double>(job.points);
    return job.dims <= MOST_TREE_DIMS && job.points >= 256 && job.queries >= 32 &&
           all_points * static_cast<double>(job.queries) >= 4e6 && all_points < 1e9;
}

/* Both methods count points, and the floats of a tile, in 32 bits. */
static bool fits_warp_list(const wmk_knn_job &job) {
    return job.k <= LONGEST_WARP_LIST && job.points <= INT32_MAX - 1024 && job.dims < 1 << 23;
}

static int search(const wmk_knn_job &job, scratch_cutter &scratch, bool launch,
                  cudaStream_t stream) {
    if (has_nothing_to_do(job)) {
        return 0;
    }
    if (!fits_warp_list(job)) {
        return launch ? wmk_knn_generic(&job, stream) : 0;
    }
    return (tree_pays(job) ? search_tree : search_tiles)(job, scratch, launch, stream);
}

} // namespace wmk

int wmk_knn_tuned(const wmk_knn_job *job, void *scratch, size_t *scratch_bytes, wmk_stream stream) {
    using namespace wmk;
    if (!is_valid(*job)) {
        return WMK_INVALID;
    }
    scratch_cutter needed(nullptr);
    WMK_TRY(search(*job, needed, false, stream));
    if (scratch == nullptr) {
        *scratch_bytes = greater<size_t>(needed.bytes(), 1);
        return 0;
    }
    scratch_cutter given(scratch);
    return *scratch_bytes < needed.bytes() ? WMK_INVALID : search(*job, given, true, stream);
}

bool wmk_knn_tuned_prunes(const wmk_knn_job *job) {
    return wmk::fits_warp_list(*job) && wmk::tree_pays(*job);
}
