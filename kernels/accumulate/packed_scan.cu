/* Chooses the launch shape of packed_scan.cuh. The shapes are those that `bench_scan_shapes tune`
 * finds on an H200. */
#include "accumulate/packed_scan.cuh"

#include <numeric>

namespace wmk {

constexpr int ROWS = 4;
constexpr int THREADS_PER_SM = 1536;

/* Short rays take small tiles, which use memory best. An overlap beyond a quarter of a tile leaves
 * too few loads in flight, so long rays take large ones. */
constexpr int SMALL_BLOCK = 128;
constexpr int LARGE_BLOCK = 256;
constexpr uint32_t SMALL_OVERLAP = 128;
constexpr uint32_t SMALL_TILE = packed_tile<false, SMALL_BLOCK, ROWS>::SIZE;
constexpr uint32_t LARGE_TILE = packed_tile<false, LARGE_BLOCK, ROWS>::SIZE;

/* The least that splits no ray if all have this length. Splitting some costs about as much as
 * splitting all, so where no overlap is enough it is small. */
static uint32_t large_overlap(uint64_t length) {
    for (uint32_t overlap = 2 * SMALL_OVERLAP; overlap <= LARGE_TILE / 4; overlap *= 2) {
        if (length - std::gcd<uint64_t>(length, LARGE_TILE - overlap) <= overlap) {
            return overlap;
        }
    }
    return 2 * SMALL_OVERLAP;
}

template <int BLOCK>
static int launch(const wmk_accumulate_job &job, tile_board tile_state, uint32_t overlap,
                  cudaStream_t stream) {
    constexpr int BLOCKS = THREADS_PER_SM / BLOCK;
    auto *for_pass = job.pass == WMK_BACKWARD ? launch_packed_tiles<true, BLOCK, ROWS, BLOCKS>
                                              : launch_packed_tiles<false, BLOCK, ROWS, BLOCKS>;
    return for_pass(job, tile_state, overlap, stream);
}

size_t packed_state_words(const wmk_accumulate_job &job) {
    return ceil_div(job.samples, SMALL_TILE - SMALL_OVERLAP);
}

int launch_packed_scan(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream) {
    uint64_t mean_length = ceil_div(job.samples, job.rays);
    return mean_length <= SMALL_OVERLAP
               ? launch<SMALL_BLOCK>(job, tile_state, SMALL_OVERLAP, stream)
               : launch<LARGE_BLOCK>(job, tile_state, large_overlap(mean_length), stream);
}

} // namespace wmk
