#include "results/summary.h"

#include "report/charts/sweeps.h"
#include "report/race_table.h"
#include "testing.h"

static run made;

static int forget_run(void **state) {
    run_free(&made);
    return test_end(state);
}

#define RUN_TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, forget_run)

static case_result *add(const char *id, processor runs_on, double time) {
    case_result *added = run_add(&made, id);
    added->status = STATUS_OK;
    added->runs_on = runs_on;
    added->metric = runs_on == ON_GPU ? METRIC_GPU : METRIC_WALL;
    for (int round = 1; round <= 3; round++) {
        case_add_sample(added, round, time * (0.98 + 0.01 * round));
    }
    return added;
}

static void summarize(void) {
    made.info.gpu.l2_bytes = 50e6;
    made.info.ceilings = (gpu_ceilings){.copy_bytes = 4e12,
                                        .read_bytes = 5e12,
                                        .write_bytes = 2.5e12,
                                        .fp32_flops = 6e13,
                                        .transfer_bytes = 5e10,
                                        .tensor_bf16_flops = 8e14,
                                        .tensor_fp8_flops = 1e15};
    text_list_add(&made.info.ceilings.lower_bounds, "tensor_fp8");
    run_group(&made);
    run_summarize(&made);
}

static void the_host_never_races_the_gpu(void **state) {
    (void)state;
    const case_result *host = add("s/host/n=1", ON_HOST, 10);
    const case_result *plain = add("s/plain/n=1", ON_GPU, 4000);
    const case_result *close = add("s/close/n=1", ON_GPU, 1005);
    const case_result *best = add("s/best/n=1", ON_GPU, 1000);
    summarize();
    assert_true(isnan(host->speedup.value) && plain->speedup.value == 1);
    assert_near(best->speedup.value, 4, 1e-12);
    assert_true(best->speedup.low < 4 && best->speedup.high > 4);
    assert_ptr_equal(point_winner(made.cases), best);
    assert_true(case_ties_with(close, best) && !case_ties_with(plain, best) &&
                !case_ties_with(host, best));
}

static void a_failed_baseline_gives_no_speedup_and_no_time(void **state) {
    (void)state;
    case_result *plain = add("s/plain/n=1", ON_GPU, 4000);
    const case_result *other = add("s/other/n=1", ON_GPU, 1000);
    plain->status = STATUS_WRONG;
    summarize();
    assert_true(isnan(plain->estimate.time.value) && isnan(other->speedup.value));
    assert_null(point_winner(made.cases));
}

static case_result *add_work(const char *id, double bytes, double written, double flops) {
    case_result *added = add(id, ON_GPU, 1e6);
    added->bytes = bytes;
    added->output_bytes = written;
    added->flops = flops;
    return added;
}

static void the_nearest_ceiling_binds(void **state) {
    (void)state;
    const case_result *copy = add_work("a/v", 2e9, 1e9, 1e9);
    const case_result *sum = add_work("b/v", 2e9, 4, 1e9);
    const case_result *product = add_work("c/v", 2e8, 1e8, 4.5e10);
    const case_result *undeclared = add("d/v", ON_GPU, 1e6);
    case_result *upload = add_work("e/v", 4e7, 4e7, NAN);
    upload->transfer_bytes = 4e7;
    summarize();
    assert_true(text_equal(copy->limit, "copy") && copy->limit_fraction == 0.5 &&
                copy->warning == NULL);
    assert_true(text_equal(sum->limit, "read") && sum->limit_fraction == 0.4);
    assert_true(text_equal(product->limit, "fp32") && product->limit_fraction == 0.75);
    assert_true(text_equal(upload->limit, "transfer") && upload->limit_fraction == 0.8);
    assert_true(undeclared->limit == NULL && isnan(undeclared->limit_fraction));
}

static void a_case_that_mostly_writes_has_the_write_ceiling(void **state) {
    (void)state;
    const case_result *fill = add_work("a/v", 2e9, 2e9, NAN);
    summarize();
    assert_true(text_equal(fill->limit, "write") && fill->limit_fraction == 0.8);
}

static case_result *add_flops(const char *id, double flops, flops_kind kind) {
    case_result *added = add_work(id, 2e9, 1e9, flops);
    added->flops_kind = kind;
    return added;
}

static void flops_have_the_ceiling_of_their_kind_or_none(void **state) {
    (void)state;
    const case_result *dense = add_flops("s/dense", 6e11, FLOPS_TENSOR_BF16);
    const case_result *thin = add_flops("s/thin", 6e10, FLOPS_TENSOR_BF16);
    const case_result *unbounded[] = {add_flops("s/undeclared", 6e11, FLOPS_UNDECLARED),
                                      add_flops("s/sparse", 9e11, FLOPS_TENSOR_BF16),
                                      add_flops("s/unmeasured", 1e9, FLOPS_FP64)};
    summarize();
    assert_true(text_equal(dense->limit, "tensor_bf16") && dense->limit_fraction == 0.75);
    assert_true(text_equal(thin->limit, "copy") && thin->limit_fraction == 0.5);
    for (size_t i = 0; i < LENGTH(unbounded); i++) {
        assert_true(unbounded[i]->limit == NULL && isnan(unbounded[i]->limit_fraction));
        assert_null(unbounded[i]->warning);
    }
}

static void a_table_marks_a_ceiling_that_is_a_lower_bound(void **state) {
    (void)state;
    add_flops("s/below", 8e11, FLOPS_TENSOR_FP8);
    add_flops("s/above", 2e12, FLOPS_TENSOR_FP8);
    add_work("s/copy", 2e9, 1e9, NAN);
    summarize();
    race_table table = race_table_of(&made, made.cases);
    assert_string_equal(table.cells[3].rate, "800 TFLOP/s ≤80%");
    assert_string_equal(table.cells[4].rate, "2.00 PFLOP/s [1]");
    assert_string_equal(table.cells[5].rate, "2.00 TB/s 50%");
    assert_contains(table.notes.items[0], "(tensor_fp8 ≥1.00 PFLOP/s, copy 4.00 TB/s)");
    assert_contains(table.notes.items[1], "only a lower bound");
    race_table_free(&table);
}

static void only_a_rate_that_the_cache_cannot_explain_is_flagged(void **state) {
    (void)state;
    case_result *cached = add("a/v", ON_GPU, 4000);
    cached->bytes = 4e7;
    const case_result *impossible = add_work("b/v", 8e9, 4e9, NAN);
    summarize();
    assert_true(cached->limit_fraction > 2 && cached->warning == NULL);
    assert_contains(impossible->warning, "faster than device memory allows");
}

static size_t differing_axes(const case_result *a, const case_result *b) {
    size_t count = 0;
    for (const char *const *axis = (const char *[]){"n", "k", "mode", NULL}; *axis != NULL;
         axis++) {
        count += !text_equal(for_this_test(case_axis_value(a, *axis)),
                             for_this_test(case_axis_value(b, *axis)));
    }
    return count;
}

static void sweeps_cover_every_point_and_never_mix_two_axes(void **state) {
    (void)state;
    for (int trial = 0; trial < 40; trial++) {
        const char *id =
            for_this_test(text_format("s/v/n=%d/k=%d/mode=%c", 1 << random_below(6),
                                      (int)random_below(5), 'a' + (int)random_below(4)));
        if (run_find(&made, id) == NULL) {
            add(id, ON_GPU, 100);
        }
    }
    summarize();
    sweep_list found = sweeps_of(made.cases);
    text_list covered = {0};
    for (const sweep *each = found.items; each < found.items + found.count; each++) {
        for (size_t i = 0; i < each->count; i++) {
            const case_result *at = each->points[i].cases.items[0];
            text_list_add_once(&covered, at->id);
            if (each->axis != NULL && i > 0) {
                assert_int_equal(differing_axes(at, each->points[0].cases.items[0]), 1);
                assert_true(each->points[i].position > each->points[i - 1].position);
            }
        }
    }
    assert_int_equal(covered.count, made.cases.count);
    text_list_free(&covered);
    sweeps_free(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN_TEST(the_host_never_races_the_gpu),
        RUN_TEST(a_failed_baseline_gives_no_speedup_and_no_time),
        RUN_TEST(the_nearest_ceiling_binds),
        RUN_TEST(a_case_that_mostly_writes_has_the_write_ceiling),
        RUN_TEST(flops_have_the_ceiling_of_their_kind_or_none),
        RUN_TEST(a_table_marks_a_ceiling_that_is_a_lower_bound),
        RUN_TEST(only_a_rate_that_the_cache_cannot_explain_is_flagged),

        RUN_TEST(sweeps_cover_every_point_and_never_mix_two_axes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
