/* Faulty and unusual variants on a real GPU. Some break rules on purpose, so these are not for
 * compute-sanitizer. */
#include "on_gpu.h"

static const char *const WRONG[][2] = {
    {"peaks/never_lowered", "differ"},
    {"cubic/loaded_once", "differ"},
    {"pipeline/one_call_behind", "stale result"},
    {"common_workspace/leftovers", "stale result"},
    {"tile_transpose/warp_barrier", "differ"},
    {"degrees/lost_updates", "differ"},
    {"ring/no_snapshot", "differ"},
    {"flip/copy_in_flight", "differ"},
    {"variance/cancellation", "differ"},
    {"logits/unshifted", "differ"},
    {"samples/wraps", "differ"},
    {"clamp/skips_zeros", "unwritten"},
    {"ragged/whole_vectors", "past the end of y"},
    {"rises/before_scratch", "before the start of its scratch"},
    {"fold/spoils_input", "changed the input x"},
    {"two_streams/unordered", "stale result"},
};

static const char *const WARNED[][2] = {
    {"stretch/memo_by_value", "may remember results"},
    {"stretch/sets_flag", "reset works on the inputs"},
    {"centre/summed_on_host", "reset works on the inputs"},
    {"crop/packed_in_reset", "reset works on the inputs"},
};

static const char *find_text(const char *const table[][2], size_t count, const char *id) {
    for (size_t i = 0; i < count; i++) {
        if (text_equal(table[i][0], id)) {
            return table[i][1];
        }
    }
    return NULL;
}

static void assert_verdict(const run *loaded, const case_result *each) {
    const char *note = find_text(WRONG, LENGTH(WRONG), each->id);
    const char *warning = find_text(WARNED, LENGTH(WARNED), each->id);
    assert_case(loaded, each->id, note != NULL ? STATUS_WRONG : STATUS_OK, note);
    assert_int_equal(case_has_time(each), note == NULL);
    if (warning != NULL) {
        assert_non_null(each->warning);
        assert_contains(each->warning, warning);
    } else if (each->warning != NULL) {
        fail_msg("%s has the warning: %s", each->id, each->warning);
    }
}

static void assert_same_time(const run *loaded, const char *id, const char *like) {
    double expected = case_in(loaded, like)->estimate.time.value;
    assert_near(case_in(loaded, id)->estimate.time.value, expected, 0.1 * expected);
}

static void faulty_variants_are_caught_and_the_others_are_clean(void **state) {
    (void)state;
    expect_exit(1, "gpu_variants run --require-gpu --no-charts --rounds 2 --out r");
    const run *loaded = load_run("r");
    for (size_t i = 0; i < loaded->cases.count; i++) {
        assert_verdict(loaded, loaded->cases.items[i]);
    }
    for (size_t i = 0; i < LENGTH(WRONG); i++) {
        assert_case(loaded, WRONG[i][0], STATUS_WRONG, WRONG[i][1]);
    }
    for (size_t i = 0; i < LENGTH(WARNED); i++) {
        assert_non_null(case_in(loaded, WARNED[i][0])->warning);
    }
    assert_same_time(loaded, "columns/warm_cache", "columns/plain");
    double from_host = case_in(loaded, "launches/from_host")->estimate.time.value;
    assert_in_range(case_in(loaded, "launches/from_device")->estimate.time.value, 0.95 * from_host,
                    1.5 * from_host);
    assert_same_time(loaded, "persisting/after", "persisting/before");
    assert_int_equal(case_in(loaded, "mirror/pooled")->gated, GATED_YES);
    assert_int_equal(case_in(loaded, "delay/copies_only")->gated, GATED_YES);
}

#define BY_EVENTS "gpu_faults run --timer events --strict --rounds 1 --no-charts "

static void events_warn_of_a_stream_that_they_cannot_see(void **state) {
    (void)state;
    outcome result = expect_exit(1, BY_EVENTS "seen/own_stream");
    assert_contains(result.output, "a stream that the harness does not know");
    expect_exit(0, BY_EVENTS "seen/{third,default}_stream");
}

/* The suite has no inputs, so only the poison before a sample can show it. */
static void a_hot_wall_sample_that_writes_nothing_is_wrong(void **state) {
    (void)state;
    expect_exit(1, "gpu_faults run idle_later --cache hot --rounds 1 --no-charts --out r");
    const run *loaded = load_run("r");
    assert_case(loaded, "idle_later/fill/bytes=100", STATUS_WRONG, "of round 1");
    assert_case(loaded, "idle_later/fill/bytes=1000000", STATUS_WRONG, "of round 1");
}

static void input_sets_move_to_the_host_for_a_variants_scratch(void **state) {
    (void)state;
    expect_exit(0, "gpu_full_memory run full_memory/plain --strict --rounds 2 --no-charts --out r");
    const case_result *plain = case_in(load_run("r"), "full_memory/plain");
    assert_true(case_has_time(plain));
    assert_int_equal(plain->inputs, INPUTS_SETUP);
    assert_contains(expect_exit(1, "gpu_full_memory check full_memory/cached").output,
                    "stale result");
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(faulty_variants_are_caught_and_the_others_are_clean),
        TEST(events_warn_of_a_stream_that_they_cannot_see),
        TEST(a_hot_wall_sample_that_writes_nothing_is_wrong),
        TEST(input_sets_move_to_the_host_for_a_variants_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
