/* Compiled kernels on disk, by key, shared by all of a user's programs. The folder is
 * $WARPMARK_CACHE/nvrtc, where that variable is ~/.cache/warpmark by default. */
#ifndef TUNE_CUBIN_CACHE_H
#define TUNE_CUBIN_CACHE_H

#include "device/nvrtc.h"

/* A damaged file counts as absent. */
bool cubin_cache_get(uint64_t key, cubin_image *found);

/* Several processes may put the same key at once. */
bool cubin_cache_put(uint64_t key, const cubin_image *compiled, problem *error);

/* Makes the folder, and fails unless it can be written. */
bool cubin_cache_require(problem *error);

#endif
