/* The step that a worker is in, as its messages tell, and what a failure there leads to. */
#ifndef DRIVER_RUNNING_STEP_H
#define DRIVER_RUNNING_STEP_H

#include "driver/child.h"

/* A zeroed struct is the state before any message. */
typedef struct running_step {
    char *name;          /* NULL in a variant's steps */
    case_status failing; /* with `failure`, what the step has already reported */
    char *failure;
    check_attempt retry; /* with `inputs`, what a failure now leads to */
    input_variation inputs;
} running_step;

/* Takes any message of the worker. */
void running_step_follow(running_step *self, const cJSON *message);
void running_step_free(running_step *self);

/* For a worker that has died, or has been silent for `timeout` seconds. The caller frees *cause. */
case_status running_step_fault(const running_step *self, const child *worker, double timeout,
                               char **cause);

/* Returns whether the failure leads to another attempt. The first one's reason is kept, in case it
 * turns out to stand. */
bool running_step_retries(const running_step *self, case_result *failed, case_status status,
                          const char *reason);

#endif
