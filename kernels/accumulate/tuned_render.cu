/* Rendering. A large job is bound by memory, and a small one by the instructions between a load and
 * its store.
 *
 * Of the rays that end in a row, only the first can have begun before it. So each warp stores the
 * others at once and leaves, and one more warp closes the tile: it joins the halo and the rows'
 * tails, looks back if it must, and stores those first rays. */
#include "accumulate/layers.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

constexpr int RENDER_THREADS = THREADS + WARP;
constexpr uint32_t RAYS_A_THREAD = 8;

struct alignas(sizeof(float2)) finished_ray {
    layers sum; /* within the row */
    uint32_t ray;
};

template <int SIZE>
struct row_memory {
    finished_ray finished[WARP * SIZE]; /* in order, which keeps their stores together */
    segment<layers> tail;
    uint32_t open_ray; /* the first of them if it began before the row, or NO_RAY */
};

template <int SIZE>
__device__ int count_in_earlier_lanes(unsigned bits) {
    int count = 0;
    for (int j = 0; j < SIZE; j++) {
        count += __popc(__ballot_sync(ALL_LANES, has_bit(bits, j)) & ((1U << lane_index()) - 1));
    }
    return count;
}

__device__ inline void store_finished(const wmk_accumulate_job &job, const finished_ray &finished) {
    if (finished.ray < job.rays) {
        store_ray(job, finished.ray, finished.sum);
    }
}

template <int SIZE>
__device__ void render_row(const wmk_accumulate_job &job, const own_samples<SIZE> &own,
                           row_memory<SIZE> &row) {
    unsigned begins = find_beginnings<SIZE>(own.rays, own.ray_before);
    unsigned ends = find_beginnings<SIZE>(own.rays + 1, own.rays[0]);
    int first_place = count_in_earlier_lanes<SIZE>(ends);
    int place = first_place;
    layers sum = {};
#pragma unroll
    for (int j = 0; j < SIZE; j++) {
        layers next = own.layer(job, j);
        sum = j == 0 || has_bit(begins, j) ? next : layers::join(sum, next);
        if (has_bit(ends, j)) {
            row.finished[place++] = {sum, own.rays[j]};
        }
    }
    int count = __shfl_sync(ALL_LANES, place, WARP - 1);
    bool open = (__ballot_sync(ALL_LANES, has_bit(begins, 0)) & 1) == 0;
    lane_scan<layers> scan;
    scan.run(sum, begins != 0);
    layers earlier = from_lane(scan.inclusive, lane_index() - 1);
    if (ends != 0 && !has_bit(begins, 0) && lane_index() > 0) {
        row.finished[first_place].sum = layers::join(earlier, row.finished[first_place].sum);
    }
    if (lane_index() == WARP - 1) {
        row.tail = {scan.inclusive, scan.beginners};
    }
    if (lane_index() == 0) {
        row.open_ray = open && count > 0 ? own.rays[0] : NO_RAY;
    }
    __syncwarp();
    hand_over_row<RENDER_THREADS>();
#pragma unroll
    for (int turn = 0; turn < SIZE && turn * WARP < count; turn++) {
        place = turn * WARP + lane_index();
        if (place < count && (place > 0 || !open)) {
            store_finished(job, row.finished[place]);
        }
    }
}

/* With one sample a lane, the scan leaves each ray's sum in the lane that ends it. */
__device__ inline void render_row(const wmk_accumulate_job &job, const own_samples<1> &own,
                                  row_memory<1> &row) {
    lane_scan<layers> scan;
    scan.run(own.layer(job, 0), own.rays[0] != own.ray_before);
    bool ends = own.rays[1] != own.rays[0];
    bool ends_open_ray = ends && scan.reaches_back();
    bool has_open_ray = __any_sync(ALL_LANES, ends_open_ray);
    if (ends_open_ray) {
        row.finished[0].sum = scan.inclusive;
    }
    if (lane_index() == WARP - 1) {
        row.tail = {scan.inclusive, scan.beginners};
    }
    if (lane_index() == 0) {
        row.open_ray = has_open_ray ? own.rays[0] : NO_RAY;
    }
    hand_over_row<RENDER_THREADS>();
    if (ends && !ends_open_ray) {
        store_finished(job, {scan.inclusive, own.rays[0]});
    }
}

/* Lane 0 holds the halo and lane r + 1 the tail of row r, so lane r gets what reaches row r. */
template <int SIZE>
__device__ void close_tile(const wmk_accumulate_job &job, const own_samples<1> &halo_sample,
                           const row_memory<SIZE> *rows, const tile_board &board, uint32_t tile) {
    int lane = lane_index();
    lane_scan<layers> halo;
    halo.run(halo_sample.layer(job, 0), tile == 0 || halo_sample.rays[0] != halo_sample.ray_before);
    segment<layers> mine = {halo.beginners != 0 ? from_lane(halo.inclusive, WARP - 1) : layers{},
                            halo.beginners};
    wait_for_rows<RENDER_THREADS>();
    mine = lane > 0 ? rows[lesser(lane, WARPS) - 1].tail : mine;
    uint32_t ray = lane < WARPS ? rows[lane].open_ray : NO_RAY;
    layers rest = rows[lesser(lane, WARPS - 1)].finished[0].sum;
    lane_scan<layers> scan;
    scan.run(mine.sum, lane > WARPS || mine.begins != 0);
    layers sum = scan.inclusive;

    /* No tile looks back at a ray that begins in the next one's halo. */
    if (lane == WARPS && mine.begins >> (WARP - WARP / SIZE) == 0) {
        board.publish(tile, scan.reaches_back() ? tile_board::WITHIN_TILE : tile_board::WHOLE, sum);
    }
    bool relays = lane == WARPS && scan.reaches_back() && tile % RELAY_TILES == 0;
    if (__any_sync(ALL_LANES, relays || (scan.reaches_back() && ray != NO_RAY))) {
        layers into_tile = look_back<layers>(board, tile);
        sum = scan.reaches_back() ? layers::join(into_tile, sum) : sum;
        if (relays) {
            board.publish(tile, tile_board::WHOLE, sum);
        }
    }
    store_finished(job, {layers::join(sum, rest), ray});
}

/* No sample leads to an empty ray, so other blocks look for those. */
__device__ inline void fill_empty_rays(const wmk_accumulate_job &job, uint64_t filler) {
    uint64_t first = filler * RENDER_THREADS * RAYS_A_THREAD;
    auto left = static_cast<uint32_t>(job.rays - first);
    const int64_t *own_counts = job.ray_count + first + threadIdx.x;
    int64_t counts[RAYS_A_THREAD];
    for (size_t i = 0; i < RAYS_A_THREAD; i++) {
        counts[i] = threadIdx.x + i * RENDER_THREADS < left ? own_counts[i * RENDER_THREADS] : 1;
    }
    unsigned empty = 0;
    for (size_t i = 0; i < RAYS_A_THREAD; i++) {
        empty |= counts[i] == 0 ? 1U << i : 0;
    }
    for (uint64_t ray = first + threadIdx.x; empty != 0; ray += RENDER_THREADS, empty >>= 1) {
        if ((empty & 1) != 0) {
            store_ray(job, ray, shade{});
        }
    }
}

/* Empty rays share sectors with their neighbours, so a filler should run while those are in the
 * cache. Fillers are therefore mixed among the tiles, except the last: what those write stays in
 * the cache, and their fillers go behind them, where SMs fall idle. */
struct block_order {
    static constexpr uint32_t LAST_TILES = 768;
    uint32_t tiles;
    uint32_t mixed_blocks = 0;
    uint32_t filler_share = 0; /* of those, in units of 2^-32 */

    block_order(uint32_t tiles, uint64_t fillers) : tiles(tiles) {
        if (tiles > LAST_TILES) {
            mixed_blocks = tiles - LAST_TILES + fillers * (tiles - LAST_TILES) / tiles;
            filler_share = (fillers << 32) / (tiles + fillers);
        }
    }

    __device__ uint32_t fillers_before(uint32_t block) const {
        return greater(__umulhi(lesser(block, mixed_blocks), filler_share),
                       greater(block, tiles) - tiles);
    }
};

template <int SIZE>
__global__ void __launch_bounds__(RENDER_THREADS, 3)
    render_samples(wmk_accumulate_job job, uint64_t wide_samples, block_order order,
                   tile_board board) {
    __shared__ row_memory<SIZE> rows[WARPS];
    uint32_t fillers = order.fillers_before(blockIdx.x);
    if (order.fillers_before(blockIdx.x + 1) > fillers) {
        fill_empty_rays(job, fillers);
        return;
    }
    uint32_t tile = blockIdx.x - fillers;
    uint64_t tile_start = uint64_t{tile} * THREADS * SIZE;
    /* A vote tells the compiler that the warp stays together, which spares it much code. */
    if (__any_sync(ALL_LANES, warp_in_block() == WARPS)) {
        own_samples<1> halo;
        halo.load<false>(job, tile_start - WARP + lane_index());
        close_tile(job, halo, rows, board, tile);
        return;
    }
    uint64_t first = tile_start + uint64_t{threadIdx.x} * SIZE;
    own_samples<SIZE> own;
    if (SIZE > 1 && first < wide_samples) {
        own.template load<(SIZE > 1)>(job, first);
    } else {
        own.template load<false>(job, first);
    }
    render_row(job, own, rows[warp_in_block()]);
}

template <int SIZE>
static int launch(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    constexpr uint64_t ROW = uint64_t{WARP} * SIZE;
    uint32_t tiles = blocks_for(job.samples, WARPS * ROW);
    uint64_t fillers = blocks_for(job.rays, uint64_t{RENDER_THREADS} * RAYS_A_THREAD);
    render_samples<SIZE><<<blocks_for(tiles + fillers, 1), RENDER_THREADS, 0, stream>>>(
        job, aligned_samples(job) / ROW * ROW, {tiles, fillers}, board);
    return cudaGetLastError();
}

/* One sample a thread is faster up to here, and up to twice as far where rays are many. */
constexpr uint64_t SMALL_RENDER = 1 << 17;

int launch_render(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    bool small = job.samples <= SMALL_RENDER + lesser(job.rays, job.samples) / 2;
    return (small ? launch<1> : launch<GROUP>)(job, board, stream);
}

size_t render_board_words(const wmk_accumulate_job &job) {
    uint64_t groups = greater(lesser(job.samples, 2 * SMALL_RENDER), job.samples / GROUP);
    return (groups / THREADS + 1) * layers::PARTS;
}

} // namespace wmk
