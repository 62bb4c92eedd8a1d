/* A counting pass: what one call does, by one of CUPTI's ways to count. It verifies nothing, and
 * none of its times is reported. */
#ifndef WORKER_COUNT_H
#define WORKER_COUNT_H

#include "worker/case.h"

/* Opens the GPU, and starts the job's way to count. */
bool count_open(const job *task, problem *error);

void count_variant(wm_case *c);

#endif
