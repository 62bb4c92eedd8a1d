#include "ab/program.h"

#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/memory.h"
#include "support/shared_cache.h"
#include "support/subprocess.h"

static bool ask(const ab_program *self, const char *option, subprocess_result *answer,
                problem *error) {
    text_list words = {0};
    text_list_add(&words, self->path);
    text_list_add(&words, option);
    free(answer->printed);
    return subprocess_run(words, (subprocess_options){self->folder, .own_group = true}, answer,
                          error);
}

static bool start_server(const ab_program *self, problem *error) {
    text_list words = {0};
    text_list_add_words(&words, (const char *const[]){self->interpreter, self->path, NULL});
    return fork_server_start(self->server, words, self->folder, error);
}

/* The server's forks share their references through a cache that must exist before it. */
static bool start_script(ab_program *self, const char *path, problem *error) {
    self->path = text_copy(path);
    self->built_on = BY_WARPMARK;
    self->server = allocate(1, sizeof *self->server);
    shared_cache_create();
    return start_server(self, error);
}

void ab_program_free(ab_program *self) {
    if (self->server != NULL) {
        fork_server_stop(self->server);
    }
    free(self->server);
    free(self->path);
}

/* Tries --help first, because Google Benchmark may respond to --version by running every
 * benchmark. */
bool ab_program_identify(ab_program *self, const char *path, problem *error) {
    if (path_is_script(path)) {
        return start_script(self, path, error);
    }
    bool is_here = strchr(path, '/') == NULL && file_is_program(path);
    self->path = text_format("%s%s", is_here ? "./" : "", path);
    subprocess_result answer = {0};
    bool ok = ask(self, "--help", &answer, error);
    self->built_on = BY_GBENCH;
    if (ok && strstr(answer.printed, "--benchmark_out") == NULL) {
        ok = ask(self, "--version", &answer, error);
        self->built_on = strstr(answer.printed, "NVBench") != NULL ? BY_NVBENCH : BY_WARPMARK;
    }
    if (ok && self->built_on == BY_WARPMARK &&
        !text_starts_with(subprocess_last_line(&answer), "warpmark ")) {
        ok = BAD_INPUT(error,
                       "%s is not a program of warpmark, Google Benchmark or nvbench; to --version "
                       "it says: %.300s",
                       path, subprocess_last_line(&answer));
    }
    free(answer.printed);
    return ok;
}

char *ab_program_query(const ab_program *self, text_list arguments) {
    text_list words = {0};
    text_list_add(&words, self->path);
    text_list_add_all(&words, &arguments);
    text_list_free(&arguments);
    subprocess_options how = {self->folder, .whole_output = true, .own_group = true,
                              .server = self->server};
    subprocess_result answer;
    problem unused;
    if (!subprocess_run(words, how, &answer, &unused) || subprocess_status(&answer) != EXIT_FINE) {
        text_replace(&answer.printed, NULL);
    }
    return answer.printed;
}

bool ab_program_accepts(const ab_program *self, const text_list *selection) {
    text_list words = {0};
    text_list_add(&words, "list");
    text_list_add_all(&words, selection);
    char *listed = ab_program_query(self, words);
    bool accepted = listed != NULL;
    free(listed);
    return accepted;
}

static text_list command_for(const invocation *self, const ab_program *program, int round) {
    text_list words = {0};
    text_list_add(&words, program->path);
    if (program->built_on == BY_WARPMARK) {
        text_list_add(&words, "run");
        text_list_add(&words, "--no-charts");
        text_list_add(&words, "--resume");
        text_list_take(&words, text_format("--out=%s", self->folder));
        text_list_take(&words, text_format("--rounds=%d", round));
    } else if (program->built_on == BY_GBENCH) {
        text_list_add(&words, "--benchmark_out_format=json");
        text_list_take(&words,
                       text_format("--benchmark_out=%s/round-%d.json", self->folder, round));
    } else {
        text_list_add(&words, "--json");
        text_list_take(&words, text_format("%s/round-%d.json", self->folder, round));
    }
    text_list_add_all(&words, &self->options);
    text_list_add_all(&words, &self->selection);
    return words;
}

/* A warpmark program records its failed cases in its run, where they are judged later. A new
 * program that crashes fails the regression check. */
static bool check_exit_status(const ab_program *program, subprocess_result end, const char *log,
                              problem *error) {
    int code = subprocess_status(&end);
    bool ours = program->built_on == BY_WARPMARK;
    if (code == EXIT_FINE || (ours && code == EXIT_BAD_CASE)) {
        return true;
    }
    bool refused = ours && (code == EXIT_BAD_INPUT || code == EXIT_LACKING);
    subprocess_explain(&end, program->path, log,
                       refused            ? (exit_status)code
                       : program->is_base ? EXIT_BAD_INPUT
                                          : EXIT_BAD_CASE,
                       error);
    return false;
}

bool invocation_take_round(const invocation *self, const ab_program *program, int round,
                           problem *error) {
    if (self->imports_each_round && program->server != NULL) {
        fork_server_stop(program->server);
        if (!start_server(program, error)) {
            return false;
        }
    }
    char *log = text_format("%s.log", self->folder);
    subprocess_result end = {0};
    subprocess_options how = {program->folder, log, self->timeout, .own_group = true,
                              .server = program->server};
    bool ok = subprocess_run(command_for(self, program, round), how, &end, error) &&
              check_exit_status(program, end, log, error);
    free(end.printed);
    free(log);
    return ok;
}

void invocation_free(invocation *self) {
    free(self->folder);
    text_list_free(&self->options);
    text_list_free(&self->selection);
}
