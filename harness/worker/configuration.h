/* The values of the running variant's parameters. */
#ifndef WORKER_CONFIGURATION_H
#define WORKER_CONFIGURATION_H

#include "worker/case.h"

/* Before prepare: replaces the defaults by the configuration that the driver chose. Skips the case
 * if that is not valid at this point. */
void configuration_choose(wm_case *c);

#endif
