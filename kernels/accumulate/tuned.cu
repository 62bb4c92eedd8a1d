/* One launch and one pass over the data, with 16-byte loads. Work is divided among threads by
 * sample and not by ray, so ragged rays cost little more than even ones. */
#include "accumulate/tuned.cuh"

namespace wmk {

/* A launch captured in a graph has the same epoch on every replay, so the graph must also clear the
 * tile state. */
static int next_epoch(wmk_scan_scratch &scratch, cudaStream_t stream, uint32_t &epoch) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    WMK_TRY(cudaStreamIsCapturing(stream, &capture));
    bool captured = capture != cudaStreamCaptureStatusNone;
    scratch.uses = scratch.uses + 1 < tile_board::MAX_EPOCH ? scratch.uses : 0;
    if (captured || scratch.uses == 0) {
        WMK_TRY(cudaMemsetAsync(scratch.memory, 0, scratch.bytes, stream));
    }
    epoch = captured ? tile_board::MAX_EPOCH : ++scratch.uses;
    return 0;
}

static bool fits(const wmk_scan_scratch &scratch, const wmk_accumulate_job &job) {
    return scratch.memory != nullptr && scratch.bytes >= wmk_accumulate_tuned_bytes(&job);
}

static int launch(decltype(launch_scan) *method, const wmk_accumulate_job &job,
                  wmk_scan_scratch &scratch, cudaStream_t stream) {
    if (has_nothing_to_do(job)) {
        return 0;
    }
    tile_board tile_state = {static_cast<unsigned long long *>(scratch.memory), 0};
    WMK_TRY(next_epoch(scratch, stream, tile_state.epoch));
    return method(job, tile_state, stream);
}

/* The indices are fewer bytes than the starts below two samples per ray, and about as fast below
 * three. They also save the search for a tile's rays, whose latency a job of few tiles cannot hide.
 */
static bool is_faster_by_index(const wmk_accumulate_job &job) {
    return job.samples < 3 * job.rays || job.samples < 1 << 20;
}

} // namespace wmk

size_t wmk_accumulate_tuned_bytes(const wmk_accumulate_job *job) {
    using namespace wmk;
    size_t words = job->pass == WMK_RENDER
                       ? render_state_words(*job)
                       : max_of(scan_state_words(*job), packed_state_words(*job));
    return max_of(words, small_state_words(*job)) * sizeof(uint64_t);
}

int wmk_accumulate_tuned(const wmk_accumulate_job *job, wmk_scan_scratch *scratch,
                         wmk_stream stream) {
    using namespace wmk;
    bool lacks_counts = job->pass == WMK_RENDER && job->rays > 0 && job->ray_count == nullptr;
    if (!is_valid_by_sample(*job) || lacks_counts || !fits(*scratch, *job)) {
        return WMK_INVALID;
    }
    auto *for_large = job->pass == WMK_RENDER ? launch_render : launch_scan;
    return launch(is_small(*job) ? launch_small : for_large, *job, *scratch, stream);
}

int wmk_accumulate_packed(const wmk_accumulate_job *job, wmk_scan_scratch *scratch,
                          wmk_stream stream) {
    using namespace wmk;
    if (job->pass == WMK_RENDER || (job->ray_of_sample != nullptr && is_faster_by_index(*job))) {
        return wmk_accumulate_tuned(job, scratch, stream);
    }
    if (!is_valid(*job) || (job->samples > 0 && job->ray_start == nullptr) ||
        !fits(*scratch, *job)) {
        return WMK_INVALID;
    }
    return launch(launch_packed_scan, *job, *scratch, stream);
}
