/* The check pass: is a variant right, for other inputs too, and does it keep to its buffers? */
#ifndef WORKER_CHECK_H
#define WORKER_CHECK_H

#include "worker/case.h"

/* Once per variant, before its prepare: remembers what the inputs hold. */
void check_before_prepare(wm_case *c);

/* Returns only if all is well. It leaves the inputs as prepare saw them. */
void check_variant(wm_case *c);

/* The shorter check of a trial, whose samples are verified too. */
void check_trial(wm_case *c);

/* After a first call that failed: whether the device, the guards and the inputs are as before. */
void check_no_damage(wm_case *c);

/* One more call, on the inputs that are loaded. */
void check_another_call(wm_case *c);

/* After every call of the pass: says how far the check went, and what it cannot tell. */
void check_finish(wm_case *c);

#endif
