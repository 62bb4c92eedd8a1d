/* GPU variants of a suite in C++. */
#include "fake_testing.h"

static void a_buffer_gives_each_step_the_address_that_it_works_on(void **state) {
    (void)state;
    expect_exit(1, RUN "typed");
    const run *loaded = load_run("r");
    const char *const SOURCES[] = {"host", "device", "variant"};
    for (size_t i = 0; i < LENGTH(SOURCES); i++) {
        const char *plain = TEXT("typed/plain/reference=%s", SOURCES[i]);
        const char *staged = TEXT("typed/staged/reference=%s", SOURCES[i]);
        assert_clean(loaded, plain);
        assert_time(loaded, plain, SCALE_NS);
        assert_clean(loaded, staged);
        assert_int_equal(case_in(loaded, plain)->flops_kind, FLOPS_FP64);
        assert_int_equal(case_in(loaded, staged)->flops_kind, FLOPS_TENSOR_TF32);
        assert_int_equal(case_in(loaded, staged)->checked, CHECKED_FULL);
        assert_int_equal(case_in(loaded, staged)->phase_count, 2);
        assert_near(case_in(loaded, staged)->scratch_bytes, BUFFER_BYTES, 0);
        assert_case(loaded, TEXT("typed/wrong/reference=%s", SOURCES[i]), STATUS_WRONG, "y[");
        assert_case(loaded, TEXT("typed/failing/reference=%s", SOURCES[i]), STATUS_ERROR,
                    "cudaErrorInvalidValue");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_buffer_gives_each_step_the_address_that_it_works_on)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
