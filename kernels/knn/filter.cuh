/* An exact search that uses tensor cores as a filter. Its steps, and the arrays between them:
 *
 * 1. filter_pack.cu centers the queries and points, and rounds them to half precision.
 * 2. filter_product.cu multiplies the queries with a sample of the points. It keeps only the
 *    smallest estimated distance in each of several groups.
 * 3. filter_select.cu turns the k-th smallest of those into a limit, by filter_bound.cuh.
 * 4. filter_product.cu multiplies the queries with all points, and lists those within the limit.
 * 5. filter_select.cu tightens the limit, and computes the remaining distances in float32.
 * 6. filter_fallback.cu searches by brute force for the queries whose lists overflowed. */
#pragma once

#include "knn/buffered_list.cuh"

namespace wmk {

/* A tile is this many queries or points, and a slice of it this many of their dimensions. */
constexpr int FILTER_ROWS = 128;
constexpr int FILTER_DIMS = 32;
constexpr int SLICE_VECTORS = FILTER_ROWS * FILTER_DIMS / 8;

/* The threads of a block that hold parts of one query's row of the product. */
constexpr int THREADS_PER_QUERY = 8;

/* Each of them keeps one minimum of its points, or this many if k is a large part of the cloud. */
constexpr int MAX_THREAD_MINIMA = 4;

/* So that 32 bits index the candidates of one tile of queries. */
constexpr uint64_t MAX_FILTER_K = 1 << 21;

/* Queries or points in half precision, in the order that the product's threads load them. */
struct packed_rows {
    uint4 *slices; /* [tile][slice][SLICE_VECTORS] */
    float *norms;  /* squared; infinite for padding */
    uint32_t tiles;
};

struct alignas(8) candidate {
    float estimate;
    uint32_t position; /* among the packed points */
};

/* A pass of the product over the first `tiles` of the points, which `splits` blocks share. */
struct product_pass {
    uint32_t tiles;
    uint32_t splits;
};

/* The search for a range of one cloud's queries. */
struct filter_search {
    wmk_knn_job job; /* with batch 1 */
    uint64_t first_query;
    uint32_t query_count;
    uint32_t slices; /* per tile */

    float *center; /* [dims], and then the scale */
    uint32_t stride;
    packed_rows points;
    packed_rows queries;
    uint32_t *max_point_norm; /* a float's bits */

    product_pass sample;
    uint32_t thread_minima;
    float *minima; /* [query][split][thread_minima][THREADS_PER_QUERY] */
    float *limits; /* [query] */

    product_pass all;
    uint32_t capacity;     /* per query and split */
    uint32_t *counts;      /* [query][split]; above `capacity` if the list overflowed */
    candidate *candidates; /* [query][split][capacity] */
    list_buffers buffers;  /* [query], if k is beyond the registers */

    uint32_t *overflow_count;
    uint32_t *overflow_queries;
    float *overflow_values;              /* [overflow][dims] */
    unsigned long long *total_overflows; /* may be null */

    __host__ __device__ uint32_t minima_per_query() const {
        return sample.splits * THREADS_PER_QUERY * thread_minima;
    }

    /* The points are packed in an order that spreads any first part over the whole cloud, so that
     * it is a fair sample of sorted data too. */
    __device__ uint32_t point_at(uint32_t position) const {
        return static_cast<uint32_t>(uint64_t{position} * stride % job.points);
    }

    __device__ const float *query_values(uint32_t query) const {
        return job.query_values + (first_query + query) * job.dims;
    }

    __device__ bool is_valid_query(uint32_t query) const {
        return query < query_count &&
               first_query + query < valid_rows(job.query_lengths, 0, job.queries);
    }

    template <class List>
    __device__ void store(uint32_t query, List &best) const {
        uint64_t slot = (first_query + query) * job.k;
        best.store(job.distances + slot, job.indices + slot, job.k);
    }
};

int pack_points(const filter_search &search, int multiprocessors, cudaStream_t stream);
int pack_queries(const filter_search &search, int multiprocessors, cudaStream_t stream);

/* Returns WMK_UNSUPPORTED if this GPU's code was built for a compute capability below 8.0. */
int prepare_product();
int find_minima(const filter_search &search, cudaStream_t stream);
int find_candidates(const filter_search &search, cudaStream_t stream);

int find_limits(const filter_search &search, cudaStream_t stream);
int rank_candidates(const filter_search &search, cudaStream_t stream);

/* The lists of the brute-force search, for any number of overflows up to `query_count`. */
struct fallback_lists {
    uint32_t blocks;
    float *distances;
    int *indices;
    list_buffers buffers;

    void allocate_from(scratch_allocator &scratch, const filter_search &search, size_t list_bytes,
                       int multiprocessors);
};

int search_overflows(const filter_search &search, const fallback_lists &lists, cudaStream_t stream);

} // namespace wmk
