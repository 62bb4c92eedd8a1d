/* What the three ways of counting share. */
#ifndef DEVICE_CUPTI_PROFILER_H
#define DEVICE_CUPTI_PROFILER_H

#include "device/cupti_library.h"

/* These go over a list of functions like CUPTI_FUNCTIONS, whose pointers are in `api`. */
#define LOAD_FUNCTION(name) cupti_load_function(#name, &api.name, error) &&
#define LOAD_FUNCTIONS(list) (list(LOAD_FUNCTION) true)

/* Calls such a function with a pointer to its parameters. */
#define PROFILER_CALL(name, parameters) profiler_succeeded(api.name(parameters), error)

/* Like cupti_succeeded, with the fix for the common refusals. */
bool profiler_succeeded(CUptiResult result, problem *error);

/* Gives the open GPU's context. */
bool profiler_find_context(CUcontext *context, problem *error);

/* Starts CUPTI's profiler, and gives the name of the GPU's chip. */
bool profiler_initialize(const char **chip, problem *error);

/* Does that, and asks which counters are available. Without this question, CUPTI 13.0 gives SASS
 * metrics for the first kernel alone. */
bool range_profiler_open(const char **chip, problem *error);

#endif
