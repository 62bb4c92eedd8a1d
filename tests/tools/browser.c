/* report.html in Chromium, at a phone's width. */
#include "testing.h"

#define DATA SOURCE_FOLDER "/tests/data/"

static const char HELPERS[] =
    "const all = (what, within = document) => [...within.querySelectorAll(what)];\n"
    "const table = (name) => all('.sheet').find((each) => each.previousElementSibling.textContent "
    "=== name);\n"
    "const column = (of, i) => all('tbody > tr:not(.details)', of).map((row) => "
    "row.cells[i].textContent);\n"
    "const sort = (of, name) => all('thead th', of).find((head) => head.textContent === "
    "name).click();\n"
    "const filter = (of, words) => { all('input', of)[0].value = words; all('input', "
    "of)[0].dispatchEvent(new Event('input')); };\n"
    "const open = (of) => { all('.openable', of)[0].click(); return all('.details', of)[0]; };\n";

/* Runs a function's body in the page, and gives the list that it returns, joined by |. The page
 * must raise no error, ask for no other file, and stay within its width. */
static char *browse(const char *page, const char *body) {
    const char *html = read_file(page);
    write_file(
        "page.html",
        for_this_test(text_format(
            "<!DOCTYPE html><script>const faults = []; onerror = (message) => faults.push(message);"
            "onsecuritypolicyviolation = (event) => faults.push(event.blockedURI);</script>"
            "<style>html {width: 375px}</style>%s<script>%s onload = () => { let seen = [];\n"
            "try { seen = (() => {%s})(); } catch (error) { faults.push(error); }\n"
            "if (document.body.scrollWidth > 375) faults.push('too wide');\n"
            "if (all('img[src]').some((image) => !image.naturalWidth)) faults.push('a broken "
            "chart');\n"
            "document.documentElement.textContent = `${faults.length ? faults : 'fine'}: "
            "${seen.join('|')}`; };</script>",
            html, HELPERS, body)));
    outcome result = expect_exit(
        0, "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
           "--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir=profile --window-size=500,800 "
           "--dump-dom \"file://$PWD/page.html\"");
    assert_contains(result.output, ">fine: ");
    char *seen = strstr(result.output, ">fine: ") + strlen(">fine: ");
    *strchrnul(seen, '<') = '\0';
    return seen;
}

static double reference_time(const char *variant) {
    const char *id = for_this_test(text_format(
        "knn/%s/batch=1/queries=8192/points=8192/dims=128/k=32/norm=2/spread=uniform", variant));
    return case_in(load_run(SOURCE_FOLDER "/results/h200"), id)->estimate.time.value;
}

static void a_run_shows_winners_charts_samples_and_kernels(void **state) {
    (void)state;
    expect_exit(0, "warpmark report '" SOURCE_FOLDER "/results/h200' --out r");
    double generic = reference_time("generic");
    assert_string_equal(
        browse(
            "r/report.html",
            "const cases = table('Cases'); filter(cases, 'KNN/generic dims=128 -skipped'); const "
            "details = open(cases);"
            "return [column(all('.sheet')[0], 1).includes('tuned'), all('section').every((each) "
            "=> all('img', each).length),"
            "column(cases, 2), all('rect', details).length, details.textContent.match(/(.{3})x "
            "the time of tuned/)[1],"
            "all('th', details)[0].textContent, all('nav a').at(-1).textContent];"),
        for_this_test(text_format("true|true|%.1f ms|5|%.0f|kernel|Environment", generic / 1e6,
                                  generic / reference_time("tuned"))));
}

static void ten_thousand_cases_sort_and_filter_in_few_rows(void **state) {
    (void)state;
    expect_exit(0, "awk 'BEGIN {print \"case,round,time_ns\"; for (i = 1; i <= 10000; i++) for (r "
                   "= 1; r <= 3; r++)"
                   " print \"s\" i %% 4 \"/v/n=\" i \",\" r \",\" i * i * 30 + r}' >s.csv; "
                   "warpmark report s.csv --out r");
    assert_string_equal(
        browse("r/report.html",
               "const cases = table('Cases'); const seen = [all('tr').length < 500];"
               "sort(cases, 'time'); seen.push(column(cases, 0)[0], column(cases, 2)[0]);"
               "sort(cases, 'time'); seen.push(column(cases, 2)[0], column(cases, 2).length);"
               "all('button', cases)[0].click(); seen.push(all('.count', cases)[0].textContent);"
               "filter(cases, 'n=777 -s0'); return [...seen, column(cases, 0).length];"),
        "true|s1/v/n=1|32.0 ns|3.00 s|25|225 of 10000 rows. |9");
}

static void users_text_stays_text(void **state) {
    (void)state;
    write_file("a.csv",
               "case,round,time_ns\n</script><img src=x onerror=alert(1)><!--<script>/v,1,10\n");
    expect_exit(0,
                "warpmark report a.csv --out run; warpmark compare a.csv a.csv --out comparison;"
                "warpmark record a.csv h.csv --commit '<i>'; warpmark history h.csv --out history");
    const char *const pages[] = {"run/report.html", "comparison/report.html",
                                 "history/report.html"};
    for (size_t i = 0; i < LENGTH(pages); i++) {
        assert_string_equal(
            browse(pages[i], "const cases = all('.sheet').at(-1); open(cases);"
                             "return [column(cases, 0)[0].length, all('[onerror], i').length];"),
            "51|0");
    }
}

static void a_race_and_a_history_get_the_same_page(void **state) {
    (void)state;
    expect_exit(1, "warpmark compare '" DATA "race-1' --out race");
    assert_string_equal(browse("race/report.html",
                               "const details = open(table('Cases'));"
                               "return [all('.failure').length, all('img').length, all('.slower', "
                               "table('Case by build')).length,"
                               "all('code', details)[0].textContent.includes(' ab '), "
                               "column(all('.sheet').at(-1), 0)[0]];"),
                        "1|2|1|true|spill store bytes");
    expect_exit(0, "(echo commit,case,time_ns; for i in {1..20}; do echo c$i,s/v,$((i < 9 ? 100 : "
                   "150)); done) >h.csv;"
                   "warpmark history h.csv --out history");
    assert_string_equal(browse("history/report.html",
                               "return [all('.sheet').length, all('line[stroke-width]', "
                               "open(table('Series'))).length];"),
                        "2|2");
}

int main(void) {
    if (!is_available("type chromium gnuplot", "chromium and gnuplot")) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        TEST(a_run_shows_winners_charts_samples_and_kernels),
        TEST(ten_thousand_cases_sort_and_filter_in_few_rows),
        TEST(users_text_stays_text),
        TEST(a_race_and_a_history_get_the_same_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
