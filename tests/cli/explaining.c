/* The causes of a change in each format of `compare`, from counts that were recorded on a GPU. */
#include "testing.h"

/* Makes a run whose one variant, `kernel`, is a variant of the recorded transpose, at many points.
 */
static void make_run(const char *folder, const char *variant, int points) {
    expect_exit(0,
                "mkdir %s && cd %s && from='" SOURCE_FOLDER "/tests/data/causes' && "
                "sed 's/_count\":.*[0-9]/_count\": 0/' \"$from/run.json\" >run.json && "
                "for file in timings samples kernels counters lines; do head -n 1 "
                "\"$from/$file.csv\" >$file.csv; "
                "for n in $(seq %d); do sed -n \"s|^transpose/%s,|transpose/kernel/n=$n,|p\" "
                "\"$from/$file.csv\"; done >>$file.csv; done",
                folder, folder, points, variant);
}

static void every_change_has_its_cause_in_every_format(void **state) {
    (void)state;
    enum { POINTS = 30 };
    make_run("base", "tiled", POINTS);
    make_run("new", "naive", POINTS);
    const char *const formats[] = {"table", "markdown", "junit", "csv"};
    for (size_t i = 0; i < LENGTH(formats); i++) {
        const char *output =
            expect_exit(1, "warpmark compare base new --format %s", formats[i]).output;
        assert_int_equal(count_in(output, "32 sectors per request against 4"), POINTS);
    }
    expect_exit(1, "warpmark compare base new --format json >out.json");
    const cJSON *row = cJSON_GetArrayItem(json_get(load_json("out.json"), "cases"), POINTS - 1);
    const cJSON *first = json_get(row, "ranked_causes")->child;
    assert_string_equal(json_text(row, "cause"), "uncoalesced");
    assert_contains(json_text(row, "file"), "transpose.cu");
    assert_true(json_number(first, "line") > 0 &&
                json_number(first, "line") == json_number(row, "line"));
    assert_true(json_number(first, "time_ns") > json_number(row, "base_ns"));
}

static void a_speedup_names_what_the_base_had(void **state) {
    (void)state;
    make_run("base", "naive", 1);
    make_run("new", "tiled", 1);
    const char *output = expect_exit(0, "warpmark compare base new").output;
    assert_contains(output, "the base had uncoalesced stores at transpose.cu:");
    assert_lacks(output, "--explain");
}

static void a_large_difference_within_the_noise_is_no_plain_tie(void **state) {
    (void)state;
    expect_exit(0, "cp -r '" SOURCE_FOLDER "/tests/data/causes' r && "
                   "sed -Ei 's|^(transpose/naive,1,[0-9]+)|\\1000|' r/samples.csv");
    const char *output = expect_exit(0, "warpmark report r --explain --out page").output;
    assert_int_equal(count_in(output, "%), but the rounds vary too much to tell"), 1);
    assert_contains(output, "naive ties with tiled");
}

static void runs_without_counts_suggest_counting(void **state) {
    (void)state;
    make_run("base", "tiled", 1);
    make_run("new", "naive", 1);
    const char *output = expect_exit(1, "rm base/counters.csv; warpmark compare base new").output;
    assert_lacks(output, "uncoalesced");
    assert_contains(output, "make both runs with --explain");
}

static void a_run_without_a_gpu_has_no_causes(void **state) {
    (void)state;
    expect_exit(0, "warpmark run spin/host --rounds 1 --no-charts --explain --out r");
    assert_string_equal(read_file("r/causes.csv"), "case,against,rank,cause,file,line,text\n");
    outcome refused = expect_exit(2, "warpmark run spin --against kernal --out s");
    assert_contains(refused.errors, "--against: unknown variant 'kernal'; the nearest is 'kernel'");
    assert_false(file_exists("s", "run.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_change_has_its_cause_in_every_format), TEST(a_speedup_names_what_the_base_had),
        TEST(a_large_difference_within_the_noise_is_no_plain_tie),
        TEST(runs_without_counts_suggest_counting), TEST(a_run_without_a_gpu_has_no_causes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
