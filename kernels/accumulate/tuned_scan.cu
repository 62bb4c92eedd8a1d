/* Transmittance and its backward pass for large jobs: a segmented exclusive sum. It is
 * memory-bound. */
#include "accumulate/scan_terms.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

/* Two rows per warp keep enough loads in flight to hide the latency of the look-back. */
constexpr int ROWS = 2;
constexpr uint64_t TILE_SIZE = uint64_t{THREADS} * GROUP_SIZE * ROWS;

template <bool BACKWARD, bool VECTORIZED>
__device__ sample_group<GROUP_SIZE, BACKWARD, VECTORIZED>
group_in_row(const wmk_accumulate_job &job, int row) {
    uint64_t position =
        ((uint64_t{blockIdx.x} * WARPS + warp_in_block()) * ROWS + row) * WARP_SIZE + lane_index();
    return {GROUP_SIZE *
                (BACKWARD ? uint64_t{gridDim.x} * THREADS * ROWS - 1 - position : position),
            job.samples};
}

/* Loads this lane's sample of the halo: the 32 samples before the tile, in scan order. */
template <bool BACKWARD>
__device__ segment<scalar_sum> load_halo(const wmk_accumulate_job &job) {
    uint64_t position = blockIdx.x * TILE_SIZE - WARP_SIZE + lane_index();
    uint64_t i = BACKWARD ? gridDim.x * TILE_SIZE - 1 - position : position;
    if (warp_in_block() > 0 || i >= job.samples) {
        return {{}, 1};
    }
    uint32_t ray_before =
        sample_group<1, BACKWARD, true>{i, job.samples}.ray_before(job.ray_of_sample);
    return {{term_at<BACKWARD>(job, i)}, job.ray_of_sample[i] != ray_before ? 1U : 0U};
}

/* Replaces each part's sum with the exclusive prefix of its first sample.
 *
 * The first warp also supplies `halo`, one sample per lane. Each warp that needs earlier tiles does
 * its own look-back, so the other warps do not wait. */
template <class Sum>
__device__ void scan_rays(segment<Sum> (&parts)[ROWS], const segment<Sum> &halo,
                          const tile_board &tile_state) {
    constexpr int LAST = WARPS * ROWS;
    __shared__ segment<Sum> rows[1 + LAST];
    auto scan_row = [&](const segment<Sum> &part, int slot) {
        warp_scan<Sum> scan;
        scan.run(part.sum, part.head_flags != 0);
        if (lane_index() == WARP_SIZE - 1) {
            rows[slot] = {scan.inclusive, scan.head_lanes};
        }
        return scan;
    };
    int first_row = 1 + warp_in_block() * ROWS;
    warp_scan<Sum> scans[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        scans[row] = scan_row(parts[row], first_row + row);
    }
    if (warp_in_block() == 0) {
        scan_row(halo, 0);
    }
    __syncthreads();

    segment<Sum> mine = rows[min_of(lane_index(), LAST)];
    warp_scan<Sum> tile;
    tile.run(lane_index() == 0 && mine.head_flags == 0 ? Sum{} : mine.sum,
             lane_index() > LAST || mine.head_flags != 0);
    bool publishes = warp_in_block() == WARPS - 1 && lane_index() == LAST;
    bool open =
        tile.no_head_before(first_row) && lane_index() == 0 && !has_bit(parts[0].head_flags, 0);
    Sum row_prefix =
        tile.exclusive(publish_and_look_back(tile_state, blockIdx.x, tile, publishes, open));
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row].sum = scans[row].exclusive(shuffle(row_prefix, first_row + row));
    }
}

template <bool BACKWARD, bool VECTORIZED>
__device__ void scan_tile(const wmk_accumulate_job &job, const tile_board &tile_state) {
    thread_terms<GROUP_SIZE, BACKWARD> own[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        own[row].load(job, group_in_row<BACKWARD, VECTORIZED>(job, row));
    }
    segment<scalar_sum> halo = load_halo<BACKWARD>(job);
    segment<scalar_sum> parts[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row] = own[row].reduce();
    }
    scan_rays(parts, halo, tile_state);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float results[GROUP_SIZE];
        own[row].finish(parts[row], results);
        group_in_row<BACKWARD, VECTORIZED>(job, row).store(job.out, results);
    }
}

/* Resident blocks per SM: while one waits in its look-back, the others keep memory busy. Register
 * use limits the backward pass to four. */
template <bool BACKWARD>
__global__ void __launch_bounds__(THREADS, blocks_per_sm(BACKWARD ? 4 : 5, THREADS))
    scan_samples(wmk_accumulate_job job, uint64_t vector_tiles, tile_board tile_state) {
    if ((BACKWARD ? gridDim.x - 1 - blockIdx.x : blockIdx.x) < vector_tiles) {
        scan_tile<BACKWARD, true>(job, tile_state);
    } else {
        scan_tile<BACKWARD, false>(job, tile_state);
    }
}

int launch_scan(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream) {
    auto *kernel = job.pass == WMK_BACKWARD ? scan_samples<true> : scan_samples<false>;
    kernel<<<blocks_for(job.samples, TILE_SIZE), THREADS, 0, stream>>>(
        job, aligned_samples(job) / TILE_SIZE, tile_state);
    return cudaGetLastError();
}

size_t scan_state_words(const wmk_accumulate_job &job) {
    return (job.samples / TILE_SIZE + 1) * scalar_sum::PARTS;
}

} // namespace wmk
