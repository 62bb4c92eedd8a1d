/* What `nvcc -Xptxas -v` says of each kernel. Nothing else knows its spills. */
#ifndef RESULTS_PTXAS_H
#define RESULTS_PTXAS_H

#include "results/run.h"

/* A program's report lies beside it, under its name and this. */
#define PTXAS_SUFFIX ".ptxas"

typedef enum compiled_fact {
    SPILL_STORE_BYTES,
    SPILL_LOAD_BYTES,
    STACK_BYTES,
    REGISTERS,
    SHARED_BYTES,
    COMPILED_FACTS
} compiled_fact;

/* A kernel, or a device function that was not inlined, which has NaN for the last two facts. */
typedef struct compiled_kernel {
    char *name;
    int architecture; /* 90 for sm_90 and sm_90a; 0 if unknown */
    double facts[COMPILED_FACTS];
} compiled_kernel;

typedef struct compiled_kernels {
    compiled_kernel *items;
    size_t count;
} compiled_kernels;

/* Takes any build log, and passes over its other lines. A kernel that several files compile alike
 * counts once. */
compiled_kernels ptxas_parse(const char *log);

/* With no such file, there are no kernels. Call compiled_free afterwards. */
bool ptxas_read_for(const char *program, compiled_kernels *read, problem *error);

void compiled_free(compiled_kernels *self);

/* Gives the run's kernels their stack frames and spills, where the report leaves no doubt. */
void run_add_compiled(run *self, const compiled_kernels *compiled);

#endif
