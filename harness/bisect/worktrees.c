#include "bisect/worktrees.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bisect/commits.h"
#include "support/file.h"
#include "support/git.h"
#include "support/subprocess.h"
#include "support/text_file.h"

/* Each of these is beside a worktree, after its name. */
#define LOG ".log"
#define BUILT ".built"
#define FAILED ".failed"

static char *path_with(const worktrees *self, const char *commit, const char *suffix) {
    return text_format("%s/%s%s", self->folder, commit, suffix);
}

char *worktree_path(const worktrees *self, const char *commit) {
    return path_with(self, commit, "");
}

char *worktree_program(const worktrees *self, const char *commit) {
    return text_format("%s/%s/%s", self->folder, commit, self->program);
}

static bool write_mark(const worktrees *self, const char *commit, const char *suffix,
                       const char *text, problem *error) {
    char *name = text_format("%s%s", commit, suffix);
    char *content = text_as_utf8(text != NULL ? text : "");
    bool ok = file_write(self->folder, name, content, error);
    free(content);
    free(name);
    return ok;
}

static void remove_mark(const worktrees *self, const char *commit, const char *suffix) {
    char *path = path_with(self, commit, suffix);
    unlink(path);
    free(path);
}

static bool remove_worktree(const worktrees *self, const char *commit, problem *error) {
    remove_mark(self, commit, BUILT);
    char *tree = worktree_path(self, commit);
    bool ok = path_remove(tree, error);
    problem not_registered;
    git_run(NULL, GIT_WORDS("worktree", "remove", "--force", "--force", tree), NULL,
            &not_registered);
    free(tree);
    return ok;
}

/* A build tool's last line only says that it stopped, so this quotes the first error. */
static char *describe_failure(subprocess_result *end, const char *log) {
    char *error = strcasestr(end->printed, "error:");
    if (error != NULL) {
        error[strcspn(error, "\n")] = '\0';
    }
    problem reason;
    subprocess_explain(end, "the build", log, EXIT_BAD_INPUT, &reason);
    return text_copy(reason.message);
}

/* Sets *mark to NULL if the build was killed, which says nothing about the commit. */
static bool run_build(const worktrees *self, const char *commit, char **failure, const char **mark,
                      problem *error) {
    char *tree = worktree_path(self, commit);
    char *log = path_with(self, commit, LOG);
    char *program = worktree_program(self, commit);
    text_list words = {0};
    text_list_add_words(&words, (const char *const[]){"sh", "-c", self->command, NULL});
    subprocess_result end;
    bool ok =
        subprocess_run(words, (subprocess_options){tree, log, .own_group = true}, &end, error);
    /* A script that fails to import is like one that does not build. */
    if (ok && subprocess_status(&end) == EXIT_FINE && path_is_script(program)) {
        words = (text_list){0};
        text_list_add_words(&words,
                            (const char *const[]){self->interpreter, program, "--version", NULL});
        free(end.printed);
        ok = subprocess_run(words, (subprocess_options){tree, log, .own_group = true}, &end, error);
    }
    if (ok && subprocess_status(&end) != EXIT_FINE) {
        *failure = describe_failure(&end, log);
    } else if (ok && !file_is_program(program)) {
        *failure =
            text_format("the build made no program %s (its output is in %s)", self->program, log);
    }
    *mark = subprocess_status(&end) < 0 ? NULL : *failure != NULL ? FAILED : BUILT;
    free(end.printed);
    free(program);
    free(log);
    free(tree);
    return ok;
}

/* A build that was interrupted may have left files half written, so it starts from nothing. */
static bool build_afresh(const worktrees *self, const char *commit, char **failure,
                         problem *error) {
    fprintf(stderr, "building %s\n", commit_label(commit).text);
    char *tree = worktree_path(self, commit);
    const char *mark = NULL;
    bool ok = folder_make(self->folder, error) && remove_worktree(self, commit, error) &&
              git_run(NULL, GIT_WORDS("worktree", "add", "--detach", tree, commit), NULL, error) &&
              run_build(self, commit, failure, &mark, error) &&
              (mark == NULL || write_mark(self, commit, mark, *failure, error)) &&
              (*failure == NULL || remove_worktree(self, commit, error));
    free(tree);
    return ok;
}

bool worktree_build(const worktrees *self, const char *commit, char **failure, problem *error) {
    char *failed = path_with(self, commit, FAILED);
    char *built = path_with(self, commit, BUILT);
    char *program = worktree_program(self, commit);
    *failure = NULL;
    bool ok = access(failed, F_OK) == 0 ? file_read(failed, failure, error)
                                        : (access(built, F_OK) == 0 && file_is_program(program)) ||
                                              build_afresh(self, commit, failure, error);
    free(program);
    free(built);
    free(failed);
    return ok;
}

void worktree_forget_failure(const worktrees *self, const char *commit) {
    remove_mark(self, commit, FAILED);
}

void worktrees_remove(const worktrees *self) {
    text_list found = files_matching(self->folder, "*/.git");
    for (size_t i = 0; i < found.count; i++) {
        char *tree = file_folder(found.items[i]);
        problem trouble;
        if (!remove_worktree(self, basename(tree), &trouble)) {
            fprintf(stderr, "%s\n", trouble.message);
        }
        free(tree);
    }
    text_list_free(&found);
}
