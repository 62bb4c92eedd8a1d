/* A worker: a fresh process that does the check pass, or one round, for the driver. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "core/catalog.h"

/* `arguments` are the descriptors of the job and of the line back, as text. */
bool worker_main(const catalog *suites, int count, char **arguments, problem *error);

#endif
