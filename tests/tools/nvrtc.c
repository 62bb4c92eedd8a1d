/* The real NVRTC, which needs no GPU, on the example's source. */
#include "core/suite.h"
#include "cubin/hashes.h"
#include "testing.h"
#include "tune/kernel_source.h"

static void note_kernel(const char *symbol, uint64_t hash, void *found) {
    if (text_equal(symbol, "multiply")) {
        *(uint64_t *)found = hash;
    }
}

/* The hash of the kernel's machine code, or 0 with the reason. */
static uint64_t compile(const wm_source *declared, const char *configuration, problem *error) {
    static const wm_tuning TILES = {{{"TILE_M", "64,256"},
                                     {"TILE_N", "64"},
                                     {"TILE_K", "16,64"},
                                     {"THREAD_M", "4"},
                                     {"THREAD_N", "4"},
                                     {"PADDING", "4"},
                                     {"PREFETCH", "0,1"}}};
    wm_builder *builder = builder_create("s", NULL);
    builder_add_tuning(wm_builder_add_variant(builder, "v", NULL, NULL), &TILES, NULL);
    parameter_set parameters;
    kernel_source source = {0};
    compilation wanted = {&source, &parameters, .architecture = 80};
    cubin_image code = {0};
    uint64_t hash = 0;
    assert_true(parameters_from_declaration(builder->variants[0], NULL, 0, &parameters, error) &&
                configuration_parse(&parameters, configuration, &wanted.chosen, error) &&
                kernel_source_read(declared, &source, error));
    if (compilation_run(&wanted, &code, error)) {
        assert_true(compilation_is_cached(&wanted));
        cubin_hash_functions(code.data, code.bytes, note_kernel, &hash);
    }
    free(code.data);
    kernel_source_free(&source);
    parameters_free(&parameters);
    builder_free(builder);
    return hash;
}

static void each_configuration_has_its_own_code_or_error(void **state) {
    (void)state;
    const wm_source example = {SOURCE_FOLDER "/examples/nvrtc/matmul.cuh"};
    problem error;
    uint64_t plain = compile(&example, NULL, &error);
    uint64_t prefetching = compile(&example, "PREFETCH=1", &error);
    assert_true(plain != 0 && prefetching != 0 && plain != prefetching);
    assert_true(compile(&example, NULL, &error) == plain);
    assert_true(compile(&example, "TILE_M=256 TILE_K=64", &error) == 0);
    assert_contains(error.message, "uses too much shared data");
}

static void headers_are_found_and_followed(void **state) {
    (void)state;
    write_file("kernel.cu", "\xEF\xBB\xBF#include <cuda_fp16.h>\r\n#include \"value.h\"\r\n"
                            "extern \"C\" __global__ void multiply(__half *x) { *x = VALUE; }\r\n");
    const wm_source declared = {"kernel.cu"};
    problem error;
    assert_true(compile(&declared, NULL, &error) == 0);
    assert_contains(error.message, "kernel.cu(2): catastrophic error");
    write_file("value.h", "\xEF\xBB\xBF#define VALUE 1.0f\n");
    assert_true(compile(&declared, NULL, &error) == 0);
    assert_contains(error.message, "byte-order mark");
    write_file("value.h", "#define VALUE 1.0f\n");
    uint64_t first = compile(&declared, NULL, &error);
    write_file("value.h", "#define VALUE 2.0f\n");
    uint64_t second = compile(&declared, NULL, &error);
    assert_true(first != 0 && second != 0 && first != second);
    assert_true(compile(&(wm_source){"kernel.cu", .options = "-arch=compute_80"}, NULL, &error) ==
                0);
    assert_contains(error.message, "no machine code");
    assert_true(compile(&(wm_source){"kernel.cu", .options = "--fastest"}, NULL, &error) == 0);
    assert_contains(error.message, "--fastest");
}

int main(void) {
    problem error;
    if (!nvrtc_load(&error)) {
        printf("skipped: %s\n", error.message);
        return EXIT_SKIPPED;
    }
    setenv("WARPMARK_CACHE", "cache", true);
    const struct CMUnitTest tests[] = {TEST(each_configuration_has_its_own_code_or_error),
                                       TEST(headers_are_found_and_followed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
