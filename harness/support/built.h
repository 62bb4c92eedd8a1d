/* How the program was built. CMake generates the record from scripts/cmake/built.c.in: one for the
 * library, and one for each warpmark_add_benchmark() program, which overrides the library's. */
#ifndef SUPPORT_BUILT_H
#define SUPPORT_BUILT_H

#include <stdio.h>

#include "support/number.h"

/* Unknown members are empty or 0. */
typedef struct build_record {
    const char *c_compiler;
    const char *c_flags;
    const char *cuda_compiler;
    const char *cuda_flags;
    const char *architectures;
    const char *toolkit;
    const char *cupti; /* the path of the toolkit's library */
    int cub;
} build_record;

extern const build_record wm_built;

/* The CUPTI of a Python environment, which comes before any other but WARPMARK_CUPTI; or NULL. */
extern char *packaged_cupti;

/* "COMMIT UNIX_TIME", from scripts/cmake/record_commit.cmake; both are empty outside a repository.
 * A program that was built in another way lacks it. */
extern const char wm_built_commit[] __attribute__((weak));

static inline label built_cub_version(void) {
    label version = {""};
    if (wm_built.cub > 0) {
        snprintf(version.text, sizeof version.text, "%d.%d.%d", wm_built.cub / 100000,
                 wm_built.cub / 100 % 1000, wm_built.cub % 100);
    }
    return version;
}

#endif
