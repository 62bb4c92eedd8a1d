/* The tuned variant's kernels. A tile state that is sized for one job also fits any smaller job. */
#pragma once

#include "accumulate/ray_scan.cuh"
#include "accumulate/sample_group.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

bool is_small(const wmk_accumulate_job &job);
size_t small_state_words(const wmk_accumulate_job &job);
int launch_small(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream);

size_t scan_state_words(const wmk_accumulate_job &job);
int launch_scan(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream);

size_t packed_state_words(const wmk_accumulate_job &job);
int launch_packed_scan(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream);

size_t render_state_words(const wmk_accumulate_job &job);
int launch_render(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream);

/* The number of samples, or 0 if any array is not aligned for 16-byte accesses. */
inline uint64_t aligned_samples(const wmk_accumulate_job &job) {
    bool aligned = aligned_for_float4(job.ray_of_sample, job.t_start, job.t_end, job.sigma,
                                      job.gradient, job.transmittance, job.rgb, job.out);
    return aligned ? job.samples : 0;
}

} // namespace wmk
