/* The driver: takes a run through its check pass and rounds, each in fresh workers. It works from
 * what the run still lacks, so starting a run, going on after a fault and resuming are one thing.
 * It never touches CUDA itself. */
#ifndef DRIVER_PASSES_H
#define DRIVER_PASSES_H

#include "driver/session.h"

/* Returns true also where cases failed, or a signal cut the run short. */
bool session_run(session *self, problem *error);

#endif
