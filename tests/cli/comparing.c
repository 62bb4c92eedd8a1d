/* The `compare` and `export` commands, on edited copies of the reference run. */
#include "testing.h"

#define REFERENCE "'" SOURCE_FOLDER "/results/h200'"
#define SCENE "/gaussians=1000000/width=1920/height=1080/visible=1"
#define SPLAT "splat/tuned" SCENE

static void copy_and_edit(const char *edit) {
    expect_exit(0, "rm -rf a b; cp -r " REFERENCE " a; cp -r a b; cd b; %s", edit);
}

#define SCALE(pattern, factor)                                                                     \
    "awk -F, -v OFS=, '/^" pattern "/ {$3 *= " #factor "} 1' ../a/samples.csv >samples.csv; "
#define SLOW_SPLAT SCALE("splat.tuned", 1.25)
#define SET_CELL(file, pattern, column, value)                                                     \
    "awk -F, -v OFS=, 'NR == 1 {for (i = 1; i <= NF; i++) if ($i == \"" column                     \
    "\") back = NF - i} /^" pattern "/ {$(NF - back) = " value "} 1' " file " >new; mv new " file  \
    "; "

static void a_run_against_itself_passes(void **state) {
    (void)state;
    outcome result = expect_exit(0, "warpmark compare " REFERENCE " " REFERENCE);
    assert_contains(result.output, "Geometric mean of the ratios: 1 (+0.0%)");
    assert_contains(result.output, "Environment: nothing visible differs");
    assert_contains(result.output, "PASS: 161 cases");
    expect_exit(1, "warpmark compare " REFERENCE " " REFERENCE " --fail-on inconclusive");
}

static void a_slowdown_comes_first_with_its_causes_and_command(void **state) {
    (void)state;
    copy_and_edit(SLOW_SPLAT SET_CELL(
        "kernels.csv", "splat.tuned.*blend", "registers",
        "200") "sed -i s/CUB_300001/CUB_300200/g kernels.csv; sed -i s/13.0.88/13.2.51/ run.json");
    outcome result = expect_exit(1, "warpmark compare a b --out r");
    assert_contains(result.output, "note\nslower        1.250");
    assert_contains(result.output, SPLAT ": slower +25.0%\n  kernel ");
    assert_contains(result.output, " -> 200\n  To reproduce: build/warpmark run " SPLAT
                                   " splat/baseline" SCENE " --cache hot --budget 0.004\n");
    assert_lacks(result.output, "is new");
    assert_contains(result.output, "Environment: toolkit: 13.0.88 -> 13.2.51.");
    assert_string_equal(read_file("r/comparison.txt"), result.output);
    cJSON *root = cJSON_Parse(read_file("r/comparison.json"));
    const cJSON *first = json_get(root, "cases")->child;
    assert_string_equal(json_text(first, "case"), SPLAT);
    assert_string_equal(json_text(first, "verdict"), "slower");
    assert_near(json_number(first, "ratio"), 1.25, 1e-4);
    assert_true(json_number(first, "ci_low") < 1.25 && json_number(first, "ci_high") > 1.25);
    assert_near(json_number(json_get(root, "runs")->child, "geometric_mean"), pow(1.25, 1.0 / 161),
                1e-5);
    cJSON_Delete(root);
    expect_exit(0, "warpmark list " SPLAT " && warpmark compare a b --threshold 30");
    assert_contains(expect_exit(0, "warpmark compare b a").output, ": faster -20.0%");
    assert_contains(expect_exit(1, "warpmark compare a a b --format junit").output,
                    "name=\"" SPLAT " in b\"");
}

static void a_change_with_no_visible_cause_and_a_cause_with_no_change(void **state) {
    (void)state;
    copy_and_edit(
        SLOW_SPLAT SET_CELL("timings.csv", "spin.kernel.cycles=2000,", "allocations", "2"));
    outcome result = expect_exit(1, "warpmark compare a b");
    assert_contains(result.output, "+25.0%\n  the same machine code and launch: look at its");
    assert_contains(result.output, "spin/kernel/cycles=2000: same +0.0%\n  allocations 0 -> 2");

    /* Without the checksums of the machine code, as in older runs. */
    result = expect_exit(1, "sed -Ei 's/,[0-9a-f]{16},/,,/' ?/kernels.csv; warpmark compare a b");
    assert_contains(result.output, "+25.0%\n  nothing visible differs in its kernels");
}

#define FORGET_COUNTS "sed -i '/_count/s/[0-9][0-9]*/0/' run.json; "

static void lost_cases_fail_the_gate(void **state) {
    (void)state;
    const char *const examples[][2] = {
        {FORGET_COUNTS "sed -i /^splat.tuned/d *.csv", SPLAT ",missing,"},
        {"sed -i /^splat.tuned/s/,ok,/,wrong,/ timings.csv", SPLAT ",failed,"},
        {"sed -i /^splat.tuned/s/,ok,/,skipped,/ timings.csv", "now skipped"},
        {"sed -i '/,gpu,/s/,ok,/,skipped,/' timings.csv; sed -i 's/\"gpu\":\t{/\"was\":{/' "
         "run.json",
         SPLAT ",missing,"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        copy_and_edit(examples[i][0]);
        assert_contains(expect_exit(1, "warpmark compare a b --format csv").output, examples[i][1]);
        assert_contains(expect_exit(0, "warpmark compare b a --format csv").output, SPLAT ",new,");
    }
    write_file("other.csv", "case,time_ns\nother,1\n");
    assert_contains(expect_exit(2, "warpmark compare a other.csv").errors, "no case in common");
}

static void unlike_methods_are_refused_unless_allowed(void **state) {
    (void)state;
    const char *const examples[][2] = {
        {"sed -i s/H200/H100/ run.json", "the GPU differs: NVIDIA H200 in a, NVIDIA H100 in b"},
        {"sed -i s/cupti/events/ run.json", "the timer differs"},
        {"sed -i s/hot/cold/ run.json", "the cache mode differs"},
        {"sed -i /^splat/s/,ok,gpu,/,ok,wall,/ timings.csv", "the metric of splat/"},
        {"sed -i '/profiled_by/s/null/\"nsys\"/' run.json", "b was timed under nsys"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        copy_and_edit(examples[i][0]);
        assert_contains(expect_exit(2, "warpmark compare a b").errors, examples[i][1]);
        assert_contains(expect_exit(0, "warpmark compare a b --allow-mismatch").output,
                        examples[i][1]);
    }
    copy_and_edit("sed -i s/GPU-/GPU-0/ run.json");
    assert_contains(expect_exit(0, "warpmark compare a b").output, "different cards");
}

static outcome with_rules(int status, const char *rules) {
    write_file("rules.json", rules);
    return expect_exit(status, "warpmark compare a b --rules rules.json");
}

static void rules_accept_what_was_intended_and_no_more(void **state) {
    (void)state;
    copy_and_edit(SLOW_SPLAT);
    with_rules(0, "{\"threshold\": 30}");
    with_rules(0, "{\"thresholds\": {\"*\": 1, \"splat\": 30}}");
    with_rules(1, "{\"thresholds\": {\"splat\": 30, \"*/tuned\": 5}}");
    assert_contains(with_rules(0, "{\"slowdowns\": {\"splat/tuned\": 26}}").output,
                    "the rules accept 1");
    assert_contains(with_rules(1, "{\"slowdowns\": {\"splat/tuned\": 10, \"splot\": 50}}").output,
                    "'splot' matches no case");
    copy_and_edit("sed -i s,^splat/tuned,splat/exact, *.csv");
    with_rules(1, "{}");
    with_rules(0, "{\"removals\": [\"splat/tuned\"]}");
    assert_contains(with_rules(0, "{\"renames\": {\"splat/tuned\": \"splat/exact\"}}").output,
                    "was " SPLAT);
    assert_contains(with_rules(2, "{\"treshold\": 1}").errors, "the nearest is 'threshold'");
    assert_contains(with_rules(2, "{\"slowdowns\": {\"a\": -1}}").errors,
                    "rules.json: entry 1 of \"slowdowns\"");
    assert_contains(with_rules(2, "{\"removals\": \"a\"}").errors, "must be like [\"GLOB\"]");
    assert_contains(expect_exit(2, "warpmark compare a b --threshold many").errors,
                    "--threshold: 'many'");
}

static void an_added_axis_still_matches_older_runs(void **state) {
    (void)state;
    copy_and_edit(
        "sed -i '/visible/,/formerly/s/null/\"1\"/' run.json; sed -i s,/visible=1,, ../a/*.csv");
    outcome result = expect_exit(0, "warpmark compare a b");
    assert_contains(result.output, "was splat/tuned/gaussians=1000000/width=1920/height=1080\n");
}

static void users_text_stays_text(void **state) {
    (void)state;
    write_file("a.csv", "case,time_ns\n\"=a\"\"'`touch owned`<b>|@me *x* $(id)\033[2J\",10\n");
    outcome result =
        expect_exit(1, "sed s/,10/,90/ a.csv >b.csv; warpmark compare a.csv b.csv --out r");
    assert_lacks(result.output, "\033");
    assert_contains(result.output, "one round on a side");
    assert_contains(read_file("r/comparison.csv"), "\n\"'=a\"\"'`touch owned`");
    assert_contains(read_file("r/comparison.md"),
                    "| <code>=a\"'\\`touch owned\\`&lt;b&gt;\\|@me \\*x\\* \\$(id) \\[2J</code> |");
    assert_contains(read_file("r/comparison.xml"), "name=\"=a&#34;&#39;`touch owned`&lt;b&gt;|@me");
    expect_exit(2, "eval \"$(sed -n 's/.*To reproduce: //p' r/comparison.txt)\"");
    if (shell("command -v gnuplot").status == 0) {
        assert_contains(read_file("r/comparison.svg"), "`touch owned`&lt;b>");
    }
    assert_string_equal(shell("find . -name owned").output, "");
}

static void markdown_fits_a_comment_however_many_cases_fail(void **state) {
    (void)state;
    outcome result = expect_exit(1, "for t in 1 5; do (echo case,time_ns; seq -f "
                                    "\"suite/variant/n=%%g,$t\" 5000) >$t.csv; done; "
                                    "warpmark compare 1.csv 5.csv --format markdown");
    assert_in_range(strlen(result.output), 10000, 65000);
    assert_contains(result.output, "5000 slower");
    assert_contains(result.output, "more rows are left out");
}

static void exports_have_each_tools_shape(void **state) {
    (void)state;
    const estimate *own = &case_in(load_run(SOURCE_FOLDER "/results/h200"), SPLAT)->estimate;
    cJSON *root = cJSON_Parse(
        expect_exit(0, "warpmark export " REFERENCE " --format github-action-benchmark").output);
    const cJSON *entry = json_named(root, SPLAT);
    assert_int_equal(cJSON_GetArraySize(root), 161);
    assert_near(json_number(entry, "value"), own->time.value, 0.1);
    assert_string_equal(json_text(entry, "unit"), "ns");
    assert_contains(json_text(entry, "range"), "± ");
    assert_string_equal(json_text(entry, "extra"), "5 rounds on NVIDIA H200");
    cJSON_Delete(root);
    root = cJSON_Parse(expect_exit(0, "warpmark export " REFERENCE " --format bencher").output);
    entry = json_get(json_get(root, SPLAT), "latency");
    assert_near(json_number(entry, "lower_value"), own->time.low, 0.1);
    assert_near(json_number(entry, "upper_value"), own->time.high, 0.1);
    cJSON_Delete(root);
    expect_exit(0, "warpmark export " REFERENCE " --format google-benchmark >g.json");
    assert_near(case_in(load_run("g.json"), SPLAT)->estimate.time.value, own->time.value, 0.1);
    assert_contains(expect_exit(2, "warpmark export g.json --format bench").errors,
                    "the nearest is 'bencher'");
}

static void a_rename_that_the_base_already_has_is_not_applied_again(void **state) {
    (void)state;
    write_file("before.csv", "case,time_ns\ns/a,100\ns/b,200\n");
    write_file("after.csv", "case,time_ns\ns/a,50\ns/b,100\ns/c,200\n");
    write_file("swapped.csv", "case,time_ns\ns/a,200\ns/b,100\n");
    write_file("replaced.csv", "case,time_ns\ns/b,100\n");
    write_file("chain.json", "{\"renames\": {\"s/a\": \"s/b\", \"s/b\": \"s/c\"}}");
    write_file("swap.json", "{\"renames\": {\"s/a\": \"s/b\", \"s/b\": \"s/a\"}}");
    write_file("one.json", "{\"renames\": {\"s/a\": \"s/b\"}}");
    assert_contains(
        expect_exit(0, "warpmark compare before.csv after.csv --rules chain.json").output,
        "was s/b");
    assert_lacks(expect_exit(0, "warpmark compare after.csv after.csv --rules chain.json").output,
                 "was s/");
    assert_lacks(expect_exit(0, "warpmark compare before.csv before.csv --rules one.json").output,
                 "was s/");
    assert_contains(
        expect_exit(0, "warpmark compare before.csv swapped.csv --rules swap.json").output,
        "was s/a");
    assert_contains(
        expect_exit(0, "warpmark compare before.csv replaced.csv --rules one.json").output,
        "was s/a");
}

#define UNFINISH(prefix)                                                                           \
    "sed -i 's/\"complete\":.*/\"complete\": false,/' run.json; sed -i '/^" prefix                 \
    "/s/,ok,/,,/' timings.csv; sed -i '2,${/^" prefix "/d}' samples.csv"

static void an_incomplete_base_is_named(void **state) {
    (void)state;
    copy_and_edit(UNFINISH("splat"));
    const char *output = expect_exit(0, "warpmark compare b a").output;
    assert_contains(output, "the base is incomplete, and has not timed it");
    assert_contains(output, " new; the base is incomplete\n");
    copy_and_edit(UNFINISH(""));
    assert_contains(expect_exit(2, "warpmark compare b a").errors, "the base b is incomplete");
}

static void markdown_names_the_gpu_and_both_commits(void **state) {
    (void)state;
    copy_and_edit(SLOW_SPLAT "sed -i 's/\"commit\":.*/\"commit\": \"v2\",/' run.json;"
                             "sed -i \"s/\\\"commit\\\":.*/\\\"commit\\\": \\\"$(printf "
                             "%040d 7 | rev)\\\",/\" ../a/run.json");
    const char *output =
        expect_exit(1,
                    "warpmark compare a b --format markdown | tr -d '\\\\'; exit ${PIPESTATUS[0]}")
            .output;
    assert_contains(output, "a at commit 700000000000; new: b at commit v2; NVIDIA H200.");
    assert_contains(output, "| +25.0% |");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_run_against_itself_passes),
        TEST(a_rename_that_the_base_already_has_is_not_applied_again),
        TEST(an_incomplete_base_is_named),
        TEST(markdown_names_the_gpu_and_both_commits),
        TEST(a_slowdown_comes_first_with_its_causes_and_command),
        TEST(a_change_with_no_visible_cause_and_a_cause_with_no_change),
        TEST(lost_cases_fail_the_gate),
        TEST(unlike_methods_are_refused_unless_allowed),
        TEST(rules_accept_what_was_intended_and_no_more),
        TEST(an_added_axis_still_matches_older_runs),
        TEST(users_text_stays_text),
        TEST(markdown_fits_a_comment_however_many_cases_fail),
        TEST(exports_have_each_tools_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
