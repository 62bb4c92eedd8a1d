/* Parsing and comparing ptxas reports, on excerpts from real builds of the kernels. */
#include "compare/compiled.h"

#include "compare/differences.h"
#include "results/kernel_name.h"
#include "testing.h"

#define REPORTS SOURCE_FOLDER "/tests/data/seeds/ptxas/"

static const char RENDER[] = "accumulate/naive/pass=render/samples=4096/per_ray=4/spread=even";

static compiled_kernels report_of(const char *build) {
    return ptxas_parse(read_file(for_this_test(text_format(REPORTS "%s.ptxas", build))));
}

static void assert_plain(const char *name, const char *expected) {
    assert_string_equal(for_this_test(kernel_plain_name(name)), expected);
}

static void names_lose_their_namespaces(void **state) {
    (void)state;
    assert_plain(
        "void cub::_V_300200_SM_900::detail::Scan<cub::CUB_2::hub<int>::Policy, a::b<c::d> >(int*)",
        "Scan<hub<int>::Policy, b<d>>");
    assert_plain("(anonymous namespace)::fill(float*, (anonymous namespace)::job)", "fill");
    assert_plain("void each<main::{lambda(int)#1}, (n::order)0>(int)",
                 "each<{lambda(int)#1}, (order)0>");
    assert_plain("plain_c", "plain_c");
    assert_string_equal(for_this_test(kernel_short_name("void a::b<int>(float *)")), "b");
}

static void a_build_log_gives_each_function_once(void **state) {
    (void)state;
    compiled_kernels found =
        ptxas_parse("[1/2] Building CUDA object a.cu.o\r\n"
                    "ptxas info    : Compiling entry function '_Z1kv' for 'sm_90a'\r\n"
                    "ptxas info    : Function properties for _Z1kv\r\n"
                    "    16 bytes stack frame, 8 bytes spill stores, 4 bytes spill loads\r\n"
                    "ptxas info    : Used 32 registers, used 1 barriers, 64 bytes cumulative stack "
                    "size, 512 bytes smem\r\n"
                    "ptxas info    : Function properties for _Z6helperi\r\n"
                    "    48 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\r\n"
                    "ptxas info    : Function properties for _Z6helperi\r\n"
                    "    48 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads\r\n");
    assert_int_equal(found.count, 2);
    assert_string_equal(found.items[0].name, "k()");
    assert_int_equal(found.items[0].architecture, 90);
    const double facts[COMPILED_FACTS] = {8, 4, 16, 32, 512};
    for (size_t i = 0; i < COMPILED_FACTS; i++) {
        assert_near(found.items[0].facts[i], facts[i], 0);
    }
    assert_near(found.items[1].facts[STACK_BYTES], 48, 0);
    assert_true(isnan(found.items[1].facts[REGISTERS]));
    compiled_free(&found);
}

static void cubs_kernels_match_across_its_versions(void **state) {
    (void)state;
    compiled_kernels builds[] = {report_of("12.4"), report_of("13.2")};
    /* The order of compilation must not affect which sort kernels are matched. */
    for (size_t i = 0, last = builds[1].count - 1; i < last - i; i++) {
        compiled_kernel first = builds[1].items[i];
        builds[1].items[i] = builds[1].items[last - i];
        builds[1].items[last - i] = first;
    }
    text_list names = text_split("12.4,13.2", ",");
    cJSON *table = compiled_differences(&names, builds);
    char *found = NULL;
    const cJSON *row = NULL;
    cJSON_ArrayForEach(row, json_get(table, "differences")) {
        text_append(&found, "\n", "%s %s",
                    (char *)for_this_test(kernel_short_name(json_text(row, "kernel"))),
                    (char *)for_this_test(cJSON_PrintUnformatted(json_get(row, "values"))));
    }
    assert_string_equal(for_this_test(found), "DeviceRadixSortSingleTileKernel [101,96]\n"
                                              "DeviceRadixSortSingleTileKernel [133,128]\n"
                                              "render_by_ray [39,40]\n"
                                              "RadixSortScanBinsKernel [80,null]");
    assert_near(json_number(table, "kernels"), 6, 0);
    cJSON_Delete(table);
    text_list_free(&names);
    compiled_free(&builds[0]);
    compiled_free(&builds[1]);
}

static const kernel_summary *render_kernel_with(const char *folder, const char *build) {
    run *loaded = (run *)load_run(folder);
    compiled_kernels report = report_of(build);
    run_add_compiled(loaded, &report);
    compiled_free(&report);
    problem error;
    assert_true(run_save(loaded, folder, &error));
    return case_in(load_run(folder), RENDER)->kernels;
}

static void spills_are_stored_and_named_as_a_cause(void **state) {
    (void)state;
    expect_exit(0, "for name in base capped stale other; do cp -r '" SOURCE_FOLDER
                   "/tests/data/format-1' $name; done;"
                   "sed -i '/render_by_ray/s/,1,1,40,/,1,1,24,/' capped/kernels.csv;"
                   "sed -i '/compute_capability/s/9.0/12.0/' other/run.json");
    assert_near(render_kernel_with("base", "13.0")->spill_store_bytes, 0, 0);
    assert_near(render_kernel_with("capped", "capped")->spill_load_bytes, 84, 0);
    assert_true(isnan(render_kernel_with("stale", "capped")->spill_store_bytes));
    assert_true(isnan(render_kernel_with("other", "13.0")->spill_store_bytes));
    text_list causes =
        case_changes(case_in(load_run("base"), RENDER), case_in(load_run("capped"), RENDER));
    assert_string_equal(
        for_this_test(text_list_join(&causes, "; ")),
        "kernel render_by_ray: spill store bytes 0 -> 132, spill load bytes 0 -> 84, "
        "stack frame bytes 0 -> 64, registers 40 -> 24");
    text_list_free(&causes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(names_lose_their_namespaces),
        TEST(a_build_log_gives_each_function_once),
        TEST(cubs_kernels_match_across_its_versions),
        TEST(spills_are_stored_and_named_as_a_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
