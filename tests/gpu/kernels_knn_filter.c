/* The search with tensor cores as a filter. Brute force would hide a filter that lets everything
 * through, so most tests also count the queries that were left to it. */
#include "knn/filter.h"
#include "knn_search.h"

/* The value of one dimension of a query or point. */
typedef float generator(size_t row, size_t dim, bool is_query);

static float *make_rows(size_t rows, size_t dims, generator *value, bool is_query) {
    float *values = for_this_test(allocate(rows * dims, sizeof *values));
    for (size_t i = 0; i < rows * dims; i++) {
        values[i] = value(i / dims, i % dims, is_query);
    }
    return values;
}

/* Returns the number of queries that were searched by brute force. */
static size_t search_with(wmk_knn_job host, generator *value, size_t list_bytes) {
    host.query_values = make_rows(host.batch * host.queries, host.dims, value, true);
    host.point_values = make_rows(host.batch * host.points, host.dims, value, false);
    wmk_knn_job job = solve_and_upload(&host);
    allocate_results(&job);
    unsigned long long overflows = 0;
    wmk_knn_filter_options options = {list_bytes, upload(&overflows, sizeof overflows)};
    size_t bytes = 0;
    int error = wmk_knn_filter(&job, options, NULL, &bytes, NULL);
    if (error == WMK_UNSUPPORTED) {
        skip(); /* the GPU is older than compute capability 8.0 */
    }
    assert_cuda(error);
    assert_cuda(wmk_knn_filter(&job, options, on_device(bytes), &bytes, NULL));
    assert_neighbors("filter", &host, &job);
    overflows = *(unsigned long long *)download(options.overflows, sizeof overflows);
    free_device_memory();
    return overflows;
}

static size_t search(size_t queries, size_t points, size_t dims, size_t k, generator *value) {
    return search_with((wmk_knn_job){1, queries, points, dims, k, 2}, value, 0);
}

#define GENERATOR(name, expression)                                                                \
    static float name(size_t row, size_t dim, bool is_query) {                                     \
        (void)row, (void)dim, (void)is_query;                                                      \
        return (float)(expression);                                                                \
    }

static double special_value(void) {
    const double values[] = {NAN, INFINITY, -INFINITY, 1e30, -3e38, 1e18, 7e4, -1e6};
    return values[random_below(LENGTH(values))];
}

GENERATOR(uniform, random_fraction())
GENERATOR(far_from_the_origin, 1e5 * (double)(dim + 1) + 100 * random_fraction())
GENERATOR(huge, 1e15 * random_fraction())
GENERATOR(tiny, 1e-15 * random_fraction())
GENERATOR(mixed_dimensions, pow(10, (double)(dim % 4) * 4 - 6) * random_fraction())
GENERATOR(mixed_rows, pow(10, (double)(row % 7) * 3 - 9) * random_fraction())
GENERATOR(with_outliers, (!is_query && row % 50 == 0 ? 1e9 : 1) * random_fraction())
GENERATOR(with_special_points,
          !is_query && random_below(500) == 0 ? special_value() : random_fraction())
GENERATOR(with_special_values, random_below(200) == 0 ? special_value() : random_fraction())
GENERATOR(sorted, (dim == 0 ? (double)row * (is_query ? 0.1 : 0.005) : 0) + random_fraction())
GENERATOR(on_a_lattice, 5000 + (double)random_below(2))
GENERATOR(identical, 1.5)

/* One query in eight has hundreds of copies among the points. */
GENERATOR(with_copies, (is_query ? row % 8 == 3 : row % 3 == 1) ? 2 : random_fraction())

/* Small groups, each about as wide as half precision's step, so rounding reorders their points. */
GENERATOR(near_ties, sin((double)(row % 50 * 100 + dim)) + 5e-4 * random_fraction())

/* A thin ring around the queries, in two dimensions. */
GENERATOR(on_a_ring, is_query
                         ? 1e-3 * random_fraction()
                         : (1 + 0.01 * random_fraction()) * cos((double)row + M_PI_2 * (double)dim))

/* Beside the first dimension, the others' products are so small that a truncating sum drops them.
 * The queries' copies then seem further away than the points that have zeros there. */
GENERATOR(with_lost_products, dim == 0 ? (is_query || row % 3 == 0 ? 2.25 : 0)
                                       : (is_query || row % 30 == 0 ? 4.6e-4 : 0))

/* Some points are clamped, and seem much nearer to the queries than they are. */
GENERATOR(beyond_half_precision,
          row % 16 != 5 && !is_query ? random_fraction() : 200 + 3000 * random_fraction())

static void random_shapes(void **state) {
    (void)state;
    generator *const kinds[] = {uniform, with_special_values, on_a_lattice, mixed_rows};
    const size_t dims[] = {1, 3, 16, 31, 32, 33, 64, 100, 129, 161};
    const size_t ks[] = {1, 2, 10, 32, 33, 128};
    for (size_t trial = 0; trial < LENGTH(dims); trial++) {
        wmk_knn_job shape = {1 + trial % 2, 1 + random_below(40),         1 + random_below(700),
                             dims[trial],   ks[random_below(LENGTH(ks))], 2};
        if (trial % 4 == 1) {
            make_ragged(&shape);
        }
        search_with(shape, kinds[trial % LENGTH(kinds)], 0);
    }
}

static void sizes_around_a_tile(void **state) {
    (void)state;
    const size_t sizes[] = {1, 2, 127, 128, 129, 257};
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        assert_int_equal(search(sizes[i], sizes[LENGTH(sizes) - 1 - i], 8, 3, uniform), 0);
    }
    assert_int_equal(search(0, 5, 8, 3, uniform), 0);
}

static void lists_beyond_the_registers(void **state) {
    (void)state;
    assert_int_equal(search(5, 4500, 9, 129, uniform), 0);
    assert_int_equal(search(3, 200, 40, 300, with_special_points), 0);
    assert_int_equal(search(9, 6000, 4, 130, with_copies), 1);
    wmk_knn_job ragged = {3, 4, 900, 12, 200, 2};
    make_ragged(&ragged);
    search_with(ragged, on_a_lattice, 0);
}

/* With one minimum per thread there would be no limit, and all points would overflow the lists. */
static void k_may_be_a_large_part_of_the_cloud(void **state) {
    (void)state;
    assert_int_equal(search(7, 1500, 12, 100, uniform), 0);
    assert_int_equal(search(3, 2600, 40, 200, sorted), 0);
    assert_int_equal(search(3, 1000, 5, 200, with_special_points), 0);
}

static void large_k(void **state) {
    (void)state;
    assert_int_equal(search(2, 250007, 6, 17001, uniform), 0);
}

static void ordinary_data_needs_no_brute_force(void **state) {
    (void)state;
    generator *const kinds[] = {far_from_the_origin, huge,          tiny,  mixed_dimensions,
                                with_special_points, with_outliers, sorted};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        assert_int_equal(search(20, 1500, 29, 5, kinds[i]), 0);
    }
    assert_int_equal(search(10, 1000, 200, 40, uniform), 0);
}

static void a_sample_of_sorted_points_is_fair(void **state) {
    (void)state;
    assert_int_equal(search(128, 4000, 32, 1, sorted), 0);
}

static void near_ties_are_ranked_exactly(void **state) {
    (void)state;
    assert_int_equal(search(50, 1000, 2, 3, near_ties), 0);
    assert_int_equal(search(50, 1000, 24, 3, near_ties), 0);
    assert_int_equal(search(50, 300, 2, 3, on_a_ring), 0);
    assert_int_equal(search(2, 128, 1024, 1, with_lost_products), 0);
}

static void clamped_values_are_ranked_exactly(void **state) {
    (void)state;
    search(30, 1000, 2, 3, beyond_half_precision);
    search(30, 1000, 20, 3, beyond_half_precision);
}

static void overflowing_queries_are_searched_by_brute_force(void **state) {
    (void)state;
    assert_int_equal(search(40, 3000, 20, 2, with_copies), 5);
    assert_int_equal(search(230, 1000, 7, 1, identical), 230);
    assert_int_equal(search(3, 2000, 4, 40, identical), 3);
}

static void queries_beyond_the_lists_take_further_launches(void **state) {
    (void)state;
    wmk_knn_job shape = {2, 300, 1400, 8, 1, 2};
    assert_int_equal(search_with(shape, with_copies, 1), 75);
}

static size_t scratch_for(wmk_knn_job job) {
    float *unused = on_device(sizeof(float));
    job.query_values = job.point_values = job.distances = unused;
    job.indices = (int64_t *)unused;
    size_t bytes = 0;
    int error = wmk_knn_filter(&job, (wmk_knn_filter_options){0}, NULL, &bytes, NULL);
    free_device_memory();
    return error == 0 ? bytes : 0;
}

static void scratch_memory_is_bounded(void **state) {
    (void)state;
    search(1, 1, 1, 1, uniform);
    const size_t points = 1000000;
    size_t packed_points = points * (128 * 2 + 4);
    for (size_t queries = 1; queries <= 100000000; queries *= 10) {
        for (size_t k = 1; k <= 10000; k *= 10) {
            assert_in_range(scratch_for((wmk_knn_job){3, queries, points, 128, k, 2}),
                            packed_points, packed_points + (600 << 20));
        }
    }
    assert_in_range(scratch_for((wmk_knn_job){1, 1, points, 8, 200000, 2}), 1, 250 << 20);
    assert_int_equal(scratch_for((wmk_knn_job){1, 5, 5, 8, (1 << 21) + 1, 2}), 0);
    assert_int_equal(scratch_for((wmk_knn_job){1, 5, 5, 8, 1, 1}), 0);
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(random_shapes),
        TEST(sizes_around_a_tile),
        TEST(lists_beyond_the_registers),
        TEST(k_may_be_a_large_part_of_the_cloud),
        TEST(large_k),
        TEST(ordinary_data_needs_no_brute_force),
        TEST(a_sample_of_sorted_points_is_fair),
        TEST(near_ties_are_ranked_exactly),
        TEST(clamped_values_are_ranked_exactly),
        TEST(overflowing_queries_are_searched_by_brute_force),
        TEST(queries_beyond_the_lists_take_further_launches),
        TEST(scratch_memory_is_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
