/* Wrong results, faults of the device, and too little of its memory. */
#include "fake_testing.h"

static void wrong_results_in_device_memory_are_found(void **state) {
    (void)state;
    expect_exit(1, RUN "mistaken");
    const run *loaded = load_run("r");
    assert_case(loaded, "mistaken/wrong", STATUS_WRONG, "y[0] is");
    assert_case(loaded, "mistaken/unwritten", STATUS_WRONG, "left y[999] unwritten");
    assert_case(loaded, "mistaken/overrun", STATUS_WRONG, "past the end of y");
    assert_case(loaded, "mistaken/spoils_input", STATUS_WRONG, "changed the input x");
    assert_time(loaded, "mistaken/last", SCALE_NS);
}

static void a_fault_costs_only_its_case(void **state) {
    (void)state;
    expect_exit(1, RUN "faulty torn_down --rounds 2");
    const run *loaded = load_run("r");
    const char *const errors[][2] = {
        {"faulty/illegal", "cudaErrorIllegalAddress"},
        {"faulty/illegal_later", "cudaErrorIllegalAddress"},
        {"faulty/illegal_release", "cudaErrorIllegalAddress"},
        {"faulty/too_many_threads", "cudaErrorInvalidConfiguration"},
        {"faulty/out_of_memory", "cudaErrorMemoryAllocation"},
        {"faulty/library_launch", "cudaErrorInvalidConfiguration"},
        {"faulty/library_allocation", "after cudaMalloc failed with cudaErrorMemoryAllocation"},
        {"torn_down/plain", "cudaErrorIllegalAddress"},
    };
    for (size_t i = 0; i < LENGTH(errors); i++) {
        assert_case(loaded, errors[i][0], STATUS_ERROR, errors[i][1]);
    }
    assert_time(loaded, "faulty/last", SCALE_NS);
    assert_int_equal(case_in(loaded, "faulty/last")->round_count, 2);
}

static void a_fault_stops_a_run_in_one_process(void **state) {
    (void)state;
    outcome result = expect_exit(1, RUN "faulty/{illegal,last} --in-process");
    assert_contains(result.errors, "may have damaged this process");
    assert_case(load_run("r"), "faulty/last", STATUS_UNFINISHED, NULL);
}

static void a_kernel_that_never_ends_times_out(void **state) {
    (void)state;
    expect_exit(1, RUN "stuck --timeout 0.1");
    assert_case(load_run("r"), "stuck/hangs", STATUS_TIMEOUT, "timeout of 0.1 s");
}

static void a_call_with_no_work_has_no_time(void **state) {
    (void)state;
    expect_exit(1, RUN "idle empty");
    const run *loaded = load_run("r");
    assert_case(loaded, "idle/nothing", STATUS_ERROR, "no work on the GPU");
    assert_case(loaded, "empty/nothing", STATUS_SKIPPED, "the outputs are empty");
}

static void what_does_not_fit_on_the_device_is_skipped(void **state) {
    (void)state;
    expect_exit(0, RUN "large");
    const run *loaded = load_run("r");
    assert_case(loaded, "large/plain/bytes=1073741824", STATUS_SKIPPED, "needs 1073749824 bytes");
    assert_case(loaded, "large/greedy/bytes=1", STATUS_SKIPPED, "of device memory");
    assert_time(loaded, "large/plain/bytes=1", SCALE_NS);
}

static void a_failure_in_the_harness_is_the_error_of_the_case(void **state) {
    (void)state;
    const char *const failing[] = {"cudaMemsetAsync", "cudaMemcpy", "cudaStreamCreate",
                                   "warpmark_harness_gate"};
    for (size_t i = 0; i < LENGTH(failing); i++) {
        expect_exit(1, RUN_WITH("FAKE_FAIL=%s=%d") "timed/plain", failing[i],
                    cudaErrorLaunchFailure);
        assert_case(load_run("r"), "timed/plain", STATUS_ERROR, "cudaErrorLaunchFailure");
    }
    expect_exit(1, RUN_WITH("") "unallocated");
    assert_case(load_run("r"), "unallocated/plain", STATUS_ERROR, "cudaErrorLaunchFailure");
}

static void a_device_that_allocates_nothing_is_unusable(void **state) {
    (void)state;
    outcome result =
        expect_exit(3, RUN_WITH("FAKE_FAIL=cudaMalloc=%d") "timed/plain", cudaErrorLaunchFailure);
    assert_contains(result.errors, "unusable: cudaErrorLaunchFailure");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(wrong_results_in_device_memory_are_found),
        TEST(a_fault_costs_only_its_case),
        TEST(a_fault_stops_a_run_in_one_process),
        TEST(a_kernel_that_never_ends_times_out),
        TEST(a_call_with_no_work_has_no_time),
        TEST(what_does_not_fit_on_the_device_is_skipped),
        TEST(a_failure_in_the_harness_is_the_error_of_the_case),
        TEST(a_device_that_allocates_nothing_is_unusable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
