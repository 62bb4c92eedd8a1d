/* The PTX that measures the ceilings of arithmetic, through ptxas. */
#include "device/flops_kernel.h"
#include "testing.h"

/* A spill or a serialized wgmma would make a ceiling too low. */
static void assert_compiles(const char *ptx, int capability) {
    write_file("kernel.ptx", ptx);
    outcome result = expect_exit(0,
                                 "\"$(dirname \"$(realpath '" NVCC "')\")\"/ptxas -v kernel.ptx "
                                 "-arch=sm_%d%s 2>&1",
                                 capability, capability == 90 ? "a" : "");
    assert_contains(result.output, " 0 bytes spill stores");
    assert_lacks(result.output, "serialized");
    assert_lacks(result.output, "warning");
}

static void every_kernel_compiles_for_its_gpu(void **state) {
    (void)state;
    const int gpus[][2] = {{75, 4}, {80, 7}, {89, 8}, {90, 8}};
    for (size_t i = 0; i < LENGTH(gpus); i++) {
        int kinds = 0;
        for (flops_kind kind = FLOPS_FP32; kind < FLOPS_KIND_COUNT; kind++) {
            flops_kernel kernel;
            if (flops_kernel_create(kind, gpus[i][0], &kernel)) {
                assert_compiles(for_this_test(kernel.ptx), gpus[i][0]);
                kinds++;
            }
        }
        assert_int_equal(kinds, gpus[i][1]);
    }
}

static void a_gpu_with_faster_instructions_gets_a_lower_bound(void **state) {
    (void)state;
    assert_true(flops_kernel_is_lower_bound(FLOPS_TENSOR_BF16, 100));
    assert_true(flops_kernel_is_lower_bound(FLOPS_TENSOR_FP8, 120));
    assert_false(flops_kernel_is_lower_bound(FLOPS_TENSOR_BF16, 120));
    assert_false(flops_kernel_is_lower_bound(FLOPS_TENSOR_FP8, 90));
    assert_false(flops_kernel_is_lower_bound(FLOPS_FP64, 100));
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(every_kernel_compiles_for_its_gpu),
                                       TEST(a_gpu_with_faster_instructions_gets_a_lower_bound)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
