#include <stddef.h>

#include "cli/choosing.h"
#include "cli/judging.h"
#include "cli/racing.h"
#include "driver/destination.h"
#include "external/builds.h"

static bool read_operands(const request *asked, build_list *builds, duel *contest, problem *error) {
    if (asked->operands.count == 0) {
        return BAD_INPUT(error, "name the folder of builds that scripts/toolkits made");
    }
    text_list_add_all(&contest->globs,
                      &(text_list){asked->operands.items + 1, asked->operands.count - 1});
    return builds_read(builds, asked->operands.items[0], error) &&
           builds_compare_code(builds, &contest->compiled, error);
}

/* The first build that can run is the base. Returns whether there is a race. */
static bool enter_builds(const build_list *builds, duel *contest, bool racing) {
    for (const build *each = builds->items; each < builds->items + builds->count; each++) {
        if (each->obstacle != NULL) {
            text_list_take(&contest->left_out, text_format("%s: %s", each->name, each->obstacle));
        } else if (racing) {
            text_list_add(&contest->programs, each->program);
            text_list_add(&contest->labels, each->name);
        }
    }
    return contest->programs.count > 1;
}

static bool race_builds(build_list *builds, duel *contest, const request *asked, const char *folder,
                        comparison *outcome, problem *error) {
    if (!asked->compile_only && !builds_try(builds, contest, folder, error)) {
        return false;
    }
    if (enter_builds(builds, contest, !asked->compile_only)) {
        return duel_prepare(contest, error) && duel_fight(contest, folder, outcome, error);
    }
    text_list_free(&contest->programs);
    return duel_save(contest, folder, error) && duel_judge_saved(contest, folder, outcome, error);
}

static bool toolkits(const catalog *suites, const request *asked, exit_status *status,
                     problem *error) {
    (void)suites;
    rules allowed;
    duel contest = {0};
    build_list builds = {0};
    comparison outcome = {.allowed = &allowed, .program = asked->program};
    destination out = {.lock = -1};
    bool ok = choose_rules(asked, &allowed, error) && choose_duel(asked, &contest, error) &&
              read_operands(asked, &builds, &contest, error) &&
              destination_open(&out, asked->out, false, error) &&
              race_builds(&builds, &contest, asked, out.path, &outcome, error) &&
              present_comparison(&outcome, asked, out.path, status, error) &&
              (!asked->require_gpu || outcome.count > 0 ||
               LACKING(error, "no two builds could run on a GPU"));
    destination_close(&out);
    comparison_free(&outcome);
    duel_free(&contest);
    builds_free(&builds);
    rules_free(&allowed);
    return ok;
}

static const option OPTIONS[] = {
    {"--compile-only", NULL, OPTION_FLAG, offsetof(request, compile_only),
     "run nothing; show only what the compilers made"},
    {0},
};

const command TOOLKITS_COMMAND = {
    "toolkits",
    "BUILDS [GLOB...]",
    "race the builds of several CUDA toolkits, and say what their compilers changed",
    "Races the builds in a folder from scripts/toolkits as `ab` does, all by one timer, and lists\n"
    "where their kernels differ in registers, stack, spills and shared memory. A build that failed "
    "or\n"
    "cannot run here is left out. Exits 1 for that, and as `ab` does.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, OPTIONS, RACING_OPTIONS, JUDGING_OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS},
    toolkits,
};
