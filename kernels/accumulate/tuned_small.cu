/* All three passes of a small job, whose time is the path from a load to its store.
 *
 * A lane holds one sample, and rows overlap: each begins with a halo of the samples before its own.
 * A warp whose rays begin within its row therefore waits for no other. */
#include "accumulate/layers.cuh"
#include "accumulate/tuned.cuh"

namespace wmk {

constexpr int HALO = 8;
constexpr int OWN_LANES = WARP - HALO;

/* More rows in a tile shorten the look-back, and fewer spread rendering's work over more SMs. */
constexpr int SCAN_ROWS = 16;
constexpr int RENDER_ROWS = 8;

/* Past the last sample, and before the first, it is no less than their count. */
template <int ROWS>
__device__ uint32_t turn_of_lane() {
    return (blockIdx.x * ROWS + warp_in_block()) * OWN_LANES + lane_index() - HALO;
}

/* Where the first own sample's ray began before the halo, the row sums its own samples alone. */
template <class Sum>
__device__ lane_scan<Sum> scan_row(const Sum &value, bool begins) {
    bool open = __ballot_sync(ALL_LANES, begins) << (OWN_LANES - 1) == 0;
    lane_scan<Sum> row;
    row.run(open && lane_index() < HALO ? Sum{} : value, begins);
    return row;
}

/* What reaches the row from earlier ones, if `wanted`. Every warp calls it. */
template <int ROWS, class Sum>
__device__ Sum sum_into_row(const lane_scan<Sum> &row, bool wanted, const tile_board &board) {
    __shared__ segment<Sum> tails[ROWS];
    int lane = lane_index();
    int warp = warp_in_block();
    if (lane == WARP - 1) {
        tails[warp] = {row.inclusive, row.beginners};
    }
    /* No tile looks back at a ray that begins in the next one's halo. */
    bool publishes = warp == ROWS - 1 && row.beginners >> OWN_LANES == 0;
    if (!__any_sync(ALL_LANES, wanted || publishes)) {
        hand_over_row<ROWS * WARP>();
        return {};
    }
    wait_for_rows<ROWS * WARP>();
    segment<Sum> mine = tails[lesser(lane, ROWS - 1)];
    lane_scan<Sum> tile;
    tile.run(mine.sum, lane >= ROWS || mine.begins != 0);
    bool last = publishes && lane == ROWS - 1;
    if (last) {
        board.publish(blockIdx.x, tile.reaches_back() ? tile_board::WITHIN_TILE : tile_board::WHOLE,
                      tile.inclusive);
    }
    bool relays = last && tile.reaches_back() && blockIdx.x % RELAY_TILES == 0;
    bool open = wanted && (tile.beginners & ((1U << warp) - 1)) == 0;
    Sum into_tile =
        __any_sync(ALL_LANES, relays || open) ? look_back<Sum>(board, blockIdx.x) : Sum{};
    if (relays) {
        board.publish(blockIdx.x, tile_board::WHOLE, Sum::join(into_tile, tile.inclusive));
    }
    return from_lane(tile.carry(into_tile), warp);
}

template <bool BACKWARD>
__global__ void scan_few_samples(wmk_accumulate_job job, tile_board board) {
    auto samples = static_cast<uint32_t>(job.samples);
    uint32_t turn = turn_of_lane<SCAN_ROWS>();
    uint32_t i = BACKWARD ? samples - 1 - turn : turn;
    bool begins = true;
    float length = 0;
    float value = 0;
    if (turn < samples) {
        uint32_t before = BACKWARD ? lesser(i + 1, samples - 1) : greater(i, 1U) - 1;
        begins = job.ray_of_sample[i] != job.ray_of_sample[before];
        length = length_of(job, i);
        value = BACKWARD ? job.gradient[i] * job.transmittance[i] : job.sigma[i] * length;
    }
    begins = begins || turn == 0;
    bool own = lane_index() >= HALO && turn < samples;
    lane_scan<plain_sum> row = scan_row(plain_sum{value}, begins);
    plain_sum earlier = row.carry(sum_into_row<SCAN_ROWS>(row, own && row.reaches_back(), board));
    float sum = begins ? 0 : earlier.parts[0];
    if (own) {
        job.out[i] = BACKWARD ? -length * sum : expf(-sum);
    }
}

/* No sample leads to an empty ray, so each thread also looks at one ray's count. */
__global__ void render_few_samples(wmk_accumulate_job job, tile_board board) {
    auto samples = static_cast<uint32_t>(job.samples);
    auto rays = static_cast<uint32_t>(job.rays);
    uint32_t watched = blockIdx.x * RENDER_ROWS * WARP + threadIdx.x;
    int64_t count = watched < rays ? job.ray_count[watched] : 1;
    uint32_t i = turn_of_lane<RENDER_ROWS>();
    uint32_t ray = NO_RAY;
    bool begins = true;
    bool ends = false;
    layers value = {};
    if (i < samples) {
        ray = job.ray_of_sample[i];
        uint32_t before = job.ray_of_sample[greater(i, 1U) - 1];
        uint32_t after = job.ray_of_sample[lesser(i + 1, samples - 1)];
        value = {shade_at(job, quick_opacity_of(job.sigma[i] * length_of(job, i)), i)};
        begins = i == 0 || ray != before;
        ends = (i + 1 == samples || ray != after) && lane_index() >= HALO && ray < rays;
    }
    lane_scan<layers> row = scan_row(value, begins);
    if (count == 0) {
        store_ray(job, watched, shade{});
    }
    bool open = ends && row.reaches_back();
    if (ends && !open) {
        store_ray(job, ray, row.inclusive);
    }
    layers earlier = sum_into_row<RENDER_ROWS>(row, open, board);
    if (open) {
        store_ray(job, ray, layers::join(earlier, row.inclusive));
    }
}

constexpr uint64_t LARGEST_SCAN = 160000;
constexpr uint64_t LARGEST_RENDER = 300000;

/* The shorter the rays are on average, the larger a job these kernels win. */
bool is_small(const wmk_accumulate_job &job) {
    auto within = [&](uint64_t samples, uint64_t per_ray) {
        return job.samples <= lesser(samples, per_ray * job.rays);
    };
    bool tiny = job.samples <= 8192;
    if (job.pass == WMK_RENDER) {
        return job.rays <= LARGEST_RENDER && (tiny || within(LARGEST_RENDER, 2));
    }
    return tiny || within(40000, 32) || within(LARGEST_SCAN, 4);
}

static unsigned tiles_of(uint64_t samples, int rows) {
    return blocks_for(samples, uint64_t{OWN_LANES} * rows);
}

int launch_small(const wmk_accumulate_job &job, tile_board board, cudaStream_t stream) {
    if (job.pass == WMK_RENDER) {
        constexpr int BLOCK = RENDER_ROWS * WARP;
        unsigned blocks = greater(tiles_of(job.samples, RENDER_ROWS), blocks_for(job.rays, BLOCK));
        render_few_samples<<<blocks, BLOCK, 0, stream>>>(job, board);
    } else {
        auto *kernel = job.pass == WMK_BACKWARD ? scan_few_samples<true> : scan_few_samples<false>;
        kernel<<<tiles_of(job.samples, SCAN_ROWS), SCAN_ROWS * WARP, 0, stream>>>(job, board);
    }
    return cudaGetLastError();
}

size_t small_board_words(const wmk_accumulate_job &job) {
    return job.pass == WMK_RENDER
               ? tiles_of(lesser(job.samples, LARGEST_RENDER), RENDER_ROWS) * layers::PARTS
               : tiles_of(lesser(job.samples, LARGEST_SCAN), SCAN_ROWS) * plain_sum::PARTS;
}

} // namespace wmk
