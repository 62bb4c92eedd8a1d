#include <stddef.h>
#include <stdlib.h>

#include "bisect/commits.h"
#include "bisect/findings.h"
#include "bisect/folder.h"
#include "cli/ab_options.h"
#include "cli/selection_options.h"
#include "cli/verdict_options.h"
#include "core/preset.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/shared_cache.h"

static const char *const FORMAT_NAMES[] = {"table", "csv", "markdown", "json", NULL};

/* The last file marks the bisection as finished. */
static const struct {
    const char *file;
    void (*print)(FILE *stream, const cJSON *findings);
} FORMATS[] = {{"culprits.txt", findings_print_table},
               {"culprits.csv", findings_print_csv},
               {"culprits.md", findings_print_markdown},
               {FINDINGS_FILE, json_print}};

static bool read_request(const request *asked, bisection *self, problem *error) {
    if (asked->operands_before_dashes < 2 || asked->operands.count < 2) {
        return BAD_INPUT(error, "name a good commit, and then a later one that is slower");
    }
    if (asked->built_program == NULL ||
        (asked->build == NULL && !path_is_script(asked->built_program))) {
        return BAD_INPUT(error, "give --build, the command that builds a commit, and --program, "
                                "the path of what it builds");
    }
    if (*asked->built_program == '/' || text_starts_with(asked->built_program, "../")) {
        return BAD_INPUT(error,
                         "--program must be a path inside a commit's tree, such as build/bench");
    }
    self->builds = (worktrees){.command = asked->build != NULL ? asked->build : "true",
                               .program = asked->built_program};
    for (size_t i = 2; i < asked->operands.count; i++) {
        text_list_add(i < asked->operands_before_dashes ? &self->model.globs : &self->model.options,
                      asked->operands.items[i]);
    }
    /* The programs run in their worktrees, and every commit gets the user's own preset file. */
    request adjusted = *asked;
    char *file = NULL;
    if (asked->preset != NULL && preset_is_file(asked->preset)) {
        adjusted.preset = file = realpath(asked->preset, NULL);
        if (file == NULL) {
            return FILE_ERROR(error, "cannot read %s", asked->preset);
        }
    }
    bool ok = choose_race(&adjusted, &self->model, error);
    free(file);
    self->builds.interpreter = ok ? self->model.interpreters.items[0] : NULL;
    return ok && (asked->interpreters.count <= 1 || BAD_INPUT(error, "give --python once"));
}

static bool choose_commits(const request *asked, bisection *self, problem *error) {
    const char *good = asked->operands.items[0];
    const char *bad = asked->operands.items[1];
    if (!commit_resolve(good, &self->good, error) || !commit_resolve(bad, &self->bad, error)) {
        return false;
    }
    if (text_equal(self->good, self->bad)) {
        return BAD_INPUT(error, "%.200s and %.200s are the same commit", good, bad);
    }
    return commit_is_ancestor(self->good, self->bad) ||
           BAD_INPUT(error, "%.200s is not an ancestor of %.200s; %s", good, bad,
                     commit_is_ancestor(self->bad, self->good)
                         ? "name the earlier commit first"
                         : "`git merge-base` gives one, unless the clone is too shallow");
}

static bool present(const bisection *self, size_t format, exit_status *status, problem *error) {
    cJSON *findings = findings_of(self);
    bool saved = true;
    for (size_t i = 0; saved && i < LENGTH(FORMATS); i++) {
        atomic_file file;
        saved = atomic_file_open(&file, self->folder, FORMATS[i].file, error);
        if (saved) {
            FORMATS[i].print(file.stream, findings);
            saved = atomic_files_commit(&file, 1, error);
        }
    }
    FORMATS[format].print(stdout, findings);
    fflush(stdout);
    *status = json_true(findings, "passed") ? EXIT_FINE : EXIT_BAD_CASE;
    cJSON_Delete(findings);
    if (saved) {
        fprintf(stderr, "Saved in %s\n", self->folder);
    }
    return saved;
}

/* Only an interruption keeps the worktrees. */
static bool search(bisection *self, problem *error) {
    fprintf(stderr, "Working in %s. If this is interrupted, the same command resumes it.\n",
            self->folder);
    /* In a git hook this names the user's index, which a new worktree would overwrite. */
    unsetenv("GIT_INDEX_FILE");
    shared_cache_create();
    bool ok = bisection_run(self, error);
    worktrees_remove(&self->builds);
    return ok;
}

static bool bisect(const catalog *suites, const request *asked, exit_status *status,
                   problem *error) {
    (void)suites;
    rules allowed = DEFAULT_RULES;
    bisection work = {.allowed = &allowed,
                      .verdicts = {.allowed = &allowed, .program = asked->program}};
    output_folder out = {.lock = -1};
    char *repository = NULL;
    size_t format = 0;
    bool ok = option_choose("--format", asked->format, FORMAT_NAMES, &format, error) &&
              choose_thresholds(asked, &allowed, error) && read_request(asked, &work, error) &&
              repository_find(&repository, error) && choose_commits(asked, &work, error) &&
              bisection_open_folder(&work, repository, asked->out, asked->resume, &out, error) &&
              search(&work, error) && present(&work, format, status, error);
    output_folder_close(&out);
    free(repository);
    bisection_free(&work);
    rules_free(&allowed);
    return ok;
}

static const option OPTIONS[] = {
    {"--build", "COMMAND", OPTION_TEXT, offsetof(request, build),
     "a shell command that builds a commit, in the root of its tree"},
    {"--program", "PATH", OPTION_TEXT, offsetof(request, built_program),
     "the program that it builds, relative to that root; a script needs no --build"},
    {"--python", "PATH", OPTION_LIST, offsetof(request, interpreters),
     "the interpreter of a script"},
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "for builds and results (default: in ~/.cache/warpmark/bisect)"},
    {"--resume", NULL, OPTION_FLAG, offsetof(request, resume),
     "without --out, also reuse a bisection that has finished"},
    {"--rounds", "N", OPTION_TEXT, offsetof(request, rounds),
     "rounds per commit in each step (default 6)"},
    {"--confirm", "N", OPTION_TEXT, offsetof(request, confirm),
     "rounds for a culprit, and for an unclear step (default 20)"},
    {"--threshold", "PERCENT", OPTION_TEXT, offsetof(request, threshold),
     "the smallest change that counts (default 2)"},
    {"--rules", "FILE.json", OPTION_TEXT, offsetof(request, rules),
     "thresholds by glob; intended slowdowns and renames"},
    {"--format", "FORMAT", OPTION_TEXT, offsetof(request, format),
     "table (default), json, csv or markdown"},
    {0},
};

const command BISECT_COMMAND = {
    "bisect",
    "GOOD BAD [GLOB...]",
    "find the commits that made cases slower",
    "Builds commits of the current git repository in worktrees, and times them in alternating\n"
    "rounds. For each case that is slower at BAD than at GOOD, it finds the commits that slowed\n"
    "it, and confirms each against its parent. It steps over commits that do not build, and the\n"
    "same command resumes it. Exits 1 if a case got slower. The program may be any that `ab`\n"
    "takes; arguments after -- are passed to it.\n\n" SELECTION_HELP,
    {OPTIONS, SELECTION_OPTIONS, SAMPLING_OPTIONS, WORKER_OPTIONS},
    bisect,
};
