/* Counting passes that are refused or that fail. None of it may reach a status or a time. */
#include <cupti_result.h>

#include "fake_testing.h"

#define REPEATED "repeated --explain"

/* The run is whole, and gives the reason once. */
static void assert_noted(outcome result, const char *reason) {
    assert_int_equal(count_in(result.output, reason) + count_in(result.errors, reason), 1);
    assert_contains(result.output, "6 cases: 6 ok");
    assert_contains(read_file("r/run.json"), reason);
}

static void a_refusal_is_said_once_with_its_fix(void **state) {
    (void)state;
    const struct {
        int error;
        const char *fix;
    } examples[] = {{CUPTI_ERROR_INSUFFICIENT_PRIVILEGES, "NVreg_RestrictProfilingToAdminUsers=0"},
                    {CUPTI_ERROR_HARDWARE_BUSY, "dcgmi profile --pause"}};
    for (size_t i = 0; i < LENGTH(examples); i++) {
        int error = examples[i].error;
        outcome result = expect_exit(
            0, RUN_WITH("FAKE_FAIL=cuptiProfilerInitialize=%d,cuptiPCSamplingEnable=%d") REPEATED,
            error, error);
        assert_noted(result, examples[i].fix);
        assert_contains(result.output, "the kernels were not counted");
        assert_time(load_run("r"), "repeated/strided/copy=0", 4 * SCALE_NS);

        result = expect_exit(
            0, RUN_WITH("FAKE_FAIL=cuptiRangeProfilerStart=%d,cuptiPCSamplingStart=%d") REPEATED,
            error, error);
        assert_noted(result, examples[i].fix);
    }
}

static void a_refusal_does_not_make_a_counter_unknown(void **state) {
    (void)state;
    assert_noted(expect_exit(0,
                             RUN_WITH("FAKE_FAIL=cuptiProfilerInitialize=%d") REPEATED
                             " --counters dram__bytes.max",
                             CUPTI_ERROR_HARDWARE_BUSY),
                 "dcgmi profile --pause");
}

static void an_older_cupti_still_gives_stall_samples(void **state) {
    (void)state;
    assert_noted(expect_exit(0, RUN_WITH("FAKE_MISSING='cuptiRangeProfiler*'") REPEATED),
                 "set WARPMARK_CUPTI to one of CUDA 12.6 update 2 or later");
    const case_counts *counts = &case_in(load_run("r"), "repeated/strided/copy=0")->counts;
    assert_true(counts->counter_count == 0 && counts_samples(counts) > 0);
}

static void any_call_of_cupti_may_fail(void **state) {
    (void)state;
    const char *const functions[] = {"DeviceGetChipName",
                                     "ProfilerGetCounterAvailability",
                                     "ProfilerHostInitialize",
                                     "ProfilerHostGetBaseMetrics",
                                     "ProfilerHostConfigAddMetrics",
                                     "ProfilerHostEvaluateToGpuValues",
                                     "RangeProfilerEnable",
                                     "RangeProfilerSetConfig",
                                     "RangeProfilerPushRange",
                                     "RangeProfilerStop",
                                     "SassMetricsGetProperties",
                                     "SassMetricsEnable",
                                     "SassMetricsGetDataProperties",
                                     "SassMetricsFlushData",
                                     "PCSamplingGetNumStallReasons",
                                     "PCSamplingGetStallReasons",
                                     "PCSamplingSetConfigurationAttribute",
                                     "PCSamplingGetData"};
    for (size_t i = 0; i < LENGTH(functions); i++) {
        outcome result = expect_exit(0, RUN_WITH("FAKE_FAIL=cupti%s=%d") "counted/twin --explain",
                                     functions[i], CUPTI_ERROR_UNKNOWN);
        assert_int_equal(count_in(result.output, "CUPTI failed"), 1);
        assert_contains(result.output, "1 case: 1 ok");
    }
}

static void a_crash_or_a_hang_changes_no_status_and_no_time(void **state) {
    (void)state;
    expect_exit(0, RUN "fragile && mv r plain");
    expect_exit(0, RUN "fragile --explain --strict --timeout 2");
    assert_string_equal(read_file("r/timings.csv"), read_file("plain/timings.csv"));
    assert_string_equal(read_file("r/samples.csv"), read_file("plain/samples.csv"));
    const run *loaded = load_run("r");
    assert_contains(loaded->info.counting_note, "fragile/faults: cudaErrorIllegalAddress");
    assert_contains(loaded->info.counting_note, "fragile/hangs: ran past the timeout");
    assert_true(case_in(loaded, "fragile/hangs")->counts.counter_count > 0);
    assert_contains(read_file("r/causes.csv"), "fragile/strided,fragile/coalesced,1,uncoalesced");
}

static void cases_that_fail_alike_share_their_reason(void **state) {
    (void)state;
    expect_exit(0, RUN "'fragile/crashes*' --explain");
    assert_contains(load_run("r")->info.counting_note,
                    "fragile/crashes, fragile/crashes_too: was killed by signal 9");
    assert_noted(expect_exit(0, RUN_WITH("FAKE_FAIL=cuptiRangeProfilerStart=%d") REPEATED,
                             CUPTI_ERROR_UNKNOWN),
                 " and 3 more: CUPTI failed");
}

static void counters_that_need_too_many_passes_say_so(void **state) {
    (void)state;
    expect_exit(0, RUN_WITH("FAKE_CUPTI_PASSES=1001") "counted/twin --explain");
    assert_contains(load_run("r")->info.counting_note,
                    "counted/twin: the counters need more than 1000 passes");
}

static void a_kernel_that_cupti_does_not_patch_is_named(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{coalesced,unlisted} --explain");
    assert_string_equal(load_run("r")->info.counting_note,
                        "counted/unlisted: CUPTI counted no instructions");
}

static void resuming_counts_what_was_refused(void **state) {
    (void)state;
    assert_noted(expect_exit(0,
                             RUN_WITH("FAKE_GPUS=A,A FAKE_FAIL=cuptiProfilerInitialize@1=%d")
                                 REPEATED " --device all",
                             CUPTI_ERROR_HARDWARE_BUSY),
                 "dcgmi profile --pause");
    assert_in_range(count_in(read_file("r/causes.csv"), ",1,uncoalesced,"), 1, 2);
    expect_exit(0, "FAKE_GPUS=A,A " RESUME "--explain");
    assert_int_equal(count_in(read_file("r/causes.csv"), ",1,uncoalesced,"), 3);
    assert_null(load_run("r")->info.counting_note);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_refusal_is_said_once_with_its_fix),
        TEST(a_refusal_does_not_make_a_counter_unknown),
        TEST(an_older_cupti_still_gives_stall_samples),
        TEST(any_call_of_cupti_may_fail),
        TEST(a_crash_or_a_hang_changes_no_status_and_no_time),
        TEST(cases_that_fail_alike_share_their_reason),
        TEST(counters_that_need_too_many_passes_say_so),
        TEST(a_kernel_that_cupti_does_not_patch_is_named),
        TEST(resuming_counts_what_was_refused),
    };
    return RUN_COUNTING_TESTS(tests);
}
