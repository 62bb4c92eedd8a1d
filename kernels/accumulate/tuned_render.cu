/* The render pass for large jobs. It is memory-bound.
 *
 * Of the rays that end in a row, only the first can have started before it. So each warp stores its
 * other rays immediately and exits. One extra warp finishes the tile: it combines the halo with
 * each row's last sum, looks back if necessary, and stores those first rays. */
#include "accumulate/compositing.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

constexpr int RENDER_THREADS = THREADS + WARP_SIZE;
constexpr uint32_t RAYS_PER_THREAD = 8;

struct alignas(sizeof(float2)) finished_ray {
    composite sum; /* within the row */
    uint32_t ray;
};

struct row_memory {
    finished_ray finished[WARP_SIZE * GROUP_SIZE]; /* in order, so that the stores coalesce */
    segment<composite> last_sum;
    uint32_t open_ray; /* the ray of finished[0] if it started before the row, else NO_RAY */
};

__device__ int count_in_earlier_lanes(unsigned bits) {
    int count = 0;
    for (int j = 0; j < GROUP_SIZE; j++) {
        count += __popc(__ballot_sync(FULL_MASK, has_bit(bits, j)) & lanemask_lt());
    }
    return count;
}

__device__ inline void store_finished(const wmk_accumulate_job &job, const finished_ray &finished) {
    if (finished.ray < job.rays) {
        store_ray(job, finished.ray, finished.sum);
    }
}

__device__ void render_row(const wmk_accumulate_job &job, const thread_samples<GROUP_SIZE> &own,
                           row_memory &row) {
    unsigned head_flags = find_head_flags<GROUP_SIZE>(own.rays, own.ray_before);
    unsigned tail_flags = find_head_flags<GROUP_SIZE>(own.rays + 1, own.rays[0]);
    int first_slot = count_in_earlier_lanes(tail_flags);
    int slot = first_slot + (tail_flags != 0 ? 1 : 0);
    auto [first_sum, last_sum] =
        own.reduce(job, head_flags, tail_flags, [&](uint32_t ray, const composite &sum) {
            row.finished[slot++] = {sum, ray};
        });
    int count = __shfl_sync(FULL_MASK, slot, WARP_SIZE - 1);
    bool open = (__ballot_sync(FULL_MASK, has_bit(head_flags, 0)) & 1) == 0;
    warp_scan<composite> scan;
    scan.run(last_sum, head_flags != 0);
    composite earlier = shuffle(scan.inclusive, lane_index() - 1);
    if (!has_bit(head_flags, 0) && lane_index() > 0) {
        first_sum = composite::combine(earlier, first_sum);
    }
    if (tail_flags != 0) {
        row.finished[first_slot] = {first_sum, own.rays[0]};
    }
    if (lane_index() == WARP_SIZE - 1) {
        row.last_sum = {scan.inclusive, scan.head_lanes};
    }
    if (lane_index() == 0) {
        row.open_ray = open && count > 0 ? own.rays[0] : NO_RAY;
    }
    __syncwarp();
    barrier_arrive<RENDER_THREADS>();
#pragma unroll
    for (int step = 0; step < GROUP_SIZE && step * WARP_SIZE < count; step++) {
        slot = step * WARP_SIZE + lane_index();
        if (slot < count && (slot > 0 || !open)) {
            store_finished(job, row.finished[slot]);
        }
    }
}

/* Lane 0 holds the halo's sum and lane r + 1 the last sum of row r, so the scan gives lane r the
 * prefix of row r. */
__device__ void finish_tile(const wmk_accumulate_job &job, const thread_samples<1> &halo_sample,
                            const row_memory *rows, const tile_board &tile_state, uint32_t tile) {
    int lane = lane_index();
    warp_scan<composite> halo;
    halo.run(halo_sample.layer(job, 0), tile == 0 || halo_sample.rays[0] != halo_sample.ray_before);
    segment<composite> mine = {halo.head_lanes != 0 ? shuffle(halo.inclusive, WARP_SIZE - 1)
                                                    : composite{},
                               halo.head_lanes};
    barrier_sync<RENDER_THREADS>();
    mine = lane > 0 ? rows[min_of(lane, WARPS) - 1].last_sum : mine;
    uint32_t ray = lane < WARPS ? rows[lane].open_ray : NO_RAY;
    composite rest = rows[min_of(lane, WARPS - 1)].finished[0].sum;
    warp_scan<composite> scan;
    scan.run(mine.sum, lane > WARPS || mine.head_flags != 0);

    /* No tile looks back for a ray that starts in the next tile's halo. */
    bool publishes = lane == WARPS && mine.head_flags >> (WARP_SIZE - WARP_SIZE / GROUP_SIZE) == 0;
    composite tile_prefix = publish_and_look_back(tile_state, tile, scan, publishes,
                                                  scan.reaches_back() && ray != NO_RAY);
    composite sum =
        scan.reaches_back() ? composite::combine(tile_prefix, scan.inclusive) : scan.inclusive;
    store_finished(job, {composite::combine(sum, rest), ray});
}

/* No sample refers to an empty ray, so separate fill blocks find those and write their outputs. */
__device__ inline void fill_empty_rays(const wmk_accumulate_job &job, uint64_t fill_block) {
    uint64_t first = fill_block * RENDER_THREADS * RAYS_PER_THREAD;
    auto remaining = static_cast<uint32_t>(job.rays - first);
    const int64_t *own_counts = job.ray_count + first + threadIdx.x;
    int64_t counts[RAYS_PER_THREAD];
    for (size_t i = 0; i < RAYS_PER_THREAD; i++) {
        counts[i] =
            threadIdx.x + i * RENDER_THREADS < remaining ? own_counts[i * RENDER_THREADS] : 1;
    }
    unsigned empty = 0;
    for (size_t i = 0; i < RAYS_PER_THREAD; i++) {
        empty |= counts[i] == 0 ? 1U << i : 0;
    }
    for (uint64_t ray = first + threadIdx.x; empty != 0; ray += RENDER_THREADS, empty >>= 1) {
        if ((empty & 1) != 0) {
            store_ray(job, ray, shade{});
        }
    }
}

/* Maps block indices to tiles and fill blocks. Empty rays share sectors with their neighbors, so a
 * fill block should run while those sectors are in L2. Fill blocks are therefore interleaved with
 * the tiles, except for the last LAST_TILES. The output of those stays in L2, so their fill blocks
 * run at the end of the grid, when SMs would otherwise be idle. */
struct block_order {
    static constexpr uint32_t LAST_TILES = 768;
    uint32_t tiles;
    uint32_t mixed_blocks = 0;
    uint32_t fill_fraction = 0; /* of mixed_blocks, in units of 2^-32 */

    block_order(uint32_t tiles, uint64_t fill_blocks) : tiles(tiles) {
        if (tiles > LAST_TILES) {
            mixed_blocks = tiles - LAST_TILES + fill_blocks * (tiles - LAST_TILES) / tiles;
            fill_fraction = (fill_blocks << 32) / (tiles + fill_blocks);
        }
    }

    __device__ uint32_t fill_blocks_before(uint32_t block) const {
        return max_of(__umulhi(min_of(block, mixed_blocks), fill_fraction),
                      max_of(block, tiles) - tiles);
    }
};

template <bool STREAMING>
__global__ void __launch_bounds__(RENDER_THREADS, 3)
    render_samples(wmk_accumulate_job job, uint64_t vector_samples, block_order order,
                   tile_board tile_state) {
    __shared__ row_memory rows[WARPS];
    uint32_t fill_blocks = order.fill_blocks_before(blockIdx.x);
    if (order.fill_blocks_before(blockIdx.x + 1) > fill_blocks) {
        fill_empty_rays(job, fill_blocks);
        return;
    }
    uint32_t tile = blockIdx.x - fill_blocks;
    uint64_t tile_start = uint64_t{tile} * THREADS * GROUP_SIZE;
    /* The vote tells the compiler that the branch is warp-uniform, which saves a lot of code. */
    if (__any_sync(FULL_MASK, warp_in_block() == WARPS)) {
        thread_samples<1> halo;
        halo.load(
            job, sample_group<1, false, false>{tile_start - WARP_SIZE + lane_index(), job.samples});
        finish_tile(job, halo, rows, tile_state, tile);
        return;
    }
    uint64_t first = tile_start + uint64_t{threadIdx.x} * GROUP_SIZE;
    thread_samples<GROUP_SIZE> own;
    if (first < vector_samples) {
        own.load(job, sample_group<GROUP_SIZE, false, true, STREAMING>{first, job.samples});
    } else {
        own.load(job, sample_group<GROUP_SIZE, false, false>{first, job.samples});
    }
    render_row(job, own, rows[warp_in_block()]);
}

/* Streaming loads of the samples leave L2 to the ray outputs, whose sectors are written in several
 * partial stores. A job that fits in L2 is faster with ordinary loads. */
static bool exceeds_l2(const wmk_accumulate_job &job, uint64_t cache_bytes) {
    constexpr uint64_t SAMPLE_OR_RAY_BYTES = 28;
    uint64_t usable_bytes = cache_bytes / 4 * 3;
    return job.samples + job.rays > usable_bytes / SAMPLE_OR_RAY_BYTES;
}

int launch_render(const wmk_accumulate_job &job, tile_board tile_state, cudaStream_t stream) {
    constexpr uint64_t ROW = uint64_t{WARP_SIZE} * GROUP_SIZE;
    uint32_t tiles = blocks_for(job.samples, WARPS * ROW);
    uint64_t fill_blocks = blocks_for(job.rays, uint64_t{RENDER_THREADS} * RAYS_PER_THREAD);
    int cache_bytes = 0;
    WMK_TRY(device_attribute(cudaDevAttrL2CacheSize, cache_bytes));
    auto *kernel = exceeds_l2(job, cache_bytes) ? render_samples<true> : render_samples<false>;
    kernel<<<blocks_for(tiles + fill_blocks, 1), RENDER_THREADS, 0, stream>>>(
        job, aligned_samples(job) / ROW * ROW, {tiles, fill_blocks}, tile_state);
    return cudaGetLastError();
}

size_t render_state_words(const wmk_accumulate_job &job) {
    return (job.samples / GROUP_SIZE / THREADS + 1) * composite::PARTS;
}

} // namespace wmk
