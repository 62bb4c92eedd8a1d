#include "testing.h"

#define FIXTURE SOURCE_FOLDER "/tests/data/format-1"

static void require_gnuplot(void) {
    if (shell("command -v gnuplot").status != 0) {
        skip();
    }
}

static void a_gpu_run_gets_its_table_charts_and_page(void **state) {
    (void)state;
    require_gnuplot();
    outcome result =
        expect_exit(0, "warpmark report '" FIXTURE "' --out 'my report' --explain --png");
    assert_string_equal(result.errors, "");
    assert_contains(result.output, "NVIDIA H200, GPU time, cold cache");
    assert_contains(result.output, "µs*");
    assert_contains(result.output, "the speed-up over the first GPU variant,");
    assert_contains(result.output, "2 of 2 GPU times are ungated");
    assert_contains(result.output, "cub takes 7.56x the time of tuned");
    const char *const charts[] = {"accumulate-per_ray", "accumulate-roofline", "accumulate-phases",
                                  "splat-points", "splat-phases"};
    for (size_t i = 0; i < LENGTH(charts); i++) {
        expect_exit(0, "cd 'my report/charts'; grep -q 'NVIDIA H200' %s.svg && grep -q PNG %s.png",
                    charts[i], charts[i]);
    }
    const char *sweep = read_file("my report/charts/accumulate-per_ray.svg");
    assert_contains(sweep, "speed-up over naive");
    assert_contains(sweep, "host (CPU)");
    const char *page = read_file("my report/report.html");
    assert_contains(page, "src=\"data:image/svg+xml,");
    assert_lacks(page, "src=\"http");
    assert_lacks(page, "<script src");
}

static void host_variants_alone_are_compared_with_the_first(void **state) {
    (void)state;
    outcome result = expect_exit(0, "features run order --rounds 2 --no-charts --out r");
    assert_contains(result.output, "the speed-up over the first variant,");
    assert_string_equal(case_in(load_run("r"), "order/b")->baseline, "a");
}

static void a_variant_keeps_its_colour_in_every_suite(void **state) {
    (void)state;
    shell("warpmark report '" FIXTURE "' --out r");
    outcome colors = expect_exit(0, "grep -h -A1 '^names.*\"tuned\"' r/charts/data/*.gp | sed -n "
                                    "'s/^colors.* = //p' | sort | uniq -c");
    assert_int_equal(strtol(colors.output, NULL, 10), 3);
    assert_ptr_equal(strchr(colors.output, '\n'), strrchr(colors.output, '\n'));
}

/* That search has ten kernels, and the longest is the last but one. */
static void a_chart_of_many_kernels_names_the_longest(void **state) {
    (void)state;
    shell("warpmark report '" SOURCE_FOLDER "/results/h200' --out r");
    const char *data = read_file("r/charts/data/knn-phases.gp");
    assert_contains(data, "by\\137packet");
    assert_contains(data, "other");
    assert_lacks(data, "boxes");
}

/* One case of each suite gets a warning. A chart of times also circles it among the speed-ups. */
static void a_case_with_a_warning_is_circled(void **state) {
    (void)state;
    require_gnuplot();
    expect_exit(0, "cp -r '" FIXTURE "' clean; cp -r clean warned; awk -F, -v OFS=, "
                   "'/^(splat.tuned|accumulate.tuned.*per_ray=64)/ {$(NF - 9) = \"beware\"} 1' "
                   "clean/timings.csv >warned/timings.csv; warpmark report clean warned");
    const char *const charts[] = {"accumulate-per_ray", "splat-points", "accumulate-roofline"};
    const size_t circles[] = {2, 2, 1};
    const char *circle = "color='rgb( 28,  28,  28)'/>";
    for (size_t i = 0; i < LENGTH(charts); i++) {
        const char *warned = read_file(TEXT("warned/charts/%s.svg", charts[i]));
        const char *clean = read_file(TEXT("clean/charts/%s.svg", charts[i]));
        assert_int_equal(count_in(warned, circle), circles[i]);
        assert_int_equal(count_in(clean, circle), 0);
        assert_contains(warned, "a circled case has a warning");
        assert_lacks(clean, "circled");
    }
}

static void the_scripts_work_by_hand_on_saved_data(void **state) {
    (void)state;
    require_gnuplot();
    expect_exit(
        0,
        "warpmark report '" FIXTURE
        "' --out r && gnuplot -e \"set terminal svg size 960,440 noenhanced; set output 'c.svg'\" "
        "r/charts/data/accumulate-per_ray.gp '" SOURCE_FOLDER "'/plots/{style,sweep}.gp");
    assert_contains(read_file("c.svg"), "per_ray");
}

static void without_gnuplot_a_run_succeeds_and_says_how_to_draw_later(void **state) {
    (void)state;
    outcome result =
        expect_exit(0, "PATH=$BUILT warpmark run spin/host --rounds 1 --out \"it's here\"");
    assert_contains(result.errors, "gnuplot is not installed");
    assert_contains(result.errors, "warpmark report 'it'\\''s here'");
    assert_contains(read_file("it's here/report.html"), "host (CPU)");
    expect_exit(3, "PATH=$BUILT warpmark report \"it's here\"");
    require_gnuplot();
    expect_exit(0, "warpmark report \"it's here\" && test -s \"it's here/charts/spin-cycles.svg\"");
}

static void users_text_stays_text(void **state) {
    (void)state;
    require_gnuplot();
    write_file("s.csv", "case,round,time_ns\n"
                        "\"..`touch owned`<i>/a_b^\"\"@x'%s\\/n=1\",1,10\n"
                        "\"..`touch owned`<i>/a_b^\"\"@x'%s\\/n=2\",1,20\n"
                        "\"é\033[2J/v/<script>%n`touch owned`\",1,5\n"
                        "bare,1,7\n");
    outcome result = expect_exit(0, "warpmark report s.csv");
    assert_lacks(result.output, "\033");
    assert_string_equal(shell("find . -name owned").output, "");
    const char *chart = read_file("s.csv.report/charts/___touch_owned__i_-n.svg");
    assert_contains(chart, "..`touch owned`&lt;i>");
    assert_contains(chart, "a_b^\"@x'%s\\");
    assert_contains(read_file("s.csv.report/charts/____2J-points.svg"),
                    "&lt;script>%n`touch owned`");
    assert_lacks(read_file("s.csv.report/report.html"), "<script>%n");
    assert_lacks(read_file("s.csv.report/report.html"), "<i>");
    result = expect_exit(1, "features run axes in_place --rounds 2 --out '<r`touch owned`'");
    assert_lacks(result.errors, "No charts");
    assert_string_equal(shell("find . -name owned").output, "");
    assert_lacks(read_file("<r`touch owned`/report.html"), "<b>");
}

static void labels_leave_out_the_axes_that_tell_nothing(void **state) {
    (void)state;
    require_gnuplot();
    write_file("s.csv", "case,time_ns\ns/v/a=1/b=x/c=p,5\ns/v/a=1/b=y/c=q,6\nalone/v/a=2/b=x,7\n");
    expect_exit(0, "warpmark report s.csv --out r && warpmark compare s.csv s.csv s.csv --out c");
    assert_contains(read_file("r/charts/s-points.svg"), ">s: a=1<");
    assert_contains(read_file("r/charts/s-points.svg"), ">b=y, c=q<");
    assert_contains(read_file("c/comparison.svg"), ">s/v/b=y/c=q in s.csv<");
    assert_contains(read_file("c/heat-map.svg"), ">s/v/b=x/c=p<");
    assert_contains(read_file("c/heat-map.svg"), ">alone/v/a=2/b=x<");
}

static void rounds_that_were_disturbed_alike_share_a_line(void **state) {
    (void)state;
    expect_exit(0, "cp -r '" FIXTURE "' r; sed -i '/\"disturbed\"/s/null/\"heat\"/' r/run.json");
    assert_contains(expect_exit(0, "warpmark report r").output,
                    "Rounds 1 to 2 were disturbed: heat.");
    expect_exit(0, "sed -i '0,/\"heat\"/s//\"company\"/' r/run.json");
    assert_contains(expect_exit(0, "warpmark report r").output,
                    "Round 1 was disturbed: company.\nRound 2 was disturbed: heat.");
}

static void several_runs_get_a_folder_each(void **state) {
    (void)state;
    require_gnuplot();
    expect_exit(0, "mkdir a b; echo case,time_ns | tee a/s.csv >b/s.csv; echo x/y,5 | tee -a "
                   "a/s.csv >>b/s.csv");
    expect_exit(2, "warpmark report a/s.csv missing --out r");
    assert_false(file_exists(".", "r"));
    expect_exit(0, "warpmark report a/s.csv b/s.csv --out r && test -s r/1-s.csv/report.html -a -s "
                   "r/2-s.csv/report.html");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_gpu_run_gets_its_table_charts_and_page),
        TEST(host_variants_alone_are_compared_with_the_first),
        TEST(a_variant_keeps_its_colour_in_every_suite),
        TEST(a_chart_of_many_kernels_names_the_longest),
        TEST(a_case_with_a_warning_is_circled),
        TEST(the_scripts_work_by_hand_on_saved_data),
        TEST(without_gnuplot_a_run_succeeds_and_says_how_to_draw_later),
        TEST(users_text_stays_text),
        TEST(labels_leave_out_the_axes_that_tell_nothing),
        TEST(rounds_that_were_disturbed_alike_share_a_line),
        TEST(several_runs_get_a_folder_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
