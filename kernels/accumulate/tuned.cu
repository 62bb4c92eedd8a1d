/* One launch and one pass with 16-byte loads, bound by memory. Threads divide the samples, not the
 * rays, so ragged rays cost no more than even ones. */
#include "accumulate/sample_group.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

constexpr uint64_t RAYS_A_THREAD = 8;

struct plain_sum {
    static constexpr int PARTS = 1;
    float parts[PARTS];

    static __device__ plain_sum join(const plain_sum &earlier, const plain_sum &later) {
        return {earlier.parts[0] + later.parts[0]};
    }
};

/* Compositing front to back is associative, so rendering needs no transmittance first. */
struct layers : shade {
    static __device__ layers join(layers front, const layers &back) {
        float passing = 1 - front.parts[OPACITY];
        for (int part = 0; part < PARTS; part++) {
            front.parts[part] += passing * back.parts[part];
        }
        return front;
    }
};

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
        sample_group<BACKWARD, WIDE> group(job.samples, ROWS, row);
        group.load(job.ray_of_sample, rays[row], NO_RAY);
        group.load(job.t_start, starts[row]);
        group.load(job.t_end, lengths[row]);
        group.load(BACKWARD ? job.gradient : job.sigma, values[row]);
        if (BACKWARD) {
            group.load(job.transmittance, factors[row]);
        }
        ray_before[row] = group.ray_before(job.ray_of_sample);
    }
    auto halo =
        load_halo<plain_sum, BACKWARD>(job.ray_of_sample, job.samples, ROWS, [&](uint64_t i) {
            return plain_sum{BACKWARD ? job.gradient[i] * job.transmittance[i]
                                      : job.sigma[i] * length_of(job, i)};
        });
    thread_part<plain_sum> parts[ROWS] = {};
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        parts[row].begins = find_beginnings(rays[row], ray_before[row]);
        float &tail = parts[row].sum.parts[0];
        for (int j = 0; j < GROUP; j++) {
            lengths[row][j] -= starts[row][j];
            values[row][j] *= BACKWARD ? factors[row][j] : lengths[row][j];
            tail = (has_bit(parts[row].begins, j) ? 0 : tail) + values[row][j];
        }
    }
    scan_rays(parts, halo, true, board);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float before = parts[row].sum.parts[0];
        float results[GROUP];
        for (int j = 0; j < GROUP; j++) {
            before = has_bit(parts[row].begins, j) ? 0 : before;
            results[j] = BACKWARD ? -lengths[row][j] * before : expf(-before);
            before += values[row][j];
        }
        sample_group<BACKWARD, WIDE>(job.samples, ROWS, row).store(job.out, results);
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

/* The rays that end within a warp, in order. Storing them from here keeps the stores together. */
struct finished_rays {
    uint32_t rays[WARP * GROUP];
    layers sums[WARP * GROUP];
};

/* The rays that end in earlier lanes; with ALL_LANES, in the whole warp. */
__device__ inline int count_ends(unsigned ends, unsigned lanes) {
    int count = 0;
    for (int j = 0; j < GROUP; j++) {
        count += __popc(__ballot_sync(ALL_LANES, has_bit(ends, j)) & lanes);
    }
    return count;
}

template <bool WIDE>
__device__ void render_tile(const wmk_accumulate_job &job, const tile_board &board,
                            finished_rays &finished) {
    sample_group<false, WIDE> group(job.samples, 1, 0);
    uint32_t rays[GROUP + 1];
    float starts[GROUP];
    float stops[GROUP];
    float sigmas[GROUP];
    float rgb[3 * GROUP];
    group.load(job.ray_of_sample, rays, NO_RAY);
    group.load(job.t_start, starts);
    group.load(job.t_end, stops);
    group.load(job.sigma, sigmas);
    for (int part = 0; part < 3; part++) {
        group.load(job.rgb, &rgb[GROUP * part], 0.0F, 3, part);
    }
    rays[GROUP] = group.ray_after(job.ray_of_sample);
    uint32_t ray_before = group.ray_before(job.ray_of_sample);
    auto halo = load_halo<layers, false>(job.ray_of_sample, job.samples, 1, [&](uint64_t i) {
        return layers{shade_at(job, opacity_of(job.sigma[i] * length_of(job, i)), i)};
    });
    thread_part<layers> parts[1] = {{{}, find_beginnings(rays, ray_before)}};
    unsigned ends = find_beginnings(rays + 1, rays[0]);
    int first_place = count_ends(ends, (1U << lane_index()) - 1);
#pragma unroll
    for (int j = 0, place = first_place; j < GROUP; j++) {
        float opacity = opacity_of(sigmas[j] * (stops[j] - starts[j]));
        layers own = {shade_of(job, opacity, &rgb[3 * j], (starts[j] + stops[j]) / 2)};
        parts[0].sum = has_bit(parts[0].begins, j) ? own : layers::join(parts[0].sum, own);
        if (has_bit(ends, j)) {
            finished.rays[place] = rays[j];
            finished.sums[place++] = parts[0].sum;
        }
    }
    bool finishes_earlier_ray = ends != 0 && !has_bit(parts[0].begins, 0);
    scan_rays(parts, halo, finishes_earlier_ray, board);
    if (finishes_earlier_ray) {
        finished.sums[first_place] = layers::join(parts[0].sum, finished.sums[first_place]);
    }
    __syncwarp();
    for (int place = lane_index(), count = count_ends(ends, ALL_LANES); place < count;
         place += WARP) {
        if (finished.rays[place] < job.rays) {
            store_ray(job, finished.rays[place], finished.sums[place]);
        }
    }
}

/* No sample leads to an empty ray, so blocks after the tiles look for those. */
__device__ inline void fill_empty_rays(const wmk_accumulate_job &job, uint64_t block) {
    uint64_t first = block * THREADS * RAYS_A_THREAD + threadIdx.x;
    unsigned empty = 0;
#pragma unroll
    for (uint64_t i = 0; i < RAYS_A_THREAD; i++) {
        empty |= job.ray_count[lesser(first + i * THREADS, job.rays - 1)] == 0 ? 1U << i : 0;
    }
    for (uint64_t ray = first; empty != 0 && ray < job.rays; ray += THREADS, empty >>= 1) {
        if ((empty & 1) != 0) {
            store_ray(job, ray, shade{});
        }
    }
}

__global__ void __launch_bounds__(THREADS, 4)
    render_samples(wmk_accumulate_job job, uint64_t wide_tiles, tile_board board) {
    __shared__ finished_rays finished[WARPS];
    uint64_t tiles = divide_up(job.samples, uint64_t{THREADS} * GROUP);
    if (blockIdx.x < wide_tiles) {
        render_tile<true>(job, board, finished[warp_in_block()]);
    } else if (blockIdx.x < tiles) {
        render_tile<false>(job, board, finished[warp_in_block()]);
    } else {
        fill_empty_rays(job, blockIdx.x - tiles);
    }
}

/* Two rows keep enough loads in flight to cover the look-back, but leave a small job too few
 * blocks. Rendering loads twice as much for each sample, and needs only one. */
static int rows_for(const wmk_accumulate_job &job) {
    return job.pass == WMK_RENDER || job.samples < (1 << 20) ? 1 : 2;
}

static uint64_t tile_size(const wmk_accumulate_job &job) {
    return uint64_t{THREADS} * GROUP * rows_for(job);
}

/* A captured launch keeps its ticket for every replay, so it clears the board each time. */
static int take_ticket(wmk_scan_scratch &scratch, cudaStream_t stream, uint32_t &ticket) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    WMK_TRY(cudaStreamIsCapturing(stream, &capture));
    bool captured = capture != cudaStreamCaptureStatusNone;
    scratch.uses = scratch.uses + 1 < tile_board::LAST_TICKET ? scratch.uses : 0;
    if (captured || scratch.uses == 0) {
        WMK_TRY(cudaMemsetAsync(scratch.memory, 0, scratch.bytes, stream));
    }
    ticket = captured ? tile_board::LAST_TICKET : ++scratch.uses;
    return 0;
}

static int launch(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    bool aligned = aligned_for_float4(job.ray_of_sample, job.t_start, job.t_end, job.sigma,
                                      job.gradient, job.transmittance, job.rgb, job.out);
    uint64_t wide_tiles = aligned ? job.samples / tile_size(job) : 0;
    uint64_t blocks = divide_up(job.samples, tile_size(job)) +
                      (job.pass == WMK_RENDER ? divide_up(job.rays, THREADS * RAYS_A_THREAD) : 0);
    auto *kernel = render_samples;
    if (job.pass == WMK_BACKWARD) {
        kernel = rows_for(job) == 1 ? scan_samples<true, 1> : scan_samples<true, 2>;
    } else if (job.pass == WMK_TRANSMITTANCE) {
        kernel = rows_for(job) == 1 ? scan_samples<false, 1> : scan_samples<false, 2>;
    }
    kernel<<<blocks_for(blocks, 1), THREADS, 0, stream>>>(job, wide_tiles, board);
    return cudaGetLastError();
}

} // namespace wmk

/* Enough for any smaller job of the same pass too. */
size_t wmk_accumulate_tuned_bytes(const wmk_accumulate_job *job) {
    using namespace wmk;
    size_t parts = job->pass == WMK_RENDER ? layers::PARTS : plain_sum::PARTS;
    return (job->samples / (uint64_t{THREADS} * GROUP) + 1) * parts * sizeof(uint64_t);
}

int wmk_accumulate_tuned(const wmk_accumulate_job *job, wmk_scan_scratch *scratch,
                         wmk_stream stream) {
    using namespace wmk;
    bool lacks_counts = job->pass == WMK_RENDER && job->rays > 0 && job->ray_count == nullptr;
    if (!is_valid_by_sample(*job) || lacks_counts || scratch->memory == nullptr ||
        scratch->bytes < wmk_accumulate_tuned_bytes(job)) {
        return WMK_INVALID;
    }
    if (has_nothing_to_do(*job)) {
        return 0;
    }
    tile_board board = {static_cast<unsigned long long *>(scratch->memory), 0};
    WMK_TRY(take_ticket(*scratch, stream, board.ticket));
    return launch(*job, board, stream);
}
