/* Transmittance and its backward pass for large jobs, from the rays' starts. It is memory-bound,
 * and reads 8 bytes per ray where tuned_scan.cu reads 4 per sample.
 *
 * A block owns the samples between two boundaries. Each is a multiple of the stride, moved on to
 * the next ray's start if that is within the overlap. Only a ray that reaches further is split, and
 * continued by look-back. Two warps search for the boundaries, and the block then turns the starts
 * between them into head flags. A tile waits in shared memory and not in registers, so an SM holds
 * enough tiles to keep memory busy while some search or look back. */
#pragma once

#include "accumulate/ray_starts.cuh"
#include "accumulate/scan_terms.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

struct packed_plan {
    uint64_t vector_tiles;
    double rays_per_sample;
    tile_board tile_state;
    uint32_t stride; /* a tile's size, less the overlap */
};

struct tile_boundary {
    uint32_t offset; /* from the tile's first sample */
    uint32_t ray;    /* the first one to start there or later */
    bool splits_ray;
};

/* A warp loads and stores ROWS rows. In between, each thread scans ROWS consecutive groups. */
template <bool BACKWARD, int BLOCK, int ROWS>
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
        tile_boundary boundaries[2];
        segment<scalar_sum> warps[TILE_WARPS];
        float prefix;
    };

    const wmk_accumulate_job &job;
    const packed_plan &plan;
    shared_storage &shared;

    static __device__ uint32_t index() {
        return BACKWARD ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    }

    __device__ int64_t first_sample() const {
        return int64_t{index()} * plan.stride;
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

    static __device__ uint32_t offset_in_row(int row) {
        return GROUP_SIZE * in_memory_order(group_in_row(row));
    }

    template <bool VECTORIZED>
    __device__ sample_group<GROUP_SIZE, BACKWARD, VECTORIZED> samples_at(uint32_t offset) const {
        return {static_cast<uint64_t>(first_sample()) + offset, job.samples};
    }

    /* Whether the block owns any or all of `count` samples. */
    __device__ bool owns_any(uint32_t offset, uint32_t count) const {
        return offset + count > shared.boundaries[0].offset && offset < shared.boundaries[1].offset;
    }

    __device__ bool owns_all(uint32_t offset, uint32_t count) const {
        return offset >= shared.boundaries[0].offset &&
               offset + count <= shared.boundaries[1].offset;
    }

    __device__ void find_boundary(int side) const {
        auto samples = static_cast<int64_t>(job.samples);
        int64_t edge = min_of(first_sample() + side * plan.stride, samples);
        uint32_t ray = first_ray_from(job, edge, plan.rays_per_sample);
        int64_t start = ray < job.rays ? min_of(job.ray_start[ray], samples) : samples;
        bool moves = edge > 0 && start >= edge && start - edge <= SIZE - plan.stride;
        if (lane_index() == 0) {
            shared.boundaries[side] = {
                static_cast<uint32_t>((moves ? start : edge) - first_sample()), ray,
                !moves && edge > 0};
        }
    }

    template <bool VECTORIZED>
    __device__ void load() const {
        constexpr int AT_ONCE = VECTORIZED ? 2 : 1;
#pragma unroll 1
        for (int first = 0; first < ROWS; first += AT_ONCE) {
            group_factors factors[AT_ONCE] = {};
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                if (uint32_t offset = offset_in_row(first + i); owns_any(offset, GROUP_SIZE)) {
                    factors[i].load(job, samples_at<VECTORIZED>(offset));
                }
            }
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                group_terms terms;
                for (int j = 0; j < GROUP_SIZE; j++) {
                    terms.items[j] = factors[i].term(j);
                }
                terms_of(group_in_row(first + i)) = terms;
            }
        }
    }

    template <bool VECTORIZED>
    __device__ void store() const {
#pragma unroll 2
        for (int row = 0; row < ROWS; row++) {
            uint32_t offset = offset_in_row(row);
            if (!owns_any(offset, GROUP_SIZE)) {
                continue;
            }
            auto samples = samples_at<VECTORIZED>(offset);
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
            if (owns_all(offset, GROUP_SIZE)) {
                samples.store(job.out, results.items);
                continue;
            }
            for (int j = 0; j < GROUP_SIZE; j++) {
                if (owns_all(offset + j, 1)) {
                    job.out[samples.first + j] = results.items[samples.memory_index(j)];
                }
            }
        }
    }

    __device__ void clear_heads() const {
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
            shared.heads[group_in_row(row)] = 0;
        }
    }

    /* In the backward pass, a head is the sample before a ray's start. */
    __device__ void flag_heads() const {
        const tile_boundary &last = shared.boundaries[1];
        bool ends_at_head = BACKWARD && !last.splits_ray && last.ray < job.rays;
        flag_starts<BLOCK, SIZE>(job, first_sample() + (BACKWARD ? 1 : 0), shared.boundaries[0].ray,
                                 last.ray + (ends_at_head ? 1 : 0),
                                 reinterpret_cast<uint8_t *>(shared.heads));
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
        bool starts_anew = threadIdx.x == 0 && !shared.boundaries[BACKWARD ? 1 : 0].splits_ray;
        return flags | (starts_anew ? 1 : 0);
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

    /* Only the first warp looks back, and only the warps whose rays are `open` wait for it. */
    __device__ scalar_sum tile_prefix(const warp_scan<scalar_sum> &tile, bool open) const {
        if (warp_in_block() == 0) {
            scalar_sum sum = publish_and_look_back(plan.tile_state, blockIdx.x, tile,
                                                   lane_index() == TILE_WARPS - 1, open);
            if (lane_index() == 0) {
                shared.prefix = sum.parts[0];
            }
            __syncwarp();
            barrier_arrive<BLOCK>();
            return sum;
        }
        if (!open) {
            barrier_arrive<BLOCK>();
            return {};
        }
        barrier_sync<BLOCK>();
        return {shared.prefix};
    }

    __device__ void scan() const {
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

template <bool BACKWARD, int BLOCK, int ROWS, int BLOCKS_PER_SM>
__global__ void __launch_bounds__(BLOCK, blocks_per_sm(BLOCKS_PER_SM, BLOCK))
    scan_packed_rays(const __grid_constant__ wmk_accumulate_job job,
                     const __grid_constant__ packed_plan plan) {
    using tile_type = packed_tile<BACKWARD, BLOCK, ROWS>;
    __shared__ typename tile_type::shared_storage shared;
    tile_type tile = {job, plan, shared};
    bool vectorized = tile_type::index() < plan.vector_tiles;
    tile.clear_heads();
    if (warp_in_block() < 2) {
        tile.find_boundary(warp_in_block());
    }
    __syncthreads();
    vectorized ? tile.template load<true>() : tile.template load<false>();
    tile.flag_heads();
    __syncthreads();
    tile.scan();
    __syncwarp();
    vectorized ? tile.template store<true>() : tile.template store<false>();
}

/* The overlap is a multiple of GROUP_SIZE, and at most half a tile. */
template <bool BACKWARD, int BLOCK, int ROWS, int BLOCKS_PER_SM>
int launch_packed_tiles(const wmk_accumulate_job &job, tile_board tile_state, uint32_t overlap,
                        cudaStream_t stream) {
    constexpr uint64_t SIZE = packed_tile<BACKWARD, BLOCK, ROWS>::SIZE;
    auto stride = static_cast<uint32_t>(SIZE - overlap);
    packed_plan plan = {(max_of<uint64_t>(aligned_samples(job), overlap) - overlap) / stride,
                        static_cast<double>(job.rays) / static_cast<double>(job.samples),
                        tile_state, stride};
    scan_packed_rays<BACKWARD, BLOCK, ROWS, BLOCKS_PER_SM>
        <<<blocks_for(job.samples, stride), BLOCK, 0, stream>>>(job, plan);
    return cudaGetLastError();
}

} // namespace wmk
