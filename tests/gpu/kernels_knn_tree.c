/* The tree's orders, traversals and lists, at sizes far below those where `tuned` chooses them. One
 * warp per query would hide packets that prune nothing, so the tests also count those left to it.
 */
#include "knn/tree.h"
#include "knn_search.h"
#include "knn_spreads_host.h"

static const wmk_knn_tree_options BY_PACKET = {WMK_FINE_ORDER_WITH_QUERIES, true};

enum { DRAWS = 1 << 16 };

/* A row asks for some of its numbers several times. Those of its values need not repeat. */
static double next_random(const void *draws, uint32_t sequence, uint64_t index) {
    return sequence % 4 == 2 ? random_fraction()
                             : ((const float *)draws)[(sequence * 7001ULL + index) % DRAWS];
}

static float *make_rows(const wmk_knn_job *job, size_t per_cloud, const char *spread,
                        const float *draws, uint32_t sequence) {
    float *values = random_floats(job->batch * per_cloud * job->dims, 0, 1);
    if (knn_find_spread(spread) != NULL) {
        knn_fill(knn_find_spread(spread), &(knn_rows){values, job->batch * per_cloud, per_cloud,
                                                      job->dims, next_random, draws, sequence});
    }
    return values;
}

static wmk_knn_job with_values(wmk_knn_job job, const char *spread) {
    const float *draws = random_floats(DRAWS, 0, 1);
    job.query_values = make_rows(&job, job.queries, spread, draws, KNN_QUERY_SEQUENCE);
    job.point_values = make_rows(&job, job.points, spread, draws, KNN_POINT_SEQUENCE);
    return job;
}

typedef struct search_counts {
    uint32_t unfinished_packets;
    uint32_t split_clouds;
} search_counts;

static search_counts search(wmk_knn_job host, wmk_knn_tree_options options) {
    wmk_knn_job job = solve_and_upload(&host);
    job.query_values = host.query_values == host.point_values ? job.point_values : job.query_values;
    allocate_results(&job);
    search_counts *on_gpu = upload(&(search_counts){0}, sizeof *on_gpu);
    options.unfinished_packets = &on_gpu->unfinished_packets;
    options.split_clouds = &on_gpu->split_clouds;
    size_t bytes = 0;
    assert_cuda(wmk_knn_tree(&job, options, NULL, &bytes, NULL));
    assert_cuda(wmk_knn_tree(&job, options, on_device(bytes), &bytes, NULL));
    assert_neighbors(options.by_packet ? "by packet" : "by warp", &host, &job);
    search_counts counts = *(search_counts *)download(on_gpu, sizeof *on_gpu);
    free_device_memory();
    return counts;
}

static void add_special_values(const float *values, size_t count) {
    const float special[] = {NAN, INFINITY, -INFINITY, 1e30F, -3e38F, 1e18F, 1e-30F};
    for (size_t i = 0; i < count; i += 1 + random_below(100)) {
        ((float *)values)[i] = special[random_below(LENGTH(special))];
    }
}

static wmk_knn_job random_job(int trial, size_t max_queries, size_t k) {
    const char *const spreads[] = {"uniform", "clustered", "duplicates", "outliers", "offset"};
    wmk_knn_job job = {1 + random_below(2),
                       1 + random_below(max_queries),
                       1025 + random_below(900),
                       1 + random_below(3),
                       k,
                       1 + (int)random_below(2)};
    job = with_values(job, spreads[(size_t)trial % LENGTH(spreads)]);
    if (trial % 3 == 1) {
        make_ragged(&job);
    }
    if (trial % 4 == 2) {
        add_special_values(job.query_values, job.batch * job.queries * job.dims);
        add_special_values(job.point_values, job.batch * job.points * job.dims);
    }
    return job;
}

static void packets_of_random_shapes(void **state) {
    (void)state;
    const size_t ks[] = {1, 2, 4, 5, 8, 13, 16, 17, 24, 25, 32, 33, 48, 64, 96};
    for (int trial = 0; trial < (int)LENGTH(ks); trial++) {
        search(random_job(trial, 300, ks[trial]), BY_PACKET);
    }
}

static void buffered_lists_of_random_shapes(void **state) {
    (void)state;
    const size_t ks[] = {33, 34, 64, 65, 100, 129, 333, 700, 1024, 1025, 2500};
    for (int trial = 0; trial < (int)LENGTH(ks); trial++) {
        search(random_job(trial, 8, ks[trial]),
               (wmk_knn_tree_options){(wmk_tree_order)(trial % 4)});
    }
}

/* With k above the number of points, the list sorts exactly that many keys. */
static void lists_sort_any_number_of_keys(void **state) {
    (void)state;
    const size_t counts[] = {1, 63, 64, 65, 127, 128, 129, 256, 257, 385, 513, 769};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        search(with_values((wmk_knn_job){1, 2, counts[i], 2, 800, 2}, "uniform"),
               (wmk_knn_tree_options){WMK_COARSE_ORDER});
    }
}

static void sampled_orders_of_random_shapes(void **state) {
    (void)state;
    for (int trial = 0; trial < 10; trial++) {
        search(random_job(trial, 20, 1 + random_below(32)),
               (wmk_knn_tree_options){WMK_SAMPLED_ORDER});
    }
}

static void lists_beyond_shared_memory(void **state) {
    (void)state;
    search(with_values((wmk_knn_job){2, 2, 9001, 2, 4500, 2}, "duplicates"),
           (wmk_knn_tree_options){WMK_COARSE_ORDER});
}

static void a_cloud_may_search_itself(void **state) {
    (void)state;
    wmk_knn_job job = with_values((wmk_knn_job){1, 1100, 1100, 3, 3, 2}, "sphere");
    job.query_values = job.point_values;
    assert_int_equal(search(job, BY_PACKET).unfinished_packets, 0);
}

/* Squared distances of about 2^-140 are subnormal, and exact because the lattice is. */
static void tiny_and_tied_distances(void **state) {
    (void)state;
    wmk_knn_job job = with_values((wmk_knn_job){1, 70, 1100, 3, 9, 2}, "uniform");
    for (size_t i = 0; i < job.points * job.dims; i++) {
        ((float *)job.point_values)[i] = 0x1p-72F * (float)random_below(12);
        ((float *)job.query_values)[i % (job.queries * job.dims)] = job.point_values[i / 2];
    }
    search(job, BY_PACKET);
}

static void distant_queries_are_left_to_one_warp_each(void **state) {
    (void)state;
    assert_int_equal(
        search(with_values((wmk_knn_job){1, 31, 40009, 3, 32, 2}, "uniform"), BY_PACKET)
            .unfinished_packets,
        1);
}

/* Of 128. A packet that spans a jump of the curve is meant to be given up. */
enum { MAX_UNFINISHED = 8 };

static void large_clouds_of_any_spread_suit_packets(void **state) {
    (void)state;
    const char *const spreads[] = {"uniform", "clustered", "duplicates", "outliers",
                                   "offset",  "sphere",    "lidar",      "lidar_scan"};
    for (size_t i = 0; i < LENGTH(spreads); i++) {
        wmk_knn_job job = with_values((wmk_knn_job){1, 4096, 16384, 3, 8, 2}, spreads[i]);
        assert_in_range(search(job, BY_PACKET).unfinished_packets, 0, MAX_UNFINISHED);
    }
}

/* The outliers fill ten orders of magnitude. */
static void large_clouds_with_very_distant_points_suit_packets(void **state) {
    (void)state;
    wmk_knn_job job = with_values((wmk_knn_job){1, 4096, 16384, 3, 8, 2}, "uniform");
    for (size_t i = 0; i < job.points * job.dims; i++) {
        ((float *)job.point_values)[i] *=
            i / 3 % 20 == 0 ? (float)pow(10, (double)(i / 60 % 11)) : 1;
    }
    assert_in_range(search(job, BY_PACKET).unfinished_packets, 0, MAX_UNFINISHED);
}

/* Each copy's boxes tie with those of the others, and must not fill the queue. */
static void large_piles_of_copies_suit_packets(void **state) {
    (void)state;
    wmk_knn_job job = with_values((wmk_knn_job){1, 64, 40000, 3, 8, 2}, "uniform");
    for (size_t i = 3; i < job.points * job.dims; i++) {
        ((float *)job.point_values)[i] = job.point_values[i % 3];
    }
    job.query_values =
        memcpy((float *)job.query_values, job.point_values, job.queries * job.dims * sizeof(float));
    assert_int_equal(search(job, BY_PACKET).unfinished_packets, 0);
}

/* Clusters and copies get splitters, and the others the grid. */
static void large_clouds_choose_their_cells(void **state) {
    (void)state;
    const char *const spreads[] = {"uniform", "clustered", "duplicates", "outliers"};
    const size_t dims[] = {1, 3, 2, 3};
    for (size_t i = 0; i < LENGTH(spreads); i++) {
        wmk_knn_job job = with_values((wmk_knn_job){2, 9, 140009, dims[i], 7, 2}, spreads[i]);
        const wmk_knn_tree_options options = {WMK_COARSE_ORDER};
        assert_int_equal(search(job, options).split_clouds, i == 1 || i == 2 ? job.batch : 0);
        make_ragged(&job);
        add_special_values(job.point_values, job.batch * job.points * job.dims);
        search(job, options);
    }
}

static void large_trees_have_four_levels(void **state) {
    (void)state;
    wmk_knn_job job = with_values((wmk_knn_job){1, 20, 1100003, 3, 5, 2}, "uniform");
    search(job, (wmk_knn_tree_options){WMK_COARSE_ORDER});
    search(job, (wmk_knn_tree_options){WMK_SAMPLED_ORDER});
    search(job, BY_PACKET);
    job.k = 70;
    search(job, (wmk_knn_tree_options){WMK_FINE_ORDER});
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(packets_of_random_shapes),
        TEST(buffered_lists_of_random_shapes),
        TEST(lists_sort_any_number_of_keys),
        TEST(sampled_orders_of_random_shapes),
        TEST(lists_beyond_shared_memory),
        TEST(a_cloud_may_search_itself),
        TEST(tiny_and_tied_distances),
        TEST(distant_queries_are_left_to_one_warp_each),
        TEST(large_clouds_of_any_spread_suit_packets),
        TEST(large_clouds_with_very_distant_points_suit_packets),
        TEST(large_piles_of_copies_suit_packets),
        TEST(large_clouds_choose_their_cells),
        TEST(large_trees_have_four_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
