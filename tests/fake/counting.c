/* What the counting passes record, and the causes that `run --explain` finds in it. */
#include "counted.h"
#include "fake_testing.h"

#define HEADER "case,against,rank,cause,file,line,text\n"
#define PAIR "counted/{coalesced,strided} "

static const char *uncoalesced_row(const char *slower, const char *faster) {
    return TEXT("\n%s,%s,1,uncoalesced," COUNTED_FILE ",%d,", slower, faster, LOAD_LINE);
}

static double metric_in(const run *loaded, const char *id, const char *name) {
    return counts_metric(&case_in(loaded, id)->counts, name);
}

static double count_at(const case_result *found, int line, line_count which) {
    double total = 0;
    for (size_t i = 0; i < found->counts.line_count; i++) {
        const source_line *row = &found->counts.lines[i];
        total += row->line == line ? line_get(row, which) : 0;
    }
    return total;
}

static void the_planted_cause_is_given_with_its_line(void **state) {
    (void)state;
    const char *output = expect_exit(0, RUN PAIR "--explain").output;
    assert_contains(output, "strided takes 4.00x the time of coalesced");
    assert_contains(output, TEXT("1. uncoalesced loads at scale.cu:%d: %d sectors per request "
                                 "against %d",
                                 LOAD_LINE, STRIDED_SECTORS, COALESCED_SECTORS));
    assert_contains(output, "coalesced is bound by");
    assert_lacks(output, "Not everything was counted");
    const char *causes = read_file("r/causes.csv");
    assert_true(text_starts_with(causes, HEADER));
    assert_contains(causes, uncoalesced_row("counted/strided", "counted/coalesced"));
    assert_int_equal(count_in(causes, "\n"), 2);
    assert_contains(read_file("r/counters.csv"),
                    TEXT("\ncounted/strided,smsp__inst_executed.sum,%d\n", 4 * WARPS));
    assert_contains(read_file("r/lines.csv"),
                    TEXT("\ncounted/strided,strided," COUNTED_FILE ",%d,load,,%d,%d,%d,%d,",
                         LOAD_LINE, WARPS, 32 * WARPS, STRIDED_SECTORS * WARPS,
                         COALESCED_SECTORS * WARPS));
    assert_time(load_run("r"), "counted/strided", 4 * SCALE_NS);

    expect_exit(0, "FAKE_GPUS= fake_gpu report r --explain --out again");
    assert_string_equal(read_file("again/causes.csv"), causes);
    assert_contains(read_file("again/report.html"), "long_scoreboard 99%");
}

static void nothing_is_counted_unless_it_is_asked_for(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{journaled,in_double}");
    assert_false(file_exists(".", "journal") || file_exists("r", "causes.csv"));
    const case_result *found = case_in(load_run("r"), "counted/in_double");
    assert_true(found->counts.counter_count == 0 && found->counts.line_count == 1);
    assert_near(count_at(found, MULTIPLY_LINE, LINE_CODE), 1, 0);
}

static void a_tie_and_a_host_variant_get_no_row(void **state) {
    (void)state;
    outcome result = expect_exit(0, RUN "counted/{coalesced,twin,host} --explain");
    assert_contains(result.output, "twin ties with coalesced");
    assert_contains(result.errors, "hardware counters: 2 cases");
    assert_string_equal(read_file("r/causes.csv"), HEADER);
}

static void the_counts_are_those_of_one_call(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{coalesced,tiled_twice,lengthy} --explain --cache cold "
                       "--counters sm__ctas_launched.sum");
    const run *loaded = load_run("r");
    assert_null(loaded->info.counting_note);
    assert_near(metric_in(loaded, "counted/coalesced", "sm__ctas_launched.sum"), BLOCKS, 0);
    assert_near(metric_in(loaded, "counted/tiled_twice", "sm__ctas_launched.sum"), 2 * BLOCKS, 0);
    const case_result *found = case_in(loaded, "counted/tiled_twice");
    assert_near(count_at(found, TILE_LINE, LINE_INSTRUCTIONS), 2 * WARPS, 0);
    assert_near(count_at(found, TILE_LINE + 2, LINE_WAVEFRONTS), 2 * WARPS * 8, 0);
    assert_near(count_at(found, TILE_LINE + 2, LINE_IDEAL_WAVEFRONTS), 2 * WARPS, 0);
    assert_near(count_at(found, TILE_LINE + 5, LINE_LOCAL_SECTORS), 2 * WARPS * 4, 0);
    assert_near(count_at(found, TILE_LINE + 5, LINE_CODE), 1, 0);
    assert_near(counts_samples(&case_in(loaded, "counted/lengthy")->counts),
                counts_samples(&case_in(loaded, "counted/coalesced")->counts), 0);
}

static void a_wait_is_counted_at_the_instructions_that_it_waits_for(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{coalesced,tiled_twice} --explain");
    const run *loaded = load_run("r");
    const line_count memory = stall_count(STALL_LONG_SCOREBOARD);
    const case_result *found = case_in(loaded, "counted/coalesced");
    assert_near(count_at(found, LOAD_LINE, memory), SAMPLES_PER_SECTOR * COALESCED_SECTORS, 0);
    assert_near(count_at(found, MULTIPLY_LINE, memory), 0, 0);
    assert_near(count_at(found, STORE_LINE, stall_count(STALL_NOT_SELECTED)), 2, 0);
    assert_near(count_at(found, STORE_LINE + 1, stall_count(STALL_OTHER)), 3, 0);
    found = case_in(loaded, "counted/tiled_twice");
    assert_near(count_at(found, TILE_LINE, memory), 101, 1);
    assert_near(count_at(found, TILE_LINE + 1, memory), 101, 1);
    assert_near(count_at(found, TILE_LINE + 2, stall_count(STALL_SHORT_SCOREBOARD)), 2 * 40, 0);
    assert_near(count_at(found, TILE_LINE + 6, memory), 2 * 7, 0);
    assert_near(counts_samples(&found->counts), 2 * (101 + 40 + 5 + 7), 0);
}

static void each_pass_has_the_cache_mode_of_the_run(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/journaled --explain --cache cold");
    const char *journal = read_file("journal");
    assert_int_equal(count_in(journal, "reset evict range\n"), FAKE_PROFILER_PASSES);
    assert_contains(journal, "reset evict sampled\n");
    assert_near(metric_in(load_run("r"), "counted/journaled", "dram__bytes.sum"),
                2 * COALESCED_SECTORS * WARPS * 32, 0);

    expect_exit(0, "rm -r r journal; " RUN "counted/journaled --explain --cache hot");
    journal = read_file("journal");
    assert_int_equal(count_in(journal, "reset call\nreset range\n"), FAKE_PROFILER_PASSES);
    assert_contains(journal, "reset call\nreset sampled\n");
    assert_lacks(journal, "evict");
    assert_near(metric_in(load_run("r"), "counted/journaled", "dram__bytes.sum"), 0, 0);
}

static void without_line_information_the_cause_has_no_line(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{coalesced,no_lines} --explain");
    assert_contains(read_file("r/causes.csv"),
                    "\ncounted/no_lines,counted/coalesced,1,uncoalesced,,,");
    assert_contains(expect_exit(0, RUN_WITH("") "counted/no_lines --explain").output, "-lineinfo");
}

static void odd_names_are_no_formulas_and_come_back_whole(void **state) {
    (void)state;
    expect_exit(0, RUN "counted/{coalesced,oddly_named} --explain");
    assert_contains(read_file("r/causes.csv"), ",uncoalesced,\"'=1+1, \"\"a b\"\".cu\",");
    const source_line *row = case_in(load_run("r"), "counted/oddly_named")->counts.lines;
    assert_string_equal(row->kernel, ODD_KERNEL);
    assert_string_equal(row->file, ODD_FILE);
}

static void against_a_slower_variant_the_causes_are_its_own(void **state) {
    (void)state;
    expect_exit(0, RUN PAIR "counted/twin --against strided");
    const char *causes = read_file("r/causes.csv");
    assert_contains(causes, uncoalesced_row("counted/strided", "counted/coalesced"));
    assert_contains(causes, uncoalesced_row("counted/strided", "counted/twin"));
    assert_int_equal(count_in(causes, "\n"), 3);

    expect_exit(0, "fake_gpu report r --against twin");
    causes = read_file("r/causes.csv");
    assert_contains(causes, uncoalesced_row("counted/strided", "counted/twin"));
    assert_int_equal(count_in(causes, "\n"), 2);
}

static void other_counters_are_counted_by_name(void **state) {
    (void)state;
    expect_exit(0, RUN PAIR "--counters sm__ctas_launched.avg,smsp__inst_executed.sum,"
                            "lts__t_sectors_lookup_miss.sum,l1tex__t_sector_hit_rate.pct");
    const char *rows = read_file("r/counters.csv");
    assert_contains(rows, TEXT("\ncounted/strided,sm__ctas_launched.avg,%d\n", BLOCKS / FAKE_SMS));
    assert_contains(rows, "\ncounted/strided,lts__t_sectors_lookup_miss.sum,0\n");
    assert_int_equal(count_in(rows, "l1tex__t_sector_hit_rate.pct"), 2);
    assert_int_equal(count_in(rows, "smsp__inst_executed.sum,"), 2);
    assert_false(file_exists("r", "causes.csv"));
}

static void an_unknown_counter_is_refused_before_anything_is_timed(void **state) {
    (void)state;
    const char *const examples[][2] = {
        {"dram__byts.sum", "dram__bytes.sum"},
        {"dram__bytes", "dram__bytes.sum"},
        {"dram__bytes.mux", "dram__bytes.max"},
        {"l1tex__t_sector_hit_rate.sum", "l1tex__t_sector_hit_rate.pct"},
        {"sm__throughput", "sm__throughput.avg.pct_of_peak_sustained_elapsed"}};
    for (size_t i = 0; i < LENGTH(examples); i++) {
        const char *errors =
            expect_exit(2, RUN PAIR "--counters sm__ctas_launched.sum,%s", examples[i][0]).errors;
        assert_contains(errors, TEXT("unknown counter '%s'; the nearest is '%s'", examples[i][0],
                                     examples[i][1]));
        assert_false(file_exists("r", "run.json"));
    }
}

static void resuming_counts_only_what_a_finished_run_lacks(void **state) {
    (void)state;
    expect_exit(0, RUN PAIR);
    const char *samples = read_file("r/samples.csv");
    expect_exit(0, RESUME "--explain");
    assert_contains(read_file("r/causes.csv"),
                    uncoalesced_row("counted/strided", "counted/coalesced"));
    const char *lines = read_file("r/lines.csv");
    assert_lacks(expect_exit(0, RESUME "--explain").errors, "cases");

    const char *errors = expect_exit(0, RESUME "--counters sm__ctas_launched.sum").errors;
    assert_contains(errors, "hardware counters: 2 cases");
    assert_lacks(errors, "instruction counts");
    assert_near(metric_in(load_run("r"), "counted/strided", "sm__ctas_launched.sum"), BLOCKS, 0);
    assert_string_equal(read_file("r/lines.csv"), lines);
    assert_string_equal(read_file("r/samples.csv"), samples);
}

static void each_gpu_counts_its_own_points(void **state) {
    (void)state;
    expect_exit(0, RUN_WITH("FAKE_GPUS=A,A") "repeated --device all --explain");
    for (int copy = 0; copy < 3; copy++) {
        assert_contains(read_file("r/causes.csv"),
                        uncoalesced_row(TEXT("repeated/strided/copy=%d", copy),
                                        TEXT("repeated/coalesced/copy=%d", copy)));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_planted_cause_is_given_with_its_line),
        TEST(nothing_is_counted_unless_it_is_asked_for),
        TEST(a_tie_and_a_host_variant_get_no_row),
        TEST(the_counts_are_those_of_one_call),
        TEST(a_wait_is_counted_at_the_instructions_that_it_waits_for),
        TEST(each_pass_has_the_cache_mode_of_the_run),
        TEST(without_line_information_the_cause_has_no_line),
        TEST(odd_names_are_no_formulas_and_come_back_whole),
        TEST(against_a_slower_variant_the_causes_are_its_own),
        TEST(other_counters_are_counted_by_name),
        TEST(an_unknown_counter_is_refused_before_anything_is_timed),
        TEST(resuming_counts_only_what_a_finished_run_lacks),
        TEST(each_gpu_counts_its_own_points),
    };
    return RUN_COUNTING_TESTS(tests);
}
