/* Reading a run's counters.csv and lines.csv. */
#include "testing.h"

#define COUNTERS "case,counter,value\n"
#define LINES "case,kernel,file,line,kind,instructions\n"

static void write_run(const char *file, const char *text) {
    expect_exit(0, "rm -rf r; mkdir r");
    write_file("r/run.json", "{\"format_version\": 1}");
    write_file("r/timings.csv", "case,status\ns/a,ok\n");
    write_file("r/samples.csv", "case,time_ns\ns/a,1000\n");
    write_file(TEXT("r/%s", file), text);
}

static void counts_read_the_same_from_a_spreadsheet(void **state) {
    (void)state;
    write_run("counters.csv", "\xef\xbb\xbf"
                              "Case;Counter;Value\r\ns/a;x.sum;1,5E+09\r\ns/a;x.ratio;\r\n;;\r\n");
    write_file("r/lines.csv", "Kind;Case;Kernel;File;Line;Instructions\r\n"
                              "load;s/a;k;a.cu;14,0;100\r\n;s/a;k;;;20\r\n");
    const case_counts *counts = &case_in(load_run("r"), "s/a")->counts;
    assert_near(counts_metric(counts, "x.sum"), 1.5e9, 0);
    assert_true(isnan(counts_metric(counts, "x.ratio")));
    assert_true(counts->lines[0].kind == KIND_LOAD && counts->lines[0].line == 14);
    assert_null(counts->lines[1].file);
    assert_near(counts_total(counts, LINE_INSTRUCTIONS), 120, 0);
}

static void bad_counts_are_refused_with_their_line(void **state) {
    (void)state;
    const char *const examples[][3] = {
        {"counters.csv", "case,counter\ns/a,x.sum\n", "with the columns case, counter, value"},
        {"counters.csv", COUNTERS "s/a,x.sum,1\ns/a,x.sum,2\n",
         "line 3: the case has a second row for x.sum"},
        {"counters.csv", COUNTERS "s/a,x.sum,\"2,123,776\"\n", "line 2: value is '2,123,776'"},
        {"lines.csv", "case,kernel,file,line\ns/a,k,a.cu,1\n", "the columns case, kernel, kind"},
        {"lines.csv", LINES "s/a,k,a.cu,,load,1\n", "line 2: the row must have both a file and"},
        {"lines.csv", LINES "s/a,k,,14,load,1\n", "line 2: the row must have both a file and"},
        {"lines.csv", LINES "s/a,k,a.cu,14,lode,1\n", "line 2: unknown kind 'lode'"},
    };
    for (size_t i = 0; i < LENGTH(examples); i++) {
        write_run(examples[i][0], examples[i][1]);
        run loaded = {0};
        problem error;
        assert_false(run_load("r", &loaded, &error));
        run_free(&loaded);
        assert_contains(error.message, examples[i][0]);
        assert_contains(error.message, examples[i][2]);
    }
}

static void a_file_that_lost_rows_is_refused(void **state) {
    (void)state;
    write_run("lines.csv", LINES "s/a,k,a.cu,1,load,1\ns/a,k,a.cu,2,load,1\n");
    problem error;
    assert_true(run_save((run *)load_run("r"), "r", &error));
    expect_exit(0, "sed -i '$d' r/lines.csv");
    run loaded = {0};
    assert_false(run_load("r", &loaded, &error));
    run_free(&loaded);
    assert_contains(error.message, "lines.csv has 1 of the run's 2 rows");
    expect_exit(0, "rm r/lines.csv");
    assert_int_equal(case_in(load_run("r"), "s/a")->counts.line_count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_file_that_lost_rows_is_refused),
        TEST(counts_read_the_same_from_a_spreadsheet),
        TEST(bad_counts_are_refused_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
