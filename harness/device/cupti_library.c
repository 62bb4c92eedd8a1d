#include "device/cupti_library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#include "support/built.h"
#include "support/text.h"

cupti_library cupti;
static void *library;

/* The library path comes first, so that a bundle uses its own copy. */
static void *open_library(void) {
    const char *chosen = getenv("WARPMARK_CUPTI");
    if (chosen != NULL || packaged_cupti != NULL) {
        return dlopen(chosen != NULL ? chosen : packaged_cupti, RTLD_NOW);
    }
    char *name = text_format("libcupti.so.%d", CUDA_VERSION / 1000);
    void *opened = dlopen(name, RTLD_NOW);
    free(name);
    return opened != NULL ? opened : dlopen(wm_built.cupti, RTLD_NOW);
}

bool cupti_load_function(const char *name, void *function, problem *error) {
    *(void **)function = dlsym(library, name);
    return *(void **)function != NULL || LACKING(error, "CUPTI has no %s", name);
}

bool cupti_load(problem *error) {
    library = open_library();
    if (library == NULL) {
        return LACKING(error, "cannot load CUPTI: %s", dlerror());
    }
    bool ok = true;
#define LOAD(name) ok = ok && cupti_load_function(#name, &cupti.name, error);
    CUPTI_FUNCTIONS(LOAD)
    return ok;
}

bool cupti_load_companion(const char *name, problem *error) {
    char folder[PATH_MAX] = "";
    dlinfo(library, RTLD_DI_ORIGIN, folder);
    char *path = text_format("%s/%s", folder, name);
    bool ok = dlopen(path, RTLD_NOW) != NULL || dlopen(name, RTLD_NOW) != NULL;
    free(path);
    return ok ||
           LACKING(error,
                   "cannot load %s; put it next to CUPTI in %s, or its folder in LD_LIBRARY_PATH",
                   name, folder);
}

bool cupti_succeeded(CUptiResult result, problem *error) {
    if (result == CUPTI_SUCCESS) {
        return true;
    }
    const char *name = "an unknown error";
    cupti.cuptiGetResultString(result, &name);
    return LACKING(error, "CUPTI failed with %s", name);
}
