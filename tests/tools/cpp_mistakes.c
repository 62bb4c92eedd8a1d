/* What the compilers say about <warpmark/warpmark.hpp>. */
#include "testing.h"

#define INCLUDE " -std=c++17 -I '" SOURCE_FOLDER "/harness/include' "

static void write_source(const char *members, const char *declaration) {
    write_file("user.cu",
               TEXT("#include <warpmark/warpmark.hpp>\nstruct pair { int a; std::string b; };\n"
                    "template <typename T> struct job : wm::point { %s };\nauto suite = %s;\n",
                    members, declaration));
}

#define OF_FLOAT "wm::suite<job>(\"job\", wm::types<float>(\"T\"))"

static void a_mistake_gives_one_error_that_names_it(void **state) {
    (void)state;
    const char *const ROWS[][3] = {
        {"", "wm::suite<pair>(\"job\")", "derives from wm::point"},
        {"job(int) {}", OF_FLOAT, "takes no arguments"},
        {"", "wm::suite<job>(\"job\", wm::types<pair>(\"T\"))", "names of their own"},
        {"", "wm::suite<job>(\"job\", wm::types<pair, int>(\"T\", \"pair\"))",
         "one label for each"},
        {"", "wm::suite<job>(\"job\", wm::types<int>(\"T\"), wm::values<1>(\"n\"))",
         "one axis for each"},
        {"", "wm::suite<job>(\"job\")", "one axis for each"},
        {"", OF_FLOAT ".variant(\"v\", [] {})", "take the point"},
        {"", OF_FLOAT ".variant(\"v\", [] {}, [](auto &) {})", "prepare takes the point"},
        {"", OF_FLOAT ".variant(\"v\", [](auto &) { return 1; }, [](auto &) {})",
         "what prepare returned"},
        {"",
         OF_FLOAT
         ".variant(\"v\", wm::template_parameters(wm::values<1, 2>(\"a\")), [](auto &) {})",
         "each step ends with an argument"},
        {"wm::buffer<T> x; job() { wm::launch(*this, \"k\", {1, 1}, x); }", OF_FLOAT, "x.data()"},
        {"wm::buffer<int> x = normal_input<int>(\"x\", 1);", OF_FLOAT, "needs a real type"},
        {"wm::buffer<pair> x = make_output<pair>(\"x\", 1);", OF_FLOAT, "trivially copyable"},
    };
    for (size_t i = 0; i < LENGTH(ROWS); i++) {
        write_source(ROWS[i][0], ROWS[i][1]);
        expect_exit(1, "g++ -x c++ -fsyntax-only" INCLUDE "user.cu 2>said");
        const char *said = read_file("said");
        assert_contains(said, ROWS[i][2]);
        if (strstr(strstr(said, "error:") + 1, "error:") != NULL) {
            fail_msg("more than one error:\n%s", said);
        }
    }
}

static void a_launch_takes_sizes_of_any_integer_type(void **state) {
    (void)state;
    write_file("user.cpp",
               "#include <cstdio>\n#include <warpmark/warpmark.hpp>\n"
               "struct dim3 { unsigned x, y, z; };\n"
               "static void show(const wm::launch_config &c) {\n"
               "    printf(\"%u %u %u, %u %u %u, %u\\n\", c.grid[0], c.grid[1], c.grid[2],\n"
               "           c.block[0], c.block[1], c.block[2], c.shared_bytes);\n}\n"
               "int main(int one, char **) {\n"
               "    size_t two = 2;\n"
               "    show({two, one});\n"
               "    show({{one, two}, dim3{3, 4, 5}, two});\n"
               "    show({{two << 32}, {one, 2, -one}, one});\n}\n");
    assert_string_equal(
        expect_exit(0, "g++ -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror" INCLUDE
                       "user.cpp -o user && ./user")
            .output,
        "2 1 1, 1 1 1, 0\n1 2 1, 3 4 5, 2\n4294967295 1 1, 1 2 4294967295, 1\n");
}

/* With no GPU, the host variant shows that each type is the one that the harness takes it for. */
static void nvcc_builds_a_suite_of_half_types_with_no_warning(void **state) {
    (void)state;
    write_file(
        "user.cu",
        "#include <warpmark/warpmark.hpp>\n#include <cuda_bf16.h>\n#include <cuda_fp16.h>\n"
        "template <typename T, int STEP> __global__ void copy(const T *x, T *y) { *y = x[STEP]; }\n"
        "template <typename T, typename Step> struct job : wm::point {\n"
        "    static constexpr int STEP = Step::value;\n"
        "    using type = T;\n"
        "    wm::buffer<T> x = uniform_input<T>(\"x\", 99, 3, 4), y = make_output<T>(\"y\", 99);\n"
        "    void reference() {\n"
        "        for (size_t i = 0; i < 99; i++) {\n"
        "            if (float(x[i]) < 3 || float(x[i]) > 4) fail(\"not in range\");\n"
        "            y[i] = x[i];\n"
        "        }\n"
        "    }\n"
        "    void launch() { copy<T, STEP><<<1, 1, 0, stream()>>>(x.data(), y.data()); }\n"
        "};\n"
        "auto suite = wm::suite<job>(\"job\", wm::types<__half, __nv_bfloat16>(\"T\"), "
        "wm::values<0>(\"step\"))\n"
        "    .variant(\"gpu\", [](auto &p) { p.launch(); })\n"
        "    .host_variant(\"host\", [](auto &p) { p.reference(); });\n");
    expect_exit(0,
                "'" NVCC "'" INCLUDE
                "-Werror all-warnings -Xcompiler -Wall,-Wextra,-Wshadow,-Werror user.cu -o bench "
                "\"$BUILT/harness/libwarpmark.a\" -lcjson -lcsv");
    const char *output = expect_exit(0, "./bench check job/host").output;
    assert_contains(output, "ok        job/host/T=f16/step=0");
    assert_contains(output, "ok        job/host/T=bf16/step=0");
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_mistake_gives_one_error_that_names_it),
                                       TEST(a_launch_takes_sizes_of_any_integer_type),
                                       TEST(nvcc_builds_a_suite_of_half_types_with_no_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
