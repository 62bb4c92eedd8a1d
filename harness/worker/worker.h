/* A worker: a fresh process that does the check pass, or one round, for the driver. */
#ifndef WORKER_WORKER_H
#define WORKER_WORKER_H

#include "worker/protocol.h"

/* Reports through the outbox. Returns false if it stopped at a failed case, which may have damaged
 * the process. */
bool worker_do_job(const job *task);

/* `arguments` are the descriptors of the job and of the line back, as text. */
bool worker_main(const catalog *suites, int count, char **arguments, problem *error);

#endif
