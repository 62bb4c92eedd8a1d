/* Counting and explaining on a real GPU. The driver must allow this user its counters. */
#include "on_gpu.h"

#define RUN "--require-gpu --no-charts --rounds 1 "

static void planted_faults_are_named_with_their_lines(void **state) {
    (void)state;
    const char *output =
        expect_exit(0, "bench_causes run transpose transpose_tile dot_product axpy_copy " RUN
                       "--explain --counters smsp__warps_launched.sum --out r")
            .output;
    assert_contains(output, "1. uncoalesced stores at transpose.cu:");
    assert_contains(output, ": 32 sectors per request against 4 ");
    assert_contains(output, "1. bank conflicts at transpose.cu:");
    assert_contains(output, "1. contended atomics at reductions.cu:");
    /* The two copies tie, and the faster one gets the bound. */
    assert_true(strstr(output, "plain is bound by DRAM bandwidth") != NULL ||
                strstr(output, "renamed is bound by DRAM bandwidth") != NULL);
    assert_lacks(read_file("r/causes.csv"), "axpy_copy");

    const run *loaded = load_run("r");
    assert_null(loaded->info.counting_note);
    const case_result *naive = case_in(loaded, "transpose/naive");
    const kernel_summary *kernel = naive->kernels;
    double threads = kernel->grid[0] * kernel->grid[1] * kernel->block[0] * kernel->block[1];
    assert_near(counts_metric(&naive->counts, "smsp__warps_launched.sum"), threads / 32, 0);
    assert_near(counts_total(&naive->counts, LINE_INSTRUCTIONS),
                counts_metric(&naive->counts, "smsp__inst_executed.sum"), 0);
    assert_true(counts_samples(&naive->counts) > 100);
}

static void an_unknown_counter_is_refused_with_the_nearest(void **state) {
    (void)state;
    outcome result =
        expect_exit(2, "bench_causes run transpose " RUN "--counters dram__byte.sum --out r");
    assert_contains(result.errors, "the nearest is 'dram__bytes.sum'");
    assert_false(file_exists("r", "run.json"));
}

static void tiny_blocks_wait_for_the_gpu_to_start_them(void **state) {
    (void)state;
    assert_contains(expect_exit(0, "bench_causes run short_rows " RUN "--explain --out r").output,
                    "1. too many blocks: 131072 of 32 threads against 16384 of 256");
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {TEST(planted_faults_are_named_with_their_lines),
                                       TEST(an_unknown_counter_is_refused_with_the_nearest),
                                       TEST(tiny_blocks_wait_for_the_gpu_to_start_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
