#include "knn/tiles.h"
#include "knn_search.h"

typedef enum cloud_kind {
    UNIFORM,
    ON_A_LATTICE,
    WITH_NAN_AND_INFINITY,
    RAGGED,
    CLUSTERED,
    KINDS
} cloud_kind;

enum { VARIANTS = 7, TUNED = 6 };

static int in_small_groups(const wmk_knn_job *job, wmk_stream stream) {
    return wmk_knn_registers_with(job, 8, 4, stream);
}

static int in_large_groups(const wmk_knn_job *job, wmk_stream stream) {
    return wmk_knn_registers_with(job, 128, 16, stream);
}

static int launch(int variant, const wmk_knn_job *job) {
    __typeof__(wmk_knn_generic) *plain[] = {wmk_knn_generic,     wmk_knn_specialized_dims,
                                            wmk_knn_specialized, wmk_knn_registers,
                                            in_small_groups,     in_large_groups};
    if (variant != TUNED) {
        return plain[variant](job, NULL);
    }
    size_t bytes = 0;
    int error = wmk_knn_tuned(job, NULL, &bytes, NULL);
    return error != 0 ? error : wmk_knn_tuned(job, on_device(bytes), &bytes, NULL);
}

/* A small lattice far from the origin gives many duplicates and ties. */
static float *make_cloud(size_t count, cloud_kind kind) {
    const float special[] = {NAN, INFINITY, -INFINITY, 1e30F};
    float *values = random_floats(count, 0, 1);
    for (size_t i = 0; i < count; i++) {
        if (kind == ON_A_LATTICE) {
            values[i] = 5000 + floorf(6 * values[i]);
        } else if (kind == CLUSTERED) {
            values[i] += 100 * (float)random_below(2);
        } else if (kind == WITH_NAN_AND_INFINITY && random_below(100) == 0) {
            values[i] = special[random_below(LENGTH(special))];
        }
    }
    return values;
}

static wmk_knn_job with_values(wmk_knn_job host, cloud_kind kind) {
    host.query_values = make_cloud(host.batch * host.queries * host.dims, kind);
    host.point_values = make_cloud(host.batch * host.points * host.dims, kind);
    if (kind == RAGGED) {
        make_ragged(&host);
    }
    return host;
}

/* Runs the variants from `first_variant` on, and returns how many support the shape. */
static int search(wmk_knn_job shape, cloud_kind kind, int first_variant) {
    wmk_knn_job host = with_values(shape, kind);
    wmk_knn_job job = solve_and_upload(&host);
    int covered = 0;
    for (int variant = first_variant; variant < VARIANTS; variant++) {
        allocate_results(&job);
        int error = launch(variant, &job);
        if (error != WMK_UNSUPPORTED) {
            assert_cuda(error);
            assert_neighbors(for_this_test(text_format("variant %d, kind %d", variant, (int)kind)),
                             &host, &job);
            covered++;
        }
    }
    free_device_memory();
    return covered;
}

static void sizes_around_a_warp_and_a_block(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(EDGE_SIZES); i++) {
        assert_int_equal(search((wmk_knn_job){1, 5, EDGE_SIZES[i], 3, 4, 2}, UNIFORM, 0), VARIANTS);
        assert_int_equal(search((wmk_knn_job){1, EDGE_SIZES[i], 9, 2, 3, 2}, UNIFORM, 0), VARIANTS);
    }
    assert_int_equal(search((wmk_knn_job){0, 5, 5, 3, 4, 2}, UNIFORM, 0), VARIANTS);
    assert_int_equal(search((wmk_knn_job){2, 5, 5, 3, 0, 2}, UNIFORM, 0), VARIANTS);
}

static void random_shapes(void **state) {
    (void)state;
    const uint64_t dims[] = {1, 2, 3, 4, 5, 8, 16, 17, 32, 67};
    const uint64_t ks[] = {1, 2, 7, 16, 31, 32, 33, 100};
    for (int trial = 0; trial < 40; trial++) {
        wmk_knn_job shape = {1 + random_below(4),
                             1 + random_below(80),
                             random_below(700),
                             dims[random_below(LENGTH(dims))],
                             ks[random_below(LENGTH(ks))],
                             1 + (int)random_below(2)};
        assert_true(search(shape, (cloud_kind)(trial % KINDS), 0) >= 2);
    }
}

static void a_small_tree_sorts_its_clusters_again(void **state) {
    (void)state;
    const wmk_knn_job shape = {1, 4001, 4019, 3, 8, 2};
    assert_true(wmk_knn_tuned_prunes(&shape));
    assert_int_equal(search(shape, CLUSTERED, TUNED), 1);
}

static void few_queries_and_large_k_avoid_brute_force(void **state) {
    (void)state;
    const wmk_knn_job clouds[] = {
        {1, 256, 32768, 3, 16, 2}, {13, 56, 52030, 2, 30, 2}, {1, 2048, 16384, 3, 2468, 2}};
    for (size_t i = 0; i < LENGTH(clouds); i++) {
        assert_true(wmk_knn_tuned_prunes(&clouds[i]));
    }
    if (!wmk_knn_tuned_filters(&(wmk_knn_job){1, 10000, 1000000, 128, 10, 2})) {
        skip(); /* the GPU is older than compute capability 8.0 */
    }
    assert_true(wmk_knn_tuned_filters(&(wmk_knn_job){1, 124, 1011321, 256, 1, 2}));
    assert_true(wmk_knn_tuned_filters(&(wmk_knn_job){1, 2555, 286102, 32, 1400, 2}));
}

static size_t scratch_for_tiles(const wmk_knn_job *job, wmk_knn_tile_options options) {
    size_t bytes = 0;
    assert_cuda(wmk_knn_tiles(job, options, NULL, &bytes, NULL));
    return bytes;
}

static void search_tiles(wmk_knn_job shape, cloud_kind kind, wmk_knn_tile_options options) {
    wmk_knn_job host = with_values(shape, kind);
    wmk_knn_job job = solve_and_upload(&host);
    allocate_results(&job);
    size_t bytes = scratch_for_tiles(&job, options);
    assert_cuda(wmk_knn_tiles(&job, options, on_device(bytes), &bytes, NULL));
    assert_neighbors(
        for_this_test(text_format("%d per warp, splits %d, kind %d", options.warp_queries,
                                  options.splits_points, (int)kind)),
        &host, &job);
    free_device_memory();
}

/* Some of the splits have fewer than k points. */
static void tiles_with_each_option(void **state) {
    (void)state;
    const uint64_t ks[] = {5, 32, 33, 64, 129, 700, 1500};
    for (int trial = 0; trial < 4 * (int)LENGTH(ks); trial++) {
        wmk_knn_job shape = {1 + random_below(2), 1 + random_below(9), 500 + random_below(2000),
                             1 + random_below(6), ks[trial / 4],       1 + (int)random_below(2)};
        search_tiles(shape, (cloud_kind)(trial % KINDS),
                     (wmk_knn_tile_options){trial % 4 < 2 ? 1 : 4, trial % 2 == 1});
    }
}

static void many_clouds_reuse_the_buffered_lists(void **state) {
    (void)state;
    int multiprocessors = 0;
    assert_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
    const wmk_knn_tile_options options = {1, true};
    void *memory = on_device(1);
    wmk_knn_job job = {
        35 * (size_t)multiprocessors, 9, 40, 2, 33, 2, memory, memory, {0}, {0}, memory, memory};
    wmk_knn_job larger = job;
    larger.batch *= 100;
    assert_int_equal(scratch_for_tiles(&larger, options), scratch_for_tiles(&job, options));
    search_tiles(job, RAGGED, options);
}

static void large_embeddings_are_filtered(void **state) {
    (void)state;
    const wmk_knn_job shape = {2, 1500, 12007, 70, 10, 2};
    if (!wmk_knn_tuned_filters(&shape)) {
        skip(); /* the GPU is older than compute capability 8.0 */
    }
    assert_int_equal(search(shape, RAGGED, TUNED), 1);
    assert_int_equal(search(shape, WITH_NAN_AND_INFINITY, TUNED), 1);
}

static void large_trees_find_what_brute_force_does(void **state) {
    (void)state;
    const wmk_knn_job shapes[] = {{1, 4001, 4019, 3, 8, 2},   {5, 1201, 1153, 2, 32, 1},
                                  {2, 161, 40009, 3, 33, 2},  {3, 3000, 3000, 1, 1, 2},
                                  {17, 1021, 1024, 3, 16, 2}, {40, 701, 521, 2, 5, 1},
                                  {1, 80, 100003, 3, 200, 1}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        assert_true(wmk_knn_tuned_prunes(&shapes[i]));
        for (int kind = 0; kind < KINDS; kind++) {
            assert_int_equal(search(shapes[i], (cloud_kind)kind, TUNED), 1);
        }
    }
}

static void large_searches_use_the_radix_sort(void **state) {
    (void)state;
    const wmk_knn_job shapes[KINDS] = {[UNIFORM] = {2, 13001, 8209, 3, 200, 2},
                                       [ON_A_LATTICE] = {1, 26003, 8192, 1, 200, 1},
                                       [WITH_NAN_AND_INFINITY] = {1, 26003, 8209, 2, 200, 2},
                                       [RAGGED] = {5, 5303, 8209, 3, 200, 1},
                                       [CLUSTERED] = {1, 26003, 8209, 3, 200, 2}};
    for (int kind = 0; kind < KINDS; kind++) {
        assert_true(wmk_knn_tuned_prunes(&shapes[kind]));
        assert_int_equal(search(shapes[kind], (cloud_kind)kind, TUNED), 1);
    }
}

static void large_lists_wide_tiles_and_split_points(void **state) {
    (void)state;
    const wmk_knn_job shapes[] = {{2, 333, 3001, 37, 5, 2}, {1, 700, 3001, 130, 40, 1},
                                  {1, 3, 50021, 4, 20, 2},  {2, 9, 20011, 5, 1024, 2},
                                  {1, 2, 1500, 4, 1025, 2}, {1, 4300, 700, 70, 130, 1}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        assert_false(wmk_knn_tuned_prunes(&shapes[i]) || wmk_knn_tuned_filters(&shapes[i]));
        assert_int_equal(search(shapes[i], (cloud_kind)(i % KINDS), TUNED), 1);
        assert_int_equal(search(shapes[i], RAGGED, TUNED), 1);
    }
}

static void large_tiles_with_full_and_partial_slices(void **state) {
    (void)state;
    assert_int_equal(search((wmk_knn_job){1, 1301, 20011, 40, 32, 1}, ON_A_LATTICE, TUNED), 1);
    assert_int_equal(search((wmk_knn_job){3, 1103, 16411, 19, 5, 1}, RAGGED, TUNED), 1);
}

static void invalid_jobs_are_refused(void **state) {
    (void)state;
    void *memory = on_device(1024);
    const wmk_knn_job valid = {1, 2, 2, 3, 1, 2, memory, memory, {0}, {0}, memory, memory};
    wmk_knn_job jobs[] = {valid, valid, valid, valid, valid};
    jobs[0].dims = 0;
    jobs[1].norm = 3;
    jobs[2].indices = NULL;
    jobs[3].point_lengths = (wmk_lengths){(int64_t[]){3}, memory};
    jobs[4].query_lengths = (wmk_lengths){(int64_t[]){-1}, memory};
    for (int variant = 0; variant < VARIANTS; variant++) {
        for (size_t i = 0; i < LENGTH(jobs); i++) {
            assert_int_equal(launch(variant, &jobs[i]), WMK_INVALID);
        }
    }
    free_device_memory();
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(sizes_around_a_warp_and_a_block),
        TEST(random_shapes),
        TEST(a_small_tree_sorts_its_clusters_again),
        TEST(few_queries_and_large_k_avoid_brute_force),
        TEST(tiles_with_each_option),
        TEST(many_clouds_reuse_the_buffered_lists),
        TEST(large_embeddings_are_filtered),
        TEST(large_trees_find_what_brute_force_does),
        TEST(large_searches_use_the_radix_sort),
        TEST(large_lists_wide_tiles_and_split_points),
        TEST(large_tiles_with_full_and_partial_slices),
        TEST(invalid_jobs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
