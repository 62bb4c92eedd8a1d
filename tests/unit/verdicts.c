/* The regression check's statistics: against SciPy's values, and by their error rates on seeded
 * noise. */
#include "trials.h"

static round_logs logs_of(const double *times, size_t count) {
    round_logs logs = {for_this_test(allocate(count, sizeof(double))), count};
    for (size_t i = 0; i < count; i++) {
        logs.values[i] = log(times[i]);
    }
    return logs;
}

static void assert_ratio(difference seen, double value, double low, double high) {
    hypothesis_test only = {seen, 0.02, {1, 0, seen}, {1, 0, seen}};
    hypothesis_tests_judge((hypothesis_test *[]){&only}, 1);
    assert_near(only.ratio.value, value, 1e-7);
    assert_near(only.ratio.low, low, 1e-7);
    assert_near(only.ratio.high, high, 1e-7);
}

/* From SciPy's ttest_ind(equal_var=False), ttest_rel, and trim_mean with winsorize, on the logs. */
static void intervals_agree_with_scipy(void **state) {
    (void)state;
    round_logs base = logs_of((double[]){100, 102, 99, 101, 103}, 5);
    round_logs next = logs_of((double[]){106, 109, 104, 111, 107, 105}, 6);
    assert_near(difference_unpaired(base, next, 0, 0).freedom, 8.570960771, 1e-8);
    assert_ratio(difference_unpaired(base, next, 0, 0), 1.05924925, 1.03036399, 1.08894429);
    assert_ratio(difference_paired(base, next, 0, 0), 1.06320179, 1.0354561, 1.09169094);
    base = logs_of((double[]){100, 100, 100, 100, 100, 100, 100, 100, 100, 100}, 10);
    next = logs_of((double[]){103, 102, 104, 150, 101, 103.5, 60, 102.5, 105, 103}, 10);
    assert_ratio(difference_paired(base, next, 0, 0), 1.02997977, 1.01808344, 1.04201511);
}

/* Holm's limits are 0.0125, 0.0167, 0.025 and 0.05, and it stops at the first that is exceeded. */
static void holm_steps_down_and_stops(void **state) {
    (void)state;
    const double chances[] = {0.03, 0.01, 0.04, 0.016};
    for (int sign = -1; sign <= 1; sign += 2) {
        hypothesis_test all[4];
        for (size_t i = 0; i < 4; i++) {
            evidence none = {1, -INFINITY, {0, 1, 8}};
            evidence some = {chances[i], 0.02, none.gap};
            all[i] = (hypothesis_test){
                {sign * 0.045, 1e-4, 8}, 0.02, sign > 0 ? some : none, sign > 0 ? none : some};
        }
        hypothesis_tests_judge((hypothesis_test *[]){all, all + 1, all + 2, all + 3}, 4);
        for (size_t i = 0; i < 4; i++) {
            verdict change = sign > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
            assert_int_equal(all[i].outcome, i % 2 == 1 ? change : VERDICT_INCONCLUSIVE);
        }
        assert_near(all[0].detectable, 0.04845522, 1e-7);
    }
}

static run_info info_of(const char *json) {
    cJSON *object = cJSON_Parse(json);
    run_info info = {0};
    run_info_read(&info, object);
    cJSON_Delete(object);
    return info;
}

static verdict verdict_of_steady(double base, double next, int rounds, const char *base_info,
                                 const char *next_info) {
    side sides[] = {{"a", {info_of(base_info)}}, {"b", {info_of(next_info)}}};
    for (int round = 1; round <= rounds; round++) {
        add_round(&sides[0].results, "s/v", round, base);
        add_round(&sides[1].results, "s/v", round, next);
    }
    sides[1].results.cases.items[0]->metric = METRIC_GPU;
    size_t others = 0;
    return judge_and_free(sides, "s/v", &others);
}

static void what_rounds_cannot_show_is_assumed(void **state) {
    (void)state;
    const char *ticks = "{\"timer_tick_ns\": 32}";
    assert_int_equal(verdict_of_steady(576, 608, 5, "{}", "{}"), VERDICT_SLOWER);
    assert_int_equal(verdict_of_steady(576, 608, 5, ticks, ticks), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of_steady(576, 672, 5, ticks, ticks), VERDICT_SLOWER);
    assert_int_equal(verdict_of_steady(1000, 1010, 5, "{}", "{}"), VERDICT_SAME);
    assert_int_equal(verdict_of_steady(1000, 1050, 1, "{}", "{}"), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_of_steady(1000, 1150, 1, "{}", "{}"), VERDICT_SLOWER);
    const char *card = "{\"gpu\": {\"uuid\": \"a\"}}";
    assert_int_equal(verdict_of_steady(1000, 1040, 5, card, card), VERDICT_SLOWER);
    assert_int_equal(verdict_of_steady(1000, 1040, 5, card, "{\"gpu\": {\"uuid\": \"b\"}}"),
                     VERDICT_INCONCLUSIVE);
}

/* One case is steady and 15% slower. The others swing by that much, or not at all. */
static verdict verdict_among_neighbours(case_metric metric, double swing) {
    side sides[] = {{"a"}, {"b"}};
    for (int n = 0; n < 6; n++) {
        char *id = for_this_test(text_format("s/v%d", n));
        for (int i = 0; i < 10; i++) {
            add_round(&sides[i % 2].results, id, i,
                      1000 * (n == 0 ? 1 + 0.15 * (i % 2) : 1 + swing * (i % 3)));
        }
        run_find(&sides[1].results, id)->metric = metric;
    }
    size_t others = 0;
    return judge_and_free(sides, "s/v0", &others);
}

static void a_noisy_host_casts_doubt_on_its_steady_cases(void **state) {
    (void)state;
    assert_int_equal(verdict_among_neighbours(METRIC_WALL, 0.15), VERDICT_INCONCLUSIVE);
    assert_int_equal(verdict_among_neighbours(METRIC_WALL, 0), VERDICT_SLOWER);
    assert_int_equal(verdict_among_neighbours(METRIC_GPU, 0.15), VERDICT_SLOWER);
}

/* The steady case of 1,000 ns is 15% slower. Eight quiet cases lie just to one side of it, and
 * eight that swing by 15% lie far to the other. */
static void the_controls_of_a_wall_time_are_the_cases_nearest_in_time(void **state) {
    (void)state;
    for (int direction = -1; direction <= 1; direction += 2) {
        side sides[] = {{"a"}, {"b"}};
        for (int n = -8; n <= 8; n++) {
            const char *id = TEXT("s/v%d", n);
            double time = 1000 * pow(n < 0 ? 2 : 1.05, direction * n);
            for (int i = 0; i < 10; i++) {
                double factor = n < 0 ? 1 + 0.15 * (i % 3) : n == 0 ? 1 + 0.15 * (i % 2) : 1;
                add_round(&sides[i % 2].results, id, i, time * factor);
            }
            run_find(&sides[1].results, id)->metric = METRIC_WALL;
        }
        size_t others = 0;
        assert_int_equal(judge_and_free(sides, "s/v0", &others), VERDICT_SLOWER);
        assert_int_equal(others, 0);
    }
}

static double heavy_tailed(void) {
    return random_normal() /
           sqrt((pow(random_normal(), 2) + pow(random_normal(), 2) + pow(random_normal(), 2)) / 3);
}

static double two_speeds(void) {
    return (random_below(4) == 0 ? 2 : 0) + 0.2 * random_normal();
}

/* Neighbouring cases differ in their noise, which is where borrowing a variance could do harm. */
static void unchanged_runs_pass_under_other_kinds_of_noise(void **state) {
    (void)state;
    double (*const noises[])(void) = {random_normal, heavy_tailed, two_speeds};
    for (size_t kind = 0; kind < LENGTH(noises); kind++) {
        int failed = 0;
        for (int attempt = 0; attempt < 300; attempt++) {
            side sides[] = {{"a"}, {"b"}};
            for (int n = 0; n < 20; n++) {
                char *id = text_format("s/v/n=%d", n);
                double spread = 0.02 * random_fraction();
                for (int i = 0; i < 10; i++) {
                    add_round(&sides[i % 2].results, id, i,
                              1000 * pow(2, n) * exp(spread * noises[kind]()));
                }
                free(id);
            }
            size_t failures = 0;
            judge_and_free(sides, "", &failures);
            failed += failures > 0;
        }
        assert_in_range(failed, 0, 3);
    }
}

/* Both programs see a drift of 10%, and one round in ten of each is disturbed. */
static void pairs_see_through_drift_and_disturbed_rounds(void **state) {
    (void)state;
    int found[2] = {0};
    for (int attempt = 0; attempt < 400; attempt++) {
        side sides[] = {{"a"}, {"b"}};
        for (int round = 0; round < 20; round++) {
            double drift = 0.1 * random_normal();
            for (int i = 0; i < 2; i++) {
                double planted = i == 1 && attempt % 2 == 1 ? 1.03 : 1;
                double disturbed = random_below(10) == 0 ? 1.5 : 1;
                add_round(&sides[i].results, "s/v", round,
                          1e5 * planted * disturbed * exp(drift + 0.003 * random_normal()));
            }
        }
        comparison whole = compare_sides(sides, true);
        found[attempt % 2] += whole.matches->fails;
        comparison_free(&whole);
        run_free(&sides[0].results);
        run_free(&sides[1].results);
    }
    assert_in_range(found[0], 0, 2);
    assert_in_range(found[1], 170, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(intervals_agree_with_scipy),
        TEST(holm_steps_down_and_stops),
        TEST(what_rounds_cannot_show_is_assumed),
        TEST(a_noisy_host_casts_doubt_on_its_steady_cases),
        TEST(the_controls_of_a_wall_time_are_the_cases_nearest_in_time),
        TEST(unchanged_runs_pass_under_other_kinds_of_noise),
        TEST(pairs_see_through_drift_and_disturbed_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
