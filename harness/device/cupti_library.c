#include "device/cupti_library.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "support/built.h"
#include "support/text.h"

cupti_library cupti;

/* The library path comes first, so that a bundle uses its own copy. */
static void *open_library(void) {
    const char *chosen = getenv("WARPMARK_CUPTI");
    if (chosen != NULL) {
        return dlopen(chosen, RTLD_NOW);
    }
    char *name = text_format("libcupti.so.%d", CUDA_VERSION / 1000);
    void *library = dlopen(name, RTLD_NOW);
    free(name);
    return library != NULL ? library : dlopen(wm_built.cupti, RTLD_NOW);
}

static bool load_function(void *library, const char *name, void *function, problem *error) {
    *(void **)function = dlsym(library, name);
    return *(void **)function != NULL || LACKING(error, "CUPTI has no %s", name);
}

bool cupti_load(problem *error) {
    void *library = open_library();
    if (library == NULL) {
        return LACKING(error, "cannot load CUPTI: %s", dlerror());
    }
    bool ok = true;
#define LOAD(name) ok = ok && load_function(library, #name, &cupti.name, error);
    CUPTI_FUNCTIONS(LOAD)
    return ok;
}

bool cupti_succeeded(CUptiResult result, problem *error) {
    if (result == CUPTI_SUCCESS) {
        return true;
    }
    const char *name = "an unknown error";
    cupti.cuptiGetResultString(result, &name);
    return LACKING(error, "CUPTI failed with %s", name);
}
