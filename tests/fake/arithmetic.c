/* The kinds of flops, their ceilings, and speeds that do not last. */
#include "fake_testing.h"

static void each_kind_is_compared_with_its_own_ceiling(void **state) {
    (void)state;
    const double rates[] = {FAKE_FLOPS,       FAKE_FLOPS / 2.0, 2 * FAKE_FLOPS,
                            FAKE_MMA_FLOPS,   FAKE_WGMMA_FLOPS, FAKE_WGMMA_FLOPS,
                            FAKE_WGMMA_FLOPS, FAKE_WGMMA_FLOPS, FAKE_WGMMA_FLOPS};
    outcome result = expect_exit(0, RUN "kinds");
    assert_contains(result.output, "2.05 TFLOP/s 50%");
    assert_contains(result.output, "tensor_int8 131 TOP/s");
    const run *loaded = load_run("r");
    for (size_t i = 0; i < LENGTH(rates); i++) {
        const case_result *each = case_in(loaded, TEXT("kinds/plain/kind=%zu", i));
        assert_int_equal(each->flops_kind, FLOPS_FP32 + i);
        assert_string_equal(each->limit, FLOPS_KIND_NAMES[each->flops_kind]);
        assert_near(each->limit_fraction, FAKE_FLOPS / 4.0 / rates[i], 1e-6);
    }
}

static void only_the_declared_kinds_are_measured(void **state) {
    (void)state;
    expect_exit(0, RUN "product/steady");
    const cJSON *ceilings = json_get(load_json("r/run.json"), "ceilings");
    assert_near(json_number(ceilings, "tensor_bf16_flops_per_s"), FAKE_WGMMA_FLOPS * 1e9, 0);
    assert_true(cJSON_IsNull(json_get(ceilings, "tensor_fp16_flops_per_s")));
    assert_true(cJSON_IsNull(json_get(ceilings, "fp64_flops_per_s")));
}

static void merging_and_resuming_keep_every_ceiling(void **state) {
    (void)state;
    expect_exit(0, RUN "kinds --axis kind=1,6 --shard 1/2 && mv r one");
    expect_exit(0, RUN "kinds --axis kind=1,6 --shard 2/2 && mv r two");
    expect_exit(0, "fake_gpu merge one two --out whole");
    assert_string_equal(case_in(load_run("whole"), "kinds/plain/kind=1")->limit, "fp64");
    assert_string_equal(case_in(load_run("whole"), "kinds/plain/kind=6")->limit, "tensor_bf16");
    expect_exit(0, RUN "product/steady && " RESUME "product/steady --cache hot --rounds 2");
    assert_near(case_in(load_run("r"), "product/steady")->limit_fraction, 0.75, 1e-9);
}

static void a_rate_above_the_ceiling_gets_advice_and_no_share(void **state) {
    (void)state;
    outcome result = expect_exit(0, RUN "product/{steady,undeclared,mistaken} --strict");
    assert_contains(result.output, "98.3 TFLOP/s 75%");
    assert_contains(result.output, "98.3 TFLOP/s [1]");
    assert_contains(result.output, "[1] above the fp32 ceiling: declare the kind of its flops");
    assert_contains(result.output, "[2] above the fp64 ceiling: its flops are of another kind");
    assert_lacks(result.output, "1200%");
    const case_result *undeclared = case_in(load_run("r"), "product/undeclared");
    assert_true(undeclared->flops_kind == FLOPS_UNDECLARED && isnan(undeclared->limit_fraction));
}

static void a_driver_that_compiles_no_ptx_costs_only_the_ceiling(void **state) {
    (void)state;
    outcome result =
        expect_exit(0, "FAKE_FAIL=cuModuleLoadData=%d " RUN "product/steady --rounds 2",
                    cudaErrorJitCompilerNotFound);
    assert_contains(result.output, "the tensor_bf16 ceiling could not be measured");
    assert_clean(load_run("r"), "product/steady");
    assert_null(case_in(load_run("r"), "product/steady")->limit);
}

static void a_wrong_declaration_is_an_error(void **state) {
    (void)state;
    expect_exit(1, RUN "kinds/plain/kind=9 product/late");
    const run *loaded = load_run("r");
    assert_case(loaded, "kinds/plain/kind=9", STATUS_ERROR, "takes a WM_FLOPS_ constant, not 9");
    assert_case(loaded, "product/late", STATUS_ERROR, "wm_flops_kind");
}

static void a_speed_that_does_not_last_gets_a_note(void **state) {
    (void)state;
    expect_exit(0, RUN "product/{steady,slow,throttled} --rounds 2 --strict");
    const run *loaded = load_run("r");
    assert_case(loaded, "product/throttled", STATUS_OK,
                "faster than the GPU can sustain: 10.0 ms at first, and 12.0 ms after 1 s");
    assert_time(loaded, "product/throttled", 1e7);
    assert_near(case_in(loaded, "product/throttled")->sustained_ns, 1.2e7, 0);
    assert_near(case_in(loaded, "product/steady")->sustained_ns, 1e7, 0);
    assert_null(case_in(loaded, "product/steady")->note);
    assert_true(isnan(case_in(loaded, "product/slow")->sustained_ns));
}

static void a_run_in_a_hurry_does_not_wait_for_the_power_limit(void **state) {
    (void)state;
    const char *const options[] = {"--rounds 1", "--rounds 2 --timeout 5"};
    for (size_t i = 0; i < LENGTH(options); i++) {
        expect_exit(0, RUN_WITH("") "product/throttled %s", options[i]);
        assert_true(isnan(case_in(load_run("r"), "product/throttled")->sustained_ns));
    }
}

static void the_roofline_has_every_measured_roof(void **state) {
    (void)state;
    expect_exit(0, "fake_gpu run --rounds 1 --out r product/{steady,mistaken}");
    const char *chart = read_file("r/charts/product-roofline.svg");
    const char *const roofs[] = {
        "copy 512 GB/s",     "read 1.02 TB/s",    "write ",
        "fp32 8.19 TFLOP/s", "fp64 4.10 TFLOP/s", "tensor_bf16 131 TFLOP/s"};
    for (size_t i = 0; i < LENGTH(roofs); i++) {
        assert_contains(chart, roofs[i]);
    }
    assert_lacks(chart, "tensor_fp8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_kind_is_compared_with_its_own_ceiling),
        TEST(only_the_declared_kinds_are_measured),
        TEST(merging_and_resuming_keep_every_ceiling),
        TEST(a_rate_above_the_ceiling_gets_advice_and_no_share),
        TEST(a_driver_that_compiles_no_ptx_costs_only_the_ceiling),
        TEST(a_wrong_declaration_is_an_error),
        TEST(a_speed_that_does_not_last_gets_a_note),
        TEST(a_run_in_a_hurry_does_not_wait_for_the_power_limit),
        TEST(the_roofline_has_every_measured_roof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
