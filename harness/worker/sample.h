/* Timing a variant for one round. */
#ifndef WORKER_SAMPLE_H
#define WORKER_SAMPLE_H

#include "worker/case.h"

/* Adds the round's samples to the variant's result. Where the gate turns out not to hold, it adds
 * none and marks the result as not gated. */
void sample_variant(wm_case *c);

/* Whether a call can queue all its work while the gate is closed. */
bool gate_holds(wm_case *c);

#endif
