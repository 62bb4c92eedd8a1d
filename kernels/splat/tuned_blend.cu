/* The blend, which is bound by instruction issue. Each warp first culls the Gaussians that miss its
 * own patch of 8 by 8 pixels, testing 32 at a time. */
#include "splat/tuned.cuh"

namespace wmk {

constexpr int PATCH = 8;
constexpr int PATCHES = TILE * TILE / (PATCH * PATCH);

union patch_memory {
    shared_gaussian batch[WARP_SIZE];
    float rows[PATCH][3 * PATCH];
};

/* Stages the patch in shared memory, so that the warp stores consecutive floats and fills whole
 * sectors. Storing one channel at a time would fill a third of each. */
__device__ inline void store_patch(const wmk_splat_job &job, uint64_t x, uint64_t y,
                                   const pixel (&pixels)[2], patch_memory &memory) {
    for (int i = 0; i < 2; i++) {
        pixels[i].store(job, &memory.rows[lane_index() / PATCH * 2 + i][lane_index() % PATCH * 3]);
    }
    __syncwarp();
    if (lane_index() >= 3 * PATCH || x + lane_index() / 3 >= job.width) {
        return;
    }
    float *first = job.image + 3 * (y * job.width + x) + lane_index();
#pragma unroll
    for (uint64_t row = 0; row < PATCH; row++) {
        if (y + row < job.height) {
            first[3 * row * job.width] = memory.rows[row][lane_index()];
        }
    }
}

/* Each warp draws one patch independently, two pixels per lane, and stops as soon as all its pixels
 * are done. */
__global__ void __launch_bounds__(PATCHES *WARP_SIZE)
    blend_by_patch(wmk_splat_job job, tile_lists lists, uint64_t *intersections) {
    __shared__ patch_memory memories[PATCHES];
    uint32_t tile = blockIdx.y * gridDim.x + blockIdx.x;
    if (tile == 0 && threadIdx.x == 0 && intersections != nullptr) {
        *intersections = lists.total();
    }
    uint2 range = lists.range_of(tile);
    if (!lists.fit()) {
        return;
    }
    shared_gaussian *batch = memories[warp_in_block()].batch;
    unsigned patch_x = blockIdx.x * TILE + warp_in_block() % 2 * PATCH;
    unsigned patch_y = blockIdx.y * TILE + warp_in_block() / 2 * PATCH;
    unsigned x = patch_x + lane_index() % PATCH;
    unsigned y = patch_y + lane_index() / PATCH * 2;
    pixel pixels[2];
    for (uint32_t first = range.x;
         first < range.y && !__all_sync(FULL_MASK, pixels[0].is_done() && pixels[1].is_done());
         first += WARP_SIZE) {
        auto i = static_cast<uint32_t>(lists.keys[min_of(first + lane_index(), range.y - 1)]);
        outlined_gaussian mine = lists.outlines[i];
        shaded_gaussian shading = lists.shadings[i];
        bool hits = mine.reaches(patch_x, patch_y, PATCH) && first + lane_index() < range.y;
        unsigned hit_lanes = __ballot_sync(FULL_MASK, hits);
        if (hits) {
            const float *rgb = shading.rgb;
            batch[__popc(hit_lanes & lanemask_lt())] = {
                shading.shape, mine.x, mine.y, {rgb[0], rgb[1], rgb[2]}};
        }
        __syncwarp();
#pragma unroll 4
        for (int j = 0; j < __popc(hit_lanes); j++) {
            shared_gaussian next = batch[j];
            pixels[0].add(next, x, y);
            pixels[1].add(next, x, y + 1);
        }
        __syncwarp();
    }
    store_patch(job, patch_x, patch_y, pixels, memories[warp_in_block()]);
}

int blend_tiles(const wmk_splat_job &job, const tile_lists &lists, uint64_t *intersections,
                cudaStream_t stream) {
    blend_by_patch<<<dim3(tiles_across(job), tiles_down(job)), PATCHES * WARP_SIZE, 0, stream>>>(
        job, lists, intersections);
    return cudaGetLastError();
}

} // namespace wmk
