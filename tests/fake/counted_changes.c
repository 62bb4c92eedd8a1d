/* The causes that `ab` and `compare` give for a change. */
#include <cupti_result.h>

#include "counted.h"
#include "fake_testing.h"

#define EVIDENCE TEXT("uncoalesced loads at scale.cu:%d: 32 sectors per request", LOAD_LINE)

static outcome race(int status, const char *variables, const char *programs) {
    write_file("coalesced", "#!/bin/sh\nexec fake_gpu \"$@\"\n");
    write_file("strided", "#!/bin/sh\nSTRIDED=1 exec fake_gpu \"$@\"\n");
    return expect_exit(status,
                       "chmod +x coalesced strided; %s fake_gpu ab %s edited counted/twin "
                       "--cache hot --budget 0.001 --rounds 2 --confirm 2 --out r",
                       variables, programs);
}

static void assert_cause_in_json(const char *path) {
    const cJSON *row = json_get(load_json(path), "cases")->child;
    assert_string_equal(json_text(row, "case"), "edited/kernel");
    assert_string_equal(json_text(row, "cause"), "uncoalesced");
    assert_string_equal(json_text(row, "file"), COUNTED_FILE);
    assert_near(json_number(row, "line"), LOAD_LINE, 0);
    assert_int_equal(cJSON_GetArraySize(json_get(row, "ranked_causes")), 1);
}

static void assert_cause_in_each_format(const char *operands) {
    const char *const formats[] = {"table", "markdown", "junit", "csv"};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        outcome result = expect_exit(1, "fake_gpu compare %s --format %s", operands, formats[i]);
        assert_int_equal(count_in(result.output, EVIDENCE), 1);
    }
    expect_exit(1, "fake_gpu compare %s --format json >out.json", operands);
    assert_cause_in_json("out.json");
}

static void ab_counts_what_changed_and_saves_its_cause(void **state) {
    (void)state;
    outcome result = race(1, "", "coalesced strided");
    assert_contains(result.errors, "counting 1 changed case\n");
    assert_contains(result.output, EVIDENCE);
    assert_null(run_find(load_run("r/new-counting"), "counted/twin"));
    const char *const files[] = {"comparison.txt", "comparison.md", "comparison.xml",
                                 "comparison.csv", "report.html"};
    for (size_t i = 0; i < LENGTH(files); i++) {
        assert_contains(read_file(TEXT("r/%s", files[i])), EVIDENCE);
    }
    assert_contains(read_file("r/comparison.csv"),
                    TEXT(",uncoalesced," COUNTED_FILE ",%d\n", LOAD_LINE));
    assert_cause_in_json("r/comparison.json");
    assert_cause_in_each_format("r");
}

static void a_speedup_names_what_the_base_had(void **state) {
    (void)state;
    assert_contains(race(0, "", "strided coalesced").output, TEXT("the base had %s", EVIDENCE));
}

static void without_a_change_nothing_is_counted(void **state) {
    (void)state;
    assert_lacks(race(0, "", "strided strided").errors, "counting");
    assert_false(file_exists("r", "new-counting"));
}

static void a_refusal_leaves_the_verdict_and_is_said_once(void **state) {
    (void)state;
    const char *refusal =
        TEXT("FAKE_FAIL=cuptiProfilerInitialize=%d", CUPTI_ERROR_INSUFFICIENT_PRIVILEGES);
    const char *output = race(1, refusal, "coalesced strided").output;
    assert_contains(output, "edited/kernel: slower +300.0%");
    assert_int_equal(count_in(output, "--cap-add SYS_ADMIN"), 1);
    assert_lacks(output, "uncoalesced");
}

static void damaged_counts_leave_the_verdict_of_a_saved_race(void **state) {
    (void)state;
    race(1, "", "coalesced strided");
    const char *output =
        expect_exit(1, "echo edited/kernel >>r/new-counting/counters.csv; fake_gpu compare r")
            .output;
    assert_contains(output, "edited/kernel: slower +300.0%");
    assert_contains(output, "new-counting/counters.csv, line");
}

static void compare_gives_causes_once_both_runs_are_counted(void **state) {
    (void)state;
    expect_exit(0, RUN "edited --rounds 3 --explain && mv r base");
    expect_exit(0, "STRIDED=1 " RUN "edited --rounds 3");
    const char *output = expect_exit(1, "fake_gpu compare base r").output;
    assert_contains(output, "make both runs with --explain");
    assert_lacks(output, "uncoalesced");
    expect_exit(0, "STRIDED=1 " RESUME "--explain");
    assert_cause_in_each_format("base r");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ab_counts_what_changed_and_saves_its_cause),
        TEST(a_speedup_names_what_the_base_had),
        TEST(without_a_change_nothing_is_counted),
        TEST(a_refusal_leaves_the_verdict_and_is_said_once),
        TEST(damaged_counts_leave_the_verdict_of_a_saved_race),
        TEST(compare_gives_causes_once_both_runs_are_counted),
    };
    return RUN_COUNTING_TESTS(tests);
}
