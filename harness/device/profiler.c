#include "device/profiler.h"

#include <stdlib.h>

#include "support/memory.h"

static const char *assumed;

void profiler_assume(const char *name) {
    assumed = name;
}

const char *profiler_name(void) {
    static const struct {
        const char *variable;
        const char *tool;
    } SIGNS[] = {
        {"NSYS_PROFILING_SESSION_ID", "nsys"},
        {"NV_NSIGHT_INJECTION_PORT_BASE", "ncu"},
        {"NV_SANITIZER_INJECTION_PORT_BASE", SANITIZER_NAME},
        {"CUDA_INJECTION64_PATH", "an injected tool"},
    };
    for (size_t i = 0; i < LENGTH(SIGNS); i++) {
        const char *value = getenv(SIGNS[i].variable);
        if (value != NULL && *value != '\0') {
            return SIGNS[i].tool;
        }
    }
    return assumed;
}
