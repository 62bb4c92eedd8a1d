/* The driver: takes a run through its check pass and rounds, each in fresh workers. It works from
 * what the run still lacks, so starting a run, going on after a fault and resuming are one thing.
 * It never touches CUDA itself. */
#ifndef DRIVER_SESSION_H
#define DRIVER_SESSION_H

#include "driver/conditions.h"
#include "driver/progress.h"
#include "worker/protocol.h"

typedef struct session {
    const catalog *suites;
    run *results;
    settings options;   /* with no rounds, it only checks */
    const char *folder; /* NULL to save nothing */
    bool require_gpu;
    bool in_process;    /* no workers, so no timeout, and a failed case ends it */
    int captured_calls; /* with in_process */

    /* The session's own. */
    progress progress;
    conditions conditions;
    bool monitor_tried;
    double next_save;
} session;

/* Returns true also where cases failed, or a signal cut the run short. */
bool session_run(session *self, problem *error);

/* Saves the run if it has a folder and has got as far as meeting its first worker. */
bool session_save(session *self, problem *error);

/* Runs one worker on a job, and takes in whatever it finishes. */
bool session_supervise(session *self, const job *task, problem *error);

#endif
