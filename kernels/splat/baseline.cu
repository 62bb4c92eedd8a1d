/* Emits an intersection for every tile of each Gaussian's bounding square, sorts 64-bit (tile,
 * depth) keys once, and blends with one thread per pixel. The sort is memory-bound and the blend is
 * compute-bound. */
#include <cub/device/device_scan.cuh>

#include "radix_sorter.cuh"
#include "splat/pipeline.cuh"

namespace wmk {

__global__ void count_square_tiles(wmk_splat_job job, uint64_t *counts, conic *shapes) {
    uint64_t i = thread_index();
    if (i < job.gaussians) {
        footprint gaussian(job, i);
        counts[i] = static_cast<uint64_t>(gaussian.columns.count()) * gaussian.rows.count();
        shapes[i] = gaussian.shape;
    }
}

/* The bit patterns of positive floats sort in the same order as their values. */
__global__ void emit_square_tiles(wmk_splat_job job, const uint64_t *ends, uint64_t *keys,
                                  uint32_t *values) {
    uint64_t i = thread_index();
    if (i >= job.gaussians) {
        return;
    }
    footprint gaussian(job, i);
    uint64_t offset = i > 0 ? ends[i - 1] : 0;
    uint32_t depth = __float_as_uint(job.depths[i]);
    for (int row = gaussian.rows.first; row < gaussian.rows.end; row++) {
        for (int column = gaussian.columns.first; column < gaussian.columns.end;
             column++, offset++) {
            keys[offset] = uint64_t{row * tiles_across(job) + column} << 32 | depth;
            values[offset] = i;
        }
    }
}

/* The block fetches 256 Gaussians at a time into shared memory. */
__global__ void __launch_bounds__(THREADS)
    blend_by_pixel(wmk_splat_job job, const uint2 *ranges, const uint32_t *order,
                   const conic *shapes) {
    __shared__ shared_gaussian batch[THREADS];
    unsigned x = blockIdx.x * TILE + threadIdx.x % TILE;
    unsigned y = blockIdx.y * TILE + threadIdx.x / TILE;
    uint2 range = ranges[blockIdx.y * gridDim.x + blockIdx.x];
    pixel mine;
    if (x >= job.width || y >= job.height) {
        mine.finish();
    }
    for (uint32_t first = range.x; first < range.y && __syncthreads_and(mine.is_done()) == 0;
         first += THREADS) {
        uint32_t count = min_of<uint32_t>(range.y - first, THREADS);
        if (threadIdx.x < count) {
            uint64_t i = order[first + threadIdx.x];
            const float *rgb = job.colors + 3 * i;
            batch[threadIdx.x] = {
                shapes[i], job.means[2 * i], job.means[2 * i + 1], {rgb[0], rgb[1], rgb[2]}};
        }
        __syncthreads();
        for (uint32_t j = 0; j < count && !mine.is_done(); j++) {
            mine.add(batch[j], x, y);
        }
    }
    if (x < job.width && y < job.height) {
        mine.store(job, job.image + 3 * (y * job.width + x));
    }
}

/* Each intersection is compared with both neighbors, so one that is alone in its tile writes both
 * ends of the range, even if it is the last. */
__global__ void find_ranges(const uint64_t *keys, uint32_t count, uint2 *ranges) {
    uint64_t i = thread_index();
    if (i >= count) {
        return;
    }
    uint32_t tile = keys[i] >> 32;
    if (i == 0 || keys[i - 1] >> 32 != tile) {
        ranges[tile].x = i;
    }
    if (i + 1 == count || keys[i + 1] >> 32 != tile) {
        ranges[tile].y = i + 1;
    }
}

struct tile_bins {
    uint64_t *ends; /* each Gaussian's tile count; after the scan, its end offset */
    void *scan_memory;
    size_t scan_bytes;

    uint2 *ranges; /* one per tile, even with fewer intersections than tiles */
    uint64_t count;

    int allocate_from(scratch_allocator &scratch, const wmk_splat_job &job) {
        ends = scratch.allocate<uint64_t>(job.gaussians);
        ranges = scratch.allocate<uint2>(tile_count(job));
        WMK_TRY(cub::DeviceScan::InclusiveSum(nullptr, scan_bytes, ends,
                                              static_cast<int>(job.gaussians)));
        scan_memory = scratch.allocate<char>(scan_bytes);
        return 0;
    }

    int count_intersections(const wmk_splat_job &job, cudaStream_t stream) {
        begin_stage(job, "scan");
        WMK_TRY(cub::DeviceScan::InclusiveSum(scan_memory, scan_bytes, ends,
                                              static_cast<int>(job.gaussians), stream));
        WMK_TRY(cudaMemcpyAsync(&count, ends + job.gaussians - 1, sizeof count,
                                cudaMemcpyDeviceToHost, stream));
        WMK_TRY(cudaStreamSynchronize(stream));
        return count <= job.most_intersections ? 0 : WMK_SPLAT_NO_ROOM;
    }

    int sort_into_ranges(const wmk_splat_job &job, radix_sorter<uint64_t> &intersections,
                         cudaStream_t stream) {
        begin_stage(job, "sort");
        WMK_TRY(count > 0 ? intersections.sort(count, 64, stream) : 0);
        begin_stage(job, "ranges");
        WMK_TRY(cudaMemsetAsync(ranges, 0, tile_count(job) * sizeof *ranges, stream));
        if (count > 0) {
            find_ranges<<<blocks_for(count), THREADS, 0, stream>>>(
                intersections.keys.Current(), static_cast<uint32_t>(count), ranges);
        }
        return cudaGetLastError();
    }
};

struct baseline_pipeline {
    tile_bins bins;
    radix_sorter<uint64_t> intersections;
    conic *shapes;

    int allocate_from(scratch_allocator &scratch, const wmk_splat_job &job) {
        shapes = scratch.allocate<conic>(job.gaussians);
        WMK_TRY(bins.allocate_from(scratch, job));
        return intersections.allocate_from(scratch, job.most_intersections);
    }

    int draw(const wmk_splat_job &job, cudaStream_t stream) {
        unsigned blocks = blocks_for(job.gaussians);
        if (blocks > 0) {
            begin_stage(job, "count");
            count_square_tiles<<<blocks, THREADS, 0, stream>>>(job, bins.ends, shapes);
            WMK_TRY(bins.count_intersections(job, stream));
        }
        if (bins.count > 0) {
            begin_stage(job, "emit");
            emit_square_tiles<<<blocks, THREADS, 0, stream>>>(
                job, bins.ends, intersections.keys.Current(), intersections.values.Current());
        }
        WMK_TRY(bins.sort_into_ranges(job, intersections, stream));
        begin_stage(job, "blend");
        blend_by_pixel<<<dim3(tiles_across(job), tiles_down(job)), THREADS, 0, stream>>>(
            job, bins.ranges, intersections.values.Current(), shapes);
        return cudaGetLastError();
    }
};

} // namespace wmk

int wmk_splat_baseline(const wmk_splat_job *job, void *scratch, size_t *scratch_bytes,
                       wmk_stream stream) {
    return wmk::run_pipeline(wmk::baseline_pipeline{}, *job, scratch, scratch_bytes, stream);
}
