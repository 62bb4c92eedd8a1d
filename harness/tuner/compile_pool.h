/* Compiles configurations into the cache, several at a time, while the caller times others. Each
 * has a process of its own, so a compiler that crashes or hangs costs one configuration. */
#ifndef TUNER_COMPILE_POOL_H
#define TUNER_COMPILE_POOL_H

#include "support/clock.h"
#include "tune/kernel_source.h"

typedef struct compile_task {
    parameter_choice chosen;
    pid_t process; /* 0 once it has finished */
    int messages;  /* a file in memory, for its error */
    countdown deadline;
    char *failure; /* NULL if it compiled */
} compile_task;

/* With only the first two members set, it is empty. */
typedef struct compile_pool {
    compilation model; /* with no source, every configuration is ready at once */
    double timeout;
    compile_task *tasks; /* in the order in which they were added */
    size_t count;
} compile_pool;

bool compile_pool_add(compile_pool *self, const parameter_choice *chosen, problem *error);

/* Waits for the first task that is finished, and hands it over. The caller frees its failure.
 * Returns false if the pool is empty, or after a signal. */
bool compile_pool_take(compile_pool *self, compile_task *finished);

/* Abandons the tasks that are left. */
void compile_pool_free(compile_pool *self);

#endif
