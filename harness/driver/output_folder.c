#include "driver/output_folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "driver/script.h"
#include "results/store.h"
#include "support/file.h"

static const char LOCAL_RUNS[] = "results/local";

static bool make_dated_folder(output_folder *self, problem *error) {
    if (!folder_make(LOCAL_RUNS, error)) {
        return false;
    }
    char date[32];
    time_t now = time(NULL);
    strftime(date, sizeof date, "%Y%m%d-%H%M%S", localtime(&now));
    self->path = text_format("%s/%s", LOCAL_RUNS, date);
    for (int attempt = 2; mkdir(self->path, 0777) != 0; attempt++) {
        if (errno != EEXIST) {
            return FILE_ERROR(error, "cannot make the folder %s", self->path);
        }
        free(self->path);
        self->path = text_format("%s/%s-%d", LOCAL_RUNS, date, attempt);
    }
    return true;
}

static bool open_and_lock(output_folder *self, const char *path, bool resume, problem *error) {
    *self = (output_folder){.lock = -1, .created = path == NULL || !file_exists(path, ".")};
    text_replace(&self->path, path);
    if (!(path != NULL ? folder_make(path, error) : make_dated_folder(self, error))) {
        return false;
    }
    self->lock = open(self->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->lock < 0 || access(self->path, W_OK) != 0) {
        return FILE_ERROR(error, "cannot write to %s", self->path);
    }
    if (flock(self->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        self->created = false;
        return BAD_INPUT(error, "another run is writing to %s", self->path);
    }
    if (file_exists(self->path, "base.log") || file_exists(self->path, "trials/1.log") ||
        file_exists(self->path, RACE_FILE)) {
        return BAD_INPUT(error, "%s already holds a race; choose another --out", self->path);
    }
    if (folder_holds_run(self->path) && !(resume && file_exists(self->path, "run.json"))) {
        return BAD_INPUT(error, "%s already holds a run; choose another --out%s", self->path,
                         resume ? "" : ", or add --resume to finish that run");
    }
    return true;
}

bool output_folder_open(output_folder *self, const char *path, bool resume, problem *error) {
    return open_and_lock(self, path, resume, error) &&
           (!file_exists(self->path, JOURNAL_FILE) ||
            BAD_INPUT(error, "%s already holds a tuning; choose another --out", self->path));
}

bool output_folder_open_for_tuning(output_folder *self, const char *path, problem *error) {
    return open_and_lock(self, path, false, error);
}

void output_folder_close(output_folder *self) {
    if (self->created && self->path != NULL) {
        rmdir(self->path);
    }
    if (self->lock >= 0) {
        close(self->lock);
    }
    free(self->path);
}

static bool require_same(const run *stored, const run *wanted, const record_member *fact,
                         problem *error) {
    char *earlier = member_text(fact, &stored->info);
    char *now = member_text(fact, &wanted->info);
    bool same = text_equal(earlier, now);
    free(earlier);
    free(now);
    return same || BAD_INPUT(error, "it began with a different \"%s\"", fact->key);
}

bool run_can_resume(const run *stored, const run *wanted, bool compare_cases, problem *error) {
    if (stored->info.parts.count > 0 && stored->info.devices == NULL) {
        return BAD_INPUT(error, "it was merged; resume its parts, and merge them again");
    }
    if (!text_equal(stored->info.program_fingerprint, wanted->info.program_fingerprint)) {
        return BAD_INPUT(error, "it began with another program, or another build of this one%s",
                         this_script() != NULL ? ", or with other options of the script" : "");
    }
    for (EACH_MEMBER(fact, &RUN_INFO)) {
        if ((fact->uses & INFO_RESUME) != 0 && !require_same(stored, wanted, fact, error)) {
            return false;
        }
    }
    if (wanted->info.rounds < stored->info.rounds) {
        return BAD_INPUT(error, "it began with more \"rounds\"; they can only be added to");
    }
    bool same = stored->cases.count == wanted->cases.count;
    for (size_t i = 0; same && i < wanted->cases.count; i++) {
        same = run_find(stored, wanted->cases.items[i]->id) != NULL;
    }
    return same || !compare_cases ||
           BAD_INPUT(error, "it began with other cases; leave the selection out to finish those");
}
