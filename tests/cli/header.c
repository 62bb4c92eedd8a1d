/* The public header's promises, through tests/programs/features.c. */
#include "testing.h"

static const char *log_of(const char *arguments) {
    expect_exit(0, "rm -f log; WARPMARK_TEST_LOG=log features %s", arguments);
    return read_file("log");
}

static void steps_run_in_the_stated_order(void **state) {
    (void)state;
    assert_string_equal(log_of("check order"),
                        "setup reference prepare-a reset-a call-a reset-a call-a release-a "
                        "prepare-b call-b call-b teardown ");
}

static void rounds_rotate_the_variants_and_skip_the_reference(void **state) {
    (void)state;
    log_of("run order --rounds 2 --budget 0.001 --no-charts");
    assert_string_equal(shell("tr ' ' '\\n' <log | grep -E 'prepare|reference' | xargs").output,
                        "reference prepare-a prepare-b prepare-a prepare-b prepare-b prepare-a\n");
}

static void axes_reach_the_suite_and_inputs_follow_the_seed(void **state) {
    (void)state;
    const char *first = log_of("check axes --axis offset=-7 --axis rate=1e-3 --axis mode=x.y");
    assert_contains(first, "[-7 0.001 x.y] {");
    assert_contains(log_of("check axes --seed 1"), strchr(first, '{'));
    assert_lacks(log_of("check axes --seed 2"), strchr(first, '{'));
}

static void in_place_buffers_are_checked_and_restored(void **state) {
    (void)state;
    expect_exit(1, "features run in_place --rounds 1 --no-charts --out r");
    const run *loaded = load_run("r");
    assert_case(loaded, "in_place/triple", STATUS_OK, NULL);
    assert_case(loaded, "in_place/idle", STATUS_WRONG, "1000 of 1000 elements differ");
    assert_int_equal(case_in(loaded, "in_place/triple")->phase_count, 2);
}

static void a_subset_has_the_last_item_and_leaves_no_hole(void **state) {
    (void)state;
    outcome result = expect_exit(1, "features check subset");
    assert_contains(result.output, "ok        subset/right  (a subset");
    assert_contains(result.output, "y[99999] is 9223372036854675809, expected 9223372036854675808");
    assert_contains(result.output, "left y[1] unwritten");
}

static void nan_passes_only_where_it_is_allowed(void **state) {
    (void)state;
    outcome result = shell("features check lenient | grep ^ok");
    assert_string_equal(result.output,
                        "ok        lenient/exact/rule=nan\nok        lenient/exact/rule=loose\n"
                        "ok        lenient/rough/rule=loose\n");
}

static void an_input_starts_as_zeros(void **state) {
    (void)state;
    assert_contains(expect_exit(0, "features check zeros").output, "3 ok");
}

static void the_library_exports_only_its_own_prefix(void **state) {
    (void)state;
    outcome names = expect_exit(0, "nm -g --defined-only \"$BUILT/harness/libwarpmark.a\" | awk "
                                   "'$2 ~ /^[TDBR]$/ {print $3}' | tee names");
    assert_contains(names.output, "wm_input_uniform");
    assert_string_equal(shell("grep -vE '^(wm_|__)|warpmark_harness_|_GLOBAL__N_' names").output,
                        "main\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(steps_run_in_the_stated_order),
        TEST(rounds_rotate_the_variants_and_skip_the_reference),
        TEST(axes_reach_the_suite_and_inputs_follow_the_seed),
        TEST(in_place_buffers_are_checked_and_restored),
        TEST(a_subset_has_the_last_item_and_leaves_no_hole),
        TEST(nan_passes_only_where_it_is_allowed),
        TEST(an_input_starts_as_zeros),
        TEST(the_library_exports_only_its_own_prefix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
