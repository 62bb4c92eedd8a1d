/* --tuned, and the header that picks by the same rule. */
#include "tune_testing.h"

#define RUN "tunable run --no-charts --rounds 1 --budget 0.001 --out r "
#define FIXTURE "'" SOURCE_FOLDER "/tests/data/tuned-1/tuned.json'"

static const char *used_by(const char *id) {
    return case_in(load_run("r"), id)->parameters;
}

static void write_table(const char *entries) {
    write_file("table.json", TEXT("{\"format_version\": 1, \"tuned\": [%s]}", entries));
}

static void a_run_uses_and_records_the_parameters(void **state) {
    (void)state;
    expect_exit(0, RUN "plain --axis n=1,8");
    assert_string_equal(used_by("plain/tiled/n=8"), "tile=2 mode=row");
    assert_null(used_by("plain/fixed/n=8"));
    assert_case(load_run("r"), "plain/tiled/n=1", STATUS_SKIPPED,
                "break the constraint \"tile <= n\"");

    outcome result =
        expect_exit(0, "mv r plain; TUNABLE_LOG=log " RUN "plain --axis n=8,9 --tuned " FIXTURE);
    assert_contains(result.errors, "plain/tiled keeps its defaults where no entry holds");
    assert_string_equal(used_by("plain/tiled/n=8"), "tile=4 mode=column");
    /* The constraint names n, so no other value's entry holds. */
    assert_string_equal(used_by("plain/tiled/n=9"), "tile=2 mode=row");

    expect_exit(0, "TUNABLE_LOG=log " RUN "--resume --rounds 2");
    assert_string_equal(expect_exit(0, "grep n=008 log | uniq -c | xargs").output,
                        "3 n=008 tile=04 mode=col\n");
    expect_exit(0, RUN "--resume --rounds 3 --tuned " FIXTURE);
    assert_contains(expect_exit(2, RUN "--resume --rounds 4 --tuned default").errors,
                    "began with other parameters: tile=4 mode=column");
}

static void a_table_may_be_written_by_hand(void **state) {
    (void)state;
    write_table("{\"case\": \"plain/tiled/n=2^3\", \"parameters\": {\"tile\": 8}},\r\n"
                "{\"case\": \"gone/variant\", \"parameters\": {\"x\": 1}}");
    outcome result = expect_exit(0, "sed -i '1s/^/\\xef\\xbb\\xbf/' table.json;" RUN
                                    "plain/tiled/n=8 --tuned table.json");
    assert_contains(result.errors, "no variant gone/variant with parameters");
    assert_string_equal(used_by("plain/tiled/n=8"), "tile=8 mode=row");
}

#define AT_8 "{\"case\": \"plain/tiled/n=8\", "

static void a_malformed_table_exits_2_with_the_cause(void **state) {
    (void)state;
    const char *const refused[][2] = {
        {AT_8 "\"parameters\": {\"tile\": 3}}",
         "entry 1: plain/tiled/n=8: parameter tile: unknown value '3'"},
        {AT_8 "\"parameters\": {\"tiles\": 2}}", "unknown parameter 'tiles'"},
        {AT_8 "\"parameters\": {\"tile\": 16}}", "breaks the constraint \"tile <= n\""},
        {AT_8 "\"parameters\": {\"tile\": [2]}}", "expected a number or a string"},
        {AT_8 "\"parameters\": {\"tile\": 2, \"tile\": 4}}", "tile is given twice"},
        {AT_8 "\"parameters\": 2}", "must be an object"},
        {AT_8 "\"gpu\": 0, \"parameters\": {}}", "\"gpu\" must be"},
        {AT_8 "\"parameter\": {}}", "parameters"},
        {AT_8 "\"parameters\": {}}," AT_8 "\"parameters\": {}}",
         "entry 2: plain/tiled/n=8: an earlier"},
        {"{\"case\": \"plain/tiled\", \"parameters\": {}}", "one value for the axis n"},
        {"{\"case\": \"plain/tiled/m=8\", \"parameters\": {}}", "unknown axis 'm'"},
        {"{\"parameters\": {}}", "\"case\" must be an id"},
        {"7", "entry 1"},
        {"{", "line 1"},
    };
    for (size_t i = 0; i < LENGTH(refused); i++) {
        write_table(refused[i][0]);
        assert_contains(expect_exit(2, RUN "plain --tuned table.json").errors, refused[i][1]);
        assert_false(file_exists("r", "."));
    }
    write_file("table.json", "{\"format_version\": 2, \"tuned\": []}");
    assert_contains(expect_exit(2, RUN "--tuned table.json").errors, "version");
    write_file("table.json", "{\"best\": []}");
    assert_contains(expect_exit(2, RUN "--tuned table.json").errors, "give the tuned.json");
    assert_contains(expect_exit(2, RUN "--tuned a --tuned b").errors, "given twice");
}

static const char PICKER[] =
    "#include \"t/tuned.h\"\n"
    "#include \"t/tuned.h\"\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "int main(int count, char **words) {\n"
    "    const tuned_large_x_y_parameters *p =\n"
    "        tuned_large_x_y_pick(count > 3 ? words[3] : NULL, atoi(words[1]), 0.5, words[2]);\n"
    "    if (p != NULL) {\n"
    "        printf(\"a=%lld b=%lld register=%lld rate=%g word=%s\", p->a, p->b, p->register_,\n"
    "               p->rate, p->word);\n"
    "    }\n"
    "    return tuned_plain_tiled_pick(NULL, 8) == NULL || tuned_plain_tiled_pick(NULL, 9) != "
    "NULL;\n"
    "}\n";

#define LARGE(point, gpu, b)                                                                       \
    "{\"case\": \"large/x-y/" point "\", \"gpu\": " gpu ", \"parameters\": {\"b\": " b "}}"

static void the_header_and_a_run_pick_the_nearest_shape(void **state) {
    (void)state;
    write_table(LARGE("n=10/a.b=0.5/T=f32", "null", "10") "," LARGE(
        "n=1000/a.b=0.5/T=f32", "null", "1000") "," LARGE("T=f32/n=10/a.b=9",
                                                          "\"\\\"*/ \\\\ ?\?/\\n\\u00e9\"", "77"));
    write_file("pick.c", PICKER);
    expect_exit(0, "tunable tune plain/tiled/n=8 --trials 1 --rounds 1 --no-charts --out t "
                   "--merge table.json &&" RUN "large --axis n=1,90,120,5000 --tuned t/tuned.json");
    const char *const compilers[] = {"cc -std=c99 -Wconversion", "c++ -xc++ -std=c++11"};
    const int sizes[][2] = {{1, 10}, {90, 10}, {120, 1000}, {5000, 1000}};
    for (size_t i = 0; i < LENGTH(compilers); i++) {
        expect_exit(0, "%s -Wall -Wextra -pedantic -Werror pick.c -o pick", compilers[i]);
        for (size_t j = 0; j < LENGTH(sizes); j++) {
            const char *picked = expect_exit(0, "./pick %d f32", sizes[j][0]).output;
            assert_contains(picked, TEXT("b=%d ", sizes[j][1]));
            assert_string_equal(picked, used_by(TEXT("large/x-y/n=%d/a.b=0.5/T=f32", sizes[j][0])));
        }
        assert_string_equal(expect_exit(0, "./pick 10 f64").output, "");
        assert_contains(expect_exit(0, "./pick 10 f32 '\"*/ \\ ?\?/\n\xc3\xa9'").output, "b=77 ");
    }
}

static void a_reserved_name_takes_no_other_members_place(void **state) {
    (void)state;
    write_file("pick.c", "#include <errno.h>\n#include \"t/tuned.h\"\nint main(void) {\n"
                         "    const tuned_names_reserved_parameters *p =\n"
                         "        tuned_names_reserved_pick(NULL, 8);\n"
                         "    return (int)(100 * p->int__ + 10 * p->int_ + p->errno_);\n}\n");
    expect_exit(123, "tunable tune names --rounds 1 --no-charts --out t &&"
                     "cc -Wall -Wextra -pedantic -Werror pick.c -o pick && ./pick");
}

static void headers_of_two_tunings_clash_rather_than_hide_each_other(void **state) {
    (void)state;
    expect_exit(0, "for n in 8 64; do tunable tune plain/tiled/n=$n --trials 1 --rounds 1 "
                   "--no-charts --out $n || exit; done");
    write_file("both.c", "#include \"8/tuned.h\"\n#include \"64/tuned.h\"\n");
    assert_contains(expect_exit(1, "cc -c both.c").errors, "redefinition");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_run_uses_and_records_the_parameters),
        TEST(a_table_may_be_written_by_hand),
        TEST(a_malformed_table_exits_2_with_the_cause),
        TEST(the_header_and_a_run_pick_the_nearest_shape),
        TEST(a_reserved_name_takes_no_other_members_place),
        TEST(headers_of_two_tunings_clash_rather_than_hide_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
