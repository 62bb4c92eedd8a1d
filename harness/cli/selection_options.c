#include "cli/selection_options.h"

#include <stddef.h>

#include "cli/tuned_options.h"
#include "core/selection.h"
#include "device/profiler.h"
#include "driver/multi_gpu.h"
#include "driver/new_run.h"
#include "driver/passes.h"
#include "results/summary.h"

const option SELECTION_OPTIONS[] = {
    {"--preset", "NAME|FILE.json", OPTION_TEXT, offsetof(request, preset),
     "take points and settings from a preset"},
    {"--axis", "[SUITE.]NAME=VALUES", OPTION_LIST, offsetof(request, axes),
     "set an axis: 1,2,4 or 2^20 or 1:8 or 0:100:+25 or 2^10:2^20:x4"},
    {0},
};

const option SHARDING_OPTIONS[] = {
    {"--shard", "I/N", OPTION_TEXT, offsetof(request, shard),
     "take only part I of N of the points; `merge` joins the runs"},
    {0},
};

const option SAMPLING_OPTIONS[] = {
    {"--budget", "SECONDS", OPTION_SETTING, 0,
     "the most to sample one case in one round (default 0.02)"},
    {"--cache", "cold|hot", OPTION_SETTING, 0,
     "evict the L2 cache before each call, or not (default cold)"},
    {"--metric", "gpu|wall", OPTION_SETTING, 0,
     "time every GPU variant this way, whatever its suite says"},
    {"--timer", "cupti|events", OPTION_SETTING, 0,
     "the source of gpu times (default: CUPTI if it can be had)"},
    {0},
};

const option WORKER_OPTIONS[] = {
    {"--device", "N", OPTION_TEXT, offsetof(request, devices),
     "the GPU (default 0); a run shares its points among 0,1,2 or all"},
    {"--require-gpu", NULL, OPTION_FLAG, offsetof(request, require_gpu),
     "exit 3 if there is no GPU, instead of skipping its variants"},
    {"--seed", "N", OPTION_SETTING, 0, "of the inputs (default 1)"},
    {"--timeout", "SECONDS", OPTION_SETTING, 0, "for one case in one pass (default 120)"},
    {0},
};

const option DEBUGGING_OPTIONS[] = {
    {"--in-process", NULL, OPTION_FLAG, offsetof(request, in_process),
     "start no workers, for a debugger; a failed case ends it"},
    {0},
};

const option STRICT_OPTIONS[] = {
    {"--strict", NULL, OPTION_FLAG, offsetof(request, strict),
     "exit 1 also if a case has a warning"},
    {0},
};

exit_status exit_status_of(const run *results, const request *asked) {
    return run_has_failure(results) || (asked->strict && run_has_warning(results)) ? EXIT_BAD_CASE
                                                                                   : EXIT_FINE;
}

session choose_session(const catalog *suites, const request *asked, run *results) {
    profiler_assume(asked->in_process ? "--in-process" : NULL);
    return (session){.suites = suites,
                     .results = results,
                     .options = DEFAULT_SETTINGS,
                     .require_gpu = asked->require_gpu,
                     .in_process = asked->in_process};
}

bool check_chosen(session *work, const request *asked, problem *error) {
    if (names_several_devices(asked->devices)) {
        return BAD_INPUT(error, "--device: this command takes one GPU");
    }
    plan cases = {0};
    if (!choose_cases(work->suites, asked, &cases, &work->options, error)) {
        return false;
    }
    work->options.rounds = 0;
    run_begin(work->results, &cases, &work->options, asked->words);
    plan_free(&cases);
    return apply_tuned_table(work->suites, asked, work->results, error) && session_run(work, error);
}

bool choose_cases(const catalog *suites, const request *asked, plan *cases, settings *options,
                  problem *error) {
    selection wanted = {.globs = asked->operands, .axes = asked->axes};
    bool ok =
        asked->preset == NULL || preset_load(suites, asked->preset, &wanted.points, options, error);
    for (size_t i = 0; ok && i < asked->setting_names.count; i++) {
        const char *name = asked->setting_names.items[i];
        ok = settings_set(options, name, asked->setting_values.items[i], error) ||
             WITHIN(error, "--%s", name);
    }
    ok =
        ok && (asked->devices == NULL || names_several_devices(asked->devices) ||
               settings_set(options, "device", asked->devices, error) || WITHIN(error, "--device"));
    ok = ok && selection_plan(suites, &wanted, cases, error);
    if (ok && asked->shard != NULL && !plan_take_shard(cases, asked->shard, error)) {
        plan_free(cases);
        ok = WITHIN(error, "--shard");
    }
    preset_free(&wanted.points);
    return ok;
}
