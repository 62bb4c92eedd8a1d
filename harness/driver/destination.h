/* The folder that a run goes to: never one that holds another run, or that another is using. */
#ifndef DRIVER_DESTINATION_H
#define DRIVER_DESTINATION_H

#include "results/run.h"

typedef struct destination {
    char *path;
    int lock;
    bool created;
} destination;

/* With no path, makes a new folder under results/local. Call destination_close afterwards,
 * whether or not this succeeds. */
bool destination_open(destination *self, const char *path, bool resume, problem *error);

/* Removes a folder that was made for a run and stayed empty. */
void destination_close(destination *self);

/* Checks that `stored` is what `wanted` would become: the same program and, where
 * `compare_cases`, the same cases; and the same settings, but for more rounds. */
bool run_can_resume(const run *stored, const run *wanted, bool compare_cases, problem *error);

#endif
