/* The driver's side of worker/requests.h: measures one configuration at a time. It keeps a worker
 * for as long as that is healthy and suits the next measurement, and otherwise starts another. */
#ifndef TUNER_TRIAL_WORKER_H
#define TUNER_TRIAL_WORKER_H

#include "driver/child.h"
#include "driver/conditions.h"

typedef struct measurement {
    const point *at;
    size_t variant;
    pass_kind pass;
    int round; /* each has a fresh worker */
    bool ungated;
    double cutoff_ns;
    double timeout;
} measurement;

typedef struct trial_worker {
    settings options;
    uint64_t cache_key;
    conditions conditions; /* of the GPU, since the caller last reset them */

    /* Of the latest measurement. */
    bool reached_variant; /* if not, its status is that of the point's setup or reference */
    double seconds;       /* from there on */

    char *purpose; /* what the running worker was started for, or NULL if there is none */
    child process;
    int requests;
    int errors_in_a_row;
    bool has_gpu;
    double next_reading;
} trial_worker;

/* `known` has the case's id, its parameters and what a check found, and takes in the result. A
 * crash or a timeout is a status there. After a signal, it is left as it was. */
bool trial_worker_measure(trial_worker *self, const measurement *wanted, case_result *known,
                          problem *error);

void trial_worker_stop(trial_worker *self);

/* Copies what steers a worker. */
void case_copy_steering(case_result *target, const case_result *source);

#endif
