#include "driver/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "device/profiler.h"
#include "driver/interrupt.h"
#include "driver/program.h"
#include "support/memory.h"

enum { READ_BYTES = 65536, POLL_MICROSECONDS = 500, CLEAN_UP_SECONDS = 1 };

static int job_descriptor(const job *task) {
    cJSON *object = job_to_json(task);
    char *text = must_have(cJSON_PrintUnformatted(object));
    int descriptor = process_input(text);
    free(text);
    cJSON_Delete(object);
    return descriptor;
}

static bool start_process(child *self, const job *task, problem *error) {
    int ends[2];
    if (pipe(ends) != 0) {
        return LACKING(error, "cannot start a worker: %s", strerror(errno));
    }
    self->events = ends[0];
    fcntl(self->events, F_SETFD, FD_CLOEXEC);
    int job_input = job_descriptor(task);
    bool ok = (job_input >= 0 || LACKING(error, "cannot start a worker: %s", strerror(errno))) &&
              this_program->start_worker(job_input, ends[1], self->group.id, &self->process, error);
    if (job_input >= 0) {
        close(job_input);
    }
    close(ends[1]);
    if (!ok) {
        close(self->events);
    }
    return ok;
}

static void end_group(child *self) {
    if (self->group.id > 0) {
        suspend_with_group(0);
        process_group_terminate(
            &self->group, (wait_limit){.seconds = CLEAN_UP_SECONDS, .pause_us = POLL_MICROSECONDS});
    }
}

/* A profiler may run processes of its own under the worker, which must finish. The group comes
 * first, so that its leader does not hold the worker's pipe. */
bool child_start(child *self, const job *task, problem *error) {
    *self = (child){0};
    int failure = profiler_name() == NULL ? process_group_create(&self->group) : 0;
    if (failure != 0) {
        return LACKING(error, "cannot start a worker: %s", strerror(failure));
    }
    if (!start_process(self, task, error)) {
        end_group(self);
        return false;
    }
    suspend_with_group(self->group.id);
    return true;
}

static char *take_line(child *self) {
    size_t left = self->pending_bytes - self->taken_bytes;
    char *start = left > 0 ? self->pending + self->taken_bytes : NULL;
    char *end = left > 0 ? memchr(start, '\n', left) : NULL;
    if (end == NULL) {
        return NULL;
    }
    *end = '\0';
    self->taken_bytes += (size_t)(end - start) + 1;
    return start;
}

static bool read_more(child *self, double seconds) {
    /* A worker closes its pipe just before it ends, so that is only a short wait. */
    struct pollfd waiting = {.fd = self->closed ? -1 : self->events, .events = POLLIN};
    if (poll(&waiting, 1, self->ended ? 0 : self->closed ? 1 : (int)(1e3 * seconds)) <= 0) {
        return false;
    }
    self->pending = must_have(realloc(self->pending, self->pending_bytes + READ_BYTES));
    self->pending_bytes -= self->taken_bytes;
    memmove(self->pending, self->pending + self->taken_bytes, self->pending_bytes);
    self->taken_bytes = 0;
    ssize_t bytes = read(self->events, self->pending + self->pending_bytes, READ_BYTES);
    self->closed = bytes <= 0;
    self->pending_bytes += bytes > 0 ? (size_t)bytes : 0;
    return bytes > 0;
}

/* Returns true only the first time that it finds the process ended. */
static bool notice_end(child *self) {
    bool was_running = !self->ended;
    self->ended = self->ended || waitpid(self->process, &self->wait_status, WNOHANG) != 0;
    return was_running && self->ended;
}

/* It reads once more after the end, for what the worker sent just before. */
cJSON *child_receive(child *self, double seconds) {
    cJSON *message = NULL;
    do {
        for (char *line; message == NULL && (line = take_line(self)) != NULL;) {
            message = cJSON_Parse(line);
        }
    } while (message == NULL && (read_more(self, seconds) || notice_end(self)));
    return message;
}

void child_kill(const child *self) {
    if (!self->ended) {
        kill(self->process, SIGKILL);
    }
}

bool child_finish(child *self, double seconds) {
    close(self->events);
    free(self->pending);
    wait_limit limit = {seconds, POLL_MICROSECONDS, interrupted};
    bool ended = self->ended || process_finish(self->process, limit, &self->wait_status);
    end_group(self);
    return ended;
}
