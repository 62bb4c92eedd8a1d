/* Finding other values for a point's inputs, which are as valid as the seed's own. */
#ifndef WORKER_VARIATION_H
#define WORKER_VARIATION_H

#include "worker/case.h"

/* Whether setup fills or reads any input that may change, so that only another setup can give
 * other values for it. With `generated`, only those that have a generator count. */
bool variation_needs_setup(const wm_case *c, bool generated);

/* After a setup with other seeds: keeps its values. */
void variation_keep_values(wm_case *other);

/* Takes over those values, if `other` declared the same work and left the same state, and any
 * differ. Returns whether it did. */
bool variation_adopt(wm_case *c, wm_case *other);

/* Lets the generated inputs vary, and if then nothing does, alters the others. Sets c->variation.
 */
void variation_finish(wm_case *c);

#endif
