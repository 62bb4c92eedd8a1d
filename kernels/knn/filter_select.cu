/* What follows each pass of the product, with one warp per query. Both kernels are bound by the
 * latency of their loads. */
#include "knn/filter.cuh"
#include "knn/filter_bound.cuh"

namespace wmk {

template <int SLOTS>
__device__ void insert_estimates(warp_list<SLOTS> &nearest, float estimate) {
    nearest.insert_candidates(estimate, [](int /*lane*/) { return 0; });
}

__device__ inline float limit_for(const filter_search &search, uint32_t query, float kth) {
    return filter_bound(search.job.dims, search.queries.norms[query],
                        __uint_as_float(*search.max_point_norm))
        .max_estimate(kth);
}

/* The minima are of distinct points, so the k-th smallest is at least the k-th smallest estimate.
 */
template <int SLOTS>
__global__ void __launch_bounds__(THREADS)
    knn_find_limits(const __grid_constant__ filter_search search) {
    auto query = static_cast<uint32_t>(thread_index() / WARP_SIZE);
    float limit = -INFINITY;
    if (search.is_valid_query(query)) {
        uint32_t count = search.sample.splits * THREADS_PER_QUERY;
        const float *minima = search.minima + uint64_t{query} * count;
        warp_list<SLOTS> nearest;
        nearest.clear(search.job.k);
        for (uint32_t first = 0; first < count; first += WARP_SIZE) {
            uint32_t mine = first + lane_index();
            insert_estimates(nearest, mine < count ? minima[mine] : INFINITY);
        }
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

/* Calls visit with one candidate per lane, or with an infinite estimate where there is none. */
template <class Visit>
__device__ void for_each_candidate(const filter_search &search, uint32_t query, Visit visit) {
    for (uint32_t split = 0; split < search.all.splits; split++) {
        uint32_t list = query * search.all.splits + split;
        uint32_t count = search.counts[list];
        for (uint32_t first = 0; first < count; first += WARP_SIZE) {
            uint32_t mine = first + lane_index();
            visit(mine < count ? search.candidates[list * search.capacity + mine]
                               : candidate{INFINITY, 0});
        }
    }
}

__device__ inline float exact_distance(const filter_search &search, uint32_t query,
                                       uint32_t point) {
    auto dims = static_cast<uint32_t>(search.job.dims);
    const float *query_values = search.query_values(query);
    const float *point_values = search.job.point_values + uint64_t{point} * dims;
    float sum = 0;
#pragma unroll 4
    for (uint32_t d = lane_index(); d < dims; d += WARP_SIZE) {
        sum = add_difference<2>(sum, query_values[d] - point_values[d]);
    }
    return warp_sum(sum);
}

template <int SLOTS>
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
    warp_list<SLOTS> best;
    best.clear(search.job.k);
    for_each_candidate(search, query,
                       [&](candidate mine) { insert_estimates(best, mine.estimate); });
    float limit = limit_for(search, query, best.bound);
    best.clear(search.job.k);
    for_each_candidate(search, query, [&](candidate mine) {
        uint32_t own_point = search.point_at(mine.position);
        for (unsigned lanes = __ballot_sync(FULL_MASK, mine.estimate < limit); lanes != 0;
             lanes &= lanes - 1) {
            uint32_t point = __shfl_sync(FULL_MASK, own_point, __ffs(static_cast<int>(lanes)) - 1);
            best.insert(exact_distance(search, query, point), static_cast<int>(point));
        }
    });
    search.store(query, best);
}

static unsigned query_blocks(const filter_search &search) {
    return blocks_for(uint64_t{search.queries.tiles} * FILTER_ROWS * WARP_SIZE);
}

int find_limits(const filter_search &search, cudaStream_t stream) {
    return dispatch_filter_slots(search.job.k, [&](auto slots) {
        knn_find_limits<decltype(slots)::value>
            <<<query_blocks(search), THREADS, 0, stream>>>(search);
        return static_cast<int>(cudaGetLastError());
    });
}

int rank_candidates(const filter_search &search, cudaStream_t stream) {
    return dispatch_filter_slots(search.job.k, [&](auto slots) {
        knn_rank_candidates<decltype(slots)::value>
            <<<query_blocks(search), THREADS, 0, stream>>>(search);
        return static_cast<int>(cudaGetLastError());
    });
}

} // namespace wmk
