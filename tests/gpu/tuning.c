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

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {TEST(template_and_run_time_parameters_are_tuned),
                                       TEST(each_fault_of_a_compiled_kernel_costs_one_trial)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
