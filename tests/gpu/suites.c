/* The built-in suites, through the warpmark program. */
#include "on_gpu.h"

#define EDGES "0,1,31,32,33,255,256,257,1021"

static void expect_checked(const char *selection) {
    outcome result = expect_exit(0, "warpmark check --require-gpu %s", selection);
    assert_contains(result.output, " ok");
    assert_lacks(result.output, "unchecked");
}

static void suites_pass_at_edge_sizes(void **state) {
    (void)state;
    expect_checked("copy spin --axis points=" EDGES " --axis every=1,3");
    expect_checked("accumulate --axis samples=0,1,33,257,4099 --axis per_ray=1,7,5000");
    expect_checked(
        "'knn/*/batch=1' --axis queries=0,1,33 --axis points=0,1,257 --axis k=8 --axis dims=3");
    expect_checked(
        "knn --axis batch=3 --axis queries=33 --axis points=257 --axis spread=clustered,ragged,"
        "offset,outliers,duplicates,sphere,lidar,lidar_scan");
    expect_checked("transfer --axis bytes=" EDGES ",100003 --axis chunks=1,7");
    expect_checked(
        "splat --axis gaussians=0,1,257 --axis width=0,17,64 --axis height=33 --axis visible=0,1");
    expect_checked("workspace --axis batch=0,257 --axis sizes=growing --axis streams=3");
}

static void a_point_too_large_for_the_device_is_skipped(void **state) {
    (void)state;
    outcome result =
        expect_exit(0, "warpmark check --require-gpu copy/tuned --axis points=2^40 --axis every=1");
    assert_contains(result.output, "needs 79164837199872 bytes (72.0 TiB) of device memory");
}

static void the_examples_are_right(void **state) {
    (void)state;
    const char *const programs[] = {"example_suites", "example_c", "example_cublas"};
    for (size_t i = 0; i < LENGTH(programs); i++) {
        if (i > 1 && !is_available("type example_cublas", "cuBLAS")) {
            skip();
        }
        outcome result =
            expect_exit(0, "%s run --require-gpu --rounds 1 --no-charts --strict", programs[i]);
        assert_lacks(result.output, "skipped");
        assert_lacks(result.output, "unchecked");
    }
}

static void every_gpu_or_this_process_can_do_a_run(void **state) {
    (void)state;
    expect_exit(
        0, "warpmark run spin/kernel --require-gpu --rounds 2 --no-charts --device all --out all");
    expect_exit(
        0, "warpmark run spin/kernel --require-gpu --rounds 2 --no-charts --in-process --out here");
    assert_case(load_run("all"), "spin/kernel/cycles=2000", STATUS_OK, NULL);
    assert_case(load_run("here"), "spin/kernel/cycles=2000", STATUS_OK, NULL);
    assert_contains(expect_exit(2, "warpmark run spin --device 0,1000").errors, "no device 1000");
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(suites_pass_at_edge_sizes), TEST(a_point_too_large_for_the_device_is_skipped),
        TEST(the_examples_are_right), TEST(every_gpu_or_this_process_can_do_a_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
