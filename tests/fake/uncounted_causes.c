/* What `run --explain` finds without counters, in the trace and the machine code. */
#include "counted.h"
#include "fake_testing.h"

#define WITHOUT_COUNTERS RUN_WITH("FAKE_MISSING='*libnvperf_host.so'")

static void the_trace_gives_the_causes_outside_the_kernels(void **state) {
    (void)state;
    const char *const starts[] = {RUN_WITH(""), WITHOUT_COUNTERS};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        const char *output = expect_exit(0, "%s overheads uploads --explain", starts[i]).output;
        assert_contains(output, "1. more launches: 11 kernels against 2");
        assert_contains(output, "1. pageable host memory: 1.00 MiB");
        assert_string_equal(expect_exit(0, "tail -n +2 r/causes.csv | cut -d, -f1-6").output,
                            "overheads/in_pieces,overheads/queued,1,launches,,\n"
                            "overheads/waits,overheads/queued,1,synchronization,,\n"
                            "overheads/allocates,overheads/queued,1,allocation,,\n"
                            "uploads/pageable,uploads/pinned,1,pageable,,\n");
    }
}

static void a_missing_library_is_said_once_and_the_code_gives_a_guess(void **state) {
    (void)state;
    outcome result = expect_exit(0, WITHOUT_COUNTERS "counted/{coalesced,in_double} --explain");
    assert_int_equal(count_in(result.output, "cannot load libnvperf_host.so; put it next to"), 1);
    assert_lacks(result.errors, "libnvperf_host.so");
    assert_contains(result.output, TEXT("perhaps double precision at scale.cu:%d", MULTIPLY_LINE));
    assert_time(load_run("r"), "counted/in_double", 2 * SCALE_NS);
}

static void without_cupti_the_run_succeeds_with_no_causes(void **state) {
    (void)state;
    outcome result = expect_exit(0, RUN_WITH("FAKE_MISSING='*libcupti.so*'") "overheads --explain");
    assert_contains(result.output, "its calls were not traced");
    assert_contains(load_run("r")->info.counting_note, "cannot load CUPTI");
    assert_int_equal(count_in(read_file("r/causes.csv"), "\n"), 1);
}

static void nothing_is_counted_in_one_process(void **state) {
    (void)state;
    assert_contains(expect_exit(0, RUN "counted/journaled --explain --in-process").output,
                    "CUPTI cannot count under --in-process");
    assert_false(file_exists(".", "journal"));
}

static void a_build_without_the_range_profiler_names_the_toolkit_to_use(void **state) {
    (void)state;
    const char *output = expect_exit(0, RUN "counted/strided --explain").output;
    assert_int_equal(count_in(output, "build it with CUDA 12.6 update 2"), !HAS_RANGE_PROFILER);
    assert_true(counts_samples(&case_in(load_run("r"), "counted/strided")->counts) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_trace_gives_the_causes_outside_the_kernels),
        TEST(a_missing_library_is_said_once_and_the_code_gives_a_guess),
        TEST(without_cupti_the_run_succeeds_with_no_causes),
        TEST(nothing_is_counted_in_one_process),
        TEST(a_build_without_the_range_profiler_names_the_toolkit_to_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
