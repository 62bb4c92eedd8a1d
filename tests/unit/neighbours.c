/* The trials that a sensitivity still lacks. */
#include "tune/neighbours.h"
#include "testing.h"

static char *values[] = {"0", "1", "2", "3"};
static tuning_parameter parameters[] = {
    {"a", {values, 4}}, {"b", {values, 4}}, {"c", {values, 4}}, {"fixed", {values, 1}}};

static bool b_is_not_2(const uint32_t *configuration, const void *context) {
    (void)context;
    return configuration[1] != 2;
}

static void each_unexplored_parameter_gets_its_nearest_valid_value(void **state) {
    (void)state;
    search_space space = {parameters, LENGTH(parameters), b_is_not_2};
    trial_log trials = {.tried.width = space.count};
    configuration_set pending = {.width = space.count};
    trial_log_add(&trials, (uint32_t[]){3, 3, 0, 0}, NAN);
    assert_int_equal(missing_neighbours(&space, &trials, &pending).count, 0);

    trial_log_add(&trials, (uint32_t[]){1, 3, 0, 0}, 5);
    trial_log_add(&trials, (uint32_t[]){1, 0, 1, 0}, 6);
    configuration_set missing = missing_neighbours(&space, &trials, &pending);
    assert_int_equal(missing.count, 2);
    assert_int_equal(configuration_find(&missing, (uint32_t[]){1, 1, 0, 0}), 0);
    assert_int_equal(configuration_find(&missing, (uint32_t[]){1, 3, 1, 0}), 1);
    assert_int_equal(missing_neighbours(&space, &trials, &missing).count, 0);
    configuration_set_free(&missing);
    trial_log_free(&trials);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_unexplored_parameter_gets_its_nearest_valid_value)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
