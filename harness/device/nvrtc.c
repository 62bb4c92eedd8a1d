#include "device/nvrtc.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/built.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"

/* As in nvrtc.h, which a small toolkit lacks. Each returns an nvrtcResult, where 0 is success. */
static struct {
    const char *(*nvrtcGetErrorString)(int result);
    int (*nvrtcVersion)(int *major, int *minor);
    int (*nvrtcCreateProgram)(void **program, const char *source, const char *name,
                              int header_count, const char *const *headers,
                              const char *const *header_names);
    int (*nvrtcCompileProgram)(void *program, int option_count, const char *const *options);
    int (*nvrtcGetProgramLogSize)(void *program, size_t *bytes);
    int (*nvrtcGetProgramLog)(void *program, char *log);
    int (*nvrtcGetCUBINSize)(void *program, size_t *bytes);
    int (*nvrtcGetCUBIN)(void *program, char *cubin);
    int (*nvrtcDestroyProgram)(void **program);
    char *path; /* of the library, once all of it is loaded */
    int version;
} nvrtc;

/* The library path comes first, and then the toolkit that the program was built with, where CUPTI
 * is in the same folder or under extras/. */
static void *open_library(problem *error) {
    const char *chosen = getenv("WARPMARK_NVRTC");
    long major = strtol(wm_built.toolkit, NULL, 10);
    char *name = chosen != NULL ? text_copy(chosen)
                 : major > 0    ? text_format("libnvrtc.so.%ld", major)
                                : text_copy("libnvrtc.so");
    void *library = dlopen(name, RTLD_NOW);
    if (library == NULL) {
        problem_set(error, EXIT_LACKING,
                    "cannot load NVRTC: %s; install it, or set WARPMARK_NVRTC to its path",
                    dlerror());
    }
    static const char *const PLACES[] = {".", "../../../lib64"};
    char *folder = file_folder(wm_built.cupti);
    for (size_t i = 0; library == NULL && chosen == NULL && *folder == '/' && i < LENGTH(PLACES);
         i++) {
        char *path = text_format("%s/%s/%s", folder, PLACES[i], name);
        library = dlopen(path, RTLD_NOW);
        free(path);
    }
    free(folder);
    free(name);
    return library;
}

static bool load_function(void *library, const char *name, void *function, problem *error) {
    *(void **)function = dlsym(library, name);
    return *(void **)function != NULL || LACKING(error, "NVRTC has no %s", name);
}

bool nvrtc_load(problem *error) {
    if (nvrtc.path != NULL) {
        return true;
    }
    void *library = open_library(error);
#define LOAD(name) load_function(library, #name, &nvrtc.name, error)
    if (!(library != NULL && LOAD(nvrtcGetErrorString) && LOAD(nvrtcVersion) &&
          LOAD(nvrtcCreateProgram) && LOAD(nvrtcCompileProgram) && LOAD(nvrtcGetProgramLogSize) &&
          LOAD(nvrtcGetProgramLog) && LOAD(nvrtcGetCUBINSize) && LOAD(nvrtcGetCUBIN) &&
          LOAD(nvrtcDestroyProgram))) {
        return false;
    }
    int major = 0;
    int minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    nvrtc.version = 1000 * major + 10 * minor;
    Dl_info found = {.dli_fname = ""};
    dladdr(*(void **)&nvrtc.nvrtcVersion, &found);
    nvrtc.path = text_copy(found.dli_fname);
    return true;
}

/* The version leaves out the patch level, which the file's size stands in for. */
uint64_t nvrtc_identity(void) {
    struct stat status = {0};
    stat(nvrtc.path, &status);
    return hash_at((uint64_t)nvrtc.version, (uint64_t)status.st_size);
}

/* From 12.9 on, NVRTC starts the CUDA driver for a cache of its own, unless it is told not to. */
static text_list with_own_options(const text_list *options) {
    text_list all = text_list_copy(options);
    if (nvrtc.version >= 12090) {
        text_list_add(&all, "--no-cache");
    }
    char *real = realpath(nvrtc.path, NULL);
    char *folder = file_folder(real != NULL ? real : nvrtc.path);
    text_list headers = files_matching(folder, "../{,targets/*/}include{,/cccl}");
    for (size_t i = 0; i < headers.count; i++) {
        text_list_take(&all, text_format("--include-path=%s", headers.items[i]));
    }
    text_list_free(&headers);
    free(folder);
    free(real);
    return all;
}

static void report_failure(void *program, int status, problem *error) {
    size_t bytes = 0;
    if (program != NULL) {
        nvrtc.nvrtcGetProgramLogSize(program, &bytes);
    }
    char *log = allocate(bytes + 1, 1);
    if (bytes > 0) {
        nvrtc.nvrtcGetProgramLog(program, log);
    }
    text_list lines = text_split(log, "\n");
    const char *first = nvrtc.nvrtcGetErrorString(status);
    for (size_t i = lines.count; i-- > 0;) {
        const char *line = lines.items[i];
        bool is_error = strstr(line, "error:") != NULL || strstr(line, "error #") != NULL ||
                        strstr(line, "error  ") != NULL || strstr(line, "fatal") != NULL;
        first = is_error ? line : first;
    }
    bool may_have_mark = strstr(first, "(1): error: unrecognized token") != NULL;
    problem_set(error, EXIT_BAD_CASE, "does not compile: %s%s", first,
                may_have_mark ? "; NVRTC refuses a header that starts with a byte-order mark" : "");
    text_list_free(&lines);
    free(log);
}

bool nvrtc_compile(const char *name, const char *source, const text_list *options,
                   cubin_image *result, problem *error) {
    *result = (cubin_image){0};
    text_list all = with_own_options(options);
    void *program = NULL;
    int status = nvrtc.nvrtcCreateProgram(&program, source, name, 0, NULL, NULL);
    if (status == 0) {
        status = nvrtc.nvrtcCompileProgram(program, (int)all.count, (const char *const *)all.items);
    }
    status = status != 0 ? status : nvrtc.nvrtcGetCUBINSize(program, &result->bytes);
    if (status != 0) {
        report_failure(program, status, error);
    } else if (result->bytes == 0) {
        problem_set(error, EXIT_BAD_CASE,
                    "NVRTC made no machine code; an architecture must be real, such as sm_90");
    } else {
        result->data = allocate(result->bytes, 1);
        nvrtc.nvrtcGetCUBIN(program, result->data);
    }
    if (program != NULL) {
        nvrtc.nvrtcDestroyProgram(&program);
    }
    text_list_free(&all);
    return result->data != NULL;
}
