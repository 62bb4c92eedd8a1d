/* The `ab` command. */
#include "testing.h"

/* Sleeps of 0.5 ms and 100 ms differ by so much that a busy machine cannot change a verdict. */
#define AB "CUDA_VISIBLE_DEVICES= warpmark ab --budget 0.01 --threshold 900 --format csv "

static void copy_as(const char *program, const char *names) {
    if (shell("test -x \"$BUILT/%s\"", program).status != 0) {
        print_message("%s was not built\n", program);
        skip();
    }
    expect_exit(0, "for name in %s; do cp \"$BUILT/%s\" $name; done", names, program);
}

static void rounds_alternate_and_only_suspects_are_confirmed(void **state) {
    (void)state;
    copy_as("paced", "old slow");
    outcome result = expect_exit(1, AB "old ./slow --rounds 3 --confirm 10 --axis n=7  --out r");
    assert_contains(result.output, "\npaced/changing/n=7,slower,");
    assert_contains(result.output, "ab ./old ./slow paced/changing/n=7");
    assert_lacks(result.output, "steady/n=7,slower");
    assert_contains(result.errors, "pair 2 of 3\nscreening: pair 3 of 3, about ");
    assert_string_equal(read_file("order"), "old slow slow old old slow ");
    assert_int_equal(case_in(load_run("r/base"), "paced/steady/n=7")->round_count, 3);
    assert_int_equal(case_in(load_run("r/new-confirming"), "paced/changing/n=7")->round_count, 10);
    assert_null(run_find(load_run("r/base-confirming"), "paced/steady/n=7"));
    assert_contains(read_file("r/comparison.xml"), "<failure type=\"slower\"");
    assert_contains(expect_exit(2, AB "old slow --out r").errors, "already holds");
}

static void a_program_against_itself_passes_with_a_warning(void **state) {
    (void)state;
    copy_as("paced", "old twin");
    outcome result = expect_exit(0, AB "old twin --rounds 2 --confirm 3");
    assert_contains(result.errors, "the same program with the same libraries");
}

static void each_new_program_is_judged_against_the_first(void **state) {
    (void)state;
    copy_as("paced", "old broken declining");
    outcome result = expect_exit(1, AB "old broken declining paced/changing --rounds 2 --out r");
    assert_contains(result.output, "paced/changing/n=1,failed,");
    assert_contains(result.output, "./broken,paced/changing/n=1,wrong: broken on purpose");
    assert_contains(result.output,
                    "./declining,paced/changing/n=1,now skipped: declined on purpose");
    assert_lacks(result.output, "steady");
}

static void what_cannot_be_compared_is_refused(void **state) {
    (void)state;
    copy_as("paced", "old new");
    assert_contains(expect_exit(2, AB "old").errors, "one or more new ones");
    assert_contains(expect_exit(2, AB "old ./absent").errors, "cannot run ./absent");
    assert_contains(expect_exit(2, AB "old true").errors, "is not a program of warpmark");
    assert_contains(expect_exit(2, AB "old new --cache warm").errors, "--cache");
    assert_contains(expect_exit(2, AB "old new --rounds 0").errors, "--rounds");
    assert_false(file_exists(".", "results"));
    assert_contains(expect_exit(2, AB "old new pacde").errors, "the nearest is 'paced'");
    assert_contains(expect_exit(3, AB "old new --require-gpu").errors, "no GPU");
}

static void a_google_benchmark_program_needs_no_porting(void **state) {
    (void)state;
    copy_as("paced_gbench", "old twin slow broken crashing");
    outcome result = expect_exit(1, "warpmark ab old slow --out r");
    assert_contains(result.output, "slower   1.040");
    assert_contains(result.output, "FAIL: 2 cases: 1 slower, 1 same");
    const run *confirming = load_run("r/new-confirming");
    assert_int_equal(confirming->cases.count, 1);
    assert_int_equal(confirming->cases.items[0]->round_count, 20);
    expect_exit(1, "eval \"$(sed -n 's/.*To reproduce: //p' r/comparison.txt)\"");
    expect_exit(1, "warpmark compare r/base r/new");
    assert_contains(expect_exit(0, "warpmark ab old slow 'st?a*'").output, "PASS: 1 case: 1 same");
    assert_contains(expect_exit(0, "warpmark ab old twin -- --benchmark_repetitions=2").errors,
                    "the same program");
    assert_contains(expect_exit(1, "warpmark ab old broken").output, "error: broken on purpose");
    assert_contains(expect_exit(1, "warpmark ab old crashing").errors, "killed by signal 6");
    assert_contains(expect_exit(2, "warpmark ab old slow --cache hot").errors,
                    "only for warpmark's");
    assert_contains(expect_exit(2, "warpmark ab old paced").errors, "different frameworks");
}

static void globs_mean_the_same_for_google_benchmark(void **state) {
    (void)state;
    copy_as("paced_gbench", "old slow");
    assert_contains(expect_exit(0, "warpmark ab old slow '[!c]*'").output, "1 case: 1 same");
    assert_contains(expect_exit(1, "warpmark ab old slow '[!s]*/8'").output, "1 case: 1 slower");
    assert_contains(expect_exit(2, "warpmark ab old slow 'steady*' 'chnging*'").errors,
                    "no benchmark matches 'chnging*'");
    write_file("more", "#!/bin/sh\nREPEATED=1 exec ./old \"$@\"\n");
    assert_contains(expect_exit(0, "chmod +x more; warpmark ab old more repeated").output,
                    "3 cases: 3 new");
    assert_contains(expect_exit(1, "warpmark ab more old repeated").output, "3 cases: 3 missing");
}

static void benchmarks_of_one_name_are_kept_apart(void **state) {
    (void)state;
    copy_as("paced_gbench", "old slow");
    const char *wanted = "3 cases: 1 slower, 2 same";
    assert_contains(expect_exit(1, "REPEATED=1 warpmark ab old slow 'rep*' --out r").output,
                    wanted);
    expect_exit(1,
                "export REPEATED=1; eval \"$(sed -n 's/.*To reproduce: //p' r/comparison.txt)\"");
    const char *const OPTIONS[] = {
        "json", "csv", "csv --benchmark_repetitions=3",
        "csv --benchmark_repetitions=3 --benchmark_report_aggregates_only",
        "json --benchmark_repetitions=3 --benchmark_enable_random_interleaving"};
    for (size_t i = 0; i < LENGTH(OPTIONS); i++) {
        expect_exit(0, "REPEATED=1 ./slow --benchmark_filter=repeated --benchmark_format=%s >saved",
                    OPTIONS[i]);
        const run *saved = load_run("saved");
        assert_int_equal(saved->cases.count, 3);
        assert_near(case_in(saved, "repeated/iterations:2/manual_time#2")->estimate.time.value, 2e4,
                    1);
    }
}

static void the_printed_command_has_the_options_that_were_used(void **state) {
    (void)state;
    copy_as("paced", "old slow");
    write_file("my rules.json", "{}");
    const char *wanted =
        "ab ./old ./slow paced/changing/n=1 --seed 4 --cache hot --budget 0.01 --rounds=2 "
        "--confirm=2 --threshold=900 '--rules=my rules.json' --fail-on=inconclusive";
    const char *verdict_options = "--rules 'my rules.json' --fail-on inconclusive";
    write_file("preset.json", "{\"seed\": 4}");
    assert_contains(
        expect_exit(
            1, AB "old slow --preset preset.json --cache hot --rounds 2 --confirm 2 --out r %s",
            verdict_options)
            .output,
        wanted);
    assert_near(load_run("r/new-confirming")->info.seed, 4, 0);
    assert_contains(expect_exit(1, "warpmark compare r --threshold 900 %s", verdict_options).output,
                    wanted);
}

static void a_closed_pipe_loses_nothing(void **state) {
    (void)state;
    copy_as("paced", "old broken");
    const char *closed =
        "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; env --default-signal=PIPE";
    expect_exit(1, "%s warpmark ab old broken --rounds 1 --confirm 0 --out r >&4 2>&4", closed);
    assert_contains(read_file("r/comparison.md"), "FAIL");
    expect_exit(0, "%s paced run --rounds 2 --out s >&4 2>&4", closed);
    assert_true(load_run("s")->info.complete);
    assert_true(file_exists("s", "report.html"));
}

/* The script does not exec its program, which is therefore not a child of `ab`. */
static void killing_it_leaves_no_process(void **state) {
    (void)state;
    write_file("old", "#!/bin/sh\n[ $1 = run ] || exec paced \"$@\"\n"
                      "sleep 60 & echo $! >sleeper; kill -$SIGNAL $PPID; wait\n");
    for (int i = 0; i < 2; i++) {
        expect_exit(i == 0 ? 137 : 143, "chmod +x old; SIGNAL=%s warpmark ab old old; exit $?",
                    i == 0 ? "KILL" : "TERM");
        expect_exit(0, "%s", WAIT_UNTIL_GONE("$(cat sleeper)"));
    }
}

static void a_foreign_program_that_hangs_is_ended(void **state) {
    (void)state;
    copy_as("paced_gbench", "old twin stuck");
    assert_contains(expect_exit(1, "warpmark ab old stuck --timeout 5").errors,
                    "./stuck ran past --timeout");
    assert_contains(expect_exit(2, "warpmark ab stuck old --timeout 0.2").errors,
                    "./stuck ran past --timeout");
    assert_contains(expect_exit(0, "warpmark ab old twin --timeout 60").output, "PASS");
    assert_contains(expect_exit(2, "warpmark ab old twin --timeout 60 --seed 2").errors,
                    "--seed=2 is only for warpmark's");
}

/* A script stands in for an nvbench program, which would need a GPU. */
static void an_nvbench_program_is_driven_by_benchmark(void **state) {
    (void)state;
    write_file("old",
               "#!/bin/bash\n"
               "names=(sum other sum); [[ $0 == *slow ]] && times=(1 1 1.1) || times=(1 1 1)\n"
               "[[ $1 == --list ]] && printf '## [%s] `%s` (1 configurations)\\n' 0 sum 1 other 2 "
               "sum && exit\n"
               "[[ $1 == --json ]] || { echo 'NVBench v0.1.0 (main:0)'; exit; }\n"
               "echo \"${*:3}\" >>calls\n"
               "for i in $(grep -oP -- '--benchmark \\K.' <<<\"$*\" || echo 0 1 2); do\n"
               "    "
               "all+=${all:+,}'{\"name\":\"'${names[i]}'\",\"states\":[{\"device\":0,\"summaries\":"
               "[{\"tag\":"
               "\"nv/cold/time/gpu/"
               "mean\",\"data\":[{\"name\":\"value\",\"value\":\"'${times[i]}'\"}]}]}]}'\n"
               "done\n"
               "echo '{\"benchmarks\":['$all']}' >\"$2\"\n");
    outcome result = expect_exit(
        1, "chmod +x old; cp old slow; warpmark ab old slow --confirm 2 -- --min-time 1");
    assert_contains(result.output, "sum/Device=0#2: slower +10.0%");
    assert_contains(result.output, "ab ./old ./slow sum --confirm=2 -- --min-time 1\n");
    assert_string_equal(shell("uniq -c calls | tr -s ' '").output,
                        " 12 --min-time 1\n 4 --min-time 1 --benchmark 0 --benchmark 2\n");
    assert_contains(expect_exit(1, "warpmark ab old slow sum --confirm 2").output,
                    "2 cases: 1 slower, 1 same");
    assert_contains(expect_exit(0, "warpmark ab old slow 'ot*' 0").output, "2 cases: 2 same");
    assert_contains(expect_exit(2, "warpmark ab old slow sun").errors,
                    "no benchmark matches 'sun'");
}

static void resuming_can_add_rounds_but_not_take_them_away(void **state) {
    (void)state;
    expect_exit(0, "paced run --rounds 2 --no-charts --out r && cp r/samples.csv before.csv");
    expect_exit(0, "paced run --resume --rounds 3 --no-charts --out r");
    assert_int_equal(case_in(load_run("r"), "paced/steady/n=1")->round_count, 3);
    assert_near(load_run("r")->info.rounds, 3, 0);
    expect_exit(0, "grep -v ,3, r/samples.csv | cmp - before.csv");
    assert_contains(expect_exit(2, "paced run --resume --rounds 2 --out r").errors,
                    "only be added to");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(rounds_alternate_and_only_suspects_are_confirmed),
        TEST(a_program_against_itself_passes_with_a_warning),
        TEST(each_new_program_is_judged_against_the_first),
        TEST(what_cannot_be_compared_is_refused),
        TEST(a_google_benchmark_program_needs_no_porting),
        TEST(globs_mean_the_same_for_google_benchmark),
        TEST(benchmarks_of_one_name_are_kept_apart),
        TEST(the_printed_command_has_the_options_that_were_used),
        TEST(a_closed_pipe_loses_nothing),
        TEST(killing_it_leaves_no_process),
        TEST(a_foreign_program_that_hangs_is_ended),
        TEST(an_nvbench_program_is_driven_by_benchmark),
        TEST(resuming_can_add_rounds_but_not_take_them_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
