/* Three optimizations over the baseline, none of which changes a pixel:
 *
 * 1. Only tiles that overlap the ellipse of alpha 1/255 get an intersection.
 * 2. A counting sort puts the intersections into their tiles, and each tile sorts its own by depth
 *    in shared memory. A key is written twice, where the baseline's radix sort has eight passes.
 * 3. The blend skips the Gaussians that miss a warp's pixels. */
#include "splat/tuned.cuh"

#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "splat/pipeline.cuh"

namespace wmk {

struct tuned_pipeline {
    uint64_t *intersections; /* if null, the host waits for their number */
    tile_lists lists;
    void *scan_memory;
    size_t scan_bytes;

    int scan(cudaStream_t stream) {
        return cub::DeviceScan::ExclusiveScan(scan_memory, scan_bytes, lists.counts, lists.starts,
                                              cuda::std::plus<uint64_t>{}, uint64_t{0},
                                              static_cast<int>(lists.tiles + 1), stream);
    }

    int allocate_from(scratch_allocator &scratch, const wmk_splat_job &job) {
        lists.rows = scratch.allocate<ushort2>(job.gaussians);
        lists.outlines = scratch.allocate<outlined_gaussian>(job.gaussians);
        lists.shadings = scratch.allocate<shaded_gaussian>(job.gaussians);
        lists.tiles = tile_count(job);
        lists.counts = scratch.allocate<uint32_t>(lists.tiles + 1);
        lists.starts = scratch.allocate<uint64_t>(lists.tiles + 1);
        WMK_TRY(choose_private_blocks(job, lists.private_blocks));
        lists.block_starts =
            scratch.allocate<uint32_t>(uint64_t{lists.private_blocks} * lists.tiles);
        lists.capacity = job.most_intersections;
        lists.keys = scratch.allocate<uint64_t>(lists.capacity);
        lists.spare_keys = scratch.allocate<uint64_t>(lists.capacity);
        WMK_TRY(scan(nullptr));
        scan_memory = scratch.allocate<char>(scan_bytes);
        return 0;
    }

    int wait_for_count(cudaStream_t stream) const {
        uint64_t count = 0;
        WMK_TRY(cudaMemcpyAsync(&count, lists.starts + lists.tiles, sizeof count,
                                cudaMemcpyDeviceToHost, stream));
        WMK_TRY(cudaStreamSynchronize(stream));
        return count <= lists.capacity ? 0 : WMK_SPLAT_NO_ROOM;
    }

    int draw(const wmk_splat_job &job, cudaStream_t stream) {
        begin_stage(job, "count");
        WMK_TRY(cudaMemsetAsync(lists.counts, 0, (lists.tiles + 1) * sizeof *lists.counts, stream));
        WMK_TRY(job.gaussians > 0 ? count_tiles(job, lists, stream) : 0);
        begin_stage(job, "scan");
        WMK_TRY(scan(stream));
        if (job.gaussians > 0) {
            WMK_TRY(intersections == nullptr ? wait_for_count(stream) : 0);
            begin_stage(job, "emit");
            WMK_TRY(emit_keys(job, lists, stream));
            begin_stage(job, "sort");
            WMK_TRY(sort_tiles(lists, stream));
        }
        begin_stage(job, "blend");
        return blend_tiles(job, lists, intersections, stream);
    }
};

} // namespace wmk

int wmk_splat_tuned(const wmk_splat_job *job, void *scratch, size_t *scratch_bytes,
                    wmk_stream stream) {
    return wmk::run_pipeline(wmk::tuned_pipeline{}, *job, scratch, scratch_bytes, stream);
}

int wmk_splat_tuned_async(const wmk_splat_job *job, uint64_t *intersections, void *scratch,
                          size_t *scratch_bytes, wmk_stream stream) {
    using namespace wmk;
    if (scratch != nullptr && intersections == nullptr) {
        return WMK_INVALID;
    }
    WMK_TRY(run_pipeline(tuned_pipeline{intersections}, *job, scratch, scratch_bytes, stream));
    bool has_no_blend = scratch != nullptr && tile_count(*job) == 0;
    return has_no_blend ? cudaMemsetAsync(intersections, 0, sizeof *intersections, stream) : 0;
}
