/* What a call consists of: kernels, copies, allocations, waits, phases and memory. */
#ifndef WORKER_INSPECT_H
#define WORKER_INSPECT_H

#include "worker/case.h"

/* After the check: fills the variant's result, and finds out whether it can run behind the gate. */
void inspect_variant(wm_case *c);

#endif
