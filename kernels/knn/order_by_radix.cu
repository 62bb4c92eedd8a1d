/* The fine order of curve_order.cuh, for the points and optionally the queries. */
#include "knn/curve_order.cuh"
#include "knn/hilbert.cuh"
#include "knn/sample_bounds.cuh"
#include "radix_sorter.cuh"

namespace wmk {

__global__ void knn_find_bounds(wmk_knn_job job, box *bounds) {
    uint64_t count = valid_rows(job.point_lengths, blockIdx.x, job.points);
    if (count == 0) {
        return;
    }
    box found =
        sample_bounds(job.point_values + blockIdx.x * job.points * job.dims, count, job.dims);
    if (threadIdx.x == 0) {
        bounds[blockIdx.x] = found;
    }
}

/* A key holds the cloud above the cell. Padding rows get the last cell, and the sort is stable, so
 * they stay behind all valid rows. */
__global__ void knn_make_keys(wmk_knn_job job, const box *bounds, int bits, uint64_t *keys,
                              uint32_t *points) {
    thread_point own(job);
    uint64_t cells = uint64_t{1} << (NESTING_BITS + bits * job.dims);
    uint64_t cell = own.point < own.count
                        ? cell_in_nested(bounds[own.cloud], own.values(job.dims), job.dims, bits)
                        : cells - 1;
    if (own.point < job.points) {
        keys[own.row] = own.cloud * cells + cell;
        points[own.row] = static_cast<uint32_t>(own.point);
    }
}

__global__ void knn_gather_points(wmk_knn_job job, const uint32_t *points, float4 *sorted) {
    thread_point own(job);
    if (own.point < own.count) {
        sorted[own.row] = tree_point(own.cloud_values, points[own.row], job.dims);
    }
}

static int sort_points(const wmk_knn_job &job, radix_sorter<uint64_t> sorter, box *bounds,
                       float4 *sorted, cudaStream_t stream) {
    constexpr int MAX_KEY_BITS = 56; /* seven passes of the sort */
    int upper_bits = NESTING_BITS;
    for (uint64_t clouds = 1; clouds < job.batch; clouds *= 2) {
        upper_bits++;
    }
    auto dims = static_cast<int>(job.dims);
    int bits = min_of((MAX_KEY_BITS - upper_bits) / dims, MAX_COORDINATE_BITS);
    knn_find_bounds<<<blocks_for(job.batch, 1), THREADS, 0, stream>>>(job, bounds);
    knn_make_keys<<<point_blocks(job), THREADS, 0, stream>>>(
        job, bounds, bits, sorter.keys.Current(), sorter.values.Current());
    WMK_TRY(sorter.sort(job.batch * job.points, upper_bits + bits * dims, stream));
    knn_gather_points<<<point_blocks(job), THREADS, 0, stream>>>(job, sorter.values.Current(),
                                                                 sorted);
    return cudaGetLastError();
}

static bool searches_itself(const wmk_knn_job &job) {
    return job.query_values == job.point_values && job.queries == job.points &&
           job.query_lengths.on_device == job.point_lengths.on_device;
}

/* The scratch memory does not depend on the job's pointers, which a caller may set only later. */
int order_by_radix(const wmk_knn_job &job, const wmk_knn_tree_options &options, box_tree &tree,
                   scratch_allocator &scratch, bool launch, cudaStream_t stream) {
    uint64_t queries = options.order == WMK_FINE_ORDER_WITH_QUERIES ? job.queries : 0;
    auto *sorted_queries = scratch.allocate<float4>(job.batch * queries);
    auto *bounds = scratch.allocate<box>(job.batch);
    radix_sorter<uint64_t> sorter;
    WMK_TRY(sorter.allocate_from(scratch, job.batch * max_of(job.points, queries)));
    WMK_TRY(launch ? sort_points(job, sorter, bounds, tree.points, stream) : 0);
    if (!launch || queries == 0) {
        return 0;
    }
    tree.queries = searches_itself(job) ? tree.points : sorted_queries;
    wmk_knn_job swapped = job;
    swapped.points = job.queries;
    swapped.point_values = job.query_values;
    swapped.point_lengths = job.query_lengths;
    return searches_itself(job) ? 0 : sort_points(swapped, sorter, bounds, sorted_queries, stream);
}

} // namespace wmk
