/* Timing a variant for one round. */
#ifndef WORKER_SAMPLE_H
#define WORKER_SAMPLE_H

#include "worker/case.h"

/* A few verified calls. Returns how long the fastest took by the host's clock, in nanoseconds. */
double warm_up(wm_case *c);

/* Adds the round's samples to the variant's result, and verifies each call. Where the gate turns
 * out not to hold, it adds none and marks the result as not gated. */
void sample_variant(wm_case *c);

/* Takes samples for this long, however stable they are. Returns false, with none, if the gate does
 * not hold. */
bool sample_for(wm_case *c, double seconds);

#endif
