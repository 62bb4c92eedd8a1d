/* What the compilers of several builds made of the same kernels. It needs no GPU. */
#ifndef COMPARE_COMPILED_H
#define COMPARE_COMPILED_H

#include "results/ptxas.h"

/* Gives {"builds": names, "kernels": a count, "differences": [{"kernel", "architecture", "fact",
 * "values"}]}, the gravest first, with a value for each build, or null where it lacks the kernel.
 * The caller frees it. */
cJSON *compiled_differences(const text_list *names, const compiled_kernels *builds);

#endif
