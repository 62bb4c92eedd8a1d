#include "cli/tune_replay.h"

#include <math.h>
#include <stdlib.h>

#include "support/file.h"
#include "support/memory.h"
#include "tune/search.h"
#include "tune/space_file.h"
#include "tune/summary.h"

static const char TRIALS_FILE[] = "trials.csv";

static bool check_options(const request *asked, problem *error) {
    static const char *const ALLOWED[] = {"--replay", "--trials", "--seed", "--format", "--out"};
    if (asked->operands.count > 0) {
        return BAD_INPUT(error, "a replay takes one file and no selection, but got '%.200s'",
                         asked->operands.items[0]);
    }
    for (char **word = asked->words + 1; *word != NULL; word++) {
        bool is_allowed = !text_starts_with(*word, "--") || text_equal(*word, "--");
        for (size_t i = 0; i < LENGTH(ALLOWED); i++) {
            is_allowed |= text_starts_with(*word, ALLOWED[i]);
        }
        if (!is_allowed) {
            return BAD_INPUT(error, "a replay runs nothing, so it does not take %.80s", *word);
        }
    }
    return asked->out == NULL || !file_exists(asked->out, TRIALS_FILE) ||
           BAD_INPUT(error, "a replay would replace %s/%s; choose another --out", asked->out,
                     TRIALS_FILE);
}

static tuning_search *replay(const measured_space *measured, const tune_options *chosen) {
    tuning_search *search =
        tuning_search_create(&measured->space, (uint64_t)chosen->seed, (size_t)chosen->trials);
    uint32_t *configuration = allocate(measured->space.count, sizeof *configuration);
    for (int i = 0; i < chosen->trials && tuning_search_ask(search, NULL, configuration); i++) {
        tuning_search_tell(search, configuration, measured_space_time(measured, configuration));
    }
    free(configuration);
    return search;
}

static void put_trial(FILE *stream, const search_space *space, const trial_log *trials,
                      size_t position) {
    space_file_put_row(stream, space, configuration_at(&trials->tried, position),
                       trials->times[position]);
}

static bool save_trials(const char *folder, const search_space *space, const trial_log *trials,
                        problem *error) {
    atomic_file file;
    if (!folder_make(folder, error) || !atomic_file_open(&file, folder, TRIALS_FILE, error)) {
        return false;
    }
    space_file_put_header(file.stream, space);
    for (size_t i = 0; i < trials->tried.count; i++) {
        put_trial(file.stream, space, trials, i);
    }
    return atomic_files_commit(&file, 1, error);
}

static void print_result(const measured_space *measured, const trial_log *trials, size_t format) {
    if (format == AS_CSV) {
        space_file_put_header(stdout, &measured->space);
        for (size_t rank = 0; rank < tuning_leader_count(trials); rank++) {
            put_trial(stdout, &measured->space, trials, trials->ranking[rank]);
        }
        return;
    }
    cJSON *summary = tuning_summary(&measured->space, trials);
    tuning_summary_add_optimum(summary, measured->rows.count, measured_space_optimum(measured));
    (format == AS_JSON ? json_print : tuning_summary_print_table)(stdout, summary);
    cJSON_Delete(summary);
}

/* Saves first, and prints even if that failed. */
static bool present(const measured_space *measured, const trial_log *trials, const char *out,
                    size_t format, problem *error) {
    bool saved = out == NULL || save_trials(out, &measured->space, trials, error);
    print_result(measured, trials, format);
    fflush(stdout);
    if (tuning_leader_count(trials) == 0) {
        fputs(isnan(measured_space_optimum(measured))
                  ? "Every configuration fails: the column time_ns is empty.\n"
                  : "Every trial failed, but some configurations do not; raise --trials.\n",
              stderr);
    }
    if (saved && out != NULL) {
        fprintf(stderr, "Saved the trials in %s/%s\n", out, TRIALS_FILE);
    }
    return saved;
}

bool tune_replay(const request *asked, const tune_options *chosen, exit_status *status,
                 problem *error) {
    measured_space measured = {0};
    bool ok = check_options(asked, error) && measured_space_read(asked->replay, &measured, error);
    if (ok) {
        tuning_search *search = replay(&measured, chosen);
        const trial_log *trials = tuning_search_trials(search);
        *status = tuning_leader_count(trials) > 0 ? EXIT_FINE : EXIT_BAD_CASE;
        ok = present(&measured, trials, asked->out, chosen->format, error);
        tuning_search_free(search);
    }
    measured_space_free(&measured);
    return ok;
}
