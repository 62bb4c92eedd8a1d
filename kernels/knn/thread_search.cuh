/* One thread per query, looping over all points. The four variants other than `tuned` all use this
 * kernel, and differ only in what they fix at compile time. A warp reads one point at a time, so
 * the kernel is latency-bound. With few queries, most of the GPU is idle. */
#pragma once

#include "knn/shape.cuh"

namespace wmk {

constexpr int ANY_DIMS = 0;

/* Small blocks spread a small number of queries over more SMs. */
constexpr int SEARCH_THREADS = 64;

/* A query with its coordinates in registers. */
template <int DIMS, int NORM>
struct thread_query {
    float values[DIMS];

    __device__ thread_query(const float *query, uint64_t /*dims*/) {
        for (int d = 0; d < DIMS; d++) {
            values[d] = query[d];
        }
    }

    __device__ float distance_to(const float *__restrict__ points, uint64_t point) const {
        float sum = 0;
        for (int d = 0; d < DIMS; d++) {
            sum = add_difference<NORM>(sum, values[d] - points[point * DIMS + d]);
        }
        return sum;
    }
};

template <int NORM>
struct thread_query<ANY_DIMS, NORM> {
    const float *values;
    uint64_t dims;

    __device__ thread_query(const float *query, uint64_t dims) : values(query), dims(dims) {
    }

    __device__ float distance_to(const float *__restrict__ points, uint64_t point) const {
        float sum = 0;
        for (uint64_t d = 0; d < dims; d++) {
            sum = add_difference<NORM>(sum, values[d] - points[point * dims + d]);
        }
        return sum;
    }
};

/* Sorted insertion into k dynamically indexed slots. Returns the k-th best distance. */
template <class Index, class Count>
__device__ float insert_sorted(float *distances, Index *indices, Count k, float distance,
                               Index index) {
    Count slot = k - 1;
    for (; slot > 0 && distance < distances[slot - 1]; slot--) {
        distances[slot] = distances[slot - 1];
        indices[slot] = indices[slot - 1];
    }
    distances[slot] = distance;
    indices[slot] = index;
    return distances[k - 1];
}

/* The k best so far, kept in the output itself, for a k that is not known at compile time. */
struct list_in_output {
    float *distances;
    int64_t *indices;
    uint64_t k;

    __device__ list_in_output(float *distances, int64_t *indices, uint64_t k)
        : distances(distances), indices(indices), k(k) {
        for (uint64_t slot = 0; slot < k; slot++) {
            distances[slot] = INFINITY;
            indices[slot] = -1;
        }
    }

    __device__ float insert(float distance, int64_t index) const {
        return insert_sorted(distances, indices, k, distance, index);
    }

    __device__ void store(float * /*distances*/, int64_t * /*indices*/) const {
    }
};

/* A bit for each of the GROUP points from `first` on that is nearer than the bound. Their loads do
 * not wait for one another's comparisons. */
template <int GROUP, class Query>
__device__ unsigned nearer_points(const Query &query, const float *points, uint64_t first,
                                  float bound) {
    unsigned nearer = 0;
#pragma unroll
    for (int i = 0; i < GROUP; i++) {
        nearer |= query.distance_to(points, first + i) < bound ? 1U << i : 0;
    }
    return nearer;
}

template <int DIMS, int NORM, class List, int GROUP>
__device__ void search_row(const wmk_knn_job &job) {
    uint64_t row = thread_index();
    if (row >= job.batch * job.queries) {
        return;
    }
    uint64_t cloud = row / job.queries;
    bool valid = row % job.queries < valid_rows(job.query_lengths, cloud, job.queries);
    uint64_t count = valid ? valid_rows(job.point_lengths, cloud, job.points) : 0;
    const float *points = job.point_values + cloud * job.points * job.dims;
    thread_query<DIMS, NORM> query(job.query_values + row * job.dims, job.dims);
    List best(job.distances + row * job.k, job.indices + row * job.k, job.k);
    float bound = INFINITY;
    uint64_t point = 0;
    if constexpr (GROUP > 1) {
        for (; point + GROUP <= count; point += GROUP) {
            unsigned nearer = nearer_points<GROUP>(query, points, point, bound);
            for (; nearer != 0; nearer &= nearer - 1) {
                uint64_t next = point + __ffs(static_cast<int>(nearer)) - 1;
                float distance = query.distance_to(points, next);
                if (distance < bound) {
                    bound = best.insert(distance, static_cast<int64_t>(next));
                }
            }
        }
    }
    /* With this body in a lambda, nvcc 13 issues a load later, which costs a fifth at k = 1. */
    for (; point < count; point++) {
        float distance = query.distance_to(points, point);
        if (distance < bound) {
            bound = best.insert(distance, static_cast<int64_t>(point));
        }
    }
    best.store(job.distances + row * job.k, job.indices + row * job.k);
}

template <int DIMS, int NORM, class List>
__global__ void knn_by_thread(wmk_knn_job job) {
    search_row<DIMS, NORM, List, 1>(job);
}

template <int DIMS, int NORM, class List, int GROUP>
__global__ void knn_by_thread_in_groups(wmk_knn_job job) {
    search_row<DIMS, NORM, List, GROUP>(job);
}

template <int DIMS, int NORM, class List, int GROUP>
auto *search_kernel() {
    if constexpr (GROUP > 1) {
        return knn_by_thread_in_groups<DIMS, NORM, List, GROUP>;
    } else {
        return knn_by_thread<DIMS, NORM, List>;
    }
}

template <int DIMS, class List, int GROUP = 1>
int search_by_thread(const wmk_knn_job &job, cudaStream_t stream, int threads = SEARCH_THREADS) {
    if (has_nothing_to_do(job)) {
        return 0;
    }
    auto *kernel = job.norm == 2 ? search_kernel<DIMS, 2, List, GROUP>()
                                 : search_kernel<DIMS, 1, List, GROUP>();
    kernel<<<blocks_for(job.batch * job.queries, threads), threads, 0, stream>>>(job);
    return cudaGetLastError();
}

/* For fixed-capacity lists, which hold 32-bit indices. */
template <template <int> class List, int GROUP = 1>
int search_fixed(const wmk_knn_job &job, cudaStream_t stream, int threads = SEARCH_THREADS) {
    if (!is_valid(job) || threads < 1) {
        return WMK_INVALID;
    }
    if (job.points > INT32_MAX) {
        return WMK_UNSUPPORTED;
    }
    return dispatch_equal<1, 2, 3, 4, 8>(job.dims, [&](auto dims) {
        return dispatch_at_least<1, 4, 8, 16, 32>(job.k, [&](auto capacity) {
            return search_by_thread<decltype(dims)::value, List<decltype(capacity)::value>, GROUP>(
                job, stream, threads);
        });
    });
}

} // namespace wmk
