/* The warpmark program with the GPU hidden, so that these tests are the same on every machine. */
#include "testing.h"

#define NO_GPU "CUDA_VISIBLE_DEVICES= warpmark "

static void without_a_gpu_the_quick_preset_times_the_host_and_says_so(void **state) {
    (void)state;
    outcome result = expect_exit(0, NO_GPU "run --preset quick --rounds 1 --no-charts --out r");
    assert_contains(result.output, "Only host variants ran, on the CPU (no GPU");
    assert_contains(result.errors, "round 1 of 1");
    assert_lacks(result.errors, "\r");
    const run *loaded = load_run("r");
    for (case_span rest = loaded->cases, suite; span_take_suite(&rest, &suite);) {
        size_t timed = 0;
        for (size_t i = 0; i < suite.count; i++) {
            const case_result *each = suite.items[i];
            if (each->runs_on == ON_GPU) {
                assert_case(loaded, each->id, STATUS_SKIPPED, "no GPU");
            } else if (case_has_time(each)) {
                assert_true(each->metric == METRIC_WALL && each->checked == CHECKED_FULL);
                assert_true(isnan(each->speedup.value) && isnan(each->limit_fraction));
                timed++;
            }
        }
        assert_true(timed > 0);
    }
    const cJSON *saved = load_json("r/run.json");
    assert_true(cJSON_IsNull(json_get(saved, "gpu")) && cJSON_IsNull(json_get(saved, "timer")));
}

static void the_files_keep_the_contract(void **state) {
    (void)state;
    expect_exit(0, NO_GPU "run spin --rounds 3 --no-charts");
    expect_exit(0, "mv results/local/2* r");
    const char *timings = read_file("r/timings.csv");
    assert_contains(
        timings,
        "case,suite,variant,status,metric,median_ns,ci_low_ns,ci_high_ns,rounds,samples,speedup,");
    assert_contains(timings,
                    ",note,axis.cycles\nspin/kernel/cycles=0,spin,kernel,skipped,gpu,,,,,,");
    assert_contains(read_file("r/samples.csv"), "case,round,time_ns\nspin/host/cycles=0,1,");
    const run *loaded = load_run("r");
    const cJSON *saved = load_json("r/run.json");
    const char *const keys[] = {"format_version", "command", "seed",   "commit",  "date",
                                "host",           "gpu",     "driver", "toolkit", "cub",
                                "compilers",      "timer",   "cache",  "clocks",  "ceilings"};
    for (size_t i = 0; i < LENGTH(keys); i++) {
        assert_non_null(json_get(saved, keys[i]));
    }
    const estimate *spin = &case_in(loaded, "spin/host/cycles=200000")->estimate;
    assert_true(spin->time.value >= 200000 && spin->time.low < spin->time.value &&
                spin->rounds == 3);
}

static void host_variants_pass_at_edge_sizes(void **state) {
    (void)state;
    expect_exit(
        0, NO_GPU
        "check {copy,knn,accumulate,splat,transfer}/host --axis points=0,1,33 --axis queries=0,5 "
        "--axis samples=0,1,257 --axis gaussians=0,31 --axis width=0,17 --axis height=20 --axis "
        "bytes=0,3");
    expect_exit(0, NO_GPU
                "check knn/host --axis points=40 --axis queries=9 --axis batch=3 --axis "
                "spread=clustered,ragged,offset,outliers,duplicates,sphere,lidar,lidar_scan");
}

static void a_required_gpu_that_is_missing_exits_3_and_leaves_nothing(void **state) {
    (void)state;
    assert_contains(expect_exit(3, NO_GPU "run spin --require-gpu --out r").errors, "no GPU");
    assert_false(file_exists(".", "r"));
    expect_exit(3, NO_GPU "check spin --require-gpu");
}

static void an_unusable_driver_exits_3(void **state) {
    (void)state;
    if (shell("test -d \"$BUILT/unusable_driver\"").status != 0) {
        skip();
    }
    outcome result =
        expect_exit(3, "LD_LIBRARY_PATH=$BUILT/unusable_driver warpmark run spin --out r");
    assert_contains(result.errors, "NVIDIA driver");
    assert_false(file_exists(".", "r"));
}

static void a_terminal_gets_one_changing_line(void **state) {
    (void)state;
    outcome result =
        expect_exit(0, "TERM=xterm script -qec '" NO_GPU
                       "run spin --axis cycles=9000000:9000009 --rounds 2 --no-charts' /dev/null");
    assert_contains(result.output, "\r\033[Kround 2 of 2: ");
    assert_contains(result.output, " s left");
}

static void a_run_under_a_profiler_is_marked(void **state) {
    (void)state;
    outcome result = expect_exit(0, "NSYS_PROFILING_SESSION_ID=1 " NO_GPU
                                    "run spin --rounds 1 --no-charts --out r");
    assert_contains(result.output, "made under nsys");
    assert_string_equal(load_run("r")->info.profiled_by, "nsys");
}

/* The listener logs each range with those round it. Untimed calls depend on how long a call takes,
 * so tests/fake checks their ranges, on its exact clock. */
static void nvtx_ranges_nest_from_suite_to_phase(void **state) {
    (void)state;
    if (shell("test -e \"$BUILT/libnvtx_listener.so\"").status != 0) {
        skip();
    }
    expect_exit(0, "NVTX_INJECTION64_PATH=$BUILT/libnvtx_listener.so features run in_place/triple "
                   "--rounds 1 --no-charts");
    assert_string_equal(shell("awk '!/untimed call/ && !seen[$0]++' ranges").output,
                        "warpmark|in_place\n"
                        "warpmark|in_place|in_place/triple\n"
                        "warpmark|in_place|in_place/triple|set-up\n"
                        "warpmark|in_place|in_place/triple|check\n"
                        "warpmark|in_place|in_place/triple|check|call\n"
                        "warpmark|in_place|in_place/triple|check|call|front\n"
                        "warpmark|in_place|in_place/triple|check|call|back <`id`>\n"
                        "warpmark|in_place|in_place/triple|warm-up\n"
                        "warpmark|in_place|in_place/triple|warm-up|call\n"
                        "warpmark|in_place|in_place/triple|warm-up|call|front\n"
                        "warpmark|in_place|in_place/triple|warm-up|call|back <`id`>\n"
                        "warpmark|in_place|in_place/triple|measure\n"
                        "warpmark|in_place|in_place/triple|measure|call\n"
                        "warpmark|in_place|in_place/triple|measure|call|front\n"
                        "warpmark|in_place|in_place/triple|measure|call|back <`id`>\n");
}

static void a_bundle_runs_from_anywhere_on_its_own_libraries(void **state) {
    (void)state;
    expect_exit(0, "'" SOURCE_FOLDER
                   "/scripts/bundle' --out b \"$BUILT/warpmark\" && mv b 'moved here'");
    assert_contains(expect_exit(0, "ldd 'moved here/warpmark' | grep libcsv").output,
                    "moved here/lib/libcsv");
    expect_exit(0, "'moved here/warpmark' run spin/host --rounds 1 --no-charts");
    assert_contains(expect_exit(2, "'" SOURCE_FOLDER "/scripts/bundle' --out results").errors,
                    "other than a bundle");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(without_a_gpu_the_quick_preset_times_the_host_and_says_so),
        TEST(the_files_keep_the_contract),
        TEST(host_variants_pass_at_edge_sizes),
        TEST(a_required_gpu_that_is_missing_exits_3_and_leaves_nothing),
        TEST(an_unusable_driver_exits_3),
        TEST(a_terminal_gets_one_changing_line),
        TEST(a_run_under_a_profiler_is_marked),
        TEST(nvtx_ranges_nest_from_suite_to_phase),
        TEST(a_bundle_runs_from_anywhere_on_its_own_libraries),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
