/* A variant's CUDA source: finding and reading it, and compiling it for a configuration, through
 * the cache. */
#ifndef TUNE_KERNEL_SOURCE_H
#define TUNE_KERNEL_SOURCE_H

#include "core/parameters.h"
#include "device/nvrtc.h"

typedef struct kernel_source {
    char *name;
    char *text;
    text_list options;
    uint64_t checksum; /* of the text, the declared options, and the headers that can be found */
} kernel_source;

/* Call kernel_source_free afterwards, whether or not this succeeds. */
bool kernel_source_read(const wm_source *declared, kernel_source *result, problem *error);
void kernel_source_free(kernel_source *self);

typedef struct compilation {
    const kernel_source *source;
    const parameter_set *parameters;
    parameter_choice chosen;
    int architecture; /* 90 for sm_90 */
} compilation;

/* NVRTC must be loaded. */
bool compilation_is_cached(const compilation *self);

/* Takes the code from the cache, or compiles it and tries to put it there. */
bool compilation_run(const compilation *self, cubin_image *result, problem *error);

#endif
