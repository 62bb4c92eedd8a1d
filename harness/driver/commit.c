#include "driver/commit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "driver/script.h"
#include "support/built.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/git.h"

static void set_commit(run_info *info, const char *commit, const char *unix_time) {
    int64_t seconds = 0;
    info->commit = *commit != '\0' ? text_copy(commit) : NULL;
    if (unix_time != NULL && integer_parse(unix_time, &seconds)) {
        info->commit_date = text_copy(date_at((time_t)seconds).text);
    }
}

/* When a file was last written, in seconds; NaN if it does not exist. */
static double written_at(const char *folder, const char *name) {
    char *path = *name == '/' ? text_copy(name) : text_format("%s/%s", folder, name);
    struct stat status;
    bool found = stat(path, &status) == 0;
    free(path);
    return found ? (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec : NAN;
}

/* The commit that was checked out at a time, or NULL. The reflog has whole seconds, so its file's
 * own time decides for the newest entry. */
static char *checked_out_at(const char *top, double time) {
    char *log = git_first_line(top, GIT_WORDS("rev-parse", "--git-path", "logs/HEAD"));
    bool moved = log != NULL && written_at(top, log) > time;
    free(log);
    if (!moved) {
        return git_first_line(top, GIT_WORDS("rev-parse", "--verify", "HEAD"));
    }
    text_list entries = {0};
    problem unused;
    git_run(top, GIT_WORDS("log", "--walk-reflogs", "--date=unix", "--format=%H %gd"), &entries,
            &unused);
    char *commit = NULL;
    for (size_t i = 1; commit == NULL && i < entries.count; i++) {
        char *rest = entries.items[i];
        const char *name = strsep(&rest, " ");
        const char *brace = rest != NULL ? strchr(rest, '{') : NULL;
        commit = brace != NULL && strtod(brace + 1, NULL) <= time ? text_copy(name) : NULL;
    }
    text_list_free(&entries);
    return commit;
}

static bool was_dirty_at(const char *top, const char *commit, double time) {
    text_list changed = {0};
    problem unused;
    git_run(top, GIT_WORDS("diff", "--name-only", commit, "--"), &changed, &unused);
    bool dirty = false;
    for (size_t i = 0; i < changed.count; i++) {
        dirty |= isinf(time) || written_at(top, changed.items[i]) <= time;
    }
    text_list_free(&changed);
    return dirty;
}

/* For a program with no record: the state of the repository around it when it was linked. A script
 * is as it is now. */
static void infer_commit(run_info *info, const char *program) {
    char *folder = file_folder(program);
    char *top = git_first_line(folder, GIT_WORDS("rev-parse", "--show-toplevel"));
    double linked = this_script() != NULL ? INFINITY : written_at(".", program);
    char *commit = top != NULL ? checked_out_at(top, linked) : NULL;
    if (commit != NULL) {
        char *time = git_first_line(top, GIT_WORDS("log", "-1", "--format=%ct", commit, "--"));
        text_append(&commit, "", "%s", was_dirty_at(top, commit, linked) ? "-dirty" : "");
        set_commit(info, commit, time);
        free(time);
    }
    free(commit);
    free(top);
    free(folder);
}

void describe_commit(run_info *info) {
    const char *given = getenv("WARPMARK_COMMIT");
    const char *program = NULL;
    problem unused;
    if (given != NULL) {
        info->commit = text_copy(given);
    } else if (wm_built_commit != NULL) {
        text_list parts = text_split(wm_built_commit, " ");
        set_commit(info, parts.items[0], parts.count > 1 ? parts.items[1] : NULL);
        text_list_free(&parts);
    } else if (this_program->find_file(&program, &unused)) {
        infer_commit(info, program);
    }
}
