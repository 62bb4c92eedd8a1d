#include "cli/selection_options.h"
#include "cli/tuned_options.h"
#include "report/terminal.h"

static bool check(const catalog *suites, const request *asked, exit_status *status,
                  problem *error) {
    run results = {0};
    session work = choose_session(suites, asked, &results);
    bool ok = check_chosen(&work, asked, error);
    if (ok) {
        print_checks(stdout, &results);
        *status = exit_status_of(&results, asked);
    }
    run_free(&results);
    return ok;
}

const command CHECK_COMMAND = {
    "check",
    "[GLOB...]",
    "check the selected cases' results, and time nothing",
    "Calls each selected case, compares its outputs with the reference, and sees that it keeps to\n"
    "its buffers. Exits 1 if any case is wrong or fails.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, SHARDING_OPTIONS, TUNED_OPTIONS, WORKER_OPTIONS, STRICT_OPTIONS,
     DEBUGGING_OPTIONS},
    check,
};
