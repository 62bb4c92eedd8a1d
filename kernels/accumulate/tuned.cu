/* One pass with 16-byte loads, bound by memory. Threads divide the samples, not the rays, so
 * ragged rays cost no more than even ones. */
#include "accumulate/ray_scan.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

constexpr uint32_t NO_RAY = UINT32_MAX;

/* Two rows keep enough loads in flight to cover the look-back. Rendering loads twice as much for
 * each sample, and needs only one. */
constexpr int SCAN_ROWS = 2;

/* A thread's four samples in one row. A BACKWARD scan meets them last to first. */
template <bool BACKWARD>
struct sample_group {
    uint64_t first;
    uint64_t samples;
    bool wide;

    __device__ sample_group(uint64_t samples, bool aligned, int rows, int row) : samples(samples) {
        uint64_t turn =
            ((uint64_t{blockIdx.x} * WARPS + warp_in_block()) * rows + row) * WARP + lane_index();
        first = GROUP * (BACKWARD ? uint64_t{gridDim.x} * THREADS * rows - 1 - turn : turn);
        wide = aligned && first + GROUP <= samples;
    }

    static __device__ int place(int j) {
        return BACKWARD ? GROUP - 1 - j : j;
    }

    /* For arrays with `width` values a sample, gives group `part` of the thread's values. */
    template <class T>
    __device__ void load(const T *array, T *values, T padding = 0, int width = 1,
                         int part = 0) const {
        struct alignas(sizeof(float4)) vector {
            T items[GROUP];
        } loaded;
        uint64_t start = first * width + uint64_t{GROUP} * part;
        if (wide) {
            loaded = *reinterpret_cast<const vector *>(array + start);
        } else {
            for (int j = 0; j < GROUP; j++) {
                loaded.items[j] = start + j < samples * width ? array[start + j] : padding;
            }
        }
        for (int j = 0; j < GROUP; j++) {
            values[j] = loaded.items[place(j)];
        }
    }

    __device__ void store(float *array, const float *values) const {
        if (wide) {
            *reinterpret_cast<float4 *>(array + first) = {values[place(0)], values[place(1)],
                                                          values[place(2)], values[place(3)]};
            return;
        }
        for (int j = 0; j < GROUP; j++) {
            if (first + j < samples) {
                array[first + j] = values[place(j)];
            }
        }
    }

    /* The ray of the sample that the scan meets just before this group. */
    __device__ uint32_t ray_before(const uint32_t *ray_of_sample) const {
        uint64_t neighbor = BACKWARD ? first + GROUP : first - 1;
        return neighbor < samples ? ray_of_sample[neighbor] : NO_RAY;
    }
};

__device__ inline unsigned find_beginnings(const uint32_t *rays, uint32_t ray_before) {
    unsigned begins = 0;
    for (int j = 0; j < GROUP; j++) {
        begins |= static_cast<unsigned>(rays[j] != (j > 0 ? rays[j - 1] : ray_before)) << j;
    }
    return begins;
}

template <bool BACKWARD>
__global__ void __launch_bounds__(THREADS)
    scan_samples(wmk_accumulate_job job, bool aligned, tile_state *states) {
    float values[SCAN_ROWS][GROUP];
    float lengths[SCAN_ROWS][GROUP];
    unsigned begins[SCAN_ROWS];
#pragma unroll
    for (int row = 0; row < SCAN_ROWS; row++) {
        sample_group<BACKWARD> group(job.samples, aligned, SCAN_ROWS, row);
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
        }
    }
    scan_rays(values, begins, states);
#pragma unroll
    for (int row = 0; row < SCAN_ROWS; row++) {
        for (int j = 0; j < GROUP; j++) {
            values[row][j] = BACKWARD ? -lengths[row][j] * values[row][j] : expf(-values[row][j]);
        }
        sample_group<BACKWARD>(job.samples, aligned, SCAN_ROWS, row).store(job.out, values[row]);
    }
}

/* Gives every ray the background, for render_samples to add to, and clears the tiles' states. */
__global__ void clear_rays(wmk_accumulate_job job, tile_state *states, uint64_t tiles) {
    if (thread_index() < job.rays) {
        store_ray(job, thread_index(), shade{});
    }
    if (thread_index() < tiles) {
        states[thread_index()] = 0;
    }
}

/* A ray that lies within one warp's row is stored. Others are put together by atomics. */
__device__ inline void deliver(const wmk_accumulate_job &job, uint64_t ray, const shade &sum,
                               bool is_whole_ray) {
    if (ray >= job.rays || sum.parts[3] == 0) {
        return;
    }
    if (is_whole_ray) {
        store_ray(job, ray, sum);
        return;
    }
    for (int channel = 0; channel < 3; channel++) {
        atomicAdd(job.color + 3 * ray + channel, sum.parts[channel]);
    }
    atomicAdd(job.opacity + ray, sum.parts[3]);
    atomicAdd(job.depth + ray, sum.parts[4]);
}

/* Each thread delivers the rays that end just before one of its samples, and the last lane also
 * the ray that is still open. */
__device__ inline void sum_rays(const wmk_accumulate_job &job, const shade *shades,
                                const uint32_t *rays, uint32_t ray_before, unsigned begins) {
    shade head = {};
    shade tail = {};
#pragma unroll
    for (int j = 0; j < GROUP; j++) {
        if ((begins >> j & 1) != 0) {
            if ((begins & ((1U << j) - 1)) == 0) {
                head = tail;
            } else {
                deliver(job, rays[greater(j - 1, 0)], tail, true);
            }
            tail = {};
        }
        tail += shades[j];
    }
    unsigned beginners = __ballot_sync(ALL_LANES, begins != 0);
    int first_lane = first_lane_of_ray(beginners);
    for (int part = 0; part < shade::PARTS; part++) {
        tail.parts[part] = sum_from_lane(tail.parts[part], first_lane);
        float earlier = __shfl_up_sync(ALL_LANES, tail.parts[part], 1);
        head.parts[part] += lane_index() > 0 ? earlier : 0;
    }
    if (begins != 0) {
        deliver(job, ray_before, head, (beginners & ((1U << lane_index()) - 1)) != 0);
    }
    if (lane_index() == WARP - 1) {
        deliver(job, rays[GROUP - 1], tail, false);
    }
}

__global__ void __launch_bounds__(THREADS)
    render_samples(wmk_accumulate_job job, bool aligned, tile_state *states) {
    sample_group<false> group(job.samples, aligned, 1, 0);
    uint32_t rays[GROUP];
    float starts[GROUP];
    float ends[GROUP];
    float thickness[GROUP];
    float rgb[3 * GROUP];
    group.load(job.ray_of_sample, rays, NO_RAY);
    group.load(job.t_start, starts);
    group.load(job.t_end, ends);
    group.load(job.sigma, thickness);
    for (int part = 0; part < 3; part++) {
        group.load(job.rgb, &rgb[GROUP * part], 0.0F, 3, part);
    }
    uint32_t ray_before = group.ray_before(job.ray_of_sample);
    unsigned begins[1] = {find_beginnings(rays, ray_before)};
    float before[1][GROUP];
    for (int j = 0; j < GROUP; j++) {
        thickness[j] *= ends[j] - starts[j];
        before[0][j] = thickness[j];
    }
    scan_rays(before, begins, states);
    shade shades[GROUP];
    for (int j = 0; j < GROUP; j++) {
        shades[j] = shade_of(job, weight_of(before[0][j], thickness[j]), &rgb[3 * j],
                             (starts[j] + ends[j]) / 2);
    }
    sum_rays(job, shades, rays, ray_before, begins[0]);
}

static int launch_render(const wmk_accumulate_job &job, tile_state *states, unsigned tiles,
                         cudaStream_t stream) {
    clear_rays<<<blocks_for(greater<uint64_t>(job.rays, tiles)), THREADS, 0, stream>>>(job, states,
                                                                                       tiles);
    if (tiles > 0) {
        bool aligned =
            aligned_for_float4(job.ray_of_sample, job.t_start, job.t_end, job.sigma, job.rgb);
        render_samples<<<tiles, THREADS, 0, stream>>>(job, aligned, states);
    }
    return cudaGetLastError();
}

static int launch_scan(const wmk_accumulate_job &job, tile_state *states, unsigned tiles,
                       cudaStream_t stream) {
    if (tiles > 1) {
        WMK_TRY(cudaMemsetAsync(states, 0, tiles * sizeof *states, stream));
    }
    bool aligned = aligned_for_float4(job.ray_of_sample, job.t_start, job.t_end, job.sigma,
                                      job.gradient, job.transmittance, job.out);
    auto *kernel = job.pass == WMK_BACKWARD ? scan_samples<true> : scan_samples<false>;
    kernel<<<tiles, THREADS, 0, stream>>>(job, aligned, states);
    return cudaGetLastError();
}

} // namespace wmk

int wmk_accumulate_tuned(const wmk_accumulate_job *job, void *scratch, size_t *scratch_bytes,
                         wmk_stream stream) {
    using namespace wmk;
    int rows = job->pass == WMK_RENDER ? 1 : SCAN_ROWS;
    unsigned tiles = blocks_for(job->samples, uint64_t{THREADS} * GROUP * rows);
    size_t needed = (size_t{tiles} + 1) * sizeof(tile_state);
    if (!is_valid_by_sample(*job) || (scratch != nullptr && *scratch_bytes < needed)) {
        return WMK_INVALID;
    }
    if (scratch == nullptr) {
        *scratch_bytes = needed;
        return 0;
    }
    if (has_nothing_to_do(*job)) {
        return 0;
    }
    auto *launch = job->pass == WMK_RENDER ? launch_render : launch_scan;
    return launch(*job, static_cast<tile_state *>(scratch), tiles, stream);
}
