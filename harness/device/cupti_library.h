/* CUPTI, loaded at run time so that a program starts without it. */
#ifndef DEVICE_CUPTI_LIBRARY_H
#define DEVICE_CUPTI_LIBRARY_H

#include <cupti.h>

#include "support/problem.h"

#define CUPTI_FUNCTIONS(EACH)                                                                      \
    EACH(cuptiGetResultString)                                                                     \
    EACH(cuptiActivityRegisterCallbacks)                                                           \
    EACH(cuptiActivityRegisterTimestampCallback)                                                   \
    EACH(cuptiActivityEnable)                                                                      \
    EACH(cuptiActivityDisable)                                                                     \
    EACH(cuptiActivityFlushAll)                                                                    \
    EACH(cuptiActivityGetNextRecord)                                                               \
    EACH(cuptiActivityGetNumDroppedRecords)                                                        \
    EACH(cuptiSubscribe)                                                                           \
    EACH(cuptiEnableCallback)                                                                      \
    EACH(cuptiEnableDomain)

#define CUPTI_MEMBER(name) __typeof__(name) *(name);

typedef struct cupti_library {
    CUPTI_FUNCTIONS(CUPTI_MEMBER)
} cupti_library;

extern cupti_library cupti;

bool cupti_load(problem *error);

/* Sets the pointer at `function` to one more of CUPTI's functions. */
bool cupti_load_function(const char *name, void *function, problem *error);

/* Loads a library that CUPTI opens by name alone, and so would not find in its own folder. */
bool cupti_load_companion(const char *name, problem *error);

bool cupti_succeeded(CUptiResult result, problem *error);

#endif
