/* Starting a session's workers in turn, and waiting for them to exit. */
#ifndef DRIVER_WORKERS_H
#define DRIVER_WORKERS_H

#include "driver/session.h"

/* If the previous worker is still exiting, the new one only initializes CUDA until that has gone.
 * Two workers therefore never have a context, or run a suite's steps, at once. */
bool workers_start(session *self, child *worker, const job *task, problem *error);

/* `done` says that the worker has reported everything. With `overlaps_workers`, it may then still
 * be exiting on return. */
void workers_finish(session *self, child *worker, bool done);

bool workers_are_exiting(const session *self);
void workers_wait_for_exit(session *self);

#endif
