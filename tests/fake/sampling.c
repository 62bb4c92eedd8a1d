/* The timers, the cache, the number of samples, and the ceilings. */
#include "fake_testing.h"

static const char *const TIMERS[] = {"cupti", "events"};

static void both_timers_give_the_time_of_the_call_alone(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(TIMERS); i++) {
        expect_exit(0, RUN_WITH("") "timed/{plain,pair,prepared} --rounds 2 --timer %s", TIMERS[i]);
        assert_string_equal(json_text(load_json("r/run.json"), "timer"), TIMERS[i]);
        const run *loaded = load_run("r");
        assert_time(loaded, "timed/plain", SCALE_NS);
        assert_time(loaded, "timed/pair", SHORT_NS + SCALE_NS);
        assert_time(loaded, "timed/prepared", SCALE_NS);
        assert_int_equal(case_in(loaded, "timed/pair")->gated, GATED_YES);
        assert_int_equal(case_in(loaded, "timed/pair")->round_count, 2);
    }
}

static void a_cold_cache_is_evicted_before_every_sample(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(TIMERS); i++) {
        expect_exit(0, RUN_WITH("") "timed/{plain,prepared} waited/plain --cache cold --timer %s",
                    TIMERS[i]);
        const run *loaded = load_run("r");
        assert_time(loaded, "timed/plain", SCALE_NS + COLD_NS);
        assert_time(loaded, "timed/prepared", SCALE_NS + COLD_NS);
        assert_time(loaded, "waited/plain", FAKE_LAUNCH_NS + SCALE_NS + COLD_NS);
    }
}

static void wall_times_are_taken_before_cupti_slows_the_host(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/plain waited");
    const run *loaded = load_run("r");
    assert_string_equal(loaded->cases.items[0]->id, "timed/plain");
    assert_time(loaded, "waited/plain", FAKE_LAUNCH_NS + SCALE_NS);
    assert_time(loaded, "waited/host", LONG_NS);
    expect_exit(0, RUN_WITH("") "timed/pair --metric wall");
    assert_time(load_run("r"), "timed/pair", 2 * FAKE_LAUNCH_NS + SCALE_NS);
}

static void work_on_other_streams_counts(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(TIMERS); i++) {
        expect_exit(0, RUN_WITH("") "streams/{joined,default,third} --timer %s", TIMERS[i]);
        const run *loaded = load_run("r");
        assert_time(loaded, "streams/joined", LONG_NS + SCALE_NS);
        assert_time(loaded, "streams/default", LONG_NS + SCALE_NS);
        assert_time(loaded, "streams/third", LONG_NS);
    }
    expect_exit(0, RUN_WITH("") "streams/own");
    assert_time(load_run("r"), "streams/own", LONG_NS);
}

static void events_count_work_that_cupti_does_not_see(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/untraced --timer events");
    assert_time(load_run("r"), "timed/untraced", SCALE_NS + LONG_NS);
}

static void sampling_ends_at_a_stable_median_or_at_the_budget(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/{plain,noisy,slow} --budget 0.1");
    const run *loaded = load_run("r");
    assert_near(case_in(loaded, "timed/plain")->samples_taken, 10, 0);
    assert_near(case_in(loaded, "timed/noisy")->samples_taken, 0.1 * 1500, 0);
    assert_near(case_in(loaded, "timed/slow")->samples_taken, 3, 0);
}

/* The first call may compile, and the host may be preempted in any. */
static void one_slow_warm_up_call_leaves_the_untimed_calls_between_samples(void **state) {
    (void)state;
    const struct {
        const char *variant;
        const char *options;
        int untimed_calls;
    } modes[] = {{"short", "--cache cold", 1},
                 {"short", "--cache hot", 8},
                 {"short", "--cache hot --metric wall", 8},
                 {"medium", "--cache hot", 1}};
    for (size_t i = 0; i < LENGTH(modes); i++) {
        expect_exit(0, RUN_WITH("") "delayed/%s %s", modes[i].variant, modes[i].options);
        const run *loaded = load_run("r");
        for (int call = 0; call <= 3; call++) {
            const double *times =
                case_in(loaded, TEXT("delayed/%s/call=%d", modes[i].variant, call))->rounds->times;
            assert_near(times[1] - times[0], (modes[i].untimed_calls + 1) * SHORT_NS, 0);
        }
    }
}

static void a_host_variant_is_warmed_up_again_after_its_inputs_change(void **state) {
    (void)state;
    expect_exit(0, RUN "cached --cache cold");
    const run *loaded = load_run("r");
    assert_time(loaded, "cached/host/calls=8/miss_ns=100000", LONG_NS);
    assert_near(case_in(loaded, "cached/host/calls=8/miss_ns=100000")->samples_taken, 10, 0);
}

/* Every warm-up call follows a change of inputs, so it overstates how long the call is. */
static void a_host_variant_that_is_slow_until_warm_is_timed_warm(void **state) {
    (void)state;
    const int misses[][2] = {{8, 1000000}, {8, 2000000}, {3, 6000000}};
    for (size_t i = 0; i < LENGTH(misses); i++) {
        int calls = misses[i][0];
        int miss_ns = misses[i][1];
        expect_exit(0, RUN_WITH("") "cached --axis calls=%d --axis miss_ns=%d", calls, miss_ns);
        assert_time(load_run("r"), TEXT("cached/host/calls=%d/miss_ns=%d", calls, miss_ns),
                    LONG_NS);
    }
}

static void a_call_longer_than_the_budget_is_warmed_up_once(void **state) {
    (void)state;
    expect_exit(0, RUN "delayed/long/call=0");
    const double *times = case_in(load_run("r"), "delayed/long/call=0")->rounds->times;
    assert_near(times[0], VERY_LONG_NS + 2 * SHORT_NS + SCALE_NS, 0);
    assert_near(times[1] - times[0], SHORT_NS, 0);
}

static void ceilings_are_measured_and_bound_each_case(void **state) {
    (void)state;
    expect_exit(0, RUN "bounded");
    const cJSON *ceilings = json_get(load_json("r/run.json"), "ceilings");
    assert_near(json_number(ceilings, "copy_bytes_per_s"), FAKE_COPY_BYTES * 1e9, 0);
    assert_near(json_number(ceilings, "read_bytes_per_s"), FAKE_READ_BYTES * 1e9, 0);
    assert_near(json_number(ceilings, "fp32_flops_per_s"), FAKE_FLOPS * 1e9, 0);
    assert_near(json_number(ceilings, "transfer_bytes_per_s"), FAKE_TRANSFER_BYTES * 1e9, 0);
    assert_near(json_number(ceilings, "blocks_per_s"), FAKE_BLOCKS * 1e9, 0);
    const run *loaded = load_run("r");
    const char *const limits[] = {"read", "fp32", "transfer"};
    for (size_t i = 0; i < LENGTH(limits); i++) {
        const case_result *each =
            case_in(loaded, for_this_test(text_format("bounded/plain/cost=%zu", i)));
        assert_string_equal(each->limit, limits[i]);
        assert_near(each->limit_fraction, 0.25, 1e-9);
        assert_null(each->warning);
    }
    assert_contains(case_in(loaded, "bounded/plain/cost=3")->warning, "faster than device memory");
}

static void ceilings_that_cannot_be_measured_are_unknown(void **state) {
    (void)state;
    expect_exit(0, "FAKE_FAIL=cudaMallocHost=%d " RUN "bounded/plain/cost=0",
                cudaErrorMemoryAllocation);
    assert_true(isnan(load_run("r")->info.ceilings.read_bytes));
    const run *loaded = load_run("r");
    assert_time(loaded, "bounded/plain/cost=0", SCALE_NS);
    assert_null(case_in(loaded, "bounded/plain/cost=0")->limit);
}

static void a_run_in_one_process_is_timed_by_events_with_no_gate(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/pair --in-process --rounds 2");
    assert_time(load_run("r"), "timed/pair", 2 * FAKE_LAUNCH_NS + SCALE_NS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(both_timers_give_the_time_of_the_call_alone),
        TEST(a_cold_cache_is_evicted_before_every_sample),
        TEST(wall_times_are_taken_before_cupti_slows_the_host),
        TEST(work_on_other_streams_counts),
        TEST(events_count_work_that_cupti_does_not_see),
        TEST(sampling_ends_at_a_stable_median_or_at_the_budget),
        TEST(one_slow_warm_up_call_leaves_the_untimed_calls_between_samples),
        TEST(a_host_variant_is_warmed_up_again_after_its_inputs_change),
        TEST(a_host_variant_that_is_slow_until_warm_is_timed_warm),
        TEST(a_call_longer_than_the_budget_is_warmed_up_once),
        TEST(ceilings_are_measured_and_bound_each_case),
        TEST(ceilings_that_cannot_be_measured_are_unknown),
        TEST(a_run_in_one_process_is_timed_by_events_with_no_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
