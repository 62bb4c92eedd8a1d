#include "results/merge.h"

#include <stddef.h>

#include "cli/output_options.h"
#include "driver/output_folder.h"
#include "results/store.h"
#include "results/summary.h"
#include "support/memory.h"

static bool load_parts(const text_list *paths, run_part *parts, problem *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        parts[i].name = text_copy(paths->items[i]);
        ok = run_load_part(parts[i].name, &parts[i].results, error);
    }
    return ok;
}

static bool check_alike(const run_part *parts, const request *asked, run_info *info,
                        problem *error) {
    if (parts_check_alike(parts, asked->operands.count, error)) {
        return true;
    }
    problem unlike = *error;
    text_replace(&info->mismatch, unlike.message);
    return asked->allow_mismatch ||
           BAD_INPUT(error, "%.1900s; add --allow-mismatch to merge them anyway", unlike.message);
}

static bool join(run_part *parts, const request *asked, run *whole, problem *error) {
    size_t count = asked->operands.count;
    if (!load_parts(&asked->operands, parts, error) || !parts_outline(parts, count, whole, error)) {
        return false;
    }
    whole->info = run_info_copy(&parts->results.info);
    run_info_clear(&whole->info, INFO_SPLIT);
    if (!check_alike(parts, asked, &whole->info, error)) {
        return false;
    }
    parts_join(parts, count, whole);
    return true;
}

static bool merge(const catalog *suites, const request *asked, exit_status *status,
                  problem *error) {
    (void)suites;
    if (asked->operands.count == 0 || asked->out == NULL) {
        return BAD_INPUT(error, "name the runs, and --out, the folder for the whole");
    }
    run_part *parts = allocate(asked->operands.count, sizeof *parts);
    run whole = {0};
    output_folder out = {.lock = -1};
    bool ok = join(parts, asked, &whole, error) && choose_against(&whole, asked, error) &&
              output_folder_open(&out, asked->out, false, error) &&
              run_save(&whole, out.path, error) && save_causes(&whole, asked, out.path, error);
    if (ok) {
        present_saved_run(&whole, asked, out.path);
        *status = run_has_failure(&whole) ? EXIT_BAD_CASE : EXIT_FINE;
    }
    output_folder_close(&out);
    run_free(&whole);
    parts_free(parts, asked->operands.count);
    return ok;
}

static const option OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out), "the folder for the merged run"},
    {"--allow-mismatch", NULL, OPTION_FLAG, offsetof(request, allow_mismatch),
     "join runs whose GPUs, programs or settings differ"},
    {0},
};

const command MERGE_COMMAND = {
    "merge",
    "RUN...",
    "join the shards of a run",
    "Joins the shards that `run --shard` made, or runs of different cases, into one run. Rejects\n"
    "a missing or unfinished shard, a case that is in two runs, and runs whose GPUs, programs or\n"
    "settings differ. Exits 1 if any case is wrong or failed.",
    {OPTIONS, SAVING_OPTIONS, OUTPUT_OPTIONS},
    merge,
};
