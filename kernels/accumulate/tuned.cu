/* One launch and one pass with 16-byte loads, bound by memory. Threads divide the samples, not the
 * rays, so ragged rays cost no more than even ones. */
#include "accumulate/sample_group.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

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
    float values[ROWS][GROUP];
    float lengths[ROWS][GROUP];
    unsigned begins[ROWS];
    plain_sum sums[ROWS] = {};
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        sample_group<BACKWARD, WIDE> group(job.samples, ROWS, row);
        uint32_t rays[GROUP];
        float starts[GROUP];
        float factors[GROUP];
        group.load(job.ray_of_sample, rays, NO_RAY);
        group.load(job.t_start, starts);
        group.load(job.t_end, lengths[row]);
        group.load(BACKWARD ? job.gradient : job.sigma, values[row]);
        if (BACKWARD) {
            group.load(job.transmittance, factors);
        }
        begins[row] = find_beginnings(rays, group.ray_before(job.ray_of_sample));
        for (int j = 0; j < GROUP; j++) {
            lengths[row][j] -= starts[j];
            values[row][j] *= BACKWARD ? factors[j] : lengths[row][j];
            sums[row].parts[0] =
                (begins_at(begins[row], j) ? 0 : sums[row].parts[0]) + values[row][j];
        }
    }
    scan_rays(sums, begins, board);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        float before = sums[row].parts[0];
        float results[GROUP];
        for (int j = 0; j < GROUP; j++) {
            before = begins_at(begins[row], j) ? 0 : before;
            results[j] = BACKWARD ? -lengths[row][j] * before : expf(-before);
            before += values[row][j];
        }
        sample_group<BACKWARD, WIDE>(job.samples, ROWS, row).store(job.out, results);
    }
}

template <bool BACKWARD, int ROWS>
__global__ void __launch_bounds__(THREADS)
    scan_samples(wmk_accumulate_job job, uint64_t wide_tiles, tile_board board) {
    if ((BACKWARD ? gridDim.x - 1 - blockIdx.x : blockIdx.x) < wide_tiles) {
        scan_tile<BACKWARD, ROWS, true>(job, board);
    } else {
        scan_tile<BACKWARD, ROWS, false>(job, board);
    }
}

/* The thread that holds a ray's last sample stores the ray. */
template <bool WIDE>
__device__ void render_tile(const wmk_accumulate_job &job, const tile_board &board) {
    sample_group<false, WIDE> group(job.samples, 1, 0);
    uint32_t rays[GROUP + 1];
    float starts[GROUP];
    float ends[GROUP];
    float sigmas[GROUP];
    float rgb[3 * GROUP];
    group.load(job.ray_of_sample, rays, NO_RAY);
    group.load(job.t_start, starts);
    group.load(job.t_end, ends);
    group.load(job.sigma, sigmas);
    for (int part = 0; part < 3; part++) {
        group.load(job.rgb, &rgb[GROUP * part], 0.0F, 3, part);
    }
    rays[GROUP] = group.ray_after(job.ray_of_sample);
    unsigned begins[1] = {find_beginnings(rays, group.ray_before(job.ray_of_sample))};
    layers since_beginning[GROUP];
#pragma unroll
    for (int j = 0; j < GROUP; j++) {
        float opacity = opacity_of(sigmas[j] * (ends[j] - starts[j]));
        layers own = {shade_of(job, opacity, &rgb[3 * j], (starts[j] + ends[j]) / 2)};
        since_beginning[j] = j == 0 || begins_at(begins[0], j)
                                 ? own
                                 : layers::join(since_beginning[greater(j - 1, 0)], own);
    }
    layers carry[1] = {since_beginning[GROUP - 1]};
    scan_rays(carry, begins, board);
#pragma unroll
    for (int j = 0; j < GROUP; j++) {
        carry[0] = begins_at(begins[0], j) ? layers{} : carry[0];
        if (rays[j] != rays[j + 1] && rays[j] < job.rays) {
            store_ray(job, rays[j], layers::join(carry[0], since_beginning[j]));
        }
    }
}

/* No sample leads to an empty ray, so the threads also share out the rays to look for those. */
__global__ void __launch_bounds__(THREADS)
    render_samples(wmk_accumulate_job job, uint64_t wide_tiles, tile_board board) {
    uint64_t ray = thread_index();
    int64_t count = ray < job.rays ? job.ray_count[ray] : 1;
    if (blockIdx.x < wide_tiles) {
        render_tile<true>(job, board);
    } else if (uint64_t{blockIdx.x} * THREADS * GROUP < job.samples) {
        render_tile<false>(job, board);
    }
    while (ray < job.rays) {
        if (count == 0) {
            store_ray(job, ray, shade{});
        }
        ray += uint64_t{gridDim.x} * THREADS;
        count = ray < job.rays ? job.ray_count[ray] : 1;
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
    uint64_t items = job.pass == WMK_RENDER ? greater(job.samples, job.rays) : job.samples;
    auto *kernel = render_samples;
    if (job.pass == WMK_BACKWARD) {
        kernel = rows_for(job) == 1 ? scan_samples<true, 1> : scan_samples<true, 2>;
    } else if (job.pass == WMK_TRANSMITTANCE) {
        kernel = rows_for(job) == 1 ? scan_samples<false, 1> : scan_samples<false, 2>;
    }
    kernel<<<blocks_for(items, tile_size(job)), THREADS, 0, stream>>>(job, wide_tiles, board);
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
