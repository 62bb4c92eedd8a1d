/* The examples of the README and the manual, on host variants. */
#include "testing.h"

#define PAGES "'" SOURCE_FOLDER "'/{README.md,docs/*.md}"

/* Prints the fenced blocks of one language. */
#define BLOCKS(language) "awk '/^```/ {inside = $0 == \"```" language "\"; next} inside' "

/* The files that the examples assume. Quick stand-ins keep `ab` and `toolkits` short. */
static const char GIVENS[] =
    "mkdir -p build old new {base,head}/build bundle; ln -s \"$BUILT/warpmark\" build\n"
    "for name in {old,new}/warpmark {base,head}/build/bench bundle/{a,b}; do\n"
    "    printf '#!/bin/bash\\n[[ $1 == run ]] && set -- \"${@:1:5}\" spin/host/cycles=0\\nexec "
    "warpmark \"$@\"\\n' >$name\n"
    "    chmod +x $name\n"
    "done\n"
    "for name in {old,new}/bench; do ln -s \"$BUILT/paced_gbench\" $name; done\n"
    "printf 'build,program\\na,a\\nb,b\\n' >bundle/builds.csv\n"
    "printf '#!/bin/sh\\nexec warpmark toolkits bundle \"$@\"\\n' >bundle/race; chmod +x "
    "bundle/race\n";

/* Skips scripts/, which is what runs this test, and the example that needs a real nvbench
 * program. */
static bool is_left_out(const char *line) {
    return *line == '\0' || text_starts_with(line, "scripts/") ||
           strstr(line, "--stopping-criterion") != NULL;
}

/* A comparison may pass or fail, and `profile` has no GPU here. Bad usage exits 2. */
static void each_command_is_accepted(void **state) {
    (void)state;
    expect_exit(0, "%s", GIVENS);
    text_list lines = text_split(expect_exit(0, BLOCKS("sh") PAGES).output, "\n");
    assert_true(lines.count > 15);
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (is_left_out(line)) {
            continue;
        }
        outcome result = shell("export HOME=$PWD/home CUDA_VISIBLE_DEVICES=; %s", line);
        bool compares = strstr(line, " ab ") != NULL || strstr(line, "result") != NULL;
        if (result.status != 0 && result.status != (compares                            ? 1
                                                    : strstr(line, " profile ") != NULL ? 3
                                                                                        : 0)) {
            fail_msg("%s\nexited %d: %s", line, result.status, result.errors);
        }
    }
    text_list_free(&lines);
}

static void the_preset_and_the_rules_are_valid(void **state) {
    (void)state;
    expect_exit(0,
                "cd '" SOURCE_FOLDER "/docs';" BLOCKS("json") "commands.md >~-/preset.json;" BLOCKS(
                    "json") "ci.md >~-/rules.json");
    assert_contains(expect_exit(0, "warpmark list --preset preset.json").output, "knn/registers/");
    expect_exit(0, "warpmark compare --rules rules.json '" SOURCE_FOLDER "'/results/{h200,h200}");
}

static void the_code_builds(void **state) {
    (void)state;
    expect_exit(0, "cmake --install \"$BUILT\" --prefix kit; warpmark new p;" BLOCKS("cmake") PAGES
                " >p/CMakeLists.txt;" BLOCKS("c") PAGES " >p/user.c");
    expect_exit(0, "echo 'target_sources(bench PRIVATE user.c)\ntarget_link_libraries(bench "
                   "PRIVATE warpmark::kernels)' >>p/CMakeLists.txt;"
                   "CUDACXX='" NVCC "' cmake -S p -B b -DCMAKE_PREFIX_PATH=$PWD/kit && cmake "
                   "--build b && b/bench check scale/host/n=5");
}

static void the_cpp_example_is_the_one_that_is_built(void **state) {
    (void)state;
    const char *example = strstr(read_file(SOURCE_FOLDER "/examples/types.cu"), "struct doubling");
    assert_contains(read_file(SOURCE_FOLDER "/docs/cpp.md"), example);
    example = strstr(read_file(SOURCE_FOLDER "/examples/nvrtc/matmul.cpp"), "static void tiled");
    assert_contains(read_file(SOURCE_FOLDER "/docs/tuning.md"), example);
}

static void each_link_leads_to_a_file(void **state) {
    (void)state;
    assert_string_equal(
        shell("for page in " PAGES " '" SOURCE_FOLDER
              "'/docs/suites/*; do sed '/^```/,/^```/d' \"$page\" | grep -oP '\\]\\(\\K[^)#]+' |"
              "while read -r link; do [[ $link == http* || -e ${page%%/*}/$link ]] "
              "|| echo \"$link\"; done; done")
            .output,
        "");
}

int main(void) {
    if (!is_available("type gnuplot paced_gbench", "gnuplot and Google Benchmark")) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        TEST(each_command_is_accepted), TEST(the_preset_and_the_rules_are_valid),
        TEST(the_code_builds), TEST(the_cpp_example_is_the_one_that_is_built),
        TEST(each_link_leads_to_a_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
