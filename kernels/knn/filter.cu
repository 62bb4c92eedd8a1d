/* Plans the search of filter.cuh, and launches its steps for one cloud after another. */
#include "knn/filter.h"

#include <algorithm>
#include <numeric>

#include "knn/filter.cuh"
#include "knn/filter_bound.cuh"
#include "knn/tuned.cuh"

namespace wmk {

constexpr size_t DEFAULT_LIST_BYTES = size_t{256} << 20;
constexpr uint64_t MAX_QUERIES_AT_ONCE = 1 << 15;

/* Multiples of the golden ratio are spread evenly, however many there are. */
static uint32_t stride_for(uint64_t points) {
    auto stride = static_cast<uint64_t>(0.6180339887498949 * static_cast<double>(points));
    while (std::gcd(stride, points) != 1) {
        stride++;
    }
    return static_cast<uint32_t>(stride);
}

/* A sample of one point in `ratio` lets about k * ratio candidates through. This balances the time
 * to multiply the sample against the time to list those, as measured on an H200. */
uint64_t sampling_ratio(const wmk_knn_job &job) {
    uint64_t by_cost = job.points * job.dims / (200000 * job.k);
    uint64_t by_size = min_of(job.points / 64, MAX_FILTER_K) / job.k;
    auto ratio = static_cast<uint64_t>(std::sqrt(static_cast<double>(by_cost)));
    return std::clamp<uint64_t>(min_of(ratio, by_size), 1, 16);
}

/* The fewest splits, from `wanted` up, that leave little of the last wave of blocks empty. */
static product_pass plan_pass(uint64_t tiles, uint64_t query_tiles, uint64_t wanted,
                              uint64_t wave) {
    uint64_t splits = min_of(wanted, tiles);
    while (splits < tiles &&
           100 * query_tiles * splits < 95 * wave * ceil_div(query_tiles * splits, wave)) {
        splits++;
    }
    return {static_cast<uint32_t>(tiles), static_cast<uint32_t>(splits)};
}

/* The number of candidates has the tail of a gamma distribution, and the bound's margin adds to it
 * as the dimensions grow. */
static uint64_t list_capacity(const wmk_knn_job &job) {
    return sampling_ratio(job) * (8 * job.k + 64);
}

static uint64_t count_query_groups(const wmk_knn_job &job, size_t list_bytes) {
    uint64_t max_queries =
        min_of(list_bytes / (list_capacity(job) * sizeof(candidate)), MAX_QUERIES_AT_ONCE);
    return ceil_div(ceil_div(job.queries, FILTER_ROWS),
                    max_of<uint64_t>(max_queries / FILTER_ROWS, 1));
}

uint64_t count_query_groups(const wmk_knn_job &job) {
    return count_query_groups(job, DEFAULT_LIST_BYTES);
}

/* Four minima per neighbor give a limit close to the sample's own. */
static filter_search plan_search(const wmk_knn_job &job, size_t list_bytes, int multiprocessors) {
    uint64_t ratio = sampling_ratio(job);
    uint64_t query_tiles =
        ceil_div(ceil_div(job.queries, FILTER_ROWS), count_query_groups(job, list_bytes));
    uint64_t wave = 2 * static_cast<uint64_t>(multiprocessors);

    filter_search search = {job};
    search.query_count = static_cast<uint32_t>(min_of(query_tiles * FILTER_ROWS, job.queries));
    search.slices = blocks_for(job.dims, FILTER_DIMS);
    search.stride = stride_for(job.points);
    search.points.tiles = blocks_for(job.points, FILTER_ROWS);
    search.queries.tiles = static_cast<uint32_t>(query_tiles);
    bool has_few_tiles = uint64_t{search.points.tiles} * THREADS_PER_QUERY < 2 * job.k;
    search.thread_minima = has_few_tiles ? MAX_THREAD_MINIMA : 1;
    search.sample =
        plan_pass(ceil_div(search.points.tiles, ratio), query_tiles,
                  ceil_div(4 * job.k, uint64_t{THREADS_PER_QUERY} * search.thread_minima), wave);
    search.all = plan_pass(search.points.tiles, query_tiles, 1, wave);
    search.capacity = static_cast<uint32_t>(list_capacity(job) / search.all.splits + 16);
    return search;
}

static void allocate_arrays(filter_search &search, scratch_allocator &scratch) {
    uint64_t queries = search.query_count;
    uint64_t padded_queries = uint64_t{search.queries.tiles} * FILTER_ROWS;
    search.center = scratch.allocate<float>(search.job.dims + 1);
    for (packed_rows *rows : {&search.points, &search.queries}) {
        rows->slices =
            scratch.allocate<uint4>(uint64_t{rows->tiles} * search.slices * SLICE_VECTORS);
        rows->norms = scratch.allocate<float>(uint64_t{rows->tiles} * FILTER_ROWS);
    }
    search.max_point_norm = scratch.allocate<uint32_t>(1);
    search.minima = scratch.allocate<float>(queries * search.minima_per_query());
    search.limits = scratch.allocate<float>(padded_queries);
    search.counts = scratch.allocate<uint32_t>(padded_queries * search.all.splits);
    search.candidates = scratch.allocate<candidate>(queries * search.all.splits * search.capacity);
    search.buffers = list_buffers::allocate_from(scratch, search.job, queries);
    search.overflow_count = scratch.allocate<uint32_t>(1);
    search.overflow_queries = scratch.allocate<uint32_t>(queries);
    search.overflow_values = scratch.allocate<float>(queries * search.job.dims);
}

static wmk_knn_job one_cloud(wmk_knn_job job, uint64_t cloud) {
    job.batch = 1;
    job.query_values += cloud * job.queries * job.dims;
    job.point_values += cloud * job.points * job.dims;
    job.distances += cloud * job.queries * job.k;
    job.indices += cloud * job.queries * job.k;
    for (wmk_lengths *lengths : {&job.query_lengths, &job.point_lengths}) {
        if (lengths->on_device != nullptr) {
            *lengths = {lengths->on_host + cloud, lengths->on_device + cloud};
        }
    }
    return job;
}

static int search_cloud(filter_search search, const fallback_lists &lists, int multiprocessors,
                        cudaStream_t stream) {
    WMK_TRY(pack_points(search, multiprocessors, stream));
    for (uint64_t at_once = search.query_count; search.first_query < search.job.queries;
         search.first_query += at_once) {
        search.query_count =
            static_cast<uint32_t>(min_of(search.job.queries - search.first_query, at_once));
        search.queries.tiles = blocks_for(search.query_count, FILTER_ROWS);
        WMK_TRY(pack_queries(search, multiprocessors, stream));
        WMK_TRY(find_minima(search, stream));
        WMK_TRY(find_limits(search, stream));
        WMK_TRY(find_candidates(search, stream));
        WMK_TRY(rank_candidates(search, stream));
        WMK_TRY(search_overflows(search, lists, stream));
    }
    return 0;
}

static int search_with(const wmk_knn_job &job, const wmk_knn_filter_options &options,
                       scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    int multiprocessors = 0;
    WMK_TRY(device_attribute(cudaDevAttrMultiProcessorCount, multiprocessors));
    WMK_TRY(prepare_product());
    size_t list_bytes = options.list_bytes > 0 ? options.list_bytes : DEFAULT_LIST_BYTES;
    filter_search search = plan_search(job, list_bytes, multiprocessors);
    search.total_overflows = options.overflows;
    allocate_arrays(search, scratch);
    fallback_lists lists = {};
    lists.allocate_from(scratch, search, list_bytes / 2, multiprocessors);
    for (uint64_t cloud = 0; launch && cloud < job.batch; cloud++) {
        search.job = one_cloud(job, cloud);
        WMK_TRY(search_cloud(search, lists, multiprocessors, stream));
    }
    return 0;
}

static bool covers_shape(const wmk_knn_job &job) {
    return job.norm == 2 && job.k <= MAX_FILTER_K && job.dims <= MAX_FILTER_DIMS &&
           job.points > 0 && job.points <= MAX_INDEXED_POINTS;
}

bool can_filter(const wmk_knn_job &job) {
    return covers_shape(job) && prepare_product() == 0;
}

int search_filtered(const wmk_knn_job &job, scratch_allocator &scratch, bool launch,
                    cudaStream_t stream) {
    return search_with(job, {}, scratch, launch, stream);
}

} // namespace wmk

int wmk_knn_filter(const wmk_knn_job *job, wmk_knn_filter_options options, void *scratch,
                   size_t *scratch_bytes, wmk_stream stream) {
    using namespace wmk;
    if (is_valid(*job) && !covers_shape(*job)) {
        return WMK_UNSUPPORTED;
    }
    return search_in_scratch(*job, scratch, scratch_bytes,
                             [&](scratch_allocator &from, bool launch) {
                                 return search_with(*job, options, from, launch, stream);
                             });
}
