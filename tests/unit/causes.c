/* The rules of --explain on a run that was recorded on a GPU. */
#include "explain/causes.h"

#include "report/explain.h"

#include "testing.h"

#define RECORDED SOURCE_FOLDER "/tests/data/causes"
#define SUITES SOURCE_FOLDER "/results/h200-explained"
#define PAIRS SOURCE_FOLDER "/benchmarks/causes"

static const char *score(const run *recorded, const char *expected) {
    problem error;
    assert_true(run_save_causes(recorded, ".", &error));
    const char *output =
        expect_exit(0, "'" PAIRS "/score.sh' '" PAIRS "/%s' causes.csv", expected).output;
    print_message("%s:\n%s", expected, output);
    return output;
}

static void assert_nine_in_ten(const char *output, const char *label) {
    char *rest = strstr(output, label);
    assert_non_null(rest);
    long right = strtol(rest + strlen(label), &rest, 10);
    long all = strtol(rest + strlen(" of "), NULL, 10);
    assert_true(all >= 10 && 10 * right >= 9 * all);
}

static void recorded_pairs_get_their_causes_and_lines(void **state) {
    (void)state;
    const char *const sets[] = {"expected.csv", "held_out/expected.csv"};
    for (size_t i = 0; i < LENGTH(sets); i++) {
        const char *output = score(load_run(RECORDED), sets[i]);
        assert_nine_in_ten(output, "first cause: ");
        assert_nine_in_ten(output, "; line: ");
    }
}

static void the_score_counts_wrong_causes_and_lines(void **state) {
    (void)state;
    write_file("expected.csv",
               "header\na,,,fp64,,f.cu,3 14\nb,,,fp64,traffic,f.cu,14\nc,,,none,,,\nd,,,none,,,\n");
    write_file("causes.csv", "header\na/x,a/y,1,fp64,/src/f.cu,1,\nb/x,b/y,1,traffic,,,\nb/x,b/"
                             "y,2,fp64,f.cu,14,\nc/x,c/y,1,fp64,,,\n");
    assert_contains(expect_exit(0, "'" PAIRS "/score.sh' expected.csv causes.csv").output,
                    "first cause: 3 of 4; line: 1 of 2");
}

static timed_case timed(const run *recorded, const char *id) {
    const case_result *found = case_in(recorded, id);
    return (timed_case){found, &recorded->info, found->estimate.time.value};
}

static timed_case slowed(timed_case self, double ratio) {
    self.time_ns *= ratio;
    return self;
}

static void assert_no_cause(timed_case slower, timed_case faster) {
    cause_list causes = find_causes(slower, faster);
    if (causes.count > 0) {
        fail_msg("%s: %s", slower.result->id, cause_text(causes.items));
    }
    assert_contains(for_this_test(unexplained_text(slower, faster, &causes)),
                    "nothing that was measured accounts");
}

/* As after a drop of the clock. */
static void a_case_has_no_cause_against_itself(void **state) {
    (void)state;
    const run *recorded = load_run(RECORDED);
    for (size_t i = 0; i < recorded->cases.count; i++) {
        timed_case each = timed(recorded, recorded->cases.items[i]->id);
        assert_no_cause(slowed(each, 1.5), each);
    }
}

static void a_hidden_difference_cannot_account_for_a_slowdown(void **state) {
    (void)state;
    const run *recorded = load_run(RECORDED);
    const char *const pairs[][2] = {{"axpy_factor/precise", "axpy_factor/plain"},
                                    {"transpose_pitch/even_pitch", "transpose_pitch/tiled"}};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        assert_no_cause(slowed(timed(recorded, pairs[i][0]), 2), timed(recorded, pairs[i][1]));
    }
}

static void any_two_cases_have_ranked_causes_within_their_difference(void **state) {
    (void)state;
    const run *recorded = load_run(RECORDED);
    for (int trial = 0; trial < 2000; trial++) {
        timed_case slower =
            timed(recorded, recorded->cases.items[random_below(recorded->cases.count)]->id);
        timed_case faster =
            timed(recorded, recorded->cases.items[random_below(recorded->cases.count)]->id);
        cause_list causes = find_causes(slower, faster);
        double total = 0;
        for (size_t i = 0; i < causes.count; i++) {
            assert_true(causes.items[i].nanoseconds > 0 &&
                        causes.items[i].nanoseconds <= causes.items[i - (i > 0)].nanoseconds);
            total += causes.items[i].nanoseconds;
            assert_lacks(causes.items[i].evidence, "nan");
            assert_lacks(causes.items[i].evidence, "inf");
        }
        assert_true(total <= 1.000001 * fmax(slower.time_ns - faster.time_ns, 0));
    }
}

static void a_bound_comes_from_what_was_measured(void **state) {
    (void)state;
    const run *recorded = load_run(RECORDED);
    const char *const bounds[][2] = {
        {"axpy_copy/plain", "bound by DRAM bandwidth, at "},
        {"springs/suffixed", "bound by instruction issue, at "},
        {"transpose_tile/square", "bound by L1 and shared memory, at "},
        {"column_sums/whole_columns", "from a grid of only 16 blocks"},
        {"short_rows/one_per_block", "bound by the rate at which the GPU starts blocks"},
        {"clamping/scalars", "resident warps per SM, each lasting only "},
        {"time_steps/stream", "the GPU is idle for "},
        {"offloaded_layer/cuda_array", "bound by copies"}};
    for (size_t i = 0; i < LENGTH(bounds); i++) {
        assert_contains(for_this_test(bound_text(timed(recorded, bounds[i][0]))), bounds[i][1]);
    }
}

/* NULL if there is no such cause. */
static const char *evidence_of_cause(const run *recorded, const char *slower, const char *faster,
                                     cause_kind kind) {
    cause_list causes = find_causes(timed(recorded, slower), timed(recorded, faster));
    for (size_t i = 0; i < causes.count; i++) {
        if (causes.items[i].kind == kind) {
            return for_this_test(text_copy(causes.items[i].evidence));
        }
    }
    return NULL;
}

#define SCAN "/pass=transmittance/samples=16777216/per_ray=32/spread=even"

static void one_kernels_small_grid_is_not_blamed_on_anothers_occupancy(void **state) {
    (void)state;
    const run *pairs = load_run(RECORDED);
    assert_non_null(evidence_of_cause(pairs, "unit_vector/first_draft", "unit_vector/revised",
                                      CAUSE_SMALL_GRID));
    assert_null(evidence_of_cause(pairs, "unit_vector/first_draft", "unit_vector/revised",
                                  CAUSE_OCCUPANCY));
    const run *suites = load_run(SUITES);
    /* CUB's scan has blocks of 288 threads. The small grid is that of the kernel before it. */
    assert_contains(
        evidence_of_cause(suites, "accumulate/cub" SCAN, "accumulate/tuned" SCAN, CAUSE_OCCUPANCY),
        "56% against 75%, with 288 threads");
    assert_null(evidence_of_cause(suites, "accumulate/cub" SCAN, "accumulate/tuned" SCAN,
                                  CAUSE_SMALL_GRID));
}

static const char *only_cause(const run *recorded, const char *slower, const char *faster) {
    cause_list causes = find_causes(timed(recorded, slower), timed(recorded, faster));
    assert_int_equal(causes.count, 1);
    return for_this_test(cause_text(causes.items));
}

/* Each leaves the SMs with fewer warps than fit, and needs another remedy. */
static void short_blocks_short_threads_and_idle_warps_are_told_apart(void **state) {
    (void)state;
    const run *recorded = load_run(RECORDED);
    const char *const pairs[][3] = {
        {"short_rows/one_per_block", "short_rows/eight_per_block",
         "too many blocks: 131072 of 32 threads against 16384 of 256"},
        {"negative/two_rows", "negative/eight_rows", "Give each block more threads"},
        {"clamping/scalars", "clamping/vectors", "Give each thread several elements"},
        {"hash_probes/first_warps", "hash_probes/packed", "Even out the work of a block's warps"}};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        assert_contains(only_cause(recorded, pairs[i][0], pairs[i][1]), pairs[i][2]);
    }
}

static void too_many_blocks_need_the_ceiling_but_no_counters(void **state) {
    (void)state;
    expect_exit(0, "cp -r '" RECORDED "' bare && rm bare/counters.csv && "
                   "cp -r '" RECORDED "' older && sed -i /blocks_per_s/d older/run.json");
    assert_contains(only_cause(load_run("bare"), "negative/two_rows", "negative/eight_rows"),
                    "too many blocks");
    const run *older = load_run("older");
    assert_lacks(evidence_of_cause(older, "short_rows/one_per_block", "short_rows/eight_per_block",
                                   CAUSE_OCCUPANCY),
                 "to start each");
    assert_contains(for_this_test(bound_text(timed(older, "negative/two_rows"))), "by latency");
}

static void a_ceiling_that_a_kernel_exceeds_is_not_its_bound(void **state) {
    (void)state;
    timed_case each = timed(load_run(RECORDED), "clamping/scalars");
    run_info shared = *each.info;
    shared.ceilings.blocks /= 10;
    each.info = &shared;
    assert_contains(for_this_test(bound_text(each)), "bound by latency");
}

static void requests_within_one_cache_line_are_not_uncoalesced(void **state) {
    (void)state;
    assert_contains(only_cause(load_run(RECORDED), "inverted_mask/bytes", "inverted_mask/words"),
                    "too little work per thread");
}

static void a_grid_that_nearly_fills_the_gpu_is_not_called_small(void **state) {
    (void)state;
    /* Its longest kernel has 256 blocks, and 264 fit. */
    timed_case tuned =
        timed(load_run(SUITES),
              "knn/tuned/batch=1/queries=8192/points=8192/dims=64/k=16/norm=2/spread=uniform");
    const char *bound = for_this_test(bound_text(tuned));
    assert_contains(bound, "bound by latency");
    assert_lacks(bound, "a grid of only");
}

static void many_small_copies_count_as_launches(void **state) {
    (void)state;
    const run *suites = load_run(SUITES);
    cause_list causes = find_causes(timed(suites, "transfer/pipelined/bytes=1048576/chunks=16"),
                                    timed(suites, "transfer/pinned/bytes=1048576/chunks=16"));
    assert_int_equal(causes.count, 1);
    assert_int_equal(causes.items->kind, CAUSE_LAUNCHES);
    assert_true(causes.items->nanoseconds > 50000);
}

static void the_longest_of_several_kernels_can_have_its_own_bound(void **state) {
    (void)state;
    timed_case tuned =
        timed(load_run(SUITES),
              "knn/tuned/batch=1/queries=1048576/points=1048576/dims=3/k=16/norm=2/spread=uniform");
    assert_contains(for_this_test(bound_text(tuned)),
                    "instruction issue in its longest kernel, knn_by_packet (1.02 ms), at 62%");
}

static void a_bound_over_several_kernels_names_the_longest(void **state) {
    (void)state;
    timed_case tuned =
        timed(load_run(SUITES),
              "knn/tuned/batch=1/queries=10000/points=1000000/dims=128/k=10/norm=2/spread=uniform");
    assert_contains(for_this_test(bound_text(tuned)),
                    "its 9 kernels together, of which knn_find_candidates takes 7.83 ms");
}

static void without_counters_the_machine_code_gives_guesses(void **state) {
    (void)state;
    expect_exit(0, "cp -r '" RECORDED "' bare && rm bare/counters.csv");
    const run *bare = load_run("bare");
    const char *const pairs[][3] = {
        {"springs/plain", "springs/suffixed", "perhaps double precision at arithmetic.cu:"},
        {"low_pass/any_order", "low_pass/fixed_order", "perhaps local memory at filters.cu:"},
        {"hgemm/thread_tiles", "hgemm/warp_tiles", "perhaps no tensor cores"},
        {"axpy_stride/fixed_blocks", "axpy_stride/plain", "perhaps too small a grid"},
        {"time_steps/stream", "time_steps/graph", "100 launch calls on the host against 1"}};
    for (size_t i = 0; i < LENGTH(pairs); i++) {
        cause_list causes = find_causes(timed(bare, pairs[i][0]), timed(bare, pairs[i][1]));
        assert_true(causes.count > 0);
        assert_contains(for_this_test(cause_text(causes.items)), pairs[i][2]);
    }
    assert_int_equal(
        find_causes(timed(bare, "transpose/naive"), timed(bare, "transpose/tiled")).count, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(recorded_pairs_get_their_causes_and_lines),
        TEST(the_score_counts_wrong_causes_and_lines),
        TEST(a_case_has_no_cause_against_itself),
        TEST(a_hidden_difference_cannot_account_for_a_slowdown),
        TEST(any_two_cases_have_ranked_causes_within_their_difference),
        TEST(a_bound_comes_from_what_was_measured),
        TEST(one_kernels_small_grid_is_not_blamed_on_anothers_occupancy),
        TEST(short_blocks_short_threads_and_idle_warps_are_told_apart),
        TEST(too_many_blocks_need_the_ceiling_but_no_counters),
        TEST(a_ceiling_that_a_kernel_exceeds_is_not_its_bound),
        TEST(requests_within_one_cache_line_are_not_uncoalesced),
        TEST(a_grid_that_nearly_fills_the_gpu_is_not_called_small),
        TEST(many_small_copies_count_as_launches),
        TEST(the_longest_of_several_kernels_can_have_its_own_bound),
        TEST(a_bound_over_several_kernels_names_the_longest),
        TEST(without_counters_the_machine_code_gives_guesses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
