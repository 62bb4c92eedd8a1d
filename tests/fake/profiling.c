/* `profile --tool none` and `run`, seen through the NVTX ranges that a profiler would get. */
#include "fake_testing.h"

#define WITH_LISTENER "NVTX_INJECTION64_PATH=$BUILT/libnvtx_listener.so "
#define PROFILE WITH_LISTENER "fake_gpu profile --tool none "

/* The ranges that began within `measure` in the capture, each with those around it. */
static const char *captured_ranges(void) {
    return shell("sed -n 's/^warpmark|capture|.*|measure|//p' ranges | xargs").output;
}

static void the_capture_holds_only_the_calls(void **state) {
    (void)state;
    expect_exit(0, PROFILE "inspected/phases --calls 2");
    assert_string_equal(captured_ranges(),
                        "call call|clear call|scale call call|clear call|scale\n");
}

static void restoring_an_input_has_a_range_of_its_own(void **state) {
    (void)state;
    expect_exit(0, PROFILE "in_place/device --calls 3");
    assert_string_equal(captured_ranges(), "call reset call reset call\n");
}

static void a_wrong_case_is_not_captured(void **state) {
    (void)state;
    assert_contains(expect_exit(1, PROFILE "mistaken/wrong").errors, "mistaken/wrong: wrong");
    assert_lacks(read_file("ranges"), "capture");
}

static void an_untimed_call_has_a_range_of_its_own_with_its_phases(void **state) {
    (void)state;
    expect_exit(0, WITH_LISTENER RUN "inspected/phases --cache cold");
    assert_string_equal(shell("sed -n 's/.*|measure|//p' ranges | head -n 6").output,
                        "untimed call\nuntimed call|clear\nuntimed call|scale\n"
                        "call\ncall|clear\ncall|scale\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_capture_holds_only_the_calls),
        TEST(restoring_an_input_has_a_range_of_its_own),
        TEST(a_wrong_case_is_not_captured),
        TEST(an_untimed_call_has_a_range_of_its_own_with_its_phases),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
