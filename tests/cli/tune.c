/* `tune` on host variants. Their times are real, so nothing here depends on which is fastest. */
#include <signal.h>

#include "tune_testing.h"

#define TUNE "tunable tune --no-charts --rounds 2 --budget 0.001 --out t "

static void a_small_space_is_searched_in_full_within_its_constraints(void **state) {
    (void)state;
    expect_exit(0, TUNE "plain --format json >found.json; cmp found.json t/summary.json");
    const cJSON *found = load_json("found.json");
    assert_near(json_number(found, "trials"), 7 + 9, 0);
    assert_int_equal(count_of(found, "best"), 2);
    assert_true(json_number(row_of(found, "best", 0), "time_ns") > 0);
    assert_int_equal(count_of(row_of(found, "points", 0), "variants"), 2);
    assert_string_equal(
        expect_exit(0, "cut -d, -f1,2 t/trials/*n=8.csv | LC_ALL=C sort | xargs").output,
        "1,row 2,column 2,row 4,column 4,row 8,column 8,row tile,mode\n");
    assert_contains(read_file("t/trials/plain,tiled,n=8.csv"), "tile,mode,time_ns\n2,row,");
    assert_contains(expect_exit(0, TUNE "--resume --format csv").output,
                    "ties,warning\nplain/tiled/n=8,tile=");
    assert_contains(expect_exit(0, "tunable list plain --suites").output,
                    "tile       1, 2, 4, 8, 16 (default 2)");
}

static void each_fault_costs_one_trial_and_is_listed(void **state) {
    (void)state;
    const char *table = expect_exit(0, TUNE "faults/some --timeout 2").output;
    const cJSON *tuned = first_case("t");
    const char *const faults[][3] = {
        {"wrong", "wrong", "y[0] is"},
        {"wrong_later", "wrong", "y[0] is"},
        {"idles", "wrong", "y[0]"},
        {"overruns", "wrong", "past the end of y"},
        {"spoils", "wrong", "changed the input"},
        {"spoils_and_fails", "error", "gave up"},
        {"fails", "error", "cannot"},
        {"crashes", "crashed", "signal 6"},
        {"hangs", "timeout", "timeout of 2 s"},
        {"skips", "skipped", "not for this shape"},
    };
    for (size_t i = 0; i < LENGTH(faults); i++) {
        expect_failure(tuned, "fault", faults[i][0], faults[i][1], faults[i][2]);
    }
    assert_int_equal(count_of(tuned, "failures"), 2 * LENGTH(faults) - 1);
    assert_int_equal(count_of(tuned, "leaders"), 2);
    assert_contains(table, "fault=hangs copy=1: timeout");
    assert_contains(table, "failures.csv lists these and 5 more");
    assert_contains(read_file("t/failures.csv"), "copy=1,error,\"'=cannot, \"\"really\"\"\"\n");
}

static void a_default_that_fails_leaves_no_gain(void **state) {
    (void)state;
    assert_contains(expect_exit(0, TUNE "faults/bad_default").output, "The default has no time");
    expect_failure(first_case("t"), "fault", "crashes", "crashed", "signal 6");
    expect_exit(1, "tunable check faults/bad_default");
    expect_exit(0, "tunable check faults/bad_default --tuned t/tuned.json");
}

static void a_case_with_no_working_configuration_exits_1(void **state) {
    (void)state;
    expect_exit(1, TUNE "faults/all plain/tiled/n=8");
    assert_int_equal(count_of(load_json("t/tuned.json"), "tuned"), 1);
    assert_contains(expect_exit(1, "rm -r t;" TUNE "plain/tiled --axis n=13,8").output,
                    "Note: an unlucky size");
    assert_near(json_number(first_case("t"), "trials"), 1, 0);
}

static void a_billion_combinations_are_searched_by_trials_or_seconds(void **state) {
    (void)state;
    assert_contains(expect_exit(0, "tunable list large --suites").output, " 1:1000 (default 1)");
    expect_exit(0, TUNE "'large/*/T=f32' --trials 30");
    assert_near(json_number(first_case("t"), "trials"), 30, 0);
    assert_true(isnan(json_number(first_case("t"), "configurations")));
    expect_exit(0, "rm -r t;" TUNE "large --seconds 0.2");
    const cJSON *found = load_json("t/summary.json");
    assert_true(json_number(row_of(found, "cases", 0), "seconds") >= 0.1);
    assert_true(json_number(row_of(found, "cases", 1), "trials") >= 1);
}

static void a_slow_setup_does_not_use_up_the_seconds(void **state) {
    (void)state;
    expect_exit(0, TUNE "slow_setup --seconds 0.5");
    assert_near(json_number(first_case("t"), "trials"), 2, 0);
}

static void expect_resumed_after(int signal_number) {
    outcome cut = expect_exit(128 + signal_number,
                              "rm -rf t log; TUNABLE_LOG=log TUNABLE_SIGNAL=%d " TUNE
                              "plain/tiled/n=64 --seed 5; exit $?",
                              signal_number);
    assert_true(signal_number == SIGKILL || strstr(cut.errors, "tune --resume --out t") != NULL);
    expect_exit(0, "cp t/journal.jsonl before; printf '{\"case\":\"pla' >>t/journal.jsonl");
    expect_exit(0, "tunable tune --resume --no-charts --out t");
    assert_near(json_number(first_case("t"), "trials"), 9, 0);
    assert_string_equal(expect_exit(0, "wc -l <before").output, "4\n");
    expect_exit(0, "head -4 t/journal.jsonl | cmp - before");
}

static void a_tuning_resumes_after_a_signal(void **state) {
    (void)state;
    expect_resumed_after(SIGTERM);
    expect_resumed_after(SIGKILL);
}

static void only_the_same_tuning_resumes(void **state) {
    (void)state;
    expect_exit(0, TUNE "plain/tiled/n=8 --trials 3; cp -r t before");
    const char *const refused[][2] = {
        {"plain/tiled/n=8", "already holds a tuning"},
        {"--resume plain/tiled", "other cases"},
        {"--resume --seed 2", "different seed"},
        {"--resume --cache hot", "different \"cache\""},
    };
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_contains(expect_exit(2, TUNE "%s", refused[i][0]).errors, refused[i][1]);
    }
    assert_contains(expect_exit(2, "cpp_tunable tune --resume --out t").errors, "another program");
    expect_exit(0, "diff -r t before");
    expect_exit(0, TUNE "--resume plain/tiled/n=8 --trials 5");
    assert_near(json_number(first_case("t"), "trials"), 5, 0);
    assert_contains(
        expect_exit(2, "sed -i 3s/tile=/tiles=/ t/journal.jsonl;" TUNE "--resume").errors,
        "line 3 of journal.jsonl is damaged");
}

static void bad_input_exits_2_and_writes_nothing(void **state) {
    (void)state;
    const char *const refused[][2] = {
        {"plain/fixed", "no selected variant has parameters"},
        {"plain --axis n=0,8", "plain/tiled/n=0: the space is empty"},
        {"plain --seconds 0", "--seconds: '0'"},
        {"plain --trials 0", "--trials: '0'"},
        {"plain --jobs x", "--jobs: 'x'"},
        {"plain --device all", "one GPU"},
        {"plain --merge absent.json", "absent.json"},
        {"--replay space.csv", "does not take --no-charts"},
    };
    for (size_t i = 0; i < LENGTH(refused); i++) {
        assert_contains(expect_exit(2, TUNE "%s", refused[i][0]).errors, refused[i][1]);
        assert_false(file_exists("t", "."));
    }
    assert_contains(expect_exit(2, "tunable tune --resume").errors, "needs --out");
    assert_contains(expect_exit(2, "TUNABLE_TYPO=1 tunable list").errors,
                    "WM_TUNING: unknown variant 'plain/tield'");
}

static void misuse_is_named_and_a_missing_check_noted(void **state) {
    (void)state;
    assert_contains(expect_exit(0, "CUDA_VISIBLE_DEVICES= " TUNE "unchecked").output,
                    "no trial's outputs were checked");
    const cJSON *tuned = first_case("t");
    expect_failure(tuned, "fault", "misspelled", "error", "unknown parameter 'falt'");
    expect_failure(tuned, "fault", "as_number", "error", "read it with wm_parameter_text");
    expect_failure(tuned, "fault", "no_source", "error", "only a variant with a source");
    assert_contains(json_text(row_of(load_json("t/summary.json"), "cases", 1), "note"), "no GPU");
    assert_contains(expect_exit(1, "tunable check early").errors, "setup cannot read one");
}

static void cpp_variants_get_values_and_template_arguments(void **state) {
    (void)state;
    const char *printed = expect_exit(0, "cpp_" TUNE).errors;
    assert_contains(printed, "count 255, rate 0.25, mode fast");
    assert_contains(printed, "unroll 1, 4 bytes");
    assert_contains(printed, "unroll 4, 8 bytes");
    assert_lacks(printed, "unroll 3");
    expect_failure(first_case("t"), "count", "256", "error", "does not fit");
    expect_failure(first_case("t"), "count", "-1", "error", "does not fit");
    const cJSON *templated = row_of(load_json("t/summary.json"), "cases", 1);
    assert_near(json_number(templated, "trials"), 9, 0);
    assert_near(json_number(templated, "failed"), 3, 0);
    expect_failure(templated, "sum", "i32", "wrong", "y[0] is");
    assert_contains(read_file("t/trials/doubling,templated,n=8.csv"), "time_ns\n2,f32,");
    assert_contains(expect_exit(2, "PARAMETER_FIRST=1 cpp_tunable list").errors,
                    "before any variant");
}

static void each_case_gets_a_chart(void **state) {
    (void)state;
    if (!is_available("type gnuplot", "gnuplot")) {
        skip();
    }
    assert_lacks(
        expect_exit(0, "tunable tune 'large/*/T=f32' --trials 12 --rounds 1 --out t").errors,
        "No charts");
    const char *chart = read_file("t/charts/large_x-y_n_8_a_b_0_5_T_f32.svg");
    assert_contains(chart, ">register<");
    assert_contains(chart, ">1e5<");
    assert_contains(chart, ">...AD_WARP_TRANSPOSE<");
    assert_contains(chart, "the times of 12 trials");
}

static void a_leader_cannot_rely_on_what_another_left(void **state) {
    (void)state;
    expect_exit(0, TUNE "state/borrowing");
    expect_failure(first_case("t"), "fault", "borrows", "wrong", "its trial had passed");
    assert_int_equal(count_of(first_case("t"), "leaders"), 1);
}

static void a_worker_that_only_fails_is_replaced(void **state) {
    (void)state;
    expect_exit(0, TUNE "state/leaking");
    assert_string_equal(expect_exit(0, "grep -c 'out of memory\"' t/journal.jsonl").output, "16\n");
}

static void a_leader_that_failed_stays_failed_after_a_resume(void **state) {
    (void)state;
    expect_exit(0, TUNE "state/wrong_once &&" TUNE "--resume");
    expect_failure(first_case("t"), "fault", "rare", "wrong", "its trial had passed");
    assert_int_equal(count_of(first_case("t"), "leaders"), 1);
}

static void nothing_in_a_folder_is_replaced(void **state) {
    (void)state;
    const char *const names[] = {"tuned.json",   "tuned.h", "overall.json", "summary.json",
                                 "failures.csv", "trials",  "charts"};
    for (size_t i = 0; i < LENGTH(names); i++) {
        expect_exit(0, "rm -rf t; mkdir t; echo mine >t/%s", names[i]);
        assert_contains(expect_exit(2, TUNE "plain").errors, TEXT("would replace t/%s", names[i]));
        assert_string_equal(expect_exit(0, "cat t/*").output, "mine\n");
    }
    expect_exit(0, "mv t/charts t/notes;" TUNE "plain/tiled/n=8; cp -r t before");
    assert_contains(expect_exit(2, "tunable run plain --out t").errors, "already holds a tuning");
    expect_exit(0, "diff -r t before && grep mine t/notes");
}

static void a_merged_table_keeps_only_other_cases(void **state) {
    (void)state;
    write_file("old.json", "{\"format_version\": 1, \"tuned\": ["
                           "{\"case\": \"plain/tiled/n=2^6\", \"parameters\": {}},"
                           "{\"case\": \"faults/all/n=8\", \"parameters\": {}},"
                           "{\"case\": \"gone/variant\", \"parameters\": {}}]}");
    expect_exit(128 + SIGKILL, "TUNABLE_LOG=log TUNABLE_SIGNAL=9 " TUNE
                               "plain/tiled/n=64 faults/all --merge old.json; exit $?");
    expect_exit(1, "rm old.json;" TUNE "--resume");
    const cJSON *table = load_json("t/tuned.json");
    assert_int_equal(count_of(table, "tuned"), 2);
    assert_string_equal(json_text(row_of(table, "tuned", 0), "case"), "gone/variant");
    assert_true(json_number(row_of(table, "tuned", 1), "time_ns") > 0);
}

static void a_sparse_space_is_listed_or_its_search_says_that_it_gave_up(void **state) {
    (void)state;
    expect_exit(0, TUNE "sparse/factors --axis n=8,9 --trials 100");
    assert_near(json_number(first_case("t"), "configurations"), 2 * 66, 0);
    assert_near(json_number(first_case("t"), "trials"), 100, 0);
    assert_null(json_text(first_case("t"), "note"));
    const char *table = expect_exit(0, "rm -r t;" TUNE "sparse/opaque").output;
    assert_contains(table, "Tried 1 configuration in");
    assert_contains(table, "sampling found no other valid configuration");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_small_space_is_searched_in_full_within_its_constraints),
        TEST(each_fault_costs_one_trial_and_is_listed),
        TEST(a_default_that_fails_leaves_no_gain),
        TEST(a_case_with_no_working_configuration_exits_1),
        TEST(a_billion_combinations_are_searched_by_trials_or_seconds),
        TEST(a_slow_setup_does_not_use_up_the_seconds),
        TEST(a_tuning_resumes_after_a_signal),
        TEST(only_the_same_tuning_resumes),
        TEST(bad_input_exits_2_and_writes_nothing),
        TEST(misuse_is_named_and_a_missing_check_noted),
        TEST(cpp_variants_get_values_and_template_arguments),
        TEST(each_case_gets_a_chart),
        TEST(a_leader_cannot_rely_on_what_another_left),
        TEST(a_worker_that_only_fails_is_replaced),
        TEST(a_leader_that_failed_stays_failed_after_a_resume),
        TEST(nothing_in_a_folder_is_replaced),
        TEST(a_merged_table_keeps_only_other_cases),
        TEST(a_sparse_space_is_listed_or_its_search_says_that_it_gave_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
