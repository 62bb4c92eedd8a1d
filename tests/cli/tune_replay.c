/* `tune --replay`, on generated tables. */
#include "testing.h"

#define TUNE "warpmark tune --replay "

static const char SMALL[] = "block,layout,time_ns\n"
                            "032,row,300\n"
                            "032,=column,200.5\n"
                            "64,row,\n"
                            "64,=column,100\n"
                            "128,=column,150\n";

/* 1,000 rows, of which a tenth fail. The optimum is 100, at 4, 4 and 4. */
static void write_large_space(void) {
    char *text = text_copy("x,y,z,time_ns\n");
    for (int i = 0; i < 1000; i++) {
        int x = i / 100 - 3;
        int y = i / 10 % 10 - 3;
        int z = i % 10 - 3;
        text_append(&text, "", x == 6 ? "%d,%d,%d,\n" : "%d,%d,%d,%d\n", x + 4, y + 4, z + 4,
                    100 + 10 * (x * x + y * y + z * z));
    }
    write_file("space.csv", for_this_test(text));
}

static const cJSON *element(const cJSON *object, const char *key, int index) {
    return cJSON_GetArrayItem(json_get(object, key), index);
}

static void a_small_space_gives_every_leader_with_its_values_as_text(void **state) {
    (void)state;
    write_file("space.csv", SMALL);
    expect_exit(0, TUNE "space.csv --format json >found.json");
    const cJSON *found = load_json("found.json");
    assert_near(json_number(found, "trials"), 5, 0);
    assert_near(json_number(found, "failed"), 1, 0);
    assert_near(json_number(found, "ratio_to_optimum"), 1, 0);
    assert_int_equal(cJSON_GetArraySize(json_get(found, "best")), 4);
    const cJSON *third = element(found, "best", 2);
    assert_string_equal(json_text(json_get(third, "parameters"), "block"), "032");
    assert_string_equal(json_text(json_get(third, "parameters"), "layout"), "=column");
    assert_near(json_number(third, "time_ns"), 200.5, 0);

    const cJSON *block = element(found, "sensitivity", 0);
    assert_string_equal(json_text(block, "parameter"), "block");
    assert_near(json_number(block, "tried"), 2, 0);
    assert_near(json_number(block, "min_ratio"), 1.5, 0);
    assert_near(json_number(block, "max_ratio"), 2.005, 1e-9);
    assert_near(json_number(element(found, "sensitivity", 1), "failed"), 1, 0);

    assert_string_equal(expect_exit(0, TUNE "space.csv --format csv").output,
                        "block,layout,time_ns\n64,'=column,100\n128,'=column,150\n"
                        "032,'=column,200.5\n032,row,300\n");
    const char *table = expect_exit(0, TUNE "space.csv").output;
    assert_contains(table, "+50.0%");
    assert_contains(table, "tried: 5 of 5. Failed: 1.\nThe best is the optimum");
}

static void a_short_search_says_how_far_it_is_from_the_optimum(void **state) {
    (void)state;
    write_large_space();
    assert_contains(expect_exit(0, TUNE "space.csv --trials 5").output,
                    "slower than the optimum of the space, 100 ns");
    assert_contains(expect_exit(0, TUNE "space.csv --trials 50").output, "The best is the optimum");
}

static void the_trials_depend_on_the_seed_but_not_on_row_order_or_untried_times(void **state) {
    (void)state;
    write_large_space();
    expect_exit(0, TUNE "space.csv --trials 40 --seed 3 --out first");
    expect_exit(0, TUNE "space.csv --trials 40 --seed 4 --out other");
    expect_exit(1, "cmp first/trials.csv other/trials.csv");
    expect_exit(0, "{ head -1 space.csv; tail -n +2 space.csv | tac; } | awk -F, -v OFS=, "
                   "'NR == FNR { tried[$0]; next } !($0 in tried) { $4 = 1 } 1' "
                   "first/trials.csv - >changed.csv");
    assert_contains(expect_exit(0, TUNE "changed.csv --trials 40 --seed 3 --out second").output,
                    "optimum of the space, 1.00 ns");
    expect_exit(0, "cmp first/trials.csv second/trials.csv");
}

static void saved_trials_can_be_replayed_but_not_overwritten(void **state) {
    (void)state;
    write_file("space.csv", SMALL);
    const char *first = expect_exit(0, TUNE "space.csv --out new/out --format json").output;
    assert_string_equal(expect_exit(0, TUNE "new/out/trials.csv --format json").output, first);
    assert_contains(expect_exit(2, TUNE "new/out/trials.csv --trials 1 --out new/./out").errors,
                    "would replace");
    assert_string_equal(expect_exit(0, "wc -l <new/out/trials.csv").output, "6\n");
}

static void a_table_from_a_spreadsheet_is_read(void **state) {
    (void)state;
    write_file("space.csv", "\xEF\xBB\xBFMy sweep\r\n\r\n;Time ns;scale;\r\n0;20,5;0,5;\r\n;;;\r\n"
                            "1;10,25;1,5;\r\n2;;2;\r\n");
    assert_string_equal(expect_exit(0, TUNE "space.csv --format csv").output,
                        "scale,time_ns\n\"1,5\",10.25\n\"0,5\",20.5\n");
}

static void a_space_in_which_everything_fails_has_no_best(void **state) {
    (void)state;
    write_file("space.csv", "block,time_ns\n32,\n64,\n");
    assert_contains(expect_exit(1, TUNE "space.csv").errors, "Every configuration fails");
    expect_exit(1, TUNE "space.csv --format json >found.json");
    const cJSON *found = load_json("found.json");
    assert_near(json_number(found, "failed"), 2, 0);
    assert_int_equal(cJSON_GetArraySize(json_get(found, "best")), 0);
    assert_true(cJSON_IsNull(json_get(found, "optimum_ns")));
}

static void a_bad_table_is_refused_with_the_cause(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", "is empty"},
        {"block,time_ms\n32,1\n", "no header row with the columns time_ns"},
        {"block,time_ns\n", "the space is empty"},
        {"time_ns\n5\n", "names no parameter"},
        {"a,a,time_ns\n1,2,3\n", "two columns are named a"},
        {"a,b,time_ns\n1,2,3\n1,3\n", "line 3: the row has 2 cells"},
        {"a,b,time_ns\n1,,3\n", "line 2: the row has no value for b"},
        {"a,time_ns\n1,fast\n", "time_ns is 'fast'"},
        {"a,time_ns\n1,0\n", "time_ns is '0'"},
        {"a,time_ns\n1,5\n2,6\n1,7\n", "line 4: the row repeats the configuration of line 2"},
        {"a,time_ns\n1,5000\n2,60", "seems cut off"},
        {"a,time_ns\n\xE9,5\n", "UTF-8"},
    };
    for (size_t i = 0; i < LENGTH(CASES); i++) {
        write_file("space.csv", CASES[i][0]);
        assert_contains(expect_exit(2, TUNE "space.csv").errors, CASES[i][1]);
    }
}

static void bad_options_are_refused(void **state) {
    (void)state;
    write_file("space.csv", SMALL);
    assert_contains(expect_exit(2, "warpmark tune copy").errors, "nothing to tune");
    assert_contains(expect_exit(2, TUNE "space.csv copy").errors, "no selection");
    assert_contains(expect_exit(2, TUNE "space.csv --trials 0").errors, "--trials");
    assert_contains(expect_exit(2, TUNE "space.csv --seed x").errors, "--seed");
    assert_contains(expect_exit(2, TUNE "space.csv --format xml").errors, "--format");
    assert_contains(expect_exit(2, TUNE "absent.csv").errors, "absent.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_small_space_gives_every_leader_with_its_values_as_text),
        TEST(a_short_search_says_how_far_it_is_from_the_optimum),
        TEST(the_trials_depend_on_the_seed_but_not_on_row_order_or_untried_times),
        TEST(saved_trials_can_be_replayed_but_not_overwritten),
        TEST(a_table_from_a_spreadsheet_is_read),
        TEST(a_space_in_which_everything_fails_has_no_best),
        TEST(a_bad_table_is_refused_with_the_cause),
        TEST(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
