/* Three savings over the baseline, none of which changes a pixel.
 *
 * Only tiles that the ellipse of alpha 1/255 reaches get an intersection. The Gaussians are sorted
 * by depth before they are multiplied into tiles, so the intersections need only a stable sort of
 * the tiles' bits. And in the blend, which is bound by its arithmetic, a warp first drops the
 * Gaussians that miss its own 8 by 8 pixels, testing 32 at once. */
#include "splat/binning.cuh"

namespace wmk {

/* The ellipse s <= limit, in the terms that give its extent within a band of rows. */
struct ellipse {
    float slant;   /* of the line through the middles of its horizontal chords */
    float height;  /* half of it */
    float stretch; /* a chord's half length is stretch * sqrt(height^2 - dy^2) */
    float widest;  /* the dy of its rightmost point */

    /* Whether it reaches the band from dy = top to bottom, and from which dx to which. Counting and
     * emitting must agree to the bit, so the compiler gets no choice of where to fuse. */
    __device__ bool reach(float top, float bottom, float &left, float &right) const {
        auto edge = [&](float side) {
            float dy = fminf(fmaxf(side * widest, top), bottom);
            float half_chord =
                __fmul_rn(stretch, sqrtf(fmaxf(__fsub_rn(height, dy) * __fadd_rn(height, dy), 0)));
            return fmaf(slant, dy, side * half_chord);
        };
        left = edge(-1);
        right = edge(1);
        return top <= height && bottom >= -height;
    }
};

/* All that the later stages read of a Gaussian, in one 64-byte line. */
struct alignas(sizeof(float4)) prepared_gaussian {
    float x;
    float y;
    ellipse outline;
    ushort4 square; /* the baseline's tiles: columns, then rows */
    conic shape;
    float opacity;
    float rgb[3];
    float unused;
};

/* The limit has a margin for the rounding of s, which grows as the ellipse gets thinner. Where
 * that could be as large as s itself, the outline is a box that covers everything. */
__device__ inline ellipse outline_of(const float *covariance, float opacity) {
    double a = covariance[0];
    double b = covariance[1];
    double c = covariance[2];
    double determinant = a * c - b * b;
    auto rounding = static_cast<float>(2e-6 * a * c / determinant);
    if (!(rounding < 0.1F && a < 1e12 && c < 1e12 && a > 1e-12 && c > 1e-12)) {
        return {0, 1e18F, 1, 0};
    }
    float twice_limit = 2 * (logf(opacity / LEAST_ALPHA) + 0.01F) * (1.001F + 2 * rounding);
    if (twice_limit < 0) {
        return {0, -INFINITY, 0, 0};
    }
    return {covariance[1] / covariance[2], sqrtf(twice_limit * covariance[2]),
            sqrtf(static_cast<float>(determinant)) / covariance[2],
            covariance[1] * sqrtf(twice_limit / covariance[0])};
}

/* Calls visit(row, columns) for the tiles where the outline holds a pixel's centre, or may. */
template <class Visit>
__device__ void for_reached_tiles(const prepared_gaussian &seen, Visit visit) {
    constexpr float SLACK = 0.25F;
    for (int row = seen.square.z; row < seen.square.w; row++) {
        float top = static_cast<float>(row * TILE) + 0.5F - seen.y;
        float left = 0;
        float right = 0;
        if (seen.outline.reach(top, top + (TILE - 1), left, right)) {
            float first = fmaxf(floorf((seen.x + left + 0.5F - SLACK) / TILE), seen.square.x);
            float end = fminf(floorf((seen.x + right - 0.5F + SLACK) / TILE) + 1, seen.square.y);
            visit(row, first < end ? tile_span{static_cast<int>(first), static_cast<int>(end)}
                                   : tile_span{});
        }
    }
}

__global__ void prepare_gaussians(wmk_splat_job job, prepared_gaussian *prepared, uint32_t *counts,
                                  uint32_t *depths, uint32_t *order) {
    uint64_t i = thread_index();
    if (i >= job.gaussians) {
        return;
    }
    footprint seen(job, i);
    const float *rgb = job.colors + 3 * i;
    prepared_gaussian mine = {
        job.means[2 * i],
        job.means[2 * i + 1],
        outline_of(job.covariances + 3 * i, job.opacities[i]),
        make_ushort4(seen.columns.first, seen.columns.end, seen.rows.first, seen.rows.end),
        seen.shape,
        job.opacities[i],
        {rgb[0], rgb[1], rgb[2]},
        0};
    uint32_t count = 0;
    for_reached_tiles(mine, [&](int /*row*/, tile_span columns) { count += columns.count(); });
    if (count > 0) {
        prepared[i] = mine;
    }
    counts[i] = count;
    depths[i] = __float_as_uint(job.depths[i]);
    order[i] = i;
}

__global__ void gather_counts(uint64_t gaussians, const uint32_t *order, const uint32_t *counts,
                              uint64_t *gathered) {
    if (thread_index() < gaussians) {
        gathered[thread_index()] = counts[order[thread_index()]];
    }
}

__global__ void emit_reached_tiles(wmk_splat_job job, const prepared_gaussian *prepared,
                                   const uint32_t *order, const uint64_t *ends, uint32_t *tiles,
                                   uint32_t *values) {
    uint64_t turn = thread_index();
    if (turn >= job.gaussians) {
        return;
    }
    uint64_t place = turn > 0 ? ends[turn - 1] : 0;
    if (place == ends[turn]) {
        return;
    }
    uint32_t i = order[turn];
    prepared_gaussian mine = prepared[i];
    for_reached_tiles(mine, [&](int row, tile_span columns) {
        for (int column = columns.first; column < columns.end; column++, place++) {
            tiles[place] = row * tiles_across(job) + column;
            values[place] = i;
        }
    });
}

constexpr int PATCH = 8;
constexpr int PATCHES = TILE * TILE / (PATCH * PATCH);

/* A warp draws a patch by itself, two pixels a lane, and stops as soon as its own are done. */
__global__ void __launch_bounds__(PATCHES *WARP)
    blend_by_patch(wmk_splat_job job, const uint2 *ranges, const uint32_t *order,
                   const prepared_gaussian *prepared) {
    struct alignas(sizeof(float4)) fetched {
        conic shape;
        float opacity;
        float rgb[3];
        float x;
        float y;
    };
    __shared__ fetched batches[PATCHES][WARP];
    fetched *batch = batches[warp_in_block()];
    unsigned patch_x = blockIdx.x * TILE + warp_in_block() % 2 * PATCH;
    unsigned patch_y = blockIdx.y * TILE + warp_in_block() / 2 * PATCH;
    unsigned x = patch_x + lane_index() % PATCH;
    unsigned y = patch_y + lane_index() / PATCH * 2;
    uint2 range = ranges[blockIdx.y * gridDim.x + blockIdx.x];
    pixel pixels[2];
    for (uint32_t first = range.x;
         first < range.y && !__all_sync(ALL_LANES, pixels[0].done && pixels[1].done);
         first += WARP) {
        prepared_gaussian mine = prepared[order[lesser(first + lane_index(), range.y - 1)]];
        float top = patch_y + 0.5F - mine.y;
        float start = patch_x + 0.5F - mine.x;
        float left = 0;
        float right = 0;
        bool hits = mine.outline.reach(top, top + (PATCH - 1), left, right) && right >= start &&
                    left <= start + (PATCH - 1) && first + lane_index() < range.y;
        unsigned hitters = __ballot_sync(ALL_LANES, hits);
        if (hits) {
            batch[__popc(hitters & ((1U << lane_index()) - 1))] = {
                mine.shape, mine.opacity, {mine.rgb[0], mine.rgb[1], mine.rgb[2]}, mine.x, mine.y};
        }
        __syncwarp();
        for (int j = 0; j < __popc(hitters); j++) {
            fetched next = batch[j];
            for (int row = 0; row < 2; row++) {
                pixels[row].add(next.shape.at(x + 0.5F - next.x, y + row + 0.5F - next.y),
                                next.opacity, next.rgb);
            }
        }
        __syncwarp();
    }
    pixels[0].store(job, x, y);
    pixels[1].store(job, x, y + 1);
}

struct tuned_pipeline {
    tile_bins<uint32_t> bins;
    sorter<uint32_t> by_depth;
    prepared_gaussian *prepared;
    uint32_t *counts;

    int take_from(scratch_cutter &scratch, const wmk_splat_job &job) {
        prepared = scratch.take<prepared_gaussian>(job.gaussians);
        counts = scratch.take<uint32_t>(job.gaussians);
        WMK_TRY(by_depth.take_from(scratch, job.gaussians));
        return bins.take_from(scratch, job);
    }

    int list_intersections(const wmk_splat_job &job, cudaStream_t stream) {
        unsigned blocks = blocks_for(job.gaussians);
        begin_stage(job, "count");
        prepare_gaussians<<<blocks, THREADS, 0, stream>>>(
            job, prepared, counts, by_depth.keys.Current(), by_depth.values.Current());
        begin_stage(job, "sort");
        WMK_TRY(by_depth.sort(job.gaussians, 31, stream));
        gather_counts<<<blocks, THREADS, 0, stream>>>(job.gaussians, by_depth.values.Current(),
                                                      counts, bins.ends);
        WMK_TRY(bins.add_up(job, stream));
        begin_stage(job, "emit");
        emit_reached_tiles<<<blocks, THREADS, 0, stream>>>(
            job, prepared, by_depth.values.Current(), bins.ends, bins.intersections.keys.Current(),
            bins.intersections.values.Current());
        return 0;
    }

    int draw(const wmk_splat_job &job, cudaStream_t stream) {
        WMK_TRY(job.gaussians > 0 ? list_intersections(job, stream) : 0);
        WMK_TRY(bins.sort_into_ranges(job, 32 - __builtin_clz((tile_count(job) - 1) | 1), stream));
        begin_stage(job, "blend");
        blend_by_patch<<<dim3(tiles_across(job), tiles_down(job)), PATCHES * WARP, 0, stream>>>(
            job, bins.ranges, bins.intersections.values.Current(), prepared);
        return cudaGetLastError();
    }
};

} // namespace wmk

int wmk_splat_tuned(const wmk_splat_job *job, void *scratch, size_t *scratch_bytes,
                    wmk_stream stream) {
    return wmk::run_pipeline<wmk::tuned_pipeline>(*job, scratch, scratch_bytes, stream);
}
