#include "cli/choosing.h"
#include "driver/origin.h"
#include "driver/session.h"
#include "report/terminal.h"
#include "results/summary.h"

static bool check(const catalog *suites, const request *asked, exit_status *status,
                  problem *error) {
    plan cases = {0};
    run results = {0};
    session work = {.suites = suites,
                    .results = &results,
                    .options = DEFAULT_SETTINGS,
                    .require_gpu = asked->require_gpu};
    if (!choose_cases(suites, asked, &cases, &work.options, error)) {
        return false;
    }
    work.options.rounds = 0;
    run_begin(&results, &cases, &work.options, asked->words);
    bool ok = session_run(&work, error);
    if (ok) {
        print_checks(stdout, &results);
        *status = run_has_failure(&results) ? EXIT_BAD_CASE : EXIT_FINE;
    }
    run_free(&results);
    plan_free(&cases);
    return ok;
}

const command CHECK_COMMAND = {
    "check",
    "[GLOB...]",
    "check the selected cases' results, and time nothing",
    "Calls each selected case, compares its outputs with the reference, and sees that it keeps to\n"
    "its buffers. Exits 1 if any case is wrong or fails.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, WORKER_OPTIONS},
    check,
};
