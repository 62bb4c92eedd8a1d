/* Constraints, and the declaration of parameters. */
#include "core/suite.h"
#include "testing.h"

static text_list layouts = {(char *[]){"row", "column"}, 2};
static text_list any_text;
static const expression_variable VARIABLES[] = {{"a", VALUE_INTEGER, &any_text},
                                                {"zero", VALUE_INTEGER, &any_text},
                                                {"rate", VALUE_REAL, &any_text},
                                                {"layout", VALUE_TEXT, &layouts},
                                                {"name", VALUE_TEXT, &any_text}};
static const expression_value VALUES[] = {{7}, {0}, {0.5}, {.text = "row"}, {.text = "row"}};

static bool holds(const char *text) {
    expression parsed = {0};
    problem error;
    if (!expression_parse(text, VARIABLES, LENGTH(VARIABLES), &parsed, &error)) {
        fail_msg("%s: %s", text, error.message);
    }
    bool result = expression_holds(&parsed, VALUES);
    expression_free(&parsed);
    return result;
}

static const char *mistake_in(const char *text) {
    expression parsed = {0};
    problem error = {0};
    assert_false(expression_parse(text, VARIABLES, LENGTH(VARIABLES), &parsed, &error));
    assert_int_equal(error.status, EXIT_BAD_INPUT);
    expression_free(&parsed);
    return TEXT("%s", error.message);
}

#pragma GCC diagnostic ignored "-Wparentheses"
#define AS_IN_C(value) assert_true(holds(TEXT("(%s) == %.17g", #value, (double)(value))))

static void arithmetic_and_precedence_are_those_of_c(void **state) {
    (void)state;
    int a = 7;
    double rate = 0.5;
    AS_IN_C(a - 2 - 1);
    AS_IN_C(1 + a * 3 % 4);
    assert_true(holds("a / 2 * 2 == 6 && -a / 2 == -3"));
    AS_IN_C(-a % 4);
    AS_IN_C(a / 2.0);
    AS_IN_C(a / rate + 1e3 - 25e-2);
    AS_IN_C(1 << a - 5 >> 1);
    AS_IN_C(a & 12 | 16);
    AS_IN_C(- -a + !a + !!a);
    AS_IN_C(a > 9 && rate < 3 || a >= 7);
    AS_IN_C(a <= 7 || a != 7 && rate > 7);
    AS_IN_C((a > 1) == (a > 2));
    AS_IN_C(((a + 1)) * (a - (1 + 1)));
    assert_false(holds("a - 7"));
}

static void texts_are_compared(void **state) {
    (void)state;
    assert_true(holds("layout == 'row' && \"column\" != layout && layout == name"));
    assert_false(holds("name == 'anything else'"));
}

static void a_division_by_zero_is_false_unless_it_is_skipped(void **state) {
    (void)state;
    const char *const undefined[] = {"a / zero > 1",     "!(a % zero)", "a % zero != 1 || 1",
                                     "1 && rate / zero", "a << 64",     "1 << 63 & a"};
    for (size_t i = 0; i < LENGTH(undefined); i++) {
        assert_false(holds(undefined[i]));
    }
    assert_true(holds("zero == 0 || a % zero == 0"));
    assert_true(holds("!(zero != 0 && a / zero > 1)"));
}

static void a_bad_constraint_names_its_cause(void **state) {
    (void)state;
    const char *const mistakes[][2] = {
        {"", "ends where a value"},
        {"a <", "ends where a value"},
        {"a = 7", "expected an operator at '= 7'"},
        {"a > 1 and a < 9", "expected an operator at 'and"},
        {"a <= 2^10", "expected an operator at '^10'"},
        {"a ** 2", "expected a value at '* 2'"},
        {"()", "expected a value at ')'"},
        {"(a > 1", "( is not closed"},
        {"a > 1)", ") has no ("},
        {"1 < a < 9", "do not chain"},
        {"a & a - 1 == 0", "add parentheses"},
        {"rate % 2", "% needs integers"},
        {"a > 4k", "'4k' is not a decimal number"},
        {"rat > 1", "rate"},
        {"layout == 'colum'", "column"},
        {"layout == 'row", "quote is not closed"},
        {"layout < 'row'", "text can only be compared"},
        {"layout == 1", "text can only be compared"},
        {"!layout", "text can only be compared"},
        {"layout", "not a condition"},
    };
    for (size_t i = 0; i < LENGTH(mistakes); i++) {
        assert_contains(mistake_in(mistakes[i][0]), mistakes[i][1]);
    }
    char *deep = for_this_test(allocate(1000, 1));
    assert_contains(mistake_in(memset(deep, '(', 999)), "nested too deeply");
}

/* Whatever parses must also evaluate, within its stack. */
static void random_text_is_parsed_or_refused(void **state) {
    (void)state;
    const char *const pieces[] = {"a", "zero", "rate", "layout", "'row'", "2",  "(", "(",  ")",
                                  ")", "!",    "-",    "*",      "%",     "<<", "<", "==", "&&"};
    size_t parsed_count = 0;
    for (int i = 0; i < 100000; i++) {
        char *text = NULL;
        for (uint64_t left = 1 + random_below(7); left > 0; left--) {
            text_append(&text, " ", "%s", pieces[random_below(LENGTH(pieces))]);
        }
        expression parsed = {0};
        if (expression_parse(text, VARIABLES, LENGTH(VARIABLES), &parsed, &(problem){0})) {
            parsed_count++;
            bool is_true = expression_holds(&parsed, VALUES);
            assert_false(is_true && holds(TEXT("!(%s)", text)));
        }
        expression_free(&parsed);
        free(text);
    }
    assert_true(parsed_count > 1000);
}

static char *random_operand(void) {
    const char *const operands[] = {"a",
                                    "a",
                                    "zero",
                                    "zero",
                                    "rate",
                                    "0",
                                    "1",
                                    "3",
                                    "-a",
                                    "!zero",
                                    "(layout == 'row')",
                                    "(layout != name)"};
    return text_copy(operands[random_below(LENGTH(operands))]);
}

static char *random_expression(void) {
    const char *const operators[] = {"*",  "/", "%",  "+",  "-", "<<", ">>", "<",
                                     "<=", ">", "==", "!=", "&", "|",  "&&", "||"};
    const char *const prefixes[] = {"", "", "-", "!"};
    char *text = random_operand();
    for (uint64_t left = 1 + random_below(4); left > 0; left--) {
        char *sides[] = {text, random_operand()};
        size_t first = random_below(2);
        text = text_format("%s(%s %s %s)", prefixes[random_below(LENGTH(prefixes))], sides[first],
                           operators[random_below(LENGTH(operators))], sides[1 - first]);
        free(sides[0]);
        free(sides[1]);
    }
    return text;
}

static void bounds_rule_out_only_ranges_with_no_valid_values(void **state) {
    (void)state;
    size_t ruled_out = 0;
    for (int i = 0; i < 100000; i++) {
        expression_value lows[] = {{0}, {0}, {0}, VALUES[3], VALUES[4]};
        expression_value highs[] = {{0}, {0}, {0}, {.text = layouts.items[i % 2]}, VALUES[4]};
        expression_value values[] = {{0}, {0}, {0}, i % 4 < 2 ? lows[3] : highs[3], VALUES[4]};
        for (size_t j = 0; j < 3; j++) {
            values[j].number = ((double)random_below(13) - 6) / (j == 2 ? 4 : 1);
            lows[j].number = values[j].number - (double)random_below(3);
            highs[j].number = values[j].number + (double)random_below(3);
        }
        char *text = random_expression();
        expression parsed = {0};
        if (expression_parse(text, VARIABLES, LENGTH(VARIABLES), &parsed, &(problem){0}) &&
            !expression_may_hold(&parsed, lows, highs)) {
            ruled_out++;
            assert_false(expression_holds(&parsed, values));
        }
        expression_free(&parsed);
        free(text);
    }
    assert_true(ruled_out > 5000);
}

static void do_nothing(wm_case *c) {
    (void)c;
}

/* The variant's default configuration, or the mistake. */
static const char *declared(const wm_tuning *tuning) {
    static const wm_suite PLAIN = {.axes = {{"n", "8"}}, .variants = {{"v", do_nothing}}};
    wm_builder *builder = builder_from_struct("s", &PLAIN);
    builder_add_tuning(builder->variants[0], tuning, __FILE__);
    suite parsed;
    problem error;
    const char *result =
        suite_from_declaration(builder, &parsed, &error)
            ? for_this_test(configuration_text(parsed.parameters, &parsed.parameters->defaults))
            : TEXT("%s", error.message);
    suite_free(&parsed);
    builder_free(builder);
    return result;
}

#define DECLARED(...) declared(&(wm_tuning){__VA_ARGS__})

static void the_default_is_the_one_named_or_the_first_written(void **state) {
    (void)state;
    assert_string_equal(DECLARED({{"a", "64,2,8"}, {"b", "1:1024:x2", "2^7"}, {"c", "y,x"}}),
                        "a=64 b=128 c=y");
    /* Whether it is valid here depends on the point. */
    assert_string_equal(DECLARED({{"a", "3,4"}}, {"n % a == 0"}), "a=3");
}

static void a_bad_declaration_names_its_cause(void **state) {
    (void)state;
    assert_string_equal(DECLARED({{"a", ""}}),
                        "suite s: variant v: parameter a: it has no values, so the space is empty");
    assert_contains(DECLARED({{"a-b", "1"}}), "must be a C identifier");
    assert_contains(DECLARED({{"2a", "1"}}), "must be a C identifier");
    assert_contains(DECLARED({{"_Bool", "1"}}), "starts with a letter");
    assert_contains(DECLARED({{NULL, "1"}}), "a parameter's name");
    assert_contains(DECLARED({{"n", "1"}}), "has that name");
    assert_contains(DECLARED({{"Time_ns", "1"}}), "has that name");
    assert_contains(DECLARED({{"a", "1"}, {"a", "2"}}), "has that name");
    assert_contains(DECLARED({{"a", "1,1"}}), "given twice");
    assert_contains(DECLARED({{"a", "x,\");exit(1"}}), "may hold only letters");
    assert_contains(DECLARED({{"a", "1,2", "3"}}), "its default: unknown value '3'");
    assert_contains(DECLARED({{"a", "1,2", "1,2"}}), "is not one value");
    assert_contains(DECLARED({{"a", "1,2"}}, {"b > 1"}), "constraint \"b > 1\": unknown name 'b'");
    assert_contains(DECLARED({{"a", "1,2"}}, {"a > 1"}), "a=1, breaks the constraint \"a > 1\"");
    assert_contains(DECLARED({{"a", "1,2"}}, {"a > 1", "a < 2"}),
                    "the space is empty: no configuration meets \"a > 1\" and \"a < 2\"");
    assert_contains(DECLARED({{"a", "1:1000"}, {"b", "1:1000"}}, {"a + b < 0"}),
                    "the space is empty: no configuration");
    assert_contains(
        DECLARED({{"a", "1:1000"}, {"b", "1:1000"}, {"c", "1:1000"}}, {"(a | b | c) == 0"}),
        "the space is empty, as far as sampling can tell");
    assert_contains(DECLARED(.constraints = {"n > 1"}), "constraints, but no parameters");
    assert_contains(DECLARED(.source = {"a.cu", "text"}), "either a file or a text");
    assert_contains(DECLARED(.source = {.options = "-G"}), "either a file or a text");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(arithmetic_and_precedence_are_those_of_c),
        TEST(texts_are_compared),
        TEST(a_division_by_zero_is_false_unless_it_is_skipped),
        TEST(a_bad_constraint_names_its_cause),
        TEST(random_text_is_parsed_or_refused),
        TEST(bounds_rule_out_only_ranges_with_no_valid_values),
        TEST(the_default_is_the_one_named_or_the_first_written),
        TEST(a_bad_declaration_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
