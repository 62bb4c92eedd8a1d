/* One pass over the cases that lack it, as jobs for as many workers as it takes. */
#ifndef DRIVER_ONE_PASS_H
#define DRIVER_ONE_PASS_H

#include "driver/session.h"

bool session_run_pass(session *self, int round, problem *error);

#endif
