/* Each way for a user to get the library, tried outside the checkout on the project that `new`
 * writes. */
#include "testing.h"

#define CMAKE "export CUDACXX='" NVCC "' CMAKE_BUILD_PARALLEL_LEVEL=$(nproc); "
#define PACK "cpack --config \"$BUILT/CPackConfig.cmake\" -B packed "

static void expect_main_job(const char *program) {
    assert_contains(expect_exit(0, "%s run --axis n=2^10,2^12 --rounds 2 --out r", program).output,
                    "host (CPU)");
    assert_int_equal(case_in(load_run("r"), "scale/host/n=4096")->checked, CHECKED_FULL);
    assert_contains(read_file("r/charts/scale-n.svg"), "scale");
}

/* The steps are those that `new` prints. */
static void expect_working_project(const char *new_command) {
    expect_exit(
        0, CMAKE "%s 'my bench' | sed -n 's/^    //p' >steps; sed -i '$d' steps; bash -e steps",
        new_command);
    expect_main_job("'my bench/build/bench'");
}

static const char *commit_after(const char *commands) {
    expect_exit(
        0,
        "set -e; rm -rf own; cd my*; %s; cp build/bench ..; ../bench run scale/host/n=1 --rounds 1 "
        "--no-charts --out ../own",
        commands);
    return load_run("own")->info.commit;
}

static void expect_commit_of_build(void) {
    const char *first =
        commit_after("git init -q; git add scale.cu; " GIT_COMMIT "-m one; cmake --build build");
    assert_string_equal(first, text_trim(shell("git -C my* rev-parse HEAD").output));
    assert_non_null(load_run("own")->info.commit_date);
    assert_string_equal(commit_after(GIT_COMMIT "--allow-empty -m two"), first);
    assert_string_equal(commit_after("git rm -q --cached scale.cu; cmake --build build"),
                        TEXT("%.40s-dirty", shell("git -C my* rev-parse HEAD").output));
}

static void an_installation_serves_cmake_man_and_bash(void **state) {
    (void)state;
    expect_exit(0, "cmake --install \"$BUILT\" --prefix first && mv first 'the prefix'");
    expect_working_project("the*/bin/warpmark new");
    assert_contains(read_file("my bench/build/CMakeCache.txt"), "the prefix/lib");
    assert_contains(read_file(SOURCE_FOLDER "/docs/cpp.md"), read_file("my bench/scale.cu"));
    expect_exit(0, "warpmark new --language c in_c");
    assert_contains(read_file(SOURCE_FOLDER "/docs/writing.md"), read_file("in_c/scale.cu"));
    assert_contains(read_file("my bench/.github/workflows/performance.yml"), " ab ");
    expect_exit(0, CMAKE "cd my*; cmake -B build -DCMAKE_CUDA_FLAGS=-lineinfo && cmake --build "
                         "build && build/bench run scale/host/n=1 --no-charts --out ../own");
    assert_contains(load_run("own")->info.compilers.cuda_flags, "-lineinfo");
    assert_null(load_run("own")->info.commit);
    expect_commit_of_build();
    assert_contains(expect_exit(2, "warpmark new 'my bench'").errors, "is not empty");

    outcome manual = expect_exit(0, "man --warnings -l the*/share/man/man1/warpmark.1");
    assert_string_equal(manual.errors, "");
    assert_contains(manual.output, "--shard I/N");
    write_file("complete",
               "source the*/share/bash-completion/completions/warpmark\n"
               "try() { COMP_WORDS=(warpmark \"$@\"); COMP_CWORD=$#; _warpmark warpmark "
               "\"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"${COMPREPLY[*]}\"; }\n"
               "try pro; try run --ca; try run --cache ''; try run --preset q; try run sp; try run "
               "knn/t; try run --out ''\n");
    assert_string_equal(expect_exit(0, "bash complete").output,
                        "profile\n--cache\ncold hot\nquick\nspin splat\nknn/tuned\n\n");
}

static void a_tarball_serves_pkg_config_and_the_kernels(void **state) {
    (void)state;
    expect_exit(0,
                PACK "-G TGZ && mkdir kit && tar -xf packed/*.tar.gz -C kit --strip-components 1");
    const char *flags = "export PKG_CONFIG_PATH=$(echo $PWD/kit/lib*/pkgconfig);";
    expect_exit(0,
                "%s kit/bin/warpmark new p && '" NVCC
                "' -o bench p/scale.cu $(pkg-config --cflags --libs warpmark)",
                flags);
    expect_main_job("./bench");
    expect_exit(0, "cd kit/include; for header in warpmark/kernels/*/*.h; do echo \"#include "
                   "<$header>\"; done >../../user.c");
    write_file("main.c",
               "#include \"user.c\"\nint main(void) {\n"
               "    return wmk_knn_generic(&(wmk_knn_job){.norm = 3}, NULL) != WMK_INVALID;\n}\n");
    expect_exit(0,
                "%s cc -std=c11 -Wall -Werror main.c $(pkg-config --cflags --libs "
                "warpmark_kernels) && ./a.out",
                flags);
    write_file("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.22)\nproject(user C)\nfind_package(warpmark 0.1 "
               "REQUIRED)\n"
               "add_executable(user main.c)\ntarget_link_libraries(user warpmark::kernels)\n");
    expect_exit(0, CMAKE
                "cmake -B build -DCMAKE_PREFIX_PATH=$PWD/kit && cmake --build build && build/user");
}

/* The loader's log has the path of each library that it initializes. */
static void a_bundle_finds_its_libraries_however_the_program_was_linked(void **state) {
    (void)state;
    if (!is_available("type patchelf", "patchelf")) {
        skip();
    }
    expect_exit(0, "cmake --install \"$BUILT\" --prefix kit; mkdir own; cd own;"
                   "echo 'int inner(void) { return 0; }' | cc -shared -xc - -o libinner.so &&"
                   "echo 'int inner(void); int outer(void) { return inner(); }' |"
                   " cc -shared -fPIC -xc - -o libouter.so -L. -linner");
    write_file("user.cu",
               "#include <dlfcn.h>\n#include <stdlib.h>\n#include <warpmark/warpmark.h>\n"
               "extern \"C\" int outer(void);\nint main(int count, char **words) {\n"
               "    dlopen(getenv(\"CUPTI\"), RTLD_NOW);\n"
               "    return outer() + wm_main(count, words);\n}\n");
    expect_exit(0,
                "export PKG_CONFIG_PATH=$(echo $PWD/kit/lib*/pkgconfig) LD_LIBRARY_PATH=$PWD/own;"
                "'" NVCC "' -o bench user.cu -Lown -louter $(pkg-config --cflags --libs warpmark)"
                " && '" SOURCE_FOLDER "/scripts/bundle' --out made bench kit/bin/warpmark &&"
                " mv made 'the node' && rm -r own kit");
    const char *log = "export CUPTI=$(basename the*/lib/libcupti*); LD_DEBUG=libs";
    const char *started = "--version 2>&1 | grep 'calling init'";
    const char *libraries = expect_exit(0, "%s the*/bench %s", log, started).output;
    assert_contains(libraries, "the node/lib/libcsv.so");
    assert_contains(libraries, "the node/lib/libinner.so");
    assert_contains(libraries, "the node/lib/libcupti.so");
    assert_contains(expect_exit(0, "%s the*/warpmark %s", log, started).output,
                    "the node/lib/libcsv.so");
}

/* scripts/run builds no other target. */
static void building_the_program_is_enough_to_install(void **state) {
    (void)state;
    expect_exit(0, CMAKE "cmake -S '" SOURCE_FOLDER "' -B b -DWARPMARK_CUDA=OFF "
                         "-DCMAKE_BUILD_TYPE=None && cmake --build b --target warpmark &&"
                         " DESTDIR=$PWD/stage cmake --install b --prefix /opt/kit");
    assert_contains(read_file("stage/opt/kit/share/man/man1/warpmark.1"), ".SH EXIT STATUS");
    assert_contains(read_file("b/install_manifest.txt"), "\n/opt/kit/share/man/man1/warpmark.1");
}

static void a_deb_names_what_it_needs(void **state) {
    (void)state;
    if (!is_available("type dpkg-shlibdeps file", "dpkg-dev and file")) {
        skip();
    }
    expect_exit(0, PACK "-G DEB && dpkg --extract packed/*.deb root");
    const char *needs = expect_exit(0, "dpkg --field packed/*.deb Depends").output;
    assert_contains(needs, "libcsv3");
    assert_contains(needs, "libcjson-dev");
    expect_working_project("root/usr/bin/warpmark new");
}

static void fetch_content_builds_the_library_alone(void **state) {
    (void)state;
    expect_exit(0, "git init -qb main remote && cp -r '" SOURCE_FOLDER
                   "'/{CMakeLists.txt,harness,kernels,suites,plots,scripts,examples} remote &&"
                   " cd remote && git add . && git -c user.name=test -c user.email=test@localhost "
                   "commit -qm all");
    expect_working_project("warpmark new --from \"file://$PWD/remote\"");
    assert_string_equal(
        shell("find my*/build/_deps/warpmark-build -name '*knn*' -o -name 'CPack*'").output, "");
    assert_contains(expect_exit(2, "warpmark new --from ./absent other").errors, "git cannot read");
    assert_false(file_exists(".", "other"));
}

int main(void) {
    if (!is_available("type cpack git gnuplot man pkg-config",
                      "cpack, git, gnuplot, man and pkg-config")) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        TEST(an_installation_serves_cmake_man_and_bash),
        TEST(a_tarball_serves_pkg_config_and_the_kernels),
        TEST(a_bundle_finds_its_libraries_however_the_program_was_linked),
        TEST(building_the_program_is_enough_to_install),
        TEST(a_deb_names_what_it_needs),
        TEST(fetch_content_builds_the_library_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
