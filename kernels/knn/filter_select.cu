/* What follows each pass of the product, with one warp per query. Both kernels are bound by the
 * latency of their loads. */
#include "knn/filter.cuh"
#include "knn/filter_bound.cuh"

namespace wmk {

template <class List>
__device__ void insert_estimates(List &nearest, float estimate) {
    nearest.insert_candidates(estimate, [](int /*lane*/) { return 0; });
}

__device__ inline float limit_for(const filter_search &search, uint32_t query, float kth) {
    return filter_bound(search.job.dims, search.queries.norms[query],
                        __uint_as_float(*search.max_point_norm))
        .max_estimate(kth);
}

/* The minima are of distinct points, so the k-th smallest is at least the k-th smallest estimate.
 */
template <class List>
__global__ void __launch_bounds__(THREADS)
    knn_find_limits(const __grid_constant__ filter_search search) {
    auto query = static_cast<uint32_t>(thread_index() / WARP_SIZE);
    float limit = -INFINITY;
    if (search.is_valid_query(query)) {
        uint32_t count = search.minima_per_query();
        const float *minima = search.minima + uint64_t{query} * count;
        List nearest;
        clear_list(nearest, search.job.k, search.buffers, query);
        for (uint32_t first = 0; first < count; first += WARP_SIZE) {
            uint32_t mine = first + lane_index();
            insert_estimates(nearest, mine < count ? minima[mine] : INFINITY);
        }
        nearest.update_bound();
        limit = limit_for(search, query, nearest.bound);
    }
    if (lane_index() == 0) {
        search.limits[query] = limit;
    }
}

__device__ inline bool has_overflowed(const filter_search &search, uint32_t query) {
    bool overflowed = false;
    for (uint32_t split = lane_index(); split < search.all.splits; split += WARP_SIZE) {
        overflowed |= search.counts[query * search.all.splits + split] > search.capacity;
    }
    return __any_sync(FULL_MASK, overflowed) != 0;
}

__device__ inline void leave_to_fallback(const filter_search &search, uint32_t query) {
    uint32_t slot = lane_index() == 0 ? atomicAdd(search.overflow_count, 1) : 0;
    slot = __shfl_sync(FULL_MASK, slot, 0);
    if (lane_index() == 0) {
        search.overflow_queries[slot] = query;
        if (search.total_overflows != nullptr) {
            atomicAdd(search.total_overflows, 1ULL);
        }
    }
    for (uint64_t d = lane_index(); d < search.job.dims; d += WARP_SIZE) {
        search.overflow_values[slot * search.job.dims + d] = search.query_values(query)[d];
    }
}

/* Calls visit with one candidate per lane, or with an infinite estimate where there is none. Many
 * splits have short lists, so the lanes then share several at once. */
template <class Visit>
__device__ void for_each_candidate(const filter_search &search, uint32_t query, Visit visit) {
    uint32_t lanes_per_list =
        max_of(WARP_SIZE >> (31 - __clz(static_cast<int>(search.all.splits))), 1);
    for (uint32_t first = 0; first < search.all.splits; first += WARP_SIZE / lanes_per_list) {
        uint32_t split = first + lane_index() / lanes_per_list;
        uint32_t list = query * search.all.splits + split;
        uint32_t count = split < search.all.splits ? search.counts[list] : 0;
        for (uint32_t mine = lane_index() % lanes_per_list;
             __any_sync(FULL_MASK, mine < count) != 0; mine += lanes_per_list) {
            visit(mine < count ? search.candidates[list * search.capacity + mine]
                               : candidate{INFINITY, 0});
        }
    }
}

/* Returns the distance of its own point to each of the `lanes`. Four points' loads are in flight at
 * once. */
__device__ inline float exact_distances(const filter_search &search, uint32_t query, uint32_t point,
                                        unsigned lanes) {
    constexpr int AT_ONCE = 4;
    auto dims = static_cast<uint32_t>(search.job.dims);
    const float *query_values = search.query_values(query);
    float distance = INFINITY;
    while (lanes != 0) {
        int owners[AT_ONCE];
        const float *point_values[AT_ONCE];
        float sums[AT_ONCE] = {};
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            owners[i] = lanes != 0 ? __ffs(static_cast<int>(lanes)) - 1 : owners[0];
            lanes &= lanes - 1;
            point_values[i] =
                search.job.point_values + uint64_t{__shfl_sync(FULL_MASK, point, owners[i])} * dims;
        }
#pragma unroll 4
        for (uint32_t d = lane_index(); d < dims; d += WARP_SIZE) {
#pragma unroll
            for (int i = 0; i < AT_ONCE; i++) {
                sums[i] = add_difference<2>(sums[i], query_values[d] - point_values[i][d]);
            }
        }
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++) {
            float sum = warp_sum(sums[i]);
            distance = owners[i] == lane_index() ? sum : distance;
        }
    }
    return distance;
}

template <class List>
__global__ void __launch_bounds__(THREADS)
    knn_rank_candidates(const __grid_constant__ filter_search search) {
    auto query = static_cast<uint32_t>(thread_index() / WARP_SIZE);
    if (query >= search.query_count) {
        return;
    }
    if (has_overflowed(search, query)) {
        leave_to_fallback(search, query);
        return;
    }
    List best;
    clear_list(best, search.job.k, search.buffers, query);
    for_each_candidate(search, query,
                       [&](candidate mine) { insert_estimates(best, mine.estimate); });
    best.update_bound();
    float limit = limit_for(search, query, best.bound);
    clear_list(best, search.job.k, search.buffers, query);
    for_each_candidate(search, query, [&](candidate mine) {
        uint32_t point = search.point_at(mine.position);
        float distance =
            exact_distances(search, query, point, __ballot_sync(FULL_MASK, mine.estimate < limit));
        best.insert_candidates(distance, [&](int lane) {
            return static_cast<int>(__shfl_sync(FULL_MASK, point, lane));
        });
    });
    search.store(query, best);
}

static unsigned query_blocks(const filter_search &search) {
    return blocks_for(uint64_t{search.queries.tiles} * FILTER_ROWS * WARP_SIZE);
}

int find_limits(const filter_search &search, cudaStream_t stream) {
    return dispatch_list(search.job.k, [&](auto list) {
        knn_find_limits<decltype(list)><<<query_blocks(search), THREADS, 0, stream>>>(search);
        return static_cast<int>(cudaGetLastError());
    });
}

int rank_candidates(const filter_search &search, cudaStream_t stream) {
    return dispatch_list(search.job.k, [&](auto list) {
        knn_rank_candidates<decltype(list)><<<query_blocks(search), THREADS, 0, stream>>>(search);
        return static_cast<int>(cudaGetLastError());
    });
}

} // namespace wmk
