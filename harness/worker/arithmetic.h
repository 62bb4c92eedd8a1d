/* What the check pass measures only for a case whose flops call for it: the ceiling of their kind,
 * and whether the GPU can keep up the case's speed. */
#ifndef WORKER_ARITHMETIC_H
#define WORKER_ARITHMETIC_H

#include "worker/case.h"

/* After cross_check_timers, whose time it uses. */
void measure_arithmetic(wm_case *c);

#endif
