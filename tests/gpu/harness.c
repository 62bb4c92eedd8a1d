/* Timing, inspection and faults on a real GPU. These need CUPTI, and some break rules on purpose,
 * so they are not for compute-sanitizer. */
#include "on_gpu.h"

#define RUN "--require-gpu --no-charts --rounds 1 "

static void a_bad_kernel_costs_only_its_case(void **state) {
    (void)state;
    outcome result = expect_exit(1, "gpu_faults run fault idle " RUN "--timeout 1 --out r");
    assert_lacks(result.output, "event");
    const run *loaded = load_run("r");
    assert_case(loaded, "fault/right", STATUS_OK, NULL);
    assert_case(loaded, "fault/wrong", STATUS_WRONG, "y[0] is");
    assert_case(loaded, "fault/unwritten", STATUS_WRONG, "left y[999] unwritten");
    assert_case(loaded, "fault/overrun", STATUS_WRONG, "past the end of y");
    assert_case(loaded, "fault/spoils_input", STATUS_WRONG, "changed the input x");
    assert_case(loaded, "fault/illegal", STATUS_ERROR, "cudaErrorIllegalAddress");
    assert_case(loaded, "fault/zero_blocks", STATUS_ERROR, "cudaErrorInvalid");
    assert_case(loaded, "fault/out_of_memory", STATUS_ERROR, "cudaErrorMemoryAllocation");
    assert_case(loaded, "fault/hangs", STATUS_TIMEOUT, "timeout of 1 s");
    assert_case(loaded, "fault/prints", STATUS_OK, NULL);
    assert_case(loaded, "fault/library", STATUS_OK, NULL);
    assert_case(loaded, "fault/library_illegal", STATUS_ERROR, "cudaErrorIllegalAddress");
    assert_case(loaded, "fault/library_zero_blocks", STATUS_ERROR, "cudaErrorInvalid");
    assert_case(loaded, "fault/library_out_of_memory", STATUS_ERROR, "cudaErrorMemoryAllocation");
    assert_case(loaded, "fault/last", STATUS_OK, NULL);
    assert_case(loaded, "idle/nothing", STATUS_ERROR, "no work on the GPU");
    assert_contains(case_in(loaded, "fault/library")->kernels[0].name,
                    "library_double(float const*");
}

static void a_variant_that_blocks_takes_its_whole_point_off_the_gate(void **state) {
    (void)state;
    const char *const trials[][2] = {{"synchronizes", ""}, {"allocates", ""},
                                     {"floods", ""},       {"polls", ""},
                                     {"polls_later", ""},  {"synchronizes", "--timer events"}};
    for (size_t i = 0; i < LENGTH(trials); i++) {
        expect_exit(0, "rm -rf r; gpu_faults run blocking/right blocking/%s %s " RUN "--out r",
                    trials[i][0], trials[i][1]);
        const run *loaded = load_run("r");
        for (size_t j = 0; j < 2; j++) {
            assert_case(loaded, loaded->cases.items[j]->id, STATUS_OK, NULL);
            assert_int_equal(loaded->cases.items[j]->gated, GATED_NO);
        }
    }
}

static void inspection_counts_what_a_call_does(void **state) {
    (void)state;
    outcome result = expect_exit(
        0, "gpu_faults run seen blocking/{right,synchronizes,allocates} " RUN "--explain --out r");
    assert_contains(result.output, "host synchronization: 2 waits for the GPU against ");
    const run *loaded = load_run("r");
    const case_result *plain = case_in(loaded, "seen/right");
    assert_int_equal(plain->gated, GATED_YES);
    assert_true(plain->launches == 1 && plain->copies == 0 && plain->synchronizations == 0);
    assert_true(plain->kernels[0].local_bytes == 0 && plain->peak_device_bytes == 8000);
    const case_result *allocating = case_in(loaded, "blocking/allocates");
    assert_true(allocating->allocations == 1 && allocating->scratch_bytes == 1 << 20);
    const case_result *phased = case_in(loaded, "seen/phases");
    assert_true(phased->launches == 3 && phased->copies == 1 && phased->phase_count == 2);
    assert_string_equal(phased->phases[0].name, "clear");
    const kernel_summary *kernel = &phased->kernels[0];
    assert_non_null(kernel->code_hash);
    assert_contains(kernel->name, "scale_through_memory(");
    assert_string_equal(kernel->phase, "scale");
    assert_true(kernel->launches == 3 && kernel->grid[0] == 4 && kernel->block[0] == 256);
    assert_near(kernel->local_bytes, 128, 0);
    assert_near(kernel->shared_bytes, 1024, 0);
    assert_true(kernel->registers > 0 && kernel->occupancy > 0 && kernel->occupancy <= 1);
    assert_near(phased->phases[1].time_ns, kernel->time_ns, 0);
}

static void occupancy_is_what_an_sm_holds(void **state) {
    (void)state;
    expect_exit(0, "gpu_faults run resident " RUN "--out r");
    const run *loaded = load_run("r");
    const int barriers[] = {0, 5, 15};
    for (size_t i = 0; i < LENGTH(barriers); i++) {
        const kernel_summary *kernel =
            case_in(loaded, TEXT("resident/barrier_%d", barriers[i]))->kernels;
        double observed = strtod(read_file(TEXT("barrier_%d.txt", barriers[i])), NULL);
        assert_near(kernel->barriers, barriers[i] + 1, 0);
        assert_near(kernel->occupancy, observed, 0.001);
    }
}

/* A million cycles take at least as long as the GPU's highest clock allows, and not much longer
 * than they do at the clock that the round settled on. */
static void assert_counts_the_wait(const run *loaded, const char *id) {
    const run_info *info = &loaded->info;
    assert_in_range(case_in(loaded, id)->estimate.time.value, 0.99e9 / info->gpu.max_sm_mhz,
                    1.1e9 / info->clocks.items[info->clocks.count - 1].settled_sm_mhz);
}

static void work_on_any_stream_counts(void **state) {
    (void)state;
    expect_exit(0, "gpu_faults run seen " RUN "--out r");
    const run *loaded = load_run("r");
    assert_string_equal(loaded->info.timer, "cupti");
    assert_counts_the_wait(loaded, "seen/own_stream");
    assert_counts_the_wait(loaded, "seen/default_stream");
    assert_counts_the_wait(loaded, "seen/third_stream");
    assert_lacks(read_file("r/kernels.csv"), "warpmark_harness");
    assert_true(loaded->info.ceilings.copy_bytes > 0);
    assert_contains(loaded->info.gpu.uuid, "GPU-");
}

/* The host takes 700 µs between the two launches, and the untimed steps run long kernels. */
static void a_time_holds_nothing_but_the_calls_work(void **state) {
    (void)state;
    const char *const timers[] = {"cupti", "events"};
    for (size_t i = 0; i < LENGTH(timers); i++) {
        expect_exit(0, "gpu_faults run excluded " RUN "--timer %s --out %s", timers[i], timers[i]);
        assert_counts_the_wait(load_run(timers[i]), "excluded/host_gap");
        assert_counts_the_wait(load_run(timers[i]), "excluded/untimed_steps");
    }
}

/* Each load of the walk waits for the one before, so its time is that of the memory it reads. */
static void a_cold_cache_is_colder_than_a_hot_one(void **state) {
    (void)state;
    expect_exit(0, "for cache in cold hot; do gpu_faults run walk/plain " RUN
                   "--cache $cache --out $cache || exit; done");
    double cold = case_in(load_run("cold"), "walk/plain")->estimate.time.value;
    assert_in_range(cold, 1.3 * case_in(load_run("hot"), "walk/plain")->estimate.time.value, 1e6);
}

static void a_cases_addresses_do_not_depend_on_the_cases_before_it(void **state) {
    (void)state;
    expect_exit(0, "gpu_faults run placed " RUN "--cache hot --out r");
    assert_true(case_has_time(case_in(load_run("r"), "placed/alike/padding=1200000")));
}

static void without_cupti_it_times_by_events_and_says_so(void **state) {
    (void)state;
    outcome result = expect_exit(0, "WARPMARK_CUPTI=/missing gpu_faults run seen " RUN "--out r");
    assert_contains(result.output, "GPU times come from events");
    const run *loaded = load_run("r");
    assert_string_equal(loaded->info.timer, "events");
    assert_int_equal(case_in(loaded, "seen/right")->gated, GATED_YES);
    assert_true(isnan(case_in(loaded, "seen/right")->launches));
    assert_counts_the_wait(loaded, "seen/default_stream");
    assert_counts_the_wait(loaded, "seen/third_stream");
    result = expect_exit(3, "WARPMARK_CUPTI=/missing gpu_faults run seen --timer cupti --out s");
    assert_contains(result.errors, "cannot load CUPTI");
}

static void a_run_stays_on_one_gpu(void **state) {
    (void)state;
    assert_contains(expect_exit(2, "gpu_faults check seen --device 999").errors,
                    "there is no device 999");
    expect_exit(0, "gpu_faults run seen/right " RUN "--out r");
    expect_exit(0, "sed -i 's/\"GPU-/\"GPU-other-/; s/\"rounds\":\\s*1/\"rounds\": 2/' r/run.json");
    assert_contains(expect_exit(2, "gpu_faults run --resume --out r").errors,
                    "began on GPU-other-");
    expect_exit(3, "CUDA_VISIBLE_DEVICES= gpu_faults run --resume --out r");
}

/* The test's own context is the other process. */
static void another_process_on_the_gpu_is_noticed(void **state) {
    (void)state;
    on_device(1);
    outcome result = expect_exit(0, "gpu_faults run seen/right " RUN "--out r");
    const run_info *info = &load_run("r")->info;
    if (isnan(info->clocks.items->other_processes)) {
        skip();
    }
    assert_int_equal(info->clocks.count, 4);
    assert_contains(result.output, "Round 1 was disturbed: another process used the GPU.");
    assert_true(info->clocks.items->min_sm_mhz > 0);
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(a_bad_kernel_costs_only_its_case),
        TEST(a_variant_that_blocks_takes_its_whole_point_off_the_gate),
        TEST(inspection_counts_what_a_call_does),
        TEST(occupancy_is_what_an_sm_holds),
        TEST(work_on_any_stream_counts),
        TEST(a_time_holds_nothing_but_the_calls_work),
        TEST(a_cold_cache_is_colder_than_a_hot_one),
        TEST(a_cases_addresses_do_not_depend_on_the_cases_before_it),
        TEST(without_cupti_it_times_by_events_and_says_so),
        TEST(a_run_stays_on_one_gpu),
        TEST(another_process_on_the_gpu_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
