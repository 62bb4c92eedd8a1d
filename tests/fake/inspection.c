/* What the check pass learns through CUPTI, and what happens when CUPTI fails or is taken. */
#include <cupti_result.h>

#include "fake_testing.h"

static void a_kernel_is_described_without_those_of_the_harness(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/prepared --cache cold");
    const case_result *found = case_in(load_run("r"), "timed/prepared");
    assert_true(found->launches == 1 && found->copies == 0 && found->phase_count == 0);
    assert_true(found->allocations == 0 && found->synchronizations == 0);
    assert_near(found->peak_device_bytes, 2 * BUFFER_BYTES, 0);
    assert_int_equal(found->kernel_count, 1);
    const kernel_summary *kernel = found->kernels;
    assert_string_equal(kernel->name, "scale(float const*, float*, unsigned long, float)");
    assert_true(kernel->grid[0] == 4 && kernel->block[0] == 256 && kernel->registers == 16);
    assert_true(kernel->local_bytes == 0 && kernel->occupancy == 1);
    assert_near(kernel->time_ns, SCALE_NS + COLD_NS, 0);
}

static void work_is_grouped_by_phase_and_by_shape(void **state) {
    (void)state;
    expect_exit(0, RUN "inspected/phases");
    const case_result *found = case_in(load_run("r"), "inspected/phases");
    assert_true(found->launches == 5 && found->copies == 1);
    const phase_time phases[] = {{"other", SHORT_NS}, {"clear", 4}, {"scale", 4 * SCALE_NS}};
    assert_int_equal(found->phase_count, LENGTH(phases));
    for (size_t i = 0; i < LENGTH(phases); i++) {
        assert_string_equal(found->phases[i].name, phases[i].name);
        assert_near(found->phases[i].time_ns, phases[i].time_ns, 0);
    }
    assert_int_equal(found->kernel_count, 3);
    const kernel_summary *kernel = &found->kernels[1];
    assert_string_equal(kernel->phase, "scale");
    assert_true(kernel->launches == 3 && kernel->time_ns == 3 * SCALE_NS);
    assert_true(kernel->local_bytes == 128 && kernel->shared_bytes == 1024);
    assert_near(kernel->occupancy, 0.5, 0);
    assert_true(found->kernels[2].launches == 1 && found->kernels[2].grid[0] == 8);
}

/* An SM of compute capability 9.0 has 64 barriers. */
static void barriers_limit_occupancy(void **state) {
    (void)state;
    outcome result = expect_exit(0, RUN "barriers --explain");
    const run *loaded = load_run("r");
    const kernel_summary *kernel = case_in(loaded, "barriers/two")->kernels;
    assert_true(kernel->barriers == 2 && kernel->occupancy == 1);
    kernel = case_in(loaded, "barriers/all")->kernels;
    assert_true(kernel->barriers == 16 && kernel->occupancy == 0.25);
    assert_contains(result.output,
                    "25% against 100%, with 128 threads, 16 registers each, 16 barriers");
    assert_contains(result.output, "fewer barriers");
}

static void kernels_of_one_name_are_told_apart_by_their_modules(void **state) {
    (void)state;
    expect_exit(0, RUN "one_name");
    const run *loaded = load_run("r");
    const kernel_summary *first = case_in(loaded, "one_name/first")->kernels;
    const kernel_summary *second = case_in(loaded, "one_name/second")->kernels;
    assert_true(first->code_hash != NULL && second->code_hash != NULL);
    assert_string_not_equal(first->code_hash, second->code_hash);
    assert_true(first->barriers == 1 && second->barriers == 2);

    const case_result *both = case_in(loaded, "one_name/both");
    assert_int_equal(both->kernel_count, 2);
    assert_string_equal(both->kernels[0].code_hash, second->code_hash);
    assert_string_equal(both->kernels[1].code_hash, first->code_hash);
    assert_true(both->kernels[0].launches == 2 && both->kernels[0].local_bytes == 16);
    assert_true(both->kernels[1].launches == 1 && both->kernels[1].local_bytes == 8);

    const kernel_summary *winner = case_in(loaded, "one_name/autotuned")->kernels;
    assert_string_equal(winner->code_hash, second->code_hash);
    assert_near(winner->local_bytes, 16, 0);

    const kernel_summary *unknown = case_in(loaded, "one_name/by_runtime")->kernels;
    assert_true(unknown->code_hash == NULL && isnan(unknown->barriers));
}

static void memory_and_synchronizations_are_counted(void **state) {
    (void)state;
    outcome result = expect_exit(
        0, RUN "inspected/{scratch,downloads} blocking/{pair,synchronizes,allocates} --explain");
    assert_contains(result.output, "host synchronization: 2 waits for the GPU against 1");
    const run *loaded = load_run("r");
    const case_result *found = case_in(loaded, "inspected/scratch");
    assert_true(found->copies == 1 && found->synchronizations == 0 && found->allocations == 0);
    assert_near(found->scratch_bytes, BUFFER_BYTES, 0);
    assert_near(found->peak_device_bytes, 3 * BUFFER_BYTES, 0);
    found = case_in(loaded, "inspected/downloads");
    assert_true(found->copies == 1 && found->synchronizations == 1);
    found = case_in(loaded, "blocking/allocates");
    assert_true(found->allocations == 1 && found->synchronizations == 1);
    assert_near(found->scratch_bytes, 1 << 20, 0);
}

static void buffers_may_be_changed_in_place_or_kept_on_the_host(void **state) {
    (void)state;
    expect_exit(0, RUN "in_place host_output");
    const run *loaded = load_run("r");
    assert_time(loaded, "in_place/device", SCALE_NS);
    assert_int_equal(case_in(loaded, "in_place/device")->checked, CHECKED_FULL);
    assert_near(case_in(loaded, "in_place/device")->copies, 0, 0);
    assert_case(loaded, "in_place/host", STATUS_OK, NULL);
    const int download_ns = BUFFER_BYTES / FAKE_PAGEABLE_BYTES;
    assert_time(loaded, "host_output/download", SCALE_NS + download_ns);
    assert_near(case_in(loaded, "host_output/download")->peak_device_bytes, 2 * BUFFER_BYTES, 0);
}

static void lost_records_are_an_error_and_never_a_time(void **state) {
    (void)state;
    expect_exit(1, RUN_WITH("FAKE_CUPTI_CAPACITY=1") "timed/plain");
    assert_case(load_run("r"), "timed/plain", STATUS_ERROR, "CUPTI dropped");
    expect_exit(1, RUN_WITH("FAKE_CUPTI_OMITS=warpmark_harness_end") "timed/plain");
    assert_case(load_run("r"), "timed/plain", STATUS_ERROR, "CUPTI recorded 0 of");
    expect_exit(0, RUN_WITH("") "timed/plain");
    expect_exit(1, "FAKE_CUPTI_CAPACITY=1 " RESUME "--rounds 2");
    assert_case(load_run("r"), "timed/plain", STATUS_ERROR, "CUPTI dropped");
}

static void assert_timed_by_events(outcome result, const char *reason) {
    assert_contains(result.output, "GPU times come from events");
    const cJSON *info = load_json("r/run.json");
    assert_string_equal(json_text(info, "timer"), "events");
    assert_contains(json_text(info, "timer_note"), reason);
    const run *loaded = load_run("r");
    assert_time(loaded, "timed/pair", SHORT_NS + SCALE_NS);
    assert_true(isnan(case_in(loaded, "timed/pair")->launches));
}

static void without_cupti_it_times_by_events_and_says_so(void **state) {
    (void)state;
    assert_timed_by_events(expect_exit(0, RUN_WITH("WARPMARK_CUPTI=/missing") "timed/pair"),
                           "cannot load CUPTI");
    assert_timed_by_events(expect_exit(0, RUN_WITH("WARPMARK_CUPTI=libm.so.6") "timed/pair"),
                           "CUPTI has no cupti");
    assert_timed_by_events(expect_exit(0, RUN_WITH("FAKE_FAIL=cuptiActivityEnable=%d") "timed/pair",
                                       CUPTI_ERROR_INSUFFICIENT_PRIVILEGES),
                           "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES");
}

static void a_run_that_needs_cupti_stops_without_it(void **state) {
    (void)state;
    outcome result = expect_exit(3, "WARPMARK_CUPTI=/missing " RUN "timed/plain --timer cupti");
    assert_contains(result.errors, "cannot load CUPTI");
    expect_exit(0, RUN_WITH("") "timed/plain");
    result = expect_exit(3, "WARPMARK_CUPTI=/missing " RESUME "--rounds 2");
    assert_contains(result.errors, "cannot load CUPTI");
    assert_int_equal(case_in(load_run("r"), "timed/plain")->round_count, 1);
}

static void under_a_profiler_there_is_no_cupti_and_no_gate(void **state) {
    (void)state;
    outcome result = expect_exit(0, "NSYS_PROFILING_SESSION_ID=1 " RUN "timed/plain");
    assert_contains(result.output, "This run was made under nsys");
    assert_contains(json_text(load_json("r/run.json"), "timer_note"), "in use by nsys");
    const run *loaded = load_run("r");
    assert_int_equal(case_in(loaded, "timed/plain")->gated, GATED_NO);
    assert_time(loaded, "timed/plain", FAKE_LAUNCH_NS + SCALE_NS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_kernel_is_described_without_those_of_the_harness),
        TEST(work_is_grouped_by_phase_and_by_shape),
        TEST(barriers_limit_occupancy),
        TEST(kernels_of_one_name_are_told_apart_by_their_modules),
        TEST(memory_and_synchronizations_are_counted),
        TEST(buffers_may_be_changed_in_place_or_kept_on_the_host),
        TEST(lost_records_are_an_error_and_never_a_time),
        TEST(without_cupti_it_times_by_events_and_says_so),
        TEST(a_run_that_needs_cupti_stops_without_it),
        TEST(under_a_profiler_there_is_no_cupti_and_no_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
