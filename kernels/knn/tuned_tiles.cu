/* Brute force with the selection fused in, so the distance matrix never reaches memory.
 *
 * A warp owns a few queries, and each lane four points of a tile; with eight queries, three reads
 * of shared memory feed 64 arithmetic instructions, which are what bounds it. It subtracts before
 * it squares, at twice the cost of a matrix product, because |q|^2 + |p|^2 - 2 q.p is not exact.
 * Where the queries alone cannot fill the GPU, blocks split the points, and a second kernel merges
 * their lists. */
#include "knn/tuned.cuh"

namespace wmk {

constexpr int TILE_WARPS = THREADS / WARP;
constexpr int LANE_POINTS = 4;
constexpr int TILE_POINTS = WARP * LANE_POINTS;
constexpr int TILE_DIMS = 16;
constexpr int ROWS_A_LOAD = THREADS / TILE_DIMS;

struct tile_plan {
    uint64_t query_blocks; /* of one cloud */
    uint64_t splits;
    uint64_t split_points;
    float *part_distances; /* [row][split][k], where there are several splits */
    int *part_indices;
};

/* TILE_DIMS coordinates of ROWS rows, on their way through registers to shared memory, where they
 * lie dimension by dimension. */
template <int ROWS>
struct slab {
    static constexpr int LOADS = divide_up(ROWS, ROWS_A_LOAD);
    using shared = float[TILE_DIMS][ROWS + 4];
    float held[LOADS];

    __device__ void fetch(const float *rows, int row_count, uint64_t dims, uint64_t first_dim) {
        int row = static_cast<int>(threadIdx.x / TILE_DIMS);
        uint64_t dim = first_dim + threadIdx.x % TILE_DIMS;
        const float *source = rows + row * dims + dim;
        int limit = dim < dims ? row_count - row : 0;
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            held[i] = i * ROWS_A_LOAD < limit ? __ldg(source + i * (ROWS_A_LOAD * dims)) : 0;
        }
    }

    __device__ void put(shared &target) const {
#pragma unroll
        for (int i = 0; i < LOADS; i++) {
            unsigned row = threadIdx.x / TILE_DIMS + i * ROWS_A_LOAD;
            if (ROWS >= ROWS_A_LOAD || row < ROWS) {
                target[threadIdx.x % TILE_DIMS][row] = held[i];
            }
        }
    }
};

template <int COUNT>
struct alignas(lesser(COUNT, 4) * sizeof(float)) float_pack {
    float items[COUNT];
};

template <int NORM, int QUERIES>
__device__ void add_dimension(float (&sums)[QUERIES][LANE_POINTS], const float *queries,
                              const float *points) {
    auto query = reinterpret_cast<const float_pack<QUERIES> *>(queries)[warp_in_block()];
    auto point = reinterpret_cast<const float_pack<LANE_POINTS> *>(points)[lane_index()];
#pragma unroll
    for (int i = 0; i < QUERIES * LANE_POINTS; i++) {
        float &sum = sums[i / LANE_POINTS][i % LANE_POINTS];
        sum =
            add_difference<NORM>(sum, query.items[i / LANE_POINTS] - point.items[i % LANE_POINTS]);
    }
}

/* Offers a finished tile's distances, and clears them for the next. */
template <int SLOTS, int QUERIES>
__device__ void select_from_tile(warp_list<SLOTS> (&best)[QUERIES],
                                 float (&sums)[QUERIES][LANE_POINTS], int first_point,
                                 int points_in_tile) {
    int place = lane_index() * LANE_POINTS;
#pragma unroll
    for (int q = 0; q < QUERIES; q++) {
        float nearest = fminf(fminf(sums[q][0], sums[q][1]), fminf(sums[q][2], sums[q][3]));
        if (__any_sync(ALL_LANES, nearest < best[q].bound)) {
#pragma unroll
            for (int j = 0; j < LANE_POINTS; j++) {
                best[q].offer(place + j < points_in_tile ? sums[q][j] : INFINITY,
                              first_point + place + j);
            }
        }
#pragma unroll
        for (int j = 0; j < LANE_POINTS; j++) {
            sums[q][j] = 0;
        }
    }
}

/* The queries and points of one block. */
struct block_share {
    uint64_t split;
    uint64_t first_row;
    int rows;    /* that it writes */
    int queries; /* of those, the ones in use */
    const float *points;
    uint64_t first_point;
    uint64_t end_point;

    __device__ block_share(const wmk_knn_job &job, const tile_plan &plan, uint64_t block_queries) {
        split = blockIdx.x % plan.splits;
        uint64_t cloud = blockIdx.x / plan.splits / plan.query_blocks;
        uint64_t first_query = blockIdx.x / plan.splits % plan.query_blocks * block_queries;
        uint64_t in_use = greater(rows_in_use(job.query_lengths, cloud, job.queries), first_query);
        first_row = cloud * job.queries + first_query;
        rows = static_cast<int>(lesser(job.queries - first_query, block_queries));
        queries = static_cast<int>(lesser(in_use - first_query, block_queries));
        points = job.point_values + cloud * job.points * job.dims;
        first_point = split * plan.split_points;
        end_point = lesser(first_point + plan.split_points,
                           rows_in_use(job.point_lengths, cloud, job.points));
        end_point = queries > 0 ? end_point : 0;
    }

    __device__ int points_from(uint64_t point) const {
        return point < end_point
                   ? static_cast<int>(lesser<uint64_t>(end_point - point, TILE_POINTS))
                   : 0;
    }
};

/* While one slab is summed, the next is on its way from global memory. */
template <int NORM, int SLOTS, int QUERIES>
__device__ void scan_points(const wmk_knn_job &job, const block_share &share,
                            warp_list<SLOTS> (&best)[QUERIES]) {
    using query_slab = slab<TILE_WARPS * QUERIES>;
    using point_slab = slab<TILE_POINTS>;
    __shared__ alignas(sizeof(float4)) typename query_slab::shared queries[2];
    __shared__ alignas(sizeof(float4)) point_slab::shared points[2];
    query_slab next_queries;
    point_slab next_points;
    auto fetch = [&](uint64_t point, uint64_t dim) {
        next_queries.fetch(job.query_values + share.first_row * job.dims, share.queries, job.dims,
                           dim);
        next_points.fetch(share.points + point * job.dims, share.points_from(point), job.dims, dim);
    };
    float sums[QUERIES][LANE_POINTS] = {};
    fetch(share.first_point, 0);
    int side = 0;
    for (uint64_t point = share.first_point, dim = 0; point < share.end_point; side ^= 1) {
        next_queries.put(queries[side]);
        next_points.put(points[side]);
        __syncthreads();
        bool ends_tile = dim + TILE_DIMS >= job.dims;
        int dims_here = ends_tile ? static_cast<int>(job.dims - dim) : TILE_DIMS;
        uint64_t tile = point;
        point += ends_tile ? TILE_POINTS : 0;
        dim = ends_tile ? 0 : dim + TILE_DIMS;
        fetch(point, dim);
        if (warp_in_block() * QUERIES >= share.queries) {
            continue;
        }
        /* The slab is padded with zeros, so it can be summed four dimensions at a time. */
        for (int four = 0; four < dims_here; four += 4) {
#pragma unroll
            for (int d = 0; d < 4; d++) {
                add_dimension<NORM>(sums, queries[side][four + d], points[side][four + d]);
            }
        }
        if (ends_tile) {
            select_from_tile(best, sums, static_cast<int>(tile), share.points_from(tile));
        }
    }
}

template <int NORM, int SLOTS, int QUERIES>
__global__ void __launch_bounds__(THREADS, 2) knn_by_tiles(wmk_knn_job job, tile_plan plan) {
    block_share share(job, plan, uint64_t{TILE_WARPS} * QUERIES);
    warp_list<SLOTS> best[QUERIES];
#pragma unroll
    for (int q = 0; q < QUERIES; q++) {
        best[q].clear(job.k);
        /* No distance is below this, so a row that is not in use keeps its empty list. */
        best[q].bound = warp_in_block() * QUERIES + q < share.queries ? INFINITY : 0;
    }
    scan_points<NORM>(job, share, best);
#pragma unroll
    for (int q = 0; q < QUERIES; q++) {
        int row = warp_in_block() * QUERIES + q;
        uint64_t slot = ((share.first_row + row) * plan.splits + share.split) * job.k;
        if (row < share.rows && plan.splits == 1) {
            best[q].store(job.distances + slot, job.indices + slot, job.k);
        } else if (row < share.rows) {
            best[q].store(plan.part_distances + slot, plan.part_indices + slot, job.k);
        }
    }
}

/* A warp a query. It takes the parts' entries rank by rank, so it can stop at the first rank where
 * no part has a nearer point. */
template <int SLOTS>
__global__ void knn_merge_parts(wmk_knn_job job, tile_plan plan) {
    uint64_t row = thread_index() / WARP;
    if (row >= job.batch * job.queries) {
        return;
    }
    warp_list<SLOTS> best;
    best.clear(job.k);
    bool any_nearer = true;
    for (uint64_t rank = 0; any_nearer && rank < job.k; rank++) {
        any_nearer = false;
        for (uint64_t first = 0; first < plan.splits; first += WARP) {
            uint64_t split = lesser(first + lane_index(), plan.splits - 1);
            uint64_t slot = (row * plan.splits + split) * job.k + rank;
            float distance = split == first + lane_index() ? plan.part_distances[slot] : INFINITY;
            any_nearer |= __any_sync(ALL_LANES, distance < best.bound) != 0;
            best.offer(distance, plan.part_indices[slot]);
        }
    }
    best.store(job.distances + row * job.k, job.indices + row * job.k, job.k);
}

/* Each split fills a list of its own, so splitting stops where that would outweigh the distances.
 */
static int plan_tiles(const wmk_knn_job &job, uint64_t block_queries, tile_plan &plan) {
    int device = 0;
    int multiprocessors = 0;
    WMK_TRY(cudaGetDevice(&device));
    WMK_TRY(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
    plan.query_blocks = divide_up(job.queries, block_queries);
    uint64_t blocks = job.batch * plan.query_blocks;
    uint64_t room = 2 * static_cast<uint64_t>(multiprocessors) / blocks;
    uint64_t worthwhile = job.points / greater<uint64_t>(2 * TILE_POINTS, 8 * job.k);
    plan.splits = greater<uint64_t>(lesser(room, worthwhile), 1);
    plan.split_points = divide_up(divide_up(job.points, plan.splits), TILE_POINTS) * TILE_POINTS;
    return 0;
}

template <int SLOTS, int QUERIES>
int search_with(const wmk_knn_job &job, scratch_cutter &scratch, bool launch, cudaStream_t stream) {
    tile_plan plan = {};
    WMK_TRY(plan_tiles(job, uint64_t{TILE_WARPS} * QUERIES, plan));
    uint64_t rows = job.batch * job.queries;
    if (plan.splits > 1) {
        plan.part_distances = scratch.take<float>(rows * plan.splits * job.k);
        plan.part_indices = scratch.take<int>(rows * plan.splits * job.k);
    }
    if (!launch) {
        return 0;
    }
    auto *kernel =
        job.norm == 2 ? knn_by_tiles<2, SLOTS, QUERIES> : knn_by_tiles<1, SLOTS, QUERIES>;
    kernel<<<blocks_for(job.batch * plan.query_blocks * plan.splits, 1), THREADS, 0, stream>>>(
        job, plan);
    if (plan.splits > 1) {
        knn_merge_parts<SLOTS><<<blocks_for(rows * WARP), THREADS, 0, stream>>>(job, plan);
    }
    return cudaGetLastError();
}

/* A warp's insertions for its queries run one after another, so small jobs give it only one. */
int search_tiles(const wmk_knn_job &job, scratch_cutter &scratch, bool launch,
                 cudaStream_t stream) {
    double work = static_cast<double>(job.batch) * static_cast<double>(job.queries) *
                  static_cast<double>(job.points) * static_cast<double>(job.dims);
    bool small = job.queries <= TILE_WARPS ||
                 work < 4e6 * static_cast<double>(lesser<uint64_t>(job.k + 8, 64));
    return choose_slots(job.k, [&](auto slots) {
        constexpr int SLOTS = decltype(slots)::value;
        constexpr int QUERIES = SLOTS == 1 ? 8 : SLOTS == 4 ? 4 : 1;
        return (small ? search_with<SLOTS, 1> : search_with<SLOTS, QUERIES>)(job, scratch, launch,
                                                                             stream);
    });
}

} // namespace wmk
