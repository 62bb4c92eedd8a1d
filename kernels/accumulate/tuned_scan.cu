/* Transmittance and its backward pass: an exclusive sum within each ray, bound by memory. */
#include "accumulate/tuned.cuh"

namespace wmk {

template <bool BACKWARD, int ROWS, bool WIDE>
__device__ sample_group<GROUP, BACKWARD, WIDE> group_in_row(const wmk_accumulate_job &job,
                                                            int row) {
    uint64_t turn =
        ((uint64_t{blockIdx.x} * WARPS + warp_in_block()) * ROWS + row) * WARP + lane_index();
    return {GROUP * (BACKWARD ? uint64_t{gridDim.x} * THREADS * ROWS - 1 - turn : turn),
            job.samples};
}

/* This lane's sample among the 32 that the scan meets before the tile. */
template <bool BACKWARD, int ROWS>
__device__ segment<plain_sum> load_halo(const wmk_accumulate_job &job) {
    uint64_t tile_size = uint64_t{THREADS} * GROUP * ROWS;
    uint64_t turn = blockIdx.x * tile_size - WARP + lane_index();
    uint64_t i = BACKWARD ? gridDim.x * tile_size - 1 - turn : turn;
    if (warp_in_block() > 0 || i >= job.samples) {
        return {{}, 1};
    }
    uint32_t ray_before =
        sample_group<1, BACKWARD, true>{i, job.samples}.ray_before(job.ray_of_sample);
    return {{BACKWARD ? job.gradient[i] * job.transmittance[i] : job.sigma[i] * length_of(job, i)},
            job.ray_of_sample[i] != ray_before ? 1U : 0U};
}

/* Replaces each part's sum by the one that reaches the thread's first sample.
 *
 * The first warp also brings `halo`: the 32 samples before the tile, one a lane. Each warp that
 * needs the earlier tiles waits for them by itself, and the others go on. */
template <class Sum, int ROWS>
__device__ void scan_rays(segment<Sum> (&parts)[ROWS], const segment<Sum> &halo,
                          const tile_board &board) {
    constexpr int LAST = WARPS * ROWS;
    __shared__ segment<Sum> rows[1 + LAST];
    auto scan_row = [&](const segment<Sum> &part, int place) {
        lane_scan<Sum> scan;
        scan.run(part.sum, part.begins != 0);
        if (lane_index() == WARP - 1) {
            rows[place] = {scan.inclusive, scan.beginners};
        }
        return scan;
    };
    int first_row = 1 + warp_in_block() * ROWS;
    lane_scan<Sum> scans[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        scans[row] = scan_row(parts[row], first_row + row);
    }
    if (warp_in_block() == 0) {
        scan_row(halo, 0);
    }
    __syncthreads();

    segment<Sum> mine = rows[lesser(lane_index(), LAST)];
    lane_scan<Sum> tile;
    tile.run(lane_index() == 0 && mine.begins == 0 ? Sum{} : mine.sum,
             lane_index() > LAST || mine.begins != 0);
    bool closed = tile.beginners << (WARP - 1 - LAST) != 0;
    bool publishes = warp_in_block() == WARPS - 1;
    if (publishes && lane_index() == LAST) {
        board.publish(blockIdx.x, closed ? tile_board::WHOLE : tile_board::WITHIN_TILE,
                      tile.inclusive);
    }
    bool relays = publishes && !closed && blockIdx.x % RELAY_TILES == 0;
    bool open = tile.beginners << (WARP - first_row) == 0 &&
                (__shfl_sync(ALL_LANES, parts[0].begins, 0) & 1) == 0;
    Sum into_tile = relays || open ? look_back<Sum>(board, blockIdx.x) : Sum{};
    if (relays && lane_index() == LAST) {
        board.publish(blockIdx.x, tile_board::WHOLE, Sum::join(into_tile, tile.inclusive));
    }
    Sum into_row = tile.carry(into_tile);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row].sum = scans[row].carry(from_lane(into_row, first_row + row));
    }
}

template <bool BACKWARD, int ROWS, bool WIDE>
__device__ void scan_tile(const wmk_accumulate_job &job, const tile_board &board) {
    uint32_t rays[ROWS][GROUP];
    uint32_t ray_before[ROWS];
    float starts[ROWS][GROUP];
    float lengths[ROWS][GROUP];
    float values[ROWS][GROUP];
    float factors[ROWS][GROUP];
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        auto group = group_in_row<BACKWARD, ROWS, WIDE>(job, row);
        ray_before[row] = group.ray_before(job.ray_of_sample);
        group.load(job.ray_of_sample, rays[row], NO_RAY);
        group.load(job.t_start, starts[row]);
        group.load(job.t_end, lengths[row]);
        group.load(BACKWARD ? job.gradient : job.sigma, values[row]);
        if (BACKWARD) {
            group.load(job.transmittance, factors[row]);
        }
    }
    segment<plain_sum> halo = load_halo<BACKWARD, ROWS>(job);
    segment<plain_sum> parts[ROWS] = {};
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row].begins = find_beginnings<GROUP>(rays[row], ray_before[row]);
        float &tail = parts[row].sum.parts[0];
        for (int j = 0; j < GROUP; j++) {
            lengths[row][j] -= starts[row][j];
            values[row][j] *= BACKWARD ? factors[row][j] : lengths[row][j];
            tail = (has_bit(parts[row].begins, j) ? 0 : tail) + values[row][j];
        }
    }
    scan_rays(parts, halo, board);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float before = parts[row].sum.parts[0];
        float results[GROUP];
        for (int j = 0; j < GROUP; j++) {
            before = has_bit(parts[row].begins, j) ? 0 : before;
            results[j] = BACKWARD ? -lengths[row][j] * before : expf(-before);
            before += values[row][j];
        }
        group_in_row<BACKWARD, ROWS, WIDE>(job, row).store(job.out, results);
    }
}

/* While one block waits in its look-back, the others keep the memory busy. The backward pass has
 * registers for four, and Turing has threads for four. */
#if __CUDA_ARCH__ > 750
constexpr int FORWARD_BLOCKS = 5;
#else
constexpr int FORWARD_BLOCKS = 4;
#endif

template <bool BACKWARD, int ROWS>
__global__ void __launch_bounds__(THREADS, BACKWARD ? 4 : FORWARD_BLOCKS)
    scan_samples(wmk_accumulate_job job, uint64_t wide_tiles, tile_board board) {
    if ((BACKWARD ? gridDim.x - 1 - blockIdx.x : blockIdx.x) < wide_tiles) {
        scan_tile<BACKWARD, ROWS, true>(job, board);
    } else {
        scan_tile<BACKWARD, ROWS, false>(job, board);
    }
}

template <int ROWS>
static int launch(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    uint64_t tile_size = uint64_t{THREADS} * GROUP * ROWS;
    auto *kernel = job.pass == WMK_BACKWARD ? scan_samples<true, ROWS> : scan_samples<false, ROWS>;
    kernel<<<blocks_for(job.samples, tile_size), THREADS, 0, stream>>>(
        job, aligned_samples(job) / tile_size, board);
    return cudaGetLastError();
}

/* Two rows keep enough loads in flight to cover the look-back, but leave a small job too few
 * blocks. */
int launch_scan(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    return (job.samples < (1 << 20) ? launch<1> : launch<2>)(job, board, stream);
}

size_t scan_board_words(const wmk_accumulate_job &job) {
    return (job.samples / GROUP / THREADS + 1) * plain_sum::PARTS;
}

} // namespace wmk
