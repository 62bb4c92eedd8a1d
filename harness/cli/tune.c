#include <limits.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>

#include "cli/output_options.h"
#include "cli/selection_options.h"
#include "cli/tune_replay.h"
#include "driver/interrupt.h"
#include "driver/multi_gpu.h"
#include "driver/output_folder.h"
#include "support/file.h"
#include "support/number.h"
#include "tune/tuned_table.h"
#include "tuner/finals.h"
#include "tuner/findings.h"
#include "tuner/journal.h"
#include "tuner/live_search.h"
#include "tuner/overall.h"
#include "tuner/tuning_files.h"

enum { DEFAULT_TRIALS = 200, MAX_DEFAULT_JOBS = 16, MAX_JOBS = 256 };

static const char *const FORMAT_NAMES[] = {"table", "json", "csv", NULL};

typedef struct tune_command {
    const request *asked;
    tune_options chosen;
    tuning work;
    cJSON *journal; /* of the tuning that this one resumes, or NULL */
    output_folder out;
} tune_command;

/* ---- Options ----------------------------------------------------------------------------- */

static bool read_shared_options(const request *asked, tune_options *chosen, problem *error) {
    if (asked->seed != NULL && !(integer_parse(asked->seed, &chosen->seed) && chosen->seed >= 0)) {
        return BAD_INPUT(error, "--seed: '%.80s' is not a whole number from 0 up", asked->seed);
    }
    return option_choose("--format", asked->format, FORMAT_NAMES, &chosen->format, error) &&
           option_count("--trials", asked->trials, 1, INT_MAX, &chosen->trials, error);
}

/* One core is left to the worker. */
static int default_jobs(void) {
    cpu_set_t cores;
    int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 1;
    return count < 1 ? 1 : count < MAX_DEFAULT_JOBS ? count : MAX_DEFAULT_JOBS;
}

/* Either limit replaces the whole budget of a tuning that resumes. */
static bool choose_budget(tune_command *self, problem *error) {
    const request *asked = self->asked;
    tuning_budget *budget = &self->work.budget;
    double seconds = 0;
    if (asked->seconds != NULL && !(number_parse(asked->seconds, &seconds) && seconds > 0)) {
        return BAD_INPUT(error, "--seconds: '%.80s' is not a number above 0", asked->seconds);
    }
    if (self->journal != NULL && asked->seed != NULL && self->chosen.seed != budget->seed) {
        return BAD_INPUT(error, "cannot resume %s: it began with a different seed", asked->out);
    }
    if (self->journal == NULL || asked->trials != NULL || asked->seconds != NULL) {
        budget->trials = asked->trials == NULL && seconds > 0 ? 0 : self->chosen.trials;
        budget->seconds = seconds;
    }
    budget->seed = self->journal == NULL ? self->chosen.seed : budget->seed;
    self->work.has_own_timeout |= text_list_find(&asked->setting_names, "timeout") >= 0;
    self->work.compile_jobs = default_jobs();
    return option_count("--jobs", asked->jobs, 1, MAX_JOBS, &self->work.compile_jobs, error);
}

/* A tuning that resumes keeps its points, unless a selection is given. */
static bool choose_points(tune_command *self, problem *error) {
    const request *asked = self->asked;
    tuning *work = &self->work;
    if (names_several_devices(asked->devices)) {
        return BAD_INPUT(error, "--device: this command takes one GPU");
    }
    plan selected = {0};
    if (!choose_cases(work->suites, asked, &selected, &work->options, error)) {
        return false;
    }
    if (self->journal != NULL && asked->preset == NULL &&
        asked->operands.count + asked->axes.count == 0) {
        plan_free(&selected);
        return true;
    }
    plan_free(&work->points);
    work->points = selected;
    return plan_keep_tunable(&work->points, error);
}

static bool read_journal(tune_command *self, problem *error) {
    const request *asked = self->asked;
    if (asked->resume && asked->out == NULL) {
        return BAD_INPUT(error, "--resume needs --out, the folder of the tuning to finish");
    }
    if (asked->out == NULL || !file_exists(asked->out, JOURNAL_FILE)) {
        return asked->out == NULL || require_no_tuning_files(asked->out, error);
    }
    if (!asked->resume) {
        return BAD_INPUT(error,
                         "%s already holds a tuning; choose another --out, or add --resume to go "
                         "on with that one",
                         asked->out);
    }
    return (journal_read(asked->out, &self->journal, error) &&
            journal_restore_plan(self->journal, &self->work, error)) ||
           WITHIN(error, "cannot resume %s", asked->out);
}

static bool merge_table(tuning *work, const char *path, problem *error) {
    cJSON *object = NULL;
    tuned_table table;
    bool ok = tuned_table_read(work->suites, path, &object, &table, error);
    if (ok) {
        tuned_json_merge(work->table, object);
    }
    tuned_table_free(&table);
    cJSON_Delete(object);
    return ok;
}

/* A tuning that resumes keeps the entries that have been added to its table since. */
static bool read_tables(tune_command *self, problem *error) {
    const request *asked = self->asked;
    bool ok = true;
    if (self->journal != NULL && file_exists(asked->out, "tuned.json")) {
        char *path = text_format("%s/tuned.json", asked->out);
        ok = merge_table(&self->work, path, error);
        free(path);
    }
    return ok && (asked->merge == NULL || merge_table(&self->work, asked->merge, error));
}

/* All that can be refused without starting a worker. */
static bool prepare(tune_command *self, problem *error) {
    const request *asked = self->asked;
    return read_journal(self, error) && choose_budget(self, error) && choose_points(self, error) &&
           read_tables(self, error) && tuning_open(&self->work, asked->words, error) &&
           (self->journal == NULL || journal_restore_trials(self->journal, &self->work, error) ||
            WITHIN(error, "cannot resume %s", asked->out)) &&
           output_folder_open_for_tuning(&self->out, asked->out, error);
}

/* ---- Tuning ------------------------------------------------------------------------------ */

static bool search_and_time(tune_command *self, problem *error) {
    tuning *work = &self->work;
    if (!tuning_check_defaults(work, error) || interrupted()) {
        return interrupted();
    }
    if (self->journal != NULL && !journal_require_same_gpu(self->journal, work, error)) {
        return WITHIN(error, "cannot resume %s", self->out.path);
    }
    if (!journal_write(work, self->out.path, error)) {
        return false;
    }
    bool ok = search_cases(work, error) && overall_choose_candidates(work, error) &&
              time_finalists(work, error) && tuning_require_same_sources(work, error);
    /* A leader that failed must not get another chance after a resume. */
    problem *later = ok ? error : &(problem){0};
    return journal_write(work, self->out.path, later) && save_trials(work, self->out.path, later) &&
           ok;
}

static bool measure(tune_command *self, problem *error) {
    interrupts_defer();
    bool ok = search_and_time(self, error);
    trial_worker_stop(&self->work.worker);
    if ((!ok || interrupted()) && self->work.journal != NULL) {
        suggest_command("The tuning is incomplete. To finish it", self->asked,
                        "tune --resume --out", self->out.path);
    }
    interrupts_deliver();
    return ok;
}

/* Saves first, and prints even if that failed. */
static bool present(tune_command *self, problem *error) {
    static void (*const PRINTERS[])(FILE *, const cJSON *) = {
        [AS_TABLE] = tuning_print_table, [AS_JSON] = json_print, [AS_CSV] = tuning_print_csv};
    cJSON *findings = tuning_findings(&self->work);
    bool saved = save_findings(&self->work, findings, self->out.path, error);
    PRINTERS[self->chosen.format](stdout, findings);
    fflush(stdout);
    problem trouble;
    if (saved && !self->asked->no_charts &&
        !draw_trials(&self->work, self->out.path, self->asked->png, &trouble)) {
        fprintf(stderr, "No charts: %s.\n", trouble.message);
    }
    if (saved && cJSON_GetArraySize(json_get(findings, "best")) > 0) {
        char *table = text_format("%s/tuned.json", self->out.path);
        fprintf(stderr, "Saved in %s\n", self->out.path);
        suggest_command("To use the result", self->asked, "run --tuned", table);
        free(table);
    }
    cJSON_Delete(findings);
    return saved;
}

static bool tune(const catalog *suites, const request *asked, exit_status *status, problem *error) {
    tune_command self = {
        .asked = asked,
        .chosen = {.trials = DEFAULT_TRIALS, .seed = 1},
        .work = {.suites = suites, .options = DEFAULT_SETTINGS, .require_gpu = asked->require_gpu},
        .out = {.lock = -1}};
    if (!read_shared_options(asked, &self.chosen, error)) {
        return false;
    }
    if (asked->replay != NULL) {
        return tune_replay(asked, &self.chosen, status, error);
    }
    self.work.table = tuned_json_create();
    bool ok = prepare(&self, error) && measure(&self, error) && present(&self, error);
    *status = ok && tuning_succeeded(&self.work) ? EXIT_FINE : EXIT_BAD_CASE;
    tuning_free(&self.work);
    output_folder_close(&self.out);
    cJSON_Delete(self.journal);
    return ok;
}

static const option OPTIONS[] = {
    {"--trials", "N", OPTION_TEXT, offsetof(request, trials),
     "the most configurations to try for each case (default 200)"},
    {"--seconds", "SECONDS", OPTION_TEXT, offsetof(request, seconds),
     "the most to search, for all cases together"},
    {"--seed", "N", OPTION_TEXT, offsetof(request, seed), "of the search (default 1)"},
    {"--rounds", "N", OPTION_SETTING, 0, "fresh processes that time the leaders (default 5)"},
    {"--jobs", "N", OPTION_TEXT, offsetof(request, jobs),
     "compilations at a time (default: the cores less one, up to 16)"},
    {"--format", "FORMAT", OPTION_TEXT, offsetof(request, format), "table (default), json or csv"},
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "the folder for the results (default: a new one in results/local)"},
    {"--resume", NULL, OPTION_FLAG, offsetof(request, resume),
     "finish the tuning in --out, or go on with a larger budget"},
    {"--merge", "FILE.json", OPTION_TEXT, offsetof(request, merge),
     "keep this table's entries for other cases and GPUs"},
    {"--replay", "SPACE.csv", OPTION_TEXT, offsetof(request, replay),
     "run nothing, and search this table of times"},
    {"--device", "N", OPTION_TEXT, offsetof(request, devices), "the GPU (default 0)"},
    {"--require-gpu", NULL, OPTION_FLAG, offsetof(request, require_gpu),
     "exit 3 if there is no GPU, instead of skipping its variants"},
    {"--timeout", "SECONDS", OPTION_SETTING, 0,
     "for one trial (default: 20 times the longest, from 10 to 120)"},
    {"--no-charts", NULL, OPTION_FLAG, offsetof(request, no_charts), "skip the charts"},
    {"--png", NULL, OPTION_FLAG, offsetof(request, png), "draw the charts as PNG as well as SVG"},
    {0},
};

const command TUNE_COMMAND = {
    "tune",
    "[GLOB...]",
    "search for the fastest parameters of the selected cases",
    "Searches the parameters of each selected case, checks every trial, and times the leaders\n"
    "again. Saves a table for `run --tuned`, a C header, the trials and charts. A trial that\n"
    "fails is listed. Exits 1 if a case has no configuration that works.\n\n"
    "With --replay it searches a table instead, which has a column per parameter and time_ns, and\n"
    "a row per valid configuration. An empty time is a configuration that "
    "fails.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, OPTIONS, SAMPLING_OPTIONS},
    tune,
};
