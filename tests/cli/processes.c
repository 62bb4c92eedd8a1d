/* How a run copes when variants or users interfere with its processes and its files. */
#include <unistd.h>

#include "testing.h"

#define BRIEF "--rounds 2 --budget 0.001 --no-charts "

static void a_crash_is_seen_although_a_child_holds_the_pipe(void **state) {
    (void)state;
    expect_exit(1, "ulimit -c 0; processes run '*/forks_and_crashes' '*/last' " BRIEF
                   "--timeout 20 --out r; status=$?; touch finished; exit $status");
    assert_case(load_run("r"), "process/forks_and_crashes/rate=0.5", STATUS_CRASHED, "Aborted");
    assert_case(load_run("r"), "process/last/rate=0.5", STATUS_OK, NULL);
}

/* `cat` exits when the last process that holds its pipe does. */
static void no_child_of_a_worker_outlives_it(void **state) {
    (void)state;
    expect_exit(0, "processes run '*/forks' '*/forks_and_returns' " BRIEF "--out r 2>&1 | cat");
    assert_false(file_exists(".", "outlived"));
    const run *loaded = load_run("r");
    assert_case(loaded, "process/forks/rate=0.5", STATUS_OK, NULL);
    assert_int_equal(case_in(loaded, "process/forks_and_returns/rate=0.5")->round_count, 2);
}

static void no_program_that_a_step_started_outlives_its_worker(void **state) {
    (void)state;
    const struct {
        const char *variant;
        const char *then;
        int status;
    } ends[] = {{"spawns", "", 0},
                {"spawns_and_crashes", "", 1},
                {"spawns_and_waits' --timeout '0.5", "", 1},
                {"spawns_and_waits", "kill -INT $!;", 130},
                {"spawns_and_waits", "kill -KILL $!;", 137}};
    for (size_t i = 0; i < LENGTH(ends); i++) {
        expect_exit(ends[i].status,
                    "ulimit -c 0; rm -rf r spawned; { processes run '*/%s' " BRIEF "--out r & "
                    "until test -d spawned; do sleep 0.01; done; %s wait $!; } 2>&1 | cat;"
                    "exit ${PIPESTATUS[0]}",
                    ends[i].variant, ends[i].then);
        assert_false(file_exists(".", "outlived"));
    }
}

/* With job control, the run has a process group of its own, as under a terminal. */
static void ctrl_z_stops_the_worker_until_the_job_continues(void **state) {
    (void)state;
    expect_exit(0,
                "set -m; processes check '*/waits' & driver=$!; set +m; trap 'touch go' EXIT;"
                "until ls -d worker-*; do sleep 0.01; done; worker=$(echo worker-* | cut -d- -f2);"
                "becomes() { for i in {1..2000}; do grep -q \"^State:.$1\" /proc/$2/status && "
                "return; sleep 0.01; done; kill -KILL $driver; exit 9; };"
                "for time in 1 2; do kill -TSTP -$driver; becomes T $driver; becomes T $worker;"
                "kill -CONT -$driver; becomes [RS] $worker; done; touch go; wait -f $driver");
}

static void a_worker_that_hangs_on_exit_is_killed(void **state) {
    (void)state;
    outcome result = expect_exit(0, "processes run '*/hangs_on_exit' " BRIEF "--out r");
    assert_contains(result.errors, "a worker did not exit within 2 s");
    assert_false(file_exists(".", "outlived"));
    assert_case(load_run("r"), "process/hangs_on_exit/rate=0.5", STATUS_OK, NULL);
}

static void a_suspended_job_does_not_wake_up_to_a_timeout(void **state) {
    (void)state;
    expect_exit(0,
                "processes check '*/waits' --timeout 3 & until ls -d worker-*; do sleep 0.01; done;"
                "worker=$(echo worker-* | cut -d- -f2); kill -STOP $! $worker; sleep 3.5; touch go;"
                "kill -CONT $! $worker; wait $!");
}

static void the_locale_changes_no_result(void **state) {
    (void)state;
    if (!is_available("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8", "the sources of locales")) {
        skip();
    }
    const char *const settings[] = {"LC_ALL=de_DE.UTF-8", "LATER_LOCALE=de_DE.UTF-8"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        const char *plain = "export LOCPATH=$PWD; rm -rf r; ";
        expect_exit(0, "%s %s processes run '*/sets_locale' --axis rate=0.5,1.25 " BRIEF "--out r",
                    plain, settings[i]);
        assert_case(load_run("r"), "process/sets_locale/rate=1.25", STATUS_OK, NULL);
    }
    write_file("a.csv", "case,time_ns\ns/v,1.5e3\n");
    assert_contains(
        expect_exit(0, "LOCPATH=$PWD LC_ALL=de_DE.UTF-8 processes compare a.csv a.csv --format csv")
            .output,
        ",1500,1500,");
}

static long bytes_of_jobs(int cases) {
    return strtol(shell("processes check failing --axis n=1:%d 2>&1 | awk '$1 == \"job\" {sum += "
                        "$2} END {print sum}'",
                        cases)
                      .output,
                  NULL, 10);
}

static void the_work_for_failed_cases_grows_in_proportion_to_their_number(void **state) {
    (void)state;
    long few = bytes_of_jobs(50);
    assert_true(few > 0);
    assert_in_range(bytes_of_jobs(200), 3 * few, 6 * few);
}

/* Root may write anywhere unless it gives up that right. */
static void a_refused_permission_is_bad_input_for_every_command(void **state) {
    (void)state;
    const char *user =
        geteuid() == 0 ? "setpriv --bounding-set -dac_override,-dac_read_search " : "";
    expect_exit(0,
                "processes run '*/last' " BRIEF "--out r; processes record r h.csv; mkdir locked;"
                "cp -r r frozen; cp -r r hidden; cp h.csv locked; chmod -R a-w locked frozen; "
                "chmod 0 hidden");
    if (!is_available(for_this_test(text_format("%s true && ! %s touch locked/x", user, user)),
                      "a user who lacks a permission")) {
        skip();
    }
    const char *const commands[] = {"run '*/last' --out locked",
                                    "run '*/last' --out locked/new",
                                    "report frozen",
                                    "report r --out locked",
                                    "report hidden",
                                    "compare r r --out locked",
                                    "compare r hidden",
                                    "record r locked/h.csv",
                                    "record r locked/new.csv",
                                    "history h.csv --out locked",
                                    "merge r --out locked",
                                    "new locked/project",
                                    "ab processes processes --out locked",
                                    "export hidden --format bencher"};
    for (size_t i = 0; i < LENGTH(commands); i++) {
        assert_contains(expect_exit(2, "%s processes %s", user, commands[i]).errors,
                        "Permission denied");
    }
    expect_exit(0, "chmod -R u+rwx locked frozen hidden");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_crash_is_seen_although_a_child_holds_the_pipe),
        TEST(no_child_of_a_worker_outlives_it),
        TEST(no_program_that_a_step_started_outlives_its_worker),
        TEST(ctrl_z_stops_the_worker_until_the_job_continues),
        TEST(a_worker_that_hangs_on_exit_is_killed),
        TEST(a_suspended_job_does_not_wake_up_to_a_timeout),
        TEST(the_locale_changes_no_result),
        TEST(the_work_for_failed_cases_grows_in_proportion_to_their_number),
        TEST(a_refused_permission_is_bad_input_for_every_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
