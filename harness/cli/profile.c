#include <inttypes.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/selection_options.h"
#include "cli/tuned_options.h"
#include "device/ranges.h"
#include "driver/output_folder.h"
#include "driver/passes.h"
#include "driver/program.h"
#include "nsight/capture.h"
#include "nsight/search.h"
#include "report/markup.h"
#include "report/profile_table.h"
#include "results/summary.h"
#include "support/built.h"
#include "support/hash.h"

enum { TIMELINE_CALLS = 10, MAX_CALLS = 100000, MAX_STEM_LENGTH = 180 };

typedef struct profiling {
    nsight tool;
    session work;
    int calls;
    const text_list *tables; /* of --tuned */
} profiling;

/* A file name stem for a case id. The caller frees it. */
static char *stem_of(const char *id) {
    char *stem = strlen(id) <= MAX_STEM_LENGTH ? text_copy(id)
                                               : text_format("%.*s-%s", MAX_STEM_LENGTH, id,
                                                             hash_label(hash_text(0, id)).text);
    for (char *slash = stem; (slash = strchr(slash, '/')) != NULL;) {
        *slash = '_';
    }
    return stem;
}

static bool capture(const profiling *self, const char *id, const char *stem, problem *error) {
    text_list words = {0};
    if (!this_program->add_command(&words, error)) {
        return false;
    }
    text_list_add_words(&words, (const char *const[]){"profile", "--tool=none", id, NULL});
    text_list_take(&words, text_format("--calls=%d", self->calls));
    text_list_take(&words, text_format("--device=%" PRId64, self->work.options.device));
    text_list_take(&words, text_format("--seed=%" PRId64, self->work.options.seed));
    for (size_t i = 0; i < self->tables->count; i++) {
        text_list_take(&words, text_format("--tuned=%s", self->tables->items[i]));
    }
    bool ok = nsight_capture(&self->tool, &words, stem, error);
    text_list_free(&words);
    return ok;
}

static bool summarize(const profiling *self, const case_result *each, const char *stem,
                      problem *error) {
    char *path = text_format("%s/%s", self->tool.folder, stem);
    profile seen = {0};
    bool ok =
        nsight_summarize(&self->tool, stem, error) &&
        (self->tool.tool == TOOL_NSYS ? profile_read_nsys : profile_read_ncu)(path, &seen, error);
    const char *const outer[] = {CAPTURE_RANGE, each->suite, each->id, "measure", NULL};
    text_list hidden = {0};
    for (const char *const *name = outer; *name != NULL; name++) {
        text_list_take(&hidden, text_format(RANGE_DOMAIN ":%s", *name));
    }
    if (ok) {
        print_profile(stdout, &seen, self->calls, &hidden);
    }
    text_list_free(&hidden);
    profile_free(&seen);
    free(path);
    return ok;
}

static bool profile_case(const profiling *self, const case_result *each, problem *error) {
    const char *tool = TOOL_NAMES[self->tool.tool];
    char *stem = stem_of(each->id);
    char *report = nsight_report_path(&self->tool, stem);
    char *quoted = text_for_shell(report);
    fprintf(stderr, "%s: %s\n", tool, each->id);
    bool ok = (access(report, F_OK) != 0 ||
               BAD_INPUT(error, "%s exists; choose another --out", report)) &&
              capture(self, each->id, stem, error);
    if (ok) {
        const char *card = each->runs_on == ON_GPU ? self->work.results->info.gpu.name : "the CPU";
        printf("%s\nOne call on %s, as the mean of %d under %s:\n", each->id, card, self->calls,
               tool);
        ok = summarize(self, each, stem, error);
        printf("\nTo open it: %s-ui %s\n\n", tool, quoted);
        fflush(stdout);
    }
    free(quoted);
    free(report);
    free(stem);
    return ok;
}

/* Why the case cannot be profiled, or NULL if it can. */
static const char *obstacle_of(const profiling *self, const case_result *each) {
    if (each->status != STATUS_OK) {
        return each->note != NULL ? each->note : STATUS_NAMES[each->status];
    }
    return self->tool.tool == TOOL_NCU && each->runs_on == ON_HOST ? "ncu profiles only kernels"
                                                                   : NULL;
}

static bool profile_cases(const profiling *self, problem *error) {
    const run *checked = self->work.results;
    size_t done = 0;
    for (size_t i = 0; i < checked->cases.count; i++) {
        const case_result *each = checked->cases.items[i];
        const char *obstacle = obstacle_of(self, each);
        if (obstacle != NULL) {
            char *line = text_format("%s is left out: %s", each->id, obstacle);
            print_line(stderr, "", line);
            free(line);
        } else if (self->tool.tool != TOOL_NONE && !profile_case(self, each, error)) {
            return false;
        }
        done += obstacle == NULL;
    }
    if (done == 0) {
        problem_set(error,
                    run_has_failure(checked)         ? EXIT_BAD_CASE
                    : checked->info.gpu.name == NULL ? EXIT_LACKING
                                                     : EXIT_BAD_INPUT,
                    "no selected case can be profiled");
    }
    return done > 0;
}

/* The part that runs under the profiler: one round in this process, whose calls are captured. */
static bool make_calls(profiling *self, problem *error) {
    self->work.options.rounds = 1;
    self->work.options.cache = CACHE_HOT;
    self->work.captured_calls = self->calls;
    return session_run(&self->work, error) && profile_cases(self, error);
}

static bool read_request(profiling *self, request *asked, problem *error) {
    for (size_t i = asked->operands_before_dashes; i < asked->operands.count; i++) {
        text_list_add(&self->tool.options, asked->operands.items[i]);
    }
    asked->operands.count = asked->operands_before_dashes;
    size_t tool = 0;
    bool ok = option_choose("--tool", asked->tool, TOOL_NAMES, &tool, error);
    self->tool.tool = (nsight_tool)tool;
    self->calls = tool == TOOL_NCU ? 1 : TIMELINE_CALLS;
    asked->in_process = tool == TOOL_NONE;
    return ok && option_count("--calls", asked->calls, 1, MAX_CALLS, &self->calls, error) &&
           (asked->operands.count > 0 || asked->preset != NULL ||
            BAD_INPUT(error, "name the case to profile; `list` prints the ids"));
}

/* An invalid selection is reported before a missing tool. */
static bool find_tool(profiling *self, const request *asked, problem *error) {
    plan cases = {0};
    settings unused = DEFAULT_SETTINGS;
    bool ok = choose_cases(self->work.suites, asked, &cases, &unused, error);
    plan_free(&cases);
    return ok &&
           (*wm_built.toolkit != '\0' ||
            LACKING(error, "this program was built without CUDA, and so without NVTX")) &&
           nsight_find(TOOL_NAMES[self->tool.tool], asked->tool_path, &self->tool.path, error);
}

static bool profile_selection(const catalog *suites, const request *whole, exit_status *status,
                              problem *error) {
    request asked = *whole;
    profiling self = {.tables = &whole->tuned};
    run results = {0};
    output_folder out = {.lock = -1};
    bool ok = read_request(&self, &asked, error);
    self.work = choose_session(suites, &asked, &results);
    if (ok && self.tool.tool == TOOL_NONE) {
        ok = check_chosen(&self.work, &asked, error) && make_calls(&self, error);
    } else if (ok) {
        ok = find_tool(&self, &asked, error) && output_folder_open(&out, asked.out, false, error) &&
             check_chosen(&self.work, &asked, error);
        self.tool.folder = out.path;
        ok = ok && profile_cases(&self, error);
    }
    *status = run_has_failure(&results) ? EXIT_BAD_CASE : EXIT_FINE;
    output_folder_close(&out);
    run_free(&results);
    text_list_free(&self.tool.options);
    free(self.tool.path);
    return ok;
}

static const option OPTIONS[] = {
    {"--tool", "nsys|ncu|none", OPTION_TEXT, offsetof(request, tool),
     "Nsight Systems (default), Nsight Compute, or no profiler"},
    {"--tool-path", "PATH", OPTION_TEXT, offsetof(request, tool_path),
     "the tool, or the folder that it is installed in"},
    {"--calls", "N", OPTION_TEXT, offsetof(request, calls),
     "calls to capture (default 10, or 1 for ncu)"},
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "output folder (default: a new one in results/local)"},
    {0},
};

const command PROFILE_COMMAND = {
    "profile",
    "GLOB...",
    "capture cases under Nsight Systems or Nsight Compute",
    "Checks each selected case, warms it up, and captures a few calls in one report per case.\n"
    "Prints the time by range and by kernel. Arguments after -- are passed to the tool. With\n"
    "--tool none, it makes the calls in this process, inside the NVTX range `capture`, for a\n"
    "profiler that you start yourself.\n\n" GLOB_HELP,
    {SELECTION_OPTIONS, OPTIONS, TUNED_OPTIONS, WORKER_OPTIONS},
    profile_selection,
};
