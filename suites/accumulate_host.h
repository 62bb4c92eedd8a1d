/* Accumulation along rays on the host, in double. */
#ifndef SUITES_ACCUMULATE_HOST_H
#define SUITES_ACCUMULATE_HOST_H

#include "accumulate/accumulate.h"

/* The job's arrays are in host memory. It reads the rays by start and count. */
void accumulate_on_host(const wmk_accumulate_job *job);

#endif
