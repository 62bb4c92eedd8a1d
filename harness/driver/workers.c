#include "driver/workers.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "driver/interrupt.h"

/* For the exit handlers of a worker that has reported everything, or for a profiler's report. */
static const double EXIT_SECONDS = 2;
static const double PROFILED_EXIT_SECONDS = 120;

/* A program that hangs on exit does so in every worker, so only the first is waited for. */
static void wait_for(session *self, child *worker, bool done) {
    bool waits = done && !self->exit_hangs;
    double seconds = self->results->info.profiled_by != NULL ? PROFILED_EXIT_SECONDS : EXIT_SECONDS;
    if (!child_finish(worker, waits ? seconds : 0) && waits && !interrupted()) {
        self->exit_hangs = true;
        progress_say(&self->progress,
                     "a worker did not exit within %g s of its last case; workers are now killed "
                     "once they have reported",
                     seconds);
    }
}

bool workers_are_exiting(const session *self) {
    return self->exiting.process != 0;
}

void workers_wait_for_exit(session *self) {
    if (workers_are_exiting(self)) {
        wait_for(self, &self->exiting, true);
        self->exiting = (child){0};
    }
}

void workers_finish(session *self, child *worker, bool done) {
    if (done && self->overlaps_workers) {
        self->exiting = *worker;
    } else {
        wait_for(self, worker, done);
    }
}

bool workers_start(session *self, child *worker, const job *task, problem *error) {
    if (!workers_are_exiting(self)) {
        return child_start(worker, task, error);
    }
    job waiting = *task;
    waiting.start_event = eventfd(0, 0);
    if (waiting.start_event < 0) {
        return LACKING(error, "cannot start a worker: %s", strerror(errno));
    }
    bool ok = child_start(worker, &waiting, error);
    workers_wait_for_exit(self);
    if (ok) {
        suspend_with_group(worker->group.id);
        eventfd_write(waiting.start_event, 1);
    }
    close(waiting.start_event);
    return ok;
}
