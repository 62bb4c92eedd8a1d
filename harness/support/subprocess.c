#include "support/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/fork_server.h"
#include "support/memory.h"
#include "support/process.h"

enum { MAX_PRINTED = 1 << 16 };

/* Returns 0 or an errno value. */
static int read_printed(int log, off_t start, bool whole, subprocess_result *end) {
    off_t size = lseek(log, 0, SEEK_END);
    start = !whole && size - start > MAX_PRINTED ? size - MAX_PRINTED : start;
    size_t bytes = size > start ? (size_t)(size - start) : 0;
    free(end->printed);
    end->printed = allocate(bytes + 1, 1);
    return pread(log, end->printed, bytes, start) < 0 ? errno : 0;
}

/* Returns 0 or an errno value. */
static int run_into(const text_list *words, subprocess_options how, int log,
                    subprocess_result *end) {
    process_group group = {0};
    int failure = how.own_group ? process_group_create(&group) : 0;
    if (failure != 0) {
        return failure;
    }
    pid_t process = 0;
    off_t start = lseek(log, 0, SEEK_END);
    failure = process_start_in_group(
        (const char *const *)words->items, how.folder,
        (process_streams){NO_STREAM, log, how.hide_errors ? NO_STREAM : log}, group.id, &process);
    if (failure == 0 && how.timeout > 0) {
        wait_limit limit = {.seconds = how.timeout, .pause_us = 10000};
        end->timed_out = !process_finish(process, limit, &end->wait_status);
    } else if (failure == 0) {
        end->wait_status = process_wait(process);
    }
    if (how.own_group) {
        process_group_kill(&group);
    }
    return failure != 0 ? failure : read_printed(log, start, how.whole_output, end);
}

static int serve_into(const text_list *words, subprocess_options how, int log,
                      subprocess_result *end) {
    off_t start = lseek(log, 0, SEEK_END);
    int failure =
        fork_server_run(how.server, (const char *const *)words->items + 1, log, &end->wait_status);
    return failure != 0 ? failure : read_printed(log, start, how.whole_output, end);
}

bool subprocess_run(text_list words, subprocess_options how, subprocess_result *end,
                    problem *error) {
    const char *log = how.log;
    *APPEND(words.items, words.count) = NULL;
    *end = (subprocess_result){.printed = text_copy("")};
    int output =
        log != NULL ? open(log, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : process_input("");
    bool ok = output >= 0 || FILE_ERROR(error, "cannot write %s", log != NULL ? log : "a log");
    if (ok) {
        int failure = (how.server != NULL ? serve_into : run_into)(&words, how, output, end);
        close(output);
        ok = failure == 0 ||
             BAD_INPUT(error, "cannot run %s: %s", words.items[0], strerror(failure));
    }
    text_list_free(&words);
    return ok;
}

int subprocess_status(const subprocess_result *self) {
    return WIFEXITED(self->wait_status) ? WEXITSTATUS(self->wait_status) : -1;
}

const char *subprocess_last_line(subprocess_result *self) {
    char *text = text_trim(self->printed);
    const char *last_break = strrchr(text, '\n');
    return last_break != NULL ? last_break + 1 : *text != '\0' ? text : "nothing";
}

void subprocess_explain(subprocess_result *self, const char *program, const char *log,
                        exit_status status, problem *error) {
    char *how =
        self->timed_out ? text_copy("ran past --timeout") : process_describe_end(self->wait_status);
    problem_set(error, status, "%s %s, after printing: %.1000s (the rest is in %s)", program, how,
                subprocess_last_line(self), log);
    free(how);
}
