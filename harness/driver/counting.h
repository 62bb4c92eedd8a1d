/* The counting passes of a run. They work on a copy of its cases, so that nothing in them can
 * change a case's status or time. */
#ifndef DRIVER_COUNTING_H
#define DRIVER_COUNTING_H

#include "driver/session.h"

/* Fails only if the GPU has no counter of a name that the session asks for. */
bool session_check_counters(const session *self, problem *error);

/* If the session counts, does so for the GPU cases that have a time and lack their counts, and
 * saves the run. What cannot be counted is said in the run's counting_note, and is no failure. */
bool session_count(session *self, problem *error);

#endif
