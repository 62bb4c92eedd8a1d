#include <stddef.h>

#include "cli/ab_options.h"
#include "cli/selection_options.h"
#include "cli/tuned_options.h"
#include "cli/verdict_options.h"
#include "driver/output_folder.h"
#include "support/file.h"

/* The first two operands are programs. So are the following ones, up to the first that is not an
 * executable file or a script. */
static bool read_operands(const request *asked, ab_race *race, problem *error) {
    for (size_t i = 0; i < asked->operands.count; i++) {
        const char *word = asked->operands.items[i];
        if (i >= asked->operands_before_dashes) {
            text_list_add(&race->options, word);
        } else if (i < 2 || (race->globs.count == 0 && file_is_program(word))) {
            text_list_add(&race->programs, word);
        } else {
            text_list_add(&race->globs, word);
        }
    }
    if (asked->interpreters.count > 1 && asked->interpreters.count != race->programs.count) {
        return BAD_INPUT(error, "give --python once, or once for each of the %zu programs",
                         race->programs.count);
    }
    return race->programs.count >= 2 ||
           BAD_INPUT(error, "name the base program, and then one or more new ones");
}

static bool choose_tables(const request *asked, ab_race *race, problem *error) {
    const text_list *given = &asked->tuned;
    if (given->count > 1 && given->count != race->programs.count) {
        return BAD_INPUT(error, "give --tuned once, or once for each of the %zu programs",
                         race->programs.count);
    }
    for (size_t i = 0; given->count > 0 && i < race->programs.count; i++) {
        const char *table = given->items[i % given->count];
        text_list_add(&race->tables, text_equal(table, NO_TABLE) ? "" : table);
        text_list_take(&race->repeated, text_format("--tuned=%s", table));
    }
    return true;
}

static bool ab(const catalog *suites, const request *asked, exit_status *status, problem *error) {
    (void)suites;
    rules allowed;
    ab_race race = {0};
    comparison outcome = {.allowed = &allowed, .program = asked->program};
    output_folder out = {.lock = -1};
    bool ok = choose_rules(asked, &allowed, error) && read_operands(asked, &race, error) &&
              choose_race(asked, &race, error) && choose_tables(asked, &race, error) &&
              schedule_prepare(&race, error) &&
              output_folder_open(&out, asked->out, false, error) &&
              schedule_run(&race, out.path, &outcome, error) &&
              present_comparison(&outcome, asked, out.path, status, error);
    output_folder_close(&out);
    comparison_free(&outcome);
    race_free(&race);
    rules_free(&allowed);
    return ok;
}

static const option OPTIONS[] = {
    {"--tuned", "FILE.json", OPTION_LIST, offsetof(request, tuned),
     "parameters from `tune`: once for all, or once for each; or `" NO_TABLE "`"},
    {"--python", "PATH", OPTION_LIST, offsetof(request, interpreters),
     "the interpreter of scripts: once for all, or once for each"},
    {0},
};

const command AB_COMMAND = {
    "ab",
    "BASE NEW... [GLOB...]",
    "time programs in alternating rounds, and compare them with the first",
    "Runs the programs in alternating rounds, screens every case on a few pairs of rounds, and\n"
    "judges the suspects on fresh pairs. Exits 1 if a case is slower, failed, missing or newly\n"
    "skipped. The programs may be built on warpmark, Google Benchmark or nvbench; arguments\n"
    "after -- are passed to each of them. For nvbench, a GLOB is a benchmark's name. For Google\n"
    "Benchmark and nvbench, --timeout limits a whole round, and has no default. A name that ends\n"
    "in .py is a Python script.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, AB_OPTIONS, OPTIONS, VERDICT_OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS},
    ab,
};
