/* What the launchers share: their checks, their scratch protocol and their stages' names. */
#pragma once

#include "splat/geometry.cuh"

namespace wmk {

inline void begin_stage(const wmk_splat_job &job, const char *name) {
    if (job.on_stage != nullptr) {
        job.on_stage(job.context, name);
    }
}

/* A Pipeline has allocate_from(scratch, job) and draw(job, stream). */
template <class Pipeline>
int run_pipeline(Pipeline pipeline, const wmk_splat_job &job, void *scratch, size_t *scratch_bytes,
                 cudaStream_t stream) {
    if (max_of(job.gaussians, job.most_intersections) > INT32_MAX ||
        max_of(job.width, job.height) > WMK_SPLAT_MAX_SIDE) {
        return WMK_UNSUPPORTED;
    }
    if ((tile_count(job) > 0 && job.image == nullptr) ||
        (job.gaussians > 0 &&
         !all_non_null(job.means, job.covariances, job.depths, job.opacities, job.colors))) {
        return WMK_INVALID;
    }
    scratch_allocator allocator(scratch);
    WMK_TRY(pipeline.allocate_from(allocator, job));
    if (scratch == nullptr) {
        *scratch_bytes = max_of<size_t>(allocator.bytes(), 1);
        return 0;
    }
    if (*scratch_bytes < allocator.bytes()) {
        return WMK_INVALID;
    }
    return tile_count(job) > 0 ? pipeline.draw(job, stream) : 0;
}

} // namespace wmk
