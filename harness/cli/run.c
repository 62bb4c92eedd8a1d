#include <stddef.h>
#include <stdlib.h>

#include "cli/choosing.h"
#include "driver/destination.h"
#include "driver/interrupt.h"
#include "driver/origin.h"
#include "driver/session.h"
#include "report/pictures.h"
#include "report/terminal.h"
#include "results/store.h"
#include "results/summary.h"
#include "support/file.h"

/* A stored run's settings stand in for the defaults, so that only a flag which contradicts them
 * is refused. */
static bool begin_or_resume(session *work, const request *asked, problem *error) {
    bool resuming = asked->resume && file_exists(asked->out, "run.json");
    if (resuming && !(run_load(asked->out, work->results, error) &&
                      settings_read(&work->options, work->results->info, error))) {
        return false;
    }
    plan cases = {0};
    if (!choose_cases(work->suites, asked, &cases, &work->options, error)) {
        return false;
    }
    run wanted = {0};
    run_begin(resuming ? &wanted : work->results, &cases, &work->options, asked->words);
    plan_free(&cases);
    bool selected = asked->preset != NULL || asked->operands.count + asked->axes.count > 0;
    bool ok = !resuming || run_can_resume(work->results, &wanted, selected, error) ||
              WITHIN(error, "cannot resume %s", asked->out);
    json_set_number(work->results->info, "rounds", (double)work->options.rounds);
    run_free(&wanted);
    return ok;
}

static void suggest(const char *purpose, const request *asked, const char *words,
                    const char *folder) {
    char *program = text_for_shell(asked->program);
    char *path = text_for_shell(folder);
    fprintf(stderr, "%s: %s %s %s\n", purpose, program, words, path);
    free(path);
    free(program);
}

static bool measure(session *work, const request *asked, problem *error) {
    /* A signal is then the debugger's business. */
    if (work->in_process) {
        return session_run(work, error);
    }
    interrupts_defer();
    bool ok = session_run(work, error);
    if ((!ok || interrupted()) && file_exists(work->folder, "run.json")) {
        suggest("The run is incomplete. To finish it", asked, "run --resume --out", work->folder);
    }
    interrupts_deliver();
    return ok;
}

/* The times are safe by now, so trouble with the pictures does not fail the run. */
static void present(const session *work, const request *asked) {
    print_run(stdout, work->results, asked->explain);
    printf("Saved in %s\n", work->folder);
    fflush(stdout);
    problem trouble;
    if (!asked->no_charts && !pictures_of_run(work->results, work->folder, asked->png, &trouble)) {
        fprintf(stderr, "No charts: %s.\n", trouble.message);
        suggest("To draw them later", asked, "report", work->folder);
    }
}

static bool run_cases(const catalog *suites, const request *asked, exit_status *status,
                      problem *error) {
    if (asked->resume && asked->out == NULL) {
        return BAD_INPUT(error, "--resume needs --out, the folder of the run to finish");
    }
    run results = {0};
    session work = choose_session(suites, asked, &results);
    destination out = {.lock = -1};
    bool ok = begin_or_resume(&work, asked, error) &&
              destination_open(&out, asked->out, asked->resume, error);
    work.folder = out.path;
    ok = ok && measure(&work, asked, error);
    if (ok) {
        present(&work, asked);
        *status = run_has_failure(&results) ? EXIT_BAD_CASE : EXIT_FINE;
    }
    destination_close(&out);
    run_free(&results);
    return ok;
}

static const option OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "the folder for the run (default: a new one in results/local)"},
    {"--resume", NULL, OPTION_FLAG, offsetof(request, resume),
     "finish the run in --out, if there is one, or add rounds to it"},
    {"--rounds", "N", OPTION_SETTING, 0, "fresh processes that time each case (default 5)"},
    {"--no-charts", NULL, OPTION_FLAG, offsetof(request, no_charts),
     "leave the charts and report.html for `report`"},
    {0},
};

const command RUN_COMMAND = {
    "run",
    "[GLOB...]",
    "check and time the selected cases, and save the run",
    "Checks the selected cases, times those that are right, prints a table for each suite, and\n"
    "saves CSV files, charts and report.html. Exits 1 if any case is wrong or fails. Without a\n"
    "GPU it times the host variants and skips the others.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS, DEBUGGING_OPTIONS,
     PRESENTING_OPTIONS},
    run_cases,
};
