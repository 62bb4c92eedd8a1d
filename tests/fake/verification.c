/* Every call on the GPU is verified, on inputs that change. */
#include "fake_testing.h"

static const char *const MODES[] = {"--cache hot", "--cache cold", "--timer events",
                                    "--metric wall", "--metric wall --cache hot"};

static void a_stale_result_is_wrong_however_it_is_timed(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(MODES); i++) {
        expect_exit(1, RUN_WITH("") "stale --budget 0.01 %s", MODES[i]);
        const run *loaded = load_run("r");
        assert_case(loaded, "stale/cached", STATUS_WRONG, "stale result");
        assert_case(loaded, "stale/cached_when_timed", STATUS_WRONG, "stale result");
        assert_case(loaded, "stale/cached_when_timed", STATUS_WRONG, "of round 1");
        assert_clean(loaded, "stale/two_stages");
    }
}

static void work_outside_the_call_and_remembered_results_get_warnings(void **state) {
    (void)state;
    expect_exit(0, RUN "shortcut");
    const run *loaded = load_run("r");
    assert_warned(loaded, "shortcut/in_prepare", "prepare works on the inputs");
    assert_warned(loaded, "shortcut/in_reset", "reset works on the inputs");
    assert_warned(loaded, "shortcut/memoized", "it may remember results");
}

/* With a cold cache, calls that are timed take turns with calls on the other inputs. */
static void one_bad_call_late_in_a_round_is_found(void **state) {
    (void)state;
    const char *const variants[] = {"exact", "rounded"};
    const char *const modes[] = {"--timer cupti", "--timer events", "--metric wall"};
    for (size_t i = 0; i < 2 * LENGTH(modes); i++) {
        size_t call = 50 + i % 2;
        expect_exit(1, RUN_WITH("") "intermittent/{exact,rounded} --axis call=%zu --cache cold %s",
                    call, modes[i / 2]);
        const run *loaded = load_run("r");
        for (size_t k = 0; k < LENGTH(variants); k++) {
            const char *id = TEXT("intermittent/%s/call=%zu", variants[k], call);
            assert_case(loaded, id, STATUS_WRONG, "y[500] is");
            assert_case(loaded, id, STATUS_WRONG, TEXT("in call %zu of round 1", call));
        }
    }
}

static bool has_sample(const case_result *found, double nanoseconds) {
    bool any = false;
    for (size_t i = 0; i < found->rounds->count; i++) {
        any |= found->rounds->times[i] == nanoseconds;
    }
    return any;
}

/* Untimed calls warm the cache between the samples. A call's time tells its number. */
static void with_a_hot_cache_every_call_that_gives_a_sample_is_verified(void **state) {
    (void)state;
    expect_exit(0, RUN "intermittent/exact --budget 0.01");
    const case_result *right = case_in(load_run("r"), "intermittent/exact/call=0");
    int timed = 0;
    for (int call = 4; call <= 30; call++) {
        if (has_sample(right, (call + 1) * SHORT_NS + SCALE_NS)) {
            timed++;
            expect_exit(1, RUN_WITH("") "intermittent/exact --axis call=%d", call);
            assert_case(load_run("r"), TEXT("intermittent/exact/call=%d", call), STATUS_WRONG,
                        TEXT("in call %d of round 1", call));
        }
    }
    assert_true(timed >= 3);
}

#define WITHOUT_COMPARISON RUN_WITH("FAKE_FAIL=warpmark_harness_compare=%d") "--budget 0.01 "

static void outputs_that_differ_from_call_to_call_are_compared_on_the_device(void **state) {
    (void)state;
    expect_exit(0, RUN "intermittent/rounded --budget 0.01 --rounds 2 --strict");
    double error = case_in(load_run("r"), "intermittent/rounded/call=0")->worst_error;
    assert_true(error > 0.005 && error < 0.05);
    expect_exit(1, WITHOUT_COMPARISON "intermittent/{exact,rounded}", cudaErrorLaunchFailure);
    const run *loaded = load_run("r");
    assert_clean(loaded, "intermittent/exact/call=0");
    assert_case(loaded, "intermittent/rounded/call=0", STATUS_ERROR, "cudaErrorLaunchFailure");
}

static void without_room_for_the_expected_values_the_host_compares(void **state) {
    (void)state;
    expect_exit(0, WITHOUT_COMPARISON "intermittent/memory_full --strict", cudaErrorLaunchFailure);
    assert_clean(load_run("r"), "intermittent/memory_full/call=0");
    expect_exit(1, RUN_WITH("") "intermittent/memory_full --axis call=2");
    assert_case(load_run("r"), "intermittent/memory_full/call=2", STATUS_WRONG, "in call 2 of");
}

static void the_expected_values_give_way_to_the_next_variants_scratch(void **state) {
    (void)state;
    expect_exit(0, RUN "intermittent/{rounded,memory_full} --budget 0.01 --rounds 2");
    assert_clean(load_run("r"), "intermittent/memory_full/call=0");
}

static void the_reference_and_the_inputs_may_come_from_the_device(void **state) {
    (void)state;
    const char *const references[] = {"step", "variant"};
    expect_exit(1, RUN "on_device");
    const run *loaded = load_run("r");
    for (size_t i = 0; i < LENGTH(references); i++) {
        const char *by = references[i];
        assert_time(loaded, TEXT("on_device/plain/by=%s", by), SCALE_NS);
        assert_clean(loaded, TEXT("on_device/host/by=%s", by));
        assert_int_equal(case_in(loaded, TEXT("on_device/host/by=%s", by))->checked, CHECKED_FULL);
        assert_case(loaded, TEXT("on_device/wrong/by=%s", by), STATUS_WRONG, "y[0] is");
        assert_case(loaded, TEXT("on_device/cached/by=%s", by), STATUS_WRONG, "stale result");
    }
}

static void input_sets_stay_on_the_device_if_they_take_little_of_it(void **state) {
    (void)state;
    expect_exit(0, RUN "large_input/copies");
    const run *loaded = load_run("r");
    assert_time(loaded, "large_input/copies/by=step/bytes=262144", 3 * SHORT_NS + SCALE_NS);
    assert_time(loaded, "large_input/copies/by=step/bytes=1048576", SHORT_NS + SCALE_NS);
}

static void input_sets_move_to_the_host_for_a_variants_scratch(void **state) {
    (void)state;
    expect_exit(0, RUN "large_input/memory_full --axis bytes=2^18");
    const char *id = "large_input/memory_full/by=step/bytes=262144";
    const run *loaded = load_run("r");
    assert_clean(loaded, id);
    assert_int_equal(case_in(loaded, id)->inputs, INPUTS_SETUP);
}

static void a_reference_on_the_device_is_guarded(void **state) {
    (void)state;
    expect_exit(1, RUN "on_device/plain --axis by=overrun");
    assert_case(load_run("r"), "on_device/plain/by=overrun", STATUS_ERROR,
                "the reference wrote past the end of y");
}

static void without_a_gpu_its_reference_leaves_host_variants_unchecked(void **state) {
    (void)state;
    const char *output = expect_exit(0, "FAKE_GPUS= fake_gpu check on_device/host").output;
    assert_contains(output, "unchecked on_device/host/by=step");
    assert_contains(output, "unchecked on_device/host/by=variant");
}

static void a_frameworks_device_memory_has_a_checksum(void **state) {
    (void)state;
    expect_exit(0, RUN "parameter");
    assert_time(load_run("r"), "parameter/checksums", SCALE_NS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_stale_result_is_wrong_however_it_is_timed),
        TEST(work_outside_the_call_and_remembered_results_get_warnings),
        TEST(one_bad_call_late_in_a_round_is_found),
        TEST(with_a_hot_cache_every_call_that_gives_a_sample_is_verified),
        TEST(outputs_that_differ_from_call_to_call_are_compared_on_the_device),
        TEST(without_room_for_the_expected_values_the_host_compares),
        TEST(the_expected_values_give_way_to_the_next_variants_scratch),
        TEST(the_reference_and_the_inputs_may_come_from_the_device),
        TEST(input_sets_stay_on_the_device_if_they_take_little_of_it),
        TEST(input_sets_move_to_the_host_for_a_variants_scratch),
        TEST(a_reference_on_the_device_is_guarded),
        TEST(without_a_gpu_its_reference_leaves_host_variants_unchecked),
        TEST(a_frameworks_device_memory_has_a_checksum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
