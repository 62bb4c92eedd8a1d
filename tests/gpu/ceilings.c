/* The ceilings of arithmetic on a real GPU. */
#include "device/device.h"
#include "device/flops_kernel.h"
#include "on_gpu.h"
#include "results/summary.h"

/* No GPU's fp64 is under a 64th of its fp32, and no tensor core is 256 times as fast. */
static void each_kind_that_the_gpu_has_is_measured(void **state) {
    (void)state;
    problem reason;
    assert_int_equal(device_open(0, &reason), DEVICE_READY);
    run_info info = run_info_create();
    device_describe(&info);
    int capability = (int)lround(10 * strtod(info.gpu.compute_capability, NULL));
    double megahertz = 0;
    assert_int_equal(device_settle_clock(&megahertz), 0);
    double fp32 = device_measure_flops(FLOPS_FP32);
    for (flops_kind kind = FLOPS_FP64; kind < FLOPS_KIND_COUNT; kind++) {
        flops_kernel kernel = {0};
        bool exists = flops_kernel_create(kind, capability, &kernel);
        free(kernel.ptx);
        double rate = device_measure_flops(kind);
        print_message("%s: %.4g a second\n", FLOPS_KIND_NAMES[kind], rate);
        assert_true(exists ? rate > fp32 / 128 && rate < fp32 * 256 : isnan(rate));
    }
    record_free(&RUN_INFO, &info);
}

static void no_cublas_product_is_above_its_ceiling(void **state) {
    (void)state;
    if (!is_available("type gpu_products", "cuBLAS")) {
        skip();
    }
    expect_exit(0, "gpu_products run --require-gpu --no-charts --rounds 1 --out r");
    const run *loaded = load_run("r");
    assert_case(loaded, "product/cublas/type=fp16/n=8192", STATUS_OK, NULL);
    for (size_t i = 0; i < loaded->cases.count; i++) {
        const case_result *each = loaded->cases.items[i];
        case_limit limit = case_find_limit(each, &loaded->info.ceilings);
        if (each->status == STATUS_OK && limit.gap != LIMIT_UNMEASURED && !limit.is_lower_bound) {
            assert_string_equal(limit.name, FLOPS_KIND_NAMES[each->flops_kind]);
            assert_near(limit.fraction, 0.65, 0.4);
        }
    }
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {TEST(each_kind_that_the_gpu_has_is_measured),
                                       TEST(no_cublas_product_is_above_its_ceiling)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
