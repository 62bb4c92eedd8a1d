/* A worker process, as the driver holds it. */
#ifndef DRIVER_CHILD_H
#define DRIVER_CHILD_H

#include <sys/types.h>

#include "support/process.h"
#include "worker/protocol.h"

typedef struct child {
    pid_t process;
    process_group group; /* of it and what it starts; none under a profiler */
    int events;          /* the pipe from it */
    char *pending;
    size_t pending_bytes;
    size_t taken_bytes;
    bool closed; /* the pipe, at its other end */
    bool ended;  /* the process; something that it started may still hold the pipe */
    int wait_status;
} child;

bool child_start(child *self, const job *task, problem *error);

/* The next message, or NULL if none comes within `seconds` or before a signal. NULL with `ended`
 * set means that there will be no more. The caller frees the message. */
cJSON *child_receive(child *self, double seconds);

/* What it has sent can still be received, and child_finish is still due. */
void child_kill(const child *self);

/* Gives the process `seconds` to end by itself, then kills it and what it started. Returns whether
 * it ended by itself. */
bool child_finish(child *self, double seconds);

#endif
