#include <stddef.h>

#include "cli/choosing.h"
#include "cli/judging.h"
#include "driver/destination.h"
#include "driver/duel.h"
#include "support/file.h"

enum { SCREENING_ROUNDS = 6, CONFIRMING_ROUNDS = 20, MOST_ROUNDS = 1000 };

/* After the first two operands, the programs go on as far as they are executable files. */
static bool read_operands(const request *asked, duel *contest, problem *error) {
    for (size_t i = 0; i < asked->operands.count; i++) {
        const char *word = asked->operands.items[i];
        if (i >= asked->operands_before_dashes) {
            text_list_add(&contest->options, word);
        } else if (i < 2 || (contest->globs.count == 0 && file_is_program(word))) {
            text_list_add(&contest->programs, word);
        } else {
            text_list_add(&contest->globs, word);
        }
    }
    return contest->programs.count >= 2 ||
           BAD_INPUT(error, "name the base program, and then one or more new ones");
}

static bool pass_options_on(const request *asked, duel *contest, problem *error) {
    settings checked = DEFAULT_SETTINGS;
    for (size_t i = 0; i < asked->setting_names.count; i++) {
        const char *name = asked->setting_names.items[i];
        const char *value = asked->setting_values.items[i];
        if (!settings_set(&checked, name, value, error)) {
            return WITHIN(error, "--%s", name);
        }
        text_list_take(&contest->own_options, text_format("--%s=%s", name, value));
    }
    if (asked->preset != NULL) {
        text_list_take(&contest->own_options, text_format("--preset=%s", asked->preset));
    }
    if (asked->require_gpu) {
        text_list_add(&contest->own_options, "--require-gpu");
    }
    for (size_t i = 0; i < asked->axes.count; i++) {
        text_list_take(&contest->axis_options, text_format("--axis=%s", asked->axes.items[i]));
    }
    return true;
}

static bool ab(const catalog *suites, const request *asked, exit_status *status, problem *error) {
    (void)suites;
    rules allowed;
    duel contest = {.rounds = SCREENING_ROUNDS, .confirming_rounds = CONFIRMING_ROUNDS};
    comparison outcome = {.allowed = &allowed, .program = asked->program};
    destination out = {.lock = -1};
    bool ok = choose_rules(asked, &allowed, error) && read_operands(asked, &contest, error) &&
              option_count("--rounds", asked->rounds, 1, MOST_ROUNDS, &contest.rounds, error) &&
              option_count("--confirm", asked->confirm, 0, MOST_ROUNDS, &contest.confirming_rounds,
                           error) &&
              pass_options_on(asked, &contest, error) && duel_prepare(&contest, error) &&
              destination_open(&out, asked->out, false, error) &&
              duel_fight(&contest, out.path, &outcome, error) &&
              present_comparison(&outcome, asked, out.path, status, error);
    destination_close(&out);
    comparison_free(&outcome);
    duel_free(&contest);
    rules_free(&allowed);
    return ok;
}

static const option OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "for the runs and verdicts (default: a new one in results/local)"},
    {"--rounds", "N", OPTION_TEXT, offsetof(request, rounds),
     "pairs that screen every case (default 6)"},
    {"--confirm", "N", OPTION_TEXT, offsetof(request, confirm),
     "fresh pairs that judge the suspects (default 20; 0 for none)"},
    {0},
};

const command AB_COMMAND = {
    "ab",
    "BASE NEW... [GLOB...]",
    "race programs in alternating rounds, and judge them against the first",
    "Runs the programs' rounds in turn, screens every case on a few pairs, and judges the "
    "suspects\n"
    "on fresh pairs. Exits 1 if a case is slower, failed, missing or newly skipped. The programs "
    "may\n"
    "be built on warpmark, Google Benchmark or nvbench; words after -- go to each of them. For\n"
    "nvbench, a GLOB is a benchmark's name.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, OPTIONS, JUDGING_OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS},
    ab,
};
