/* Transmittance and its backward pass for large jobs, from the rays' starts. It is memory-bound,
 * and reads 8 bytes per ray where tuned_scan.cu reads 4 per sample.
 *
 * Two warps search for the tile's rays while the others' loads are in flight. The block then turns
 * those rays' starts into head flags. A tile waits in shared memory and not in registers, so an SM
 * holds enough tiles to keep memory busy while some search or look back. */
#include "accumulate/ray_starts.cuh"
#include "accumulate/scan_terms.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

/* A warp loads and stores ROWS rows. In between, each thread scans ROWS consecutive groups. */
constexpr int BLOCK = 128;
constexpr int ROWS = 4;
constexpr int BLOCKS_PER_SM = 12;

/* Up to this many samples before a tile are faster to sum again than to wait for. */
constexpr uint64_t MAX_HALO = 1024;

struct packed_plan {
    uint64_t vector_tiles;
    double rays_per_sample;
    tile_board tile_state;
};

template <bool BACKWARD>
struct packed_tile {
    static constexpr int TILE_WARPS = BLOCK / WARP_SIZE;
    static constexpr uint32_t GROUPS = BLOCK * ROWS;
    static constexpr uint32_t SIZE = GROUPS * GROUP_SIZE;

    struct alignas(sizeof(float4)) group_terms {
        float items[GROUP_SIZE];
    };

    /* The backward pass needs the lengths only for its results. */
    struct group_factors {
        float values[GROUP_SIZE];
        float ends[GROUP_SIZE];
        float starts[GROUP_SIZE] = {};

        template <class Group>
        __device__ void load(const wmk_accumulate_job &job, const Group &samples) {
            samples.load(BACKWARD ? job.gradient : job.sigma, values);
            samples.load(BACKWARD ? job.transmittance : job.t_end, ends);
            if (!BACKWARD) {
                samples.load(job.t_start, starts);
            }
        }

        __device__ float term(int j) const {
            return values[j] * (ends[j] - starts[j]);
        }
    };

    struct shared_storage {
        group_terms terms[GROUPS]; /* in scan order; after the scan, their prefixes */
        uint32_t heads[GROUPS];    /* a byte per sample, in memory order */
        uint32_t rays[2];          /* the range of those that start in the tile */
        segment<scalar_sum> warps[TILE_WARPS];
        uint64_t halo;
        float halo_sums[TILE_WARPS];
        float prefix;
    };

    const wmk_accumulate_job &job;
    const packed_plan &plan;
    shared_storage &shared;

    static __device__ uint32_t index() {
        return BACKWARD ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    }

    static __device__ int64_t first_sample() {
        return int64_t{index()} * SIZE;
    }

    /* In the backward pass, a head is the sample before a ray's start. */
    static __device__ int64_t first_start() {
        return first_sample() + (BACKWARD ? 1 : 0);
    }

    static __device__ uint32_t group_in_row(int row) {
        return (warp_in_block() * ROWS + row) * WARP_SIZE + lane_index();
    }

    static __device__ uint32_t in_memory_order(uint32_t group) {
        return BACKWARD ? GROUPS - 1 - group : group;
    }

    /* The swizzle keeps both a row and a thread's own groups free of bank conflicts. */
    __device__ group_terms &terms_of(uint32_t group) const {
        return shared.terms[group ^ (group / 8 % ROWS)];
    }

    template <bool VECTORIZED>
    __device__ sample_group<GROUP_SIZE, BACKWARD, VECTORIZED> samples_in_row(int row) const {
        uint32_t offset = GROUP_SIZE * in_memory_order(group_in_row(row));
        return {static_cast<uint64_t>(first_sample()) + offset, job.samples};
    }

    __device__ void find_rays() const {
        if (warp_in_block() < 2) {
            uint32_t ray = first_ray_from(job, first_start() + int64_t{SIZE} * warp_in_block(),
                                          plan.rays_per_sample);
            if (lane_index() == 0) {
                shared.rays[warp_in_block()] = ray;
            }
            if (lane_index() == 0 && warp_in_block() == (BACKWARD ? 1 : 0)) {
                shared.halo = halo_size(ray);
            }
        }
    }

    template <bool VECTORIZED>
    __device__ void load() const {
        constexpr int AT_ONCE = VECTORIZED ? 2 : 1;
#pragma unroll 1
        for (int first = 0; first < ROWS; first += AT_ONCE) {
            group_factors factors[AT_ONCE];
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                factors[i].load(job, samples_in_row<VECTORIZED>(first + i));
            }
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                group_terms terms;
                for (int j = 0; j < GROUP_SIZE; j++) {
                    terms.items[j] = factors[i].term(j);
                }
                terms_of(group_in_row(first + i)) = terms;
                shared.heads[group_in_row(first + i)] = 0;
            }
        }
    }

    template <bool VECTORIZED>
    __device__ void store() const {
#pragma unroll 2
        for (int row = 0; row < ROWS; row++) {
            auto samples = samples_in_row<VECTORIZED>(row);
            group_terms results = terms_of(group_in_row(row));
            float starts[GROUP_SIZE];
            float ends[GROUP_SIZE];
            if (BACKWARD) {
                samples.load(job.t_start, starts);
                samples.load(job.t_end, ends);
            }
            for (int j = 0; j < GROUP_SIZE; j++) {
                float before = results.items[j];
                results.items[j] = BACKWARD ? -(ends[j] - starts[j]) * before : expf(-before);
            }
            samples.store(job.out, results.items);
        }
    }

    /* Bit j is set if the thread's sample j is a head. The product gathers the low bits of four
     * bytes into its top byte. */
    __device__ unsigned head_flags() const {
        unsigned flags = 0;
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            uint32_t bytes = shared.heads[in_memory_order(threadIdx.x * ROWS + i)];
            flags |= bytes * (BACKWARD ? 0x08040201U : 0x01020408U) >> 24 << GROUP_SIZE * i;
        }
        return flags;
    }

    /* Returns the thread's sum from its last head. If it WRITES, it replaces each term with the sum
     * before it. */
    template <bool WRITES>
    __device__ float scan_own(float sum, unsigned head_flags) const {
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            group_terms terms = terms_of(threadIdx.x * ROWS + i);
            for (int j = 0; j < GROUP_SIZE; j++) {
                float before = has_bit(head_flags, GROUP_SIZE * i + j) ? 0 : sum;
                sum = before + terms.items[j];
                terms.items[j] = before;
            }
            if (WRITES) {
                terms_of(threadIdx.x * ROWS + i) = terms;
            }
        }
        return sum;
    }

    /* The halo is the part of the tile's first ray that comes before the tile, in scan order. `ray`
     * is the end of the tile's range of rays on that side. */
    __device__ uint64_t halo_size(uint32_t ray) const {
        auto samples = static_cast<int64_t>(job.samples);
        int64_t before = ray > 0 ? max_of<int64_t>(job.ray_start[ray - 1], 0) : 0;
        int64_t after = ray < job.rays ? min_of(job.ray_start[ray], samples) : samples;
        int64_t edge = first_sample() + (BACKWARD ? SIZE : 0);
        return before >= edge || after <= edge ? 0 : BACKWARD ? after - edge : edge - before;
    }

    __device__ bool sums_halo() const {
        uint32_t neighbor = BACKWARD ? index() + 1 : index() - 1;
        return shared.halo == 0 || (shared.halo <= MAX_HALO && neighbor < plan.vector_tiles);
    }

    __device__ void sum_halo() const {
        auto size = static_cast<uint32_t>(shared.halo);
        float sum = 0;
#pragma unroll 2
        for (uint32_t first = GROUP_SIZE * threadIdx.x; first < size; first += GROUP_SIZE * BLOCK) {
            /* Against the scan's direction. */
            sample_group<GROUP_SIZE, !BACKWARD, true> samples = {
                static_cast<uint64_t>(BACKWARD ? first_sample() + SIZE + first
                                               : first_sample() - first - GROUP_SIZE),
                job.samples};
            group_factors factors;
            factors.load(job, samples);
            for (int j = 0; j < GROUP_SIZE; j++) {
                sum += first + j < size ? factors.term(j) : 0;
            }
        }
        sum = size > 0 ? warp_sum(sum) : 0;
        if (lane_index() == 0) {
            shared.halo_sums[warp_in_block()] = sum;
        }
    }

    /* Only the first warp looks back, and only the warps whose rays are `open` wait for it. */
    __device__ scalar_sum tile_prefix(const warp_scan<scalar_sum> &tile, bool open) const {
        bool looks_back = !sums_halo();
        float sum = 0;
        if (warp_in_block() == 0) {
            sum = publish_and_look_back(plan.tile_state, blockIdx.x, tile,
                                        lane_index() == TILE_WARPS - 1, open && looks_back)
                      .parts[0];
        }
        if (!looks_back) {
            sum = 0;
            for (float part : shared.halo_sums) {
                sum += part;
            }
            return {sum};
        }
        if (warp_in_block() == 0) {
            if (lane_index() == 0) {
                shared.prefix = sum;
            }
            __syncwarp();
            barrier_arrive<BLOCK>();
            return {sum};
        }
        if (!open) {
            barrier_arrive<BLOCK>();
            return {};
        }
        barrier_sync<BLOCK>();
        return {shared.prefix};
    }

    __device__ void scan() const {
        if (sums_halo()) {
            sum_halo();
        }
        flag_starts<BLOCK, SIZE>(job, first_start(), shared.rays[0], shared.rays[1],
                                 reinterpret_cast<uint8_t *>(shared.heads));
        __syncthreads();
        unsigned flags = head_flags();
        warp_scan<scalar_sum> warp;
        warp.run({scan_own<false>(0, flags)}, flags != 0);
        if (lane_index() == WARP_SIZE - 1) {
            shared.warps[warp_in_block()] = {warp.inclusive, warp.head_lanes};
        }
        __syncthreads();
        segment<scalar_sum> mine = shared.warps[min_of(lane_index(), TILE_WARPS - 1)];
        warp_scan<scalar_sum> tile;
        tile.run(mine.sum, lane_index() >= TILE_WARPS || mine.head_flags != 0);
        bool open =
            tile.no_head_before(warp_in_block()) && !has_bit(__shfl_sync(FULL_MASK, flags, 0), 0);
        scalar_sum prefix = shuffle(tile.exclusive(tile_prefix(tile, open)), warp_in_block());
        scan_own<true>(warp.exclusive(prefix).parts[0], flags);
    }
};

template <bool BACKWARD>
__global__ void __launch_bounds__(BLOCK, BLOCKS_PER_SM)
    scan_packed_rays(const __grid_constant__ wmk_accumulate_job job,
                     const __grid_constant__ packed_plan plan) {
    using tile_type = packed_tile<BACKWARD>;
    __shared__ typename tile_type::shared_storage shared;
    tile_type tile = {job, plan, shared};
    bool vectorized = tile_type::index() < plan.vector_tiles;
    tile.find_rays();
    vectorized ? tile.template load<true>() : tile.template load<false>();
    __syncthreads();
    tile.scan();
    __syncwarp();
    vectorized ? tile.template store<true>() : tile.template store<false>();
}

int launch_packed_scan(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream) {
    constexpr uint64_t SIZE = packed_tile<false>::SIZE;
    auto *kernel = job.pass == WMK_BACKWARD ? scan_packed_rays<true> : scan_packed_rays<false>;
    packed_plan plan = {aligned_samples(job) / SIZE,
                        static_cast<double>(job.rays) / static_cast<double>(job.samples),
                        tile_state};
    kernel<<<blocks_for(job.samples, SIZE), BLOCK, 0, stream>>>(job, plan);
    return cudaGetLastError();
}

} // namespace wmk
