/* The kernels of a variant whose source NVRTC compiles. */
#ifndef WORKER_SOURCE_KERNELS_H
#define WORKER_SOURCE_KERNELS_H

#include "worker/case.h"

/* Before prepare: loads the code for the variant's configuration, if it has a source. */
void source_kernels_load(wm_case *c);

#endif
