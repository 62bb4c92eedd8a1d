/* Progress in a log. The tests move the recorded moments back, and do not wait. */
#include "driver/progress.h"

#include <stdio.h>

#include "testing.h"

static const char *shown_after(progress *self, double seconds) {
    self->started -= seconds;
    self->drawn -= seconds;
    char *text = NULL;
    size_t bytes = 0;
    FILE *errors = stderr;
    stderr = must_have(open_memstream(&text, &bytes));
    progress_show(self, "knn/tuned");
    fclose(stderr);
    stderr = errors;
    return for_this_test(text);
}

static void a_long_pass_names_its_case_every_30_seconds(void **state) {
    (void)state;
    progress shown = {.label = "GPU 1"};
    progress_begin_pass(&shown, 0, 0, 42);
    assert_string_equal(shown_after(&shown, 10), "");
    assert_string_equal(shown_after(&shown, 20), "GPU 1: check: 0 of 42  knn/tuned\n");
    assert_string_equal(shown_after(&shown, 10), "");
    shown.done = 2;
    assert_string_equal(shown_after(&shown, 80),
                        "GPU 1: check: 2 of 42, about 40 min left  knn/tuned\n");
}

static void a_job_outside_a_pass_shows_nothing(void **state) {
    (void)state;
    assert_string_equal(shown_after(&(progress){.pass = "hardware counters"}, 60), "");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_long_pass_names_its_case_every_30_seconds),
                                       TEST(a_job_outside_a_pass_shows_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
