/* Rounds that NVML shows to be disturbed. In its variables, the first worker is the check pass. */
#include "device/monitor.h"
#include "fake_testing.h"

/* Each round that was taken, in order, with a star if it was taken again. */
static const char *rounds_taken(void) {
    char *text = NULL;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, json_get(load_json("r/run.json"), "clocks")) {
        text_append(&text, " ", "%.0f%s", json_number(entry, "round"),
                    json_true(entry, "retaken") ? "*" : "");
    }
    return for_this_test(text);
}

static const cJSON *first_round(void) {
    return cJSON_GetArrayItem(json_get(load_json("r/run.json"), "clocks"), 0);
}

static void the_worker_itself_disturbs_nothing(void **state) {
    (void)state;
    expect_exit(0, RUN "timed/plain --rounds 2");
    assert_string_equal(rounds_taken(), "1 2");
    const cJSON *round = first_round();
    assert_near(json_number(round, "other_processes"), 0, 0);
    assert_near(json_number(round, "settled_sm_mhz"), FAKE_SM_MHZ, 0);
    assert_near(json_number(round, "least_memory_mhz"), FAKE_MEMORY_MHZ, 0);
    assert_near(json_number(round, "most_temperature_c"), FAKE_TEMPERATURE_C, 0);
}

static void a_disturbed_round_is_taken_again(void **state) {
    (void)state;
    const struct {
        int processes;
        int throttle;
        const char *cause;
    } trials[] = {{1, 0, "again: another process used the GPU"},
                  {0, THROTTLE_THERMAL, "again: the GPU slowed down for heat"},
                  {0, THROTTLE_POWER_BRAKE, "again: the GPU's hardware lowered its clock"}};
    for (size_t i = 0; i < LENGTH(trials); i++) {
        outcome result = expect_exit(
            0,
            RUN_WITH("FAKE_NVML_PROCESSES=0,0,%d,0 FAKE_NVML_THROTTLE=0,0,%d,0") "timed/plain "
                                                                                 "--rounds 2",
            trials[i].processes, trials[i].throttle);
        assert_contains(result.errors, trials[i].cause);
        assert_lacks(result.output, "disturbed");
        assert_string_equal(rounds_taken(), "1 2* 2");
        const case_result *found = case_in(load_run("r"), "timed/plain");
        assert_int_equal(found->round_count, 2);
        assert_int_equal(found->rounds[1].count, found->rounds[0].count);
    }
}

static void after_three_retakes_a_round_is_kept_and_flagged(void **state) {
    (void)state;
    outcome result = expect_exit(0, "FAKE_NVML_PROCESSES=2 " RUN "timed/plain --rounds 2");
    assert_string_equal(rounds_taken(), "1* 1* 1* 1 2");
    assert_near(json_number(first_round(), "other_processes"), 2, 0);
    assert_contains(result.output, "Rounds 1 to 2 were disturbed: another process used the GPU.");
    assert_time(load_run("r"), "timed/plain", SCALE_NS);
}

static void the_gpu_does_not_disturb_a_round_on_the_host(void **state) {
    (void)state;
    outcome result = expect_exit(0, "FAKE_NVML_PROCESSES=2 " RUN "waited/host --rounds 2");
    assert_string_equal(rounds_taken(), "1 2");
    assert_lacks(result.output, "disturbed");
}

static void the_power_cap_counts_once_it_costs_5_percent(void **state) {
    (void)state;
    for (int percent = 94; percent <= 96; percent += 2) {
        expect_exit(0, RUN_WITH("FAKE_NVML_THROTTLE=%d FAKE_NVML_SM_MHZ=%d,%d,%d") "timed/plain",
                    THROTTLE_POWER_CAP, FAKE_SM_MHZ, FAKE_SM_MHZ * percent / 100, FAKE_SM_MHZ);
        assert_string_equal(rounds_taken(), percent < 95 ? "1* 1" : "1");
    }
}

static void without_nvml_the_conditions_are_unknown(void **state) {
    (void)state;
    expect_exit(0, "FAKE_FAIL=nvmlInit_v2=9 FAKE_NVML_PROCESSES=1 " RUN "timed/plain");
    assert_string_equal(rounds_taken(), "1");
    const cJSON *round = first_round();
    assert_true(cJSON_IsNull(json_get(round, "other_processes")));
    assert_true(cJSON_IsNull(json_get(round, "throttle_reasons")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_worker_itself_disturbs_nothing),
        TEST(a_disturbed_round_is_taken_again),
        TEST(after_three_retakes_a_round_is_kept_and_flagged),
        TEST(the_gpu_does_not_disturb_a_round_on_the_host),
        TEST(the_power_cap_counts_once_it_costs_5_percent),
        TEST(without_nvml_the_conditions_are_unknown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
