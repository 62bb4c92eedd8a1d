/* NVRTC, loaded at run time. It needs no GPU, and no header of the toolkit to be built. */
#ifndef DEVICE_NVRTC_H
#define DEVICE_NVRTC_H

#include <stdint.h>

#include "support/text.h"

/* Machine code for one GPU. Its owner frees `data`. */
typedef struct cubin_image {
    char *data;
    size_t bytes;
} cubin_image;

/* The other functions need this to have succeeded. Calling it again costs nothing. */
bool nvrtc_load(problem *error);

/* Tells this build of NVRTC from others. */
uint64_t nvrtc_identity(void);

/* On failure, the problem has the compiler's first error. */
bool nvrtc_compile(const char *name, const char *source, const text_list *options,
                   cubin_image *result, problem *error);

#endif
