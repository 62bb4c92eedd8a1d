/* `tune` on the fake GPU, whose times are exact. */
#include "fake_testing.h"
#include "tune_testing.h"

#define TUNE "fake_gpu tune --require-gpu --no-charts --cache hot --rounds 2 --out t "
#define WITH_NVRTC "export WARPMARK_CACHE=cache WARPMARK_NVRTC=\"$BUILT/libfake_nvrtc.so\"; "

static void each_point_gets_its_best_with_ties_and_the_gain(void **state) {
    (void)state;
    const char *table = expect_exit(0, TUNE "tunable").output;
    const cJSON *found = load_json("t/summary.json");
    assert_near(json_number(found, "trials"), 2 * 54, 0);
    assert_string_equal(json_text(found, "gpu"), FAKE_MODEL);
    const cJSON *best = row_of(found, "best", 1);
    assert_string_equal(json_text(best, "case"), "tunable/sloped/size=8");
    assert_string_equal(parameter_of(best, "tile"), "8");
    assert_near(json_number(best, "time_ns"), 10000, 0);
    assert_near(json_number(best, "gain"), 2.5, 0);
    assert_true(json_number(best, "gain_low") > 2.4 && json_number(best, "gain_high") < 2.6);
    assert_near(json_number(best, "ties"), 1, 0);
    assert_contains(table, "Gain over the default: 2.500x");

    const cJSON *tuned = row_of(found, "cases", 1);
    assert_string_equal(json_text(row_of(tuned, "sensitivity", 0), "parameter"), "depth");
    assert_near(json_number(row_of(tuned, "sensitivity", 0), "max_ratio"), 1.8, 0);
    assert_near(json_number(row_of(tuned, "sensitivity", 2), "max_ratio"), 1, 0);

    /* Untuned, `fixed` would win. */
    const cJSON *at = row_of(found, "points", 0);
    assert_string_equal(json_text(at, "winner"), "sloped");
    assert_near(json_number(row_of(at, "variants", 0), "default_time_ns"), 19000, 0);
    assert_near(json_number(row_of(at, "variants", 1), "ratio"), 1.2, 0);

    /* It is the best at neither point. */
    const cJSON *overall = row_of(found, "overall", 0);
    assert_string_equal(parameter_of(overall, "tile"), "5");
    assert_near(json_number(overall, "worst_ratio"), 1.3, 0);
    assert_near(json_number(overall, "default_worst_ratio"), 2.5, 0);
    expect_exit(0, RUN "tunable/sloped --tuned t/overall.json");
    assert_time(load_run("r"), "tunable/sloped/size=2", 13000);
}

static void a_model_finds_the_optimum_of_a_large_space(void **state) {
    (void)state;
    expect_exit(0, TUNE "tune_wide --trials 120");
    const cJSON *tuned = first_case("t");
    assert_near(json_number(tuned, "configurations"), 10000, 0);
    assert_near(json_number(tuned, "trials"), 120, 0);
    assert_near(json_number(row_of(tuned, "leaders", 0), "time_ns"), 10000, 0);
    assert_true(json_number(row_of(tuned, "sensitivity", 3), "tried") > 0);
    assert_contains(
        expect_exit(0, "fake_gpu tune --replay t/trials/tune_wide,bowl,mirrored=0.csv").output,
        "tried: 120 of 120");
    /* A search that is cut in two makes the same trials. */
    expect_exit(0, "cp -r t whole; sed -i '52,$d' t/journal.jsonl;" TUNE "--resume");
    assert_string_equal(read_file("t/trials/tune_wide,bowl,mirrored=0.csv"),
                        read_file("whole/trials/tune_wide,bowl,mirrored=0.csv"));
}

/* No point's leaders come near the compromise, whose worst ratio is 1.27. */
static void one_configuration_for_all_points_is_searched_for(void **state) {
    (void)state;
    const char *progress = expect_exit(0, TUNE "tune_wide --axis mirrored=0,1").errors;
    assert_contains(progress, "timed 1 of 2 points, about ");
    const cJSON *found = load_json("t/summary.json");
    assert_near(json_number(found, "trials"), 400, 0);
    assert_in_range(json_number(row_of(found, "cases", 0), "extra_trials"), 1, 100);
    assert_near(json_number(row_of(found, "overall", 0), "worst_ratio"), 1.27, 0.06);
    expect_exit(0, "rm -r t;" TUNE "tune_wide --axis mirrored=0,1 --trials 16");
    assert_in_range(json_number(first_case("t"), "extra_trials"), 1, 16);
}

static long first_number_in(const char *path, int column) {
    return strtol(expect_exit(0, "head -1 %s | cut -d' ' -f%d", path, column).output, NULL, 10);
}

static void neither_luck_nor_a_warned_time_wins(void **state) {
    (void)state;
    assert_contains(expect_exit(0, TUNE "tune_kinds/misleading").output,
                    "Warning: its gpu time leaves");
    const cJSON *tuned = first_case("t");
    const cJSON *lucky = row_with(tuned, "leaders", "kind", "lucky");
    assert_near(json_number(lucky, "trial_time_ns"), 7000, 0);
    assert_near(json_number(lucky, "time_ns"), 11000, 0);
    assert_false(json_true(row_with(tuned, "leaders", "kind", "busy_cpu"), "best"));
    assert_true(json_true(row_with(tuned, "leaders", "kind", "good"), "best"));
    assert_contains(read_file("t/tuned.h"), "{\"Fake GPU\", {\"good\"}}");
    assert_true(json_number(tuned, "dropped") >= 1);
    assert_true(first_number_in("slow.calls", 1) < first_number_in("lucky.calls", 1) - 6);
}

static void a_fault_costs_only_its_trial(void **state) {
    (void)state;
    expect_exit(0, TUNE "tune_kinds/failing");
    const cJSON *tuned = first_case("t");
    expect_failure(tuned, "kind", "wrong", "wrong", "y[0] is");
    expect_failure(tuned, "kind", "illegal", "error", "cudaErrorIllegalAddress");
    expect_failure(tuned, "kind", "wrong_in_round", "wrong", "of round 2; its trial had passed");
    assert_string_equal(parameter_of(row_of(tuned, "leaders", 0), "kind"), "good");
    assert_contains(read_file("t/trials/tune_kinds,failing.csv"), "wrong_in_round,\n");
}

static void a_launch_that_is_refused_keeps_the_worker(void **state) {
    (void)state;
    expect_exit(0, TUNE "tune_kinds/unlaunched");
    expect_failure(first_case("t"), "kind", "too_many_threads", "error", "InvalidConfiguration");
    long worker = first_number_in("too_many_threads.calls", 2);
    assert_int_equal(first_number_in("good.calls", 2), worker);
    assert_int_equal(first_number_in("slow.calls", 2), worker);
}

static void a_configuration_that_blocks_is_timed_without_the_gate(void **state) {
    (void)state;
    expect_exit(0, TUNE "tune_kinds/blocking");
    assert_near(json_number(row_with(first_case("t"), "leaders", "kind", "blocks"), "time_ns"),
                7000, 0);
}

static void work_in_prepare_is_a_warning_as_in_a_run(void **state) {
    (void)state;
    expect_exit(0, TUNE "tune_precomputed");
    assert_near(json_number(first_case("t"), "failed"), 0, 0);
    assert_contains(json_text(row_of(first_case("t"), "leaders", 1), "warning"),
                    "prepare works on");
}

static void a_disturbed_tuning_says_so(void **state) {
    (void)state;
    outcome result = expect_exit(0, "FAKE_NVML_PROCESSES=1 " TUNE "tune_kinds/unlaunched");
    assert_contains(result.errors, "round 1 is taken again");
    assert_contains(result.output, "times may be off, since another process used the GPU");
}

static void a_table_holds_several_gpus(void **state) {
    (void)state;
    expect_exit(0, TUNE "tunable/sloped/size=8 && mv t first");
    expect_exit(0,
                "FAKE_GPUS='B \"*/ ?\?/' " TUNE "tunable/sloped/size=2 --merge first/tuned.json");
    assert_int_equal(count_of(load_json("t/tuned.json"), "tuned"), 2);
    assert_contains(read_file("t/tuned.h"), "{\"B \\042\\052\\057 \\077\\077\\057\", 2, {2, 3,");
    expect_exit(0, "FAKE_GPUS='Fake GPU,Fake GPU' " RUN
                   "tunable/sloped --tuned t/tuned.json --device all");
    const case_result *small = case_in(load_run("r"), "tunable/sloped/size=2");
    assert_string_equal(small->parameters, "tile=8 depth=3 unused=a");
    assert_near(small->estimate.time.value, 16000, 0);
    outcome other = expect_exit(0, RUN_WITH("FAKE_GPUS=C") "tunable/sloped --tuned t/tuned.json");
    assert_contains(other.errors, "was tuned on Fake GPU, and this is C");
    assert_time(load_run("r"), "tunable/sloped/size=2", 10000);
    assert_contains(expect_exit(2, TUNE "--resume").errors, "cannot go on with Fake GPU");
}

static void ab_takes_a_table_for_each_program(void **state) {
    (void)state;
    expect_exit(0, TUNE "tunable/sloped/size=8");
#define AB "fake_gpu ab fake_gpu fake_gpu tunable/sloped/size=8 --cache hot --rounds 2 --confirm 2 "
    expect_exit(0, AB "--tuned t/tuned.json --out both");
    assert_time(load_run("both/base"), "tunable/sloped/size=8", 10000);
    const char *report = expect_exit(1, AB "--tuned t/tuned.json --tuned default").output;
    assert_contains(report, "parameters tile=8 depth=3 unused=a -> tile=1 depth=1 unused=a");
    assert_contains(report, "--tuned=t/tuned.json --tuned=default");
    assert_lacks(report, "the same program");
    assert_contains(expect_exit(2, AB "--tuned a --tuned b --tuned c").errors, "each of the 2");
    assert_contains(expect_exit(2, AB "--tuned absent.json").errors, "absent.json");
}

static long compilations(void) {
    return strtol(expect_exit(0, "wc -l <compilations; : >compilations").output, NULL, 10);
}

static void sources_are_compiled_once_and_failures_listed(void **state) {
    (void)state;
    write_file("kernel.cu", "error -DEXTRA_NS=1000\ncrash -DEXTRA_NS=5000\nhang -DEXTRA_NS=6000\n");
    expect_exit(0, WITH_NVRTC TUNE "tune_compiled/file --jobs 3 --timeout 3");
    const cJSON *tuned = first_case("t");
    assert_near(json_number(row_of(tuned, "leaders", 0), "time_ns"), SCALE_NS + 2000, 0);
    assert_near(json_number(tuned, "failed"), 9, 0);
    expect_failure(tuned, "EXTRA_NS", "1000", "error", "does not compile: kernel.cu(2): error: as");
    expect_failure(tuned, "EXTRA_NS", "5000", "error", "the compiler was killed by signal 6");
    expect_failure(tuned, "EXTRA_NS", "6000", "error", "within the timeout of 3 s");
    expect_failure(tuned, "EXTRA_NS", "2000", "error", "200000 bytes of dynamic shared memory");
    assert_contains(read_file("compilations"),
                    "-DSHARED=60000 -DSCALE=2.0 --use_fast_math -I headers");
    assert_int_equal(compilations(), 8);
    expect_exit(0, WITH_NVRTC RUN "tune_compiled/file --tuned t/tuned.json");
    assert_time(load_run("r"), "tune_compiled/file", SCALE_NS + 2000);
    assert_int_equal(compilations(), 0);
}

static void the_cache_follows_headers_and_survives_damage(void **state) {
    (void)state;
    expect_exit(0, "mkdir headers; echo '#  include <a.h>' >kernel.cu;"
                   "echo '#include \"b.h\"' >headers/a.h; echo '#include \"a.h\"' >headers/b.h");
    const char *const changes[] = {"true", "echo >>headers/b.h", "echo >>kernel.cu",
                                   "truncate -s -1 cache/nvrtc/*"};
    for (size_t i = 0; i < LENGTH(changes); i++) {
        expect_exit(0, WITH_NVRTC "%s; rm -rf r;" RUN "tune_compiled/file --rounds 2", changes[i]);
        assert_int_equal(compilations(), 1);
    }
    expect_exit(0, WITH_NVRTC TUNE "tune_compiled/file --trials 2; echo >>headers/b.h");
    assert_contains(expect_exit(2, WITH_NVRTC TUNE "--resume").errors, "source has changed");
}

static void what_a_source_lacks_is_named(void **state) {
    (void)state;
    assert_contains(expect_exit(2, TUNE "tune_compiled/file").errors,
                    "there is no source kernel.cu in");
    expect_exit(1, WITH_NVRTC RUN "tune_compiled");
    assert_case(load_run("r"), "tune_compiled/file", STATUS_ERROR, "there is no source");
    assert_case(load_run("r"), "tune_compiled/misnamed", STATUS_ERROR, "has no kernel walk");
    assert_contains(expect_exit(3, "WARPMARK_NVRTC=/absent " TUNE "tune_compiled/misnamed").errors,
                    "fake_gpu: cannot load NVRTC");
    assert_contains(
        expect_exit(2, WITH_NVRTC "touch f; WARPMARK_CACHE=f " TUNE "tune_compiled/misnamed")
            .errors,
        "WARPMARK_CACHE can move");
    assert_contains(expect_exit(3, "FAKE_GPUS= fake_gpu tune tune_wide").errors, "no GPU");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_point_gets_its_best_with_ties_and_the_gain),
        TEST(a_model_finds_the_optimum_of_a_large_space),
        TEST(one_configuration_for_all_points_is_searched_for),
        TEST(neither_luck_nor_a_warned_time_wins),
        TEST(a_fault_costs_only_its_trial),
        TEST(a_launch_that_is_refused_keeps_the_worker),
        TEST(a_configuration_that_blocks_is_timed_without_the_gate),
        TEST(work_in_prepare_is_a_warning_as_in_a_run),
        TEST(a_disturbed_tuning_says_so),
        TEST(a_table_holds_several_gpus),
        TEST(ab_takes_a_table_for_each_program),
        TEST(sources_are_compiled_once_and_failures_listed),
        TEST(the_cache_follows_headers_and_survives_damage),
        TEST(what_a_source_lacks_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
