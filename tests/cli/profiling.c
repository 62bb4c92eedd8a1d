/* --in-process, and what `profile` does without a real tool. */
#include "testing.h"

/* After a failed case, the process is left as it is. */
#define FAULTS "ASAN_OPTIONS=detect_leaks=0 host_faults "

static void in_process_starts_no_worker_and_makes_no_baseline(void **state) {
    (void)state;
    expect_exit(0, "touch hold; host_faults run waits --in-process --rounds 1 --timeout 0.1 "
                   "--no-charts --out r &"
                   " while [ ! -e held ]; do sleep 0.01; done; sleep 0.3; rm hold; wait $! && [ "
                   "$(<held) = $! ]");
    assert_case(load_run("r"), "waits/host/n=2", STATUS_OK, NULL);
    assert_contains(expect_exit(2, "warpmark record r h.csv").errors, "under --in-process");
    assert_contains(expect_exit(2, "warpmark compare r r").errors, "under --in-process");
}

static void in_process_a_fault_reaches_the_debugger(void **state) {
    (void)state;
    outcome result =
        expect_exit(1, FAULTS "run fault/right fault/wrong fault/nan --in-process --out r");
    assert_contains(result.errors, "fault/wrong/n=1000: wrong");
    assert_case(load_run("r"), "fault/nan/n=1000", STATUS_UNFINISHED, NULL);
    expect_exit(134, "ulimit -c 0; " FAULTS "check 'fault/abort*' --in-process");
}

static void a_profile_needs_a_case_and_a_tool(void **state) {
    (void)state;
    assert_contains(expect_exit(2, "features profile").errors, "name the case");
    assert_contains(expect_exit(2, "features profile in_plaec").errors,
                    "the nearest is 'in_place'");
    assert_contains(expect_exit(2, "features profile in_place --tool nvprof").errors, "--tool");
    assert_contains(expect_exit(2, "features profile in_place --calls 0").errors, "--calls");
    outcome result = expect_exit(3, "features profile in_place --tool-path absent");
    bool has_nvtx = strstr(shell("features --version").output, "host only") == NULL;
    assert_contains(result.errors, has_nvtx ? "conda-forge nsight-compute" : "without NVTX");
    assert_false(file_exists(".", "results"));
}

static void a_tool_that_makes_no_report_is_not_believed(void **state) {
    (void)state;
    if (strstr(shell("features --version").output, "host only") != NULL) {
        skip();
    }
    expect_exit(
        0,
        "for version in 2025.9 2025.10; do "
        "place=kit/nsight-compute-$version/host/target-linux-x64; mkdir -p $place;"
        "printf '#!/bin/sh\\necho '$version' $SAYS\\n' >$place/nsys; chmod +x $place/nsys; done");
    const char *command = "features profile in_place/triple --tool-path kit";
    outcome result = expect_exit(3, "%s", command);
    assert_contains(result.errors, "there is no report");
    assert_contains(result.errors, "after printing: 2025.10");
    assert_contains(expect_exit(3, "SAYS=a.qdstrm %s", command).errors, "libdw");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(in_process_starts_no_worker_and_makes_no_baseline),
        TEST(in_process_a_fault_reaches_the_debugger),
        TEST(a_profile_needs_a_case_and_a_tool),
        TEST(a_tool_that_makes_no_report_is_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
