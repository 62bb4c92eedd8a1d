/* `tune` on a device: precompiled kernels, and sources that NVRTC compiles. */
#include "on_gpu.h"
#include "tune_testing.h"

#define TUNE "WARPMARK_CACHE=cache gpu_tunable tune --no-charts --rounds 2 --axis n=100003 --out t "

static void template_and_run_time_parameters_are_tuned(void **state) {
    (void)state;
    expect_exit(0, TUNE "doubling/precompiled --trials 252");
    const cJSON *tuned = first_case("t");
    assert_near(json_number(tuned, "trials"), 252, 0);
    assert_near(json_number(tuned, "failed"), 36, 0);
    expect_failure(tuned, "threads", "2048", "error", "cudaErrorInvalid");
    expect_exit(0, "gpu_tunable run doubling/precompiled --axis n=100003 --rounds 1 --no-charts "
                   "--strict --tuned t/tuned.json --out r");
    const case_result *used = case_in(load_run("r"), "doubling/precompiled/n=100003");
    const cJSON *best = row_of(load_json("t/summary.json"), "best", 0);
    assert_near(used->kernels[0].block[0], strtod(parameter_of(best, "threads"), NULL), 0);
    assert_contains(used->kernels[0].name, TEXT("<%s>", parameter_of(best, "items")));
}

static void each_fault_of_a_compiled_kernel_costs_one_trial(void **state) {
    (void)state;
    if (strstr(shell(TUNE "doubling/compiled --timeout 2").errors, "cannot load NVRTC") != NULL) {
        skip();
    }
    const cJSON *tuned = first_case("t");
    expect_failure(tuned, "FAULT", "wrong", "wrong", "y[0] is");
    expect_failure(tuned, "FAULT", "illegal", "error", "cudaErrorIllegalAddress");
    expect_failure(tuned, "FAULT", "hangs", "timeout", "timeout of 2 s");
    expect_failure(tuned, "FAULT", "uncompiled", "error", "as asked");
    expect_failure(tuned, "FAULT", "too_many_threads", "error", "a block of 2048x1x1");
    assert_int_equal(count_of(tuned, "failures"), 5);
    assert_int_equal(count_of(tuned, "leaders"), 3);
}

#define ENTRY(n, fault)                                                                            \
    "{\"case\": \"doubling/compiled/n=" n "\", \"parameters\": {\"FAULT\": \"" fault "\"}}"

static const char *code_hash_at(const run *loaded, int n) {
    const case_result *used = case_in(loaded, TEXT("doubling/compiled/n=%d", n));
    assert_int_equal(used->kernel_count, 1);
    assert_non_null(used->kernels[0].code_hash);
    return used->kernels[0].code_hash;
}

/* The three kernels have one name, and large_shared changes only the launch. */
static void each_compiled_configuration_has_the_hash_of_its_own_code(void **state) {
    (void)state;
    write_file("table.json",
               TEXT("{\"format_version\": 1, \"tuned\": [%s, %s, %s]}", ENTRY("1000", "none"),
                    ENTRY("2000", "streaming"), ENTRY("3000", "large_shared")));
    outcome result = shell("WARPMARK_CACHE=cache gpu_tunable run doubling/compiled --axis "
                           "n=1000,2000,3000 --tuned table.json --rounds 1 --no-charts --out r");
    if (strstr(result.errors, "cannot load NVRTC") != NULL) {
        skip();
    }
    const run *loaded = load_run("r");
    assert_string_not_equal(code_hash_at(loaded, 1000), code_hash_at(loaded, 2000));
    assert_string_equal(code_hash_at(loaded, 1000), code_hash_at(loaded, 3000));
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(template_and_run_time_parameters_are_tuned),
        TEST(each_fault_of_a_compiled_kernel_costs_one_trial),
        TEST(each_compiled_configuration_has_the_hash_of_its_own_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
