/* The check pass: is a variant right, and does it keep to its buffers? */
#ifndef WORKER_CHECK_H
#define WORKER_CHECK_H

#include "worker/case.h"

/* Once a point, after setup. */
void check_run_reference(wm_case *c);

/* Once a variant, before its prepare: remembers what the inputs hold. */
void check_note_inputs(wm_case *c);

/* Calls the variant twice, and returns only if all is well. */
void check_variant(wm_case *c);

#endif
