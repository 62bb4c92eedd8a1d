#include <stddef.h>
#include <stdlib.h>

#include "cli/output_options.h"
#include "cli/selection_options.h"
#include "cli/tuned_options.h"
#include "driver/interrupt.h"
#include "driver/multi_gpu.h"
#include "driver/new_run.h"
#include "driver/output_folder.h"

#include "driver/passes.h"
#include "results/store.h"

#include "driver/counting.h"
#include "support/file.h"

/* One GPU makes a plain run. */
static bool choose_devices(const request *asked, run_info *info, bool resuming, problem *error) {
    if (asked->devices == NULL) {
        return true;
    }
    cJSON *devices = NULL;
    bool ok = !names_several_devices(asked->devices) ||
              device_list_parse(asked->devices, &devices, error);
    bool several = cJSON_GetArraySize(devices) > 1;
    const cJSON *stored = info->devices;
    if (ok && resuming && (several ? !cJSON_Compare(devices, stored, true) : stored != NULL)) {
        ok = BAD_INPUT(error, "cannot resume %s: it began on other devices", asked->out);
    }
    if (ok && several && !resuming) {
        info->devices = cJSON_Duplicate(devices, true);
    }
    cJSON_Delete(devices);
    return ok && (!several || !asked->in_process || BAD_INPUT(error, "--in-process takes one GPU"));
}

/* A stored run's settings stand in for the defaults, so that only a flag which contradicts them
 * is refused. */
static bool begin_or_resume(session *work, const request *asked, problem *error) {
    bool resuming = asked->resume && file_exists(asked->out, "run.json");
    if (resuming && !(run_load_part(asked->out, work->results, error) &&
                      settings_of_run(work->results, &work->options, error))) {
        return false;
    }
    plan cases = {0};
    if (!choose_cases(work->suites, asked, &cases, &work->options, error)) {
        return false;
    }
    run wanted = {0};
    run_begin(resuming ? &wanted : work->results, &cases, &work->options, asked->words);
    plan_free(&cases);
    bool selected = asked->preset != NULL || asked->shard != NULL ||
                    asked->operands.count + asked->axes.count > 0;
    bool ok = !resuming ? apply_tuned_table(work->suites, asked, work->results, error)
                        : (run_can_resume(work->results, &wanted, selected, error) &&
                           require_same_parameters(work->suites, asked, work->results, error)) ||
                              WITHIN(error, "cannot resume %s", asked->out);
    work->results->info.rounds = (double)work->options.rounds;
    run_free(&wanted);
    return ok && choose_devices(asked, &work->results->info, resuming, error);
}

static bool measure(session *work, const request *asked, problem *error) {
    /* A signal is then the debugger's business. */
    if (work->in_process) {
        return session_run(work, error);
    }
    interrupts_defer();
    bool on_several = cJSON_GetArraySize(work->results->info.devices) > 1;
    bool ok = on_several ? multi_gpu_run(work, error) : session_run(work, error);
    if ((!ok || interrupted()) && file_exists(work->folder, "run.json")) {
        suggest_command("The run is incomplete. To finish it", asked, "run --resume --out",
                        work->folder);
    }
    interrupts_deliver();
    return ok;
}

static bool run_cases(const catalog *suites, const request *asked, exit_status *status,
                      problem *error) {
    if (asked->resume && asked->out == NULL) {
        return BAD_INPUT(error, "--resume needs --out, the folder of the run to finish");
    }
    run results = {0};
    session work = choose_session(suites, asked, &results);
    output_folder out = {.lock = -1};
    work.counters = asked->counters;
    work.counts = asks_to_explain(asked) || asked->counters != NULL;
    bool ok = begin_or_resume(&work, asked, error) && choose_against(&results, asked, error) &&
              session_check_counters(&work, error) &&
              output_folder_open(&out, asked->out, asked->resume, error);
    work.folder = out.path;
    ok = ok && measure(&work, asked, error) && save_causes(&results, asked, work.folder, error);
    if (ok) {
        present_saved_run(&results, asked, work.folder);
        *status = exit_status_of(&results, asked);
    }
    output_folder_close(&out);
    run_free(&results);
    return ok;
}

static const option OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "the folder for the run (default: a new one in results/local)"},
    {"--resume", NULL, OPTION_FLAG, offsetof(request, resume),
     "finish the run in --out, if there is one, or add rounds to it"},
    {"--rounds", "N", OPTION_SETTING, 0, "fresh processes that time each case (default 5)"},
    {"--counters", "NAME,...", OPTION_TEXT, offsetof(request, counters),
     "also count these CUPTI metrics, into counters.csv"},
    {0},
};

const command RUN_COMMAND = {
    "run",
    "[GLOB...]",
    "check and time the selected cases, and save the run",
    "Checks the selected cases, times those that are right, prints a table for each suite, and\n"
    "saves CSV files, charts and report.html. Exits 1 if any case is wrong or fails. Without a\n"
    "GPU it times the host variants and skips the others.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, SHARDING_OPTIONS, OPTIONS, TUNED_OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS,
     STRICT_OPTIONS, DEBUGGING_OPTIONS, SAVING_OPTIONS, OUTPUT_OPTIONS},
    run_cases,
};
