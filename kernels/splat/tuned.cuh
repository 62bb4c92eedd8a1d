/* The tuned variant's stages, and the arrays between them. No stage's grid depends on the number of
 * intersections, so the host need not know it. */
#pragma once

#include "splat/outline.cuh"

namespace wmk {

struct shaded_gaussian {
    conic shape;
    float rgb[3];
    float unused;
};

struct tile_lists {
    ushort2 *rows; /* per Gaussian, the range of tiles that it reaches; if none, the next two are
                      unset */
    outlined_gaussian *outlines;
    shaded_gaussian *shadings;

    uint32_t tiles;
    uint32_t *counts; /* per tile, and then a zero */
    uint64_t *starts; /* per tile, and then the total */

    /* The blocks that count in shared memory, if any, and where each one's part of a tile starts.
     */
    uint32_t private_blocks;
    uint32_t *block_starts; /* [block][tile] */

    uint64_t capacity;
    uint64_t
        *keys; /* the depth above the Gaussian's index, so that equal depths keep their order */
    uint64_t *spare_keys;

    __device__ uint64_t total() const {
        return starts[tiles];
    }

    __device__ bool fit() const {
        return total() <= capacity;
    }

    __device__ uint2 range_of(uint32_t tile) const {
        return {static_cast<uint32_t>(starts[tile]), static_cast<uint32_t>(starts[tile + 1])};
    }
};

int choose_private_blocks(const wmk_splat_job &job, uint32_t &blocks);
int count_tiles(const wmk_splat_job &job, const tile_lists &lists, cudaStream_t stream);

/* These write nothing to the lists or the image unless the lists fit. */
int emit_keys(const wmk_splat_job &job, const tile_lists &lists, cudaStream_t stream);
int sort_tiles(const tile_lists &lists, cudaStream_t stream);
int blend_tiles(const wmk_splat_job &job, const tile_lists &lists, uint64_t *intersections,
                cudaStream_t stream);

} // namespace wmk
