/* Checks the harness's own kernels against their host equivalents. */
#include "device/device.h"
#include "on_gpu.h"
#include "worker/element.h"

static void assert_same_values(const generator_spec *spec) {
    enum { COUNT = 10007 };
    size_t bytes = COUNT * element_type_of(spec->type)->size;
    void *expected = for_this_test(allocate(bytes, 1));
    for (size_t i = 0; i < COUNT; i++) {
        generator_store(spec, expected, i);
    }
    void *generated = on_device(bytes);
    uint64_t sum = 0;
    assert_cuda(device_generate(generated, COUNT, spec));
    assert_memory_equal(download(generated, bytes), expected, bytes);
    assert_cuda(device_add_checksum(generated, bytes, 1));
    assert_cuda(device_take_total(&sum));
    assert_int_equal(sum, checksum_of(expected, bytes));
}

static void the_device_generates_and_sums_as_the_host_does(void **state) {
    (void)state;
    problem reason;
    assert_int_equal(device_open(0, &reason), DEVICE_READY);
    for (int type = WM_I8; type <= WM_F8_E5M2; type++) {
        generator_spec spec;
        const element_type *element = element_type_of((wm_type)type);
        assert_true(
            generator_from_bounds((wm_type)type, element->min < 0 ? -3.3 : 0, 100.1, &spec));
        spec.key = 5;
        assert_same_values(&spec);
        spec.distinct = 7;
        assert_same_values(&spec);
        spec.distinct = 0;
        spec.is_normal = element->is_real;
        assert_same_values(&spec);
    }
    free_device_memory();
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {TEST(the_device_generates_and_sums_as_the_host_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
