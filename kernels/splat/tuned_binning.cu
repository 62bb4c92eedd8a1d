/* A counting sort of the intersections by tile.
 *
 * With many Gaussians, each block has private counters in shared memory, and reserves its part
 * of each tile with one global atomic. Otherwise each intersection takes a global atomic.
 *
 * A warp divides its Gaussians' rows of tiles evenly among its lanes, so a large Gaussian does not
 * hold up one lane. If the Gaussians are few, several blocks share the same ones. */
#include "splat/tuned.cuh"

namespace wmk {

constexpr int PRIVATE_THREADS = 1024;

__device__ inline uint32_t *private_counters() {
    extern __shared__ uint32_t counters[];
    return counters;
}

__device__ inline outlined_gaussian gaussian_of_lane(outlined_gaussian gaussian, int lane) {
    uint32_t words[sizeof gaussian / sizeof(uint32_t)];
    memcpy(words, &gaussian, sizeof gaussian);
#pragma unroll
    for (uint32_t &word : words) {
        word = __shfl_sync(FULL_MASK, word, lane);
    }
    memcpy(&gaussian, words, sizeof gaussian);
    return gaussian;
}

/* Calls visit(owner's lane, its depth, tile) for each tile of each of the warp's Gaussians. */
template <class Visit>
__device__ void for_each_tile(const wmk_splat_job &job, const outlined_gaussian &mine, ushort2 rows,
                              Visit visit) {
    int end = rows.y - rows.x;
#pragma unroll
    for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        int before = __shfl_up_sync(FULL_MASK, end, distance);
        end += lane_index() >= distance ? before : 0;
    }
    auto total = static_cast<uint32_t>(__shfl_sync(FULL_MASK, end, WARP_SIZE - 1));
    for (uint32_t first = blockIdx.y * WARP_SIZE; first < total; first += gridDim.y * WARP_SIZE) {
        int item = static_cast<int>(first) + lane_index();
        int owner = 0;
#pragma unroll
        for (int step = WARP_SIZE / 2; step > 0; step /= 2) {
            owner += __shfl_sync(FULL_MASK, end, owner + step - 1) <= item ? step : 0;
        }
        int row = item + __shfl_sync(FULL_MASK, rows.y - end, owner);
        outlined_gaussian gaussian = gaussian_of_lane(mine, owner);
        tile_span columns = item < total ? gaussian.columns_in(row) : tile_span{};
#pragma unroll 1
        for (int column = columns.first; column < columns.end; column++) {
            visit(owner, gaussian.depth, row * tiles_across(job) + column);
        }
    }
}

/* Calls visit(i) with this thread's Gaussians, and with one beyond the end to fill its warp. */
template <class Visit>
__device__ void for_each_gaussian(const wmk_splat_job &job, Visit visit) {
    for (auto i = static_cast<uint32_t>(thread_index()); i - lane_index() < job.gaussians;
         i += gridDim.x * blockDim.x) {
        visit(i);
    }
}

/* An assignment would store the members one by one. */
template <class Record>
__device__ void store_whole(Record *target, const Record &record) {
    float4 parts[sizeof record / sizeof(float4)];
    memcpy(parts, &record, sizeof record);
    for (const float4 &part : parts) {
        reinterpret_cast<float4 *>(target)[&part - parts] = part;
    }
}

/* Returns the rows of tiles that the Gaussian reaches. */
__device__ inline ushort2 prepare_gaussian(const wmk_splat_job &job, const tile_lists &lists,
                                           uint64_t i, outlined_gaussian &mine) {
    footprint square(job, i);
    if (square.columns.count() == 0 || square.rows.count() == 0) {
        return {};
    }
    float3 color = {job.colors[3 * i], job.colors[3 * i + 1], job.colors[3 * i + 2]};
    mine = {outline_of(job.covariances + 3 * i, job.opacities[i]), job.means[2 * i],
            job.means[2 * i + 1], job.depths[i],
            make_ushort2(square.columns.first, square.columns.end)};
    tile_span rows =
        tiles_between(mine.y - mine.outline.height, mine.y + mine.outline.height, square.rows);
    if (blockIdx.y == 0) {
        store_whole(lists.outlines + i, mine);
        store_whole(lists.shadings + i, {square.shape, {color.x, color.y, color.z}, 0});
    }
    return make_ushort2(rows.first, rows.end);
}

template <bool PRIVATE>
__global__ void __launch_bounds__(PRIVATE ? PRIVATE_THREADS : THREADS)
    count_reached_tiles(const __grid_constant__ wmk_splat_job job,
                        const __grid_constant__ tile_lists lists) {
    uint32_t *counts = PRIVATE ? private_counters() : lists.counts;
    for (uint32_t tile = threadIdx.x; PRIVATE && tile < lists.tiles; tile += PRIVATE_THREADS) {
        counts[tile] = 0;
    }
    __syncthreads();
    for_each_gaussian(job, [&](uint32_t i) {
        outlined_gaussian mine = {};
        ushort2 rows = i < job.gaussians ? prepare_gaussian(job, lists, i, mine) : ushort2{};
        if (i < job.gaussians && blockIdx.y == 0) {
            lists.rows[i] = rows;
        }
        for_each_tile(job, mine, rows, [&](int /*owner*/, float /*depth*/, uint32_t tile) {
            atomicAdd(counts + tile, 1);
        });
    });
    __syncthreads();
#pragma unroll 4
    for (uint32_t tile = threadIdx.x; PRIVATE && tile < lists.tiles; tile += PRIVATE_THREADS) {
        lists.block_starts[blockIdx.x * lists.tiles + tile] =
            atomicAdd(lists.counts + tile, counts[tile]);
    }
}

template <bool PRIVATE>
__global__ void __launch_bounds__(PRIVATE ? PRIVATE_THREADS : THREADS)
    emit_reached_tiles(const __grid_constant__ wmk_splat_job job,
                       const __grid_constant__ tile_lists lists) {
    if (!lists.fit()) {
        return;
    }
    uint32_t *slots = private_counters();
#pragma unroll 4
    for (uint32_t tile = threadIdx.x; PRIVATE && tile < lists.tiles; tile += PRIVATE_THREADS) {
        slots[tile] = lists.starts[tile] + lists.block_starts[blockIdx.x * lists.tiles + tile];
    }
    __syncthreads();
    /* Loads wait behind the scattered stores, so they are issued a step ahead of their use. */
    uint32_t step = gridDim.x * blockDim.x;
    auto rows_of = [&](uint64_t i) { return i < job.gaussians ? lists.rows[i] : ushort2{}; };
    auto outline_at = [&](uint64_t i, ushort2 rows) {
        return rows.x < rows.y ? lists.outlines[i] : outlined_gaussian{};
    };
    ushort2 next_rows = rows_of(thread_index());
    ushort2 later_rows = rows_of(thread_index() + step);
    outlined_gaussian next = outline_at(thread_index(), next_rows);
    for_each_gaussian(job, [&](uint32_t i) {
        ushort2 rows = next_rows;
        outlined_gaussian mine = next;
        next_rows = later_rows;
        next = outline_at(uint64_t{i} + step, next_rows);
        later_rows = rows_of(i + uint64_t{2} * step);
        for_each_tile(job, mine, rows, [&](int owner, float depth, uint32_t tile) {
            uint32_t slot = PRIVATE ? atomicAdd(slots + tile, 1)
                                    : lists.starts[tile + 1] - atomicSub(lists.counts + tile, 1);
            lists.keys[slot] = uint64_t{__float_as_uint(depth)} << 32 | (i - lane_index() + owner);
        });
    });
}

/* With few Gaussians per tile, clearing and adding up the private counters costs more than they
 * save. Very many take several waves of blocks, so that the keys of one wave stay in L2 until their
 * sectors are full. */
int choose_private_blocks(const wmk_splat_job &job, uint32_t &blocks) {
    uint64_t block_gaussians = max_of<uint64_t>(8192, tile_count(job));
    blocks = 0;
    if (job.gaussians < 8 * max_of<uint64_t>(PRIVATE_THREADS, tile_count(job))) {
        return 0;
    }
    int multiprocessors = 0;
    int shared_bytes = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    WMK_TRY(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, shared_bytes));
    if (tile_count(job) <= shared_bytes / sizeof(uint32_t)) {
        unsigned waves = blocks_for(job.gaussians, multiprocessors * block_gaussians);
        blocks = min_of(blocks_for(job.gaussians, PRIVATE_THREADS), waves * multiprocessors);
    }
    return 0;
}

using binning_kernel = void(wmk_splat_job job, tile_lists lists);

static int launch_private(binning_kernel *kernel, const wmk_splat_job &job, const tile_lists &lists,
                          cudaStream_t stream) {
    int shared_bytes = 0;
    WMK_TRY(device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, shared_bytes));
    WMK_TRY(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes));
    kernel<<<lists.private_blocks, PRIVATE_THREADS, lists.tiles * sizeof(uint32_t), stream>>>(
        job, lists);
    return cudaGetLastError();
}

static int launch_global(binning_kernel *kernel, const wmk_splat_job &job, const tile_lists &lists,
                         cudaStream_t stream) {
    int multiprocessors = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    unsigned blocks = blocks_for(job.gaussians);
    unsigned splits = min_of(max_of(2 * multiprocessors / blocks, 1U), tiles_down(job));
    kernel<<<dim3(blocks, splits), THREADS, 0, stream>>>(job, lists);
    return cudaGetLastError();
}

int count_tiles(const wmk_splat_job &job, const tile_lists &lists, cudaStream_t stream) {
    return lists.private_blocks > 0 ? launch_private(count_reached_tiles<true>, job, lists, stream)
                                    : launch_global(count_reached_tiles<false>, job, lists, stream);
}

int emit_keys(const wmk_splat_job &job, const tile_lists &lists, cudaStream_t stream) {
    return lists.private_blocks > 0 ? launch_private(emit_reached_tiles<true>, job, lists, stream)
                                    : launch_global(emit_reached_tiles<false>, job, lists, stream);
}

} // namespace wmk
