#include "device/kernel_handles.h"

#include <cuda.h>
#include <dlfcn.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "device/context.h"
#include "device/modules.h"
#include "support/memory.h"
#include "support/text.h"

/* Launches of one handle, with none of another handle of the same symbol between them. */
typedef struct launch_range {
    char *symbol;
    void *handle; /* a CUkernel or CUfunction */
    uint32_t module;
    uint32_t first_correlation;
    uint32_t last_correlation;
} launch_range;

static struct {
    pthread_mutex_t lock;
    uint32_t last_module;
    struct owned_handle {
        const void *handle; /* a CUmodule or CUfunction */
        uint32_t module;
    } * handles;
    size_t handle_count;
    launch_range *ranges;
    size_t range_count;
} seen = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* During this thread's current call of the driver. */
static _Thread_local uint32_t loaded_module;

void kernel_handles_note_module(const void *cubin, size_t bytes) {
    pthread_mutex_lock(&seen.lock);
    loaded_module = ++seen.last_module;
    pthread_mutex_unlock(&seen.lock);
    modules_add(cubin, bytes, loaded_module);
}

/* The driver reuses the handles of an unloaded module, so the latest owner counts. */
static uint32_t owner_of(const void *handle) {
    for (size_t i = seen.handle_count; i-- > 0;) {
        if (seen.handles[i].handle == handle) {
            return seen.handles[i].module;
        }
    }
    return ANY_MODULE;
}

/* The call's first argument points to the handle that it made. */
static void note_handle(const driver_call *call, uint32_t module) {
    *APPEND(seen.handles, seen.handle_count) =
        (struct owned_handle){*(void *const *)call->arguments[0], module};
}

static void note_launch(const driver_call *call) {
    void *handle = call->arguments[text_starts_with(call->function, "cuLaunchKernelEx")];
    uint32_t module = owner_of(handle);
    size_t end = seen.range_count;
    while (end > 0 && !text_equal(seen.ranges[end - 1].symbol, call->symbol)) {
        end--;
    }
    if (end > 0 && seen.ranges[end - 1].handle == handle && seen.ranges[end - 1].module == module) {
        seen.ranges[end - 1].last_correlation = call->correlation;
        return;
    }
    *APPEND(seen.ranges, seen.range_count) = (launch_range){text_copy(call->symbol), handle, module,
                                                            call->correlation, call->correlation};
}

void kernel_handles_note_call(const driver_call *call) {
    pthread_mutex_lock(&seen.lock);
    if (text_starts_with(call->function, "cuModuleLoad")) {
        note_handle(call, loaded_module);
    } else if (text_equal(call->function, "cuModuleGetFunction")) {
        note_handle(call, owner_of(call->arguments[1]));
    } else if (call->symbol != NULL &&
               (text_starts_with(call->function, "cuLaunchKernel") ||
                text_starts_with(call->function, "cuLaunchCooperativeKernel"))) {
        note_launch(call);
    }
    loaded_module = ANY_MODULE;
    pthread_mutex_unlock(&seen.lock);
}

void kernel_handles_forget_launches(void) {
    pthread_mutex_lock(&seen.lock);
    while (seen.range_count > 0) {
        free(seen.ranges[--seen.range_count].symbol);
    }
    pthread_mutex_unlock(&seen.lock);
}

/* Zeroed if there is none. */
static launch_range range_of(const char *symbol, uint32_t correlation) {
    launch_range found = {0};
    pthread_mutex_lock(&seen.lock);
    for (size_t i = seen.range_count; found.handle == NULL && i-- > 0;) {
        const launch_range *each = &seen.ranges[i];
        if (each->first_correlation <= correlation && correlation <= each->last_correlation &&
            text_equal(each->symbol, symbol)) {
            found = *each;
        }
    }
    pthread_mutex_unlock(&seen.lock);
    return found;
}

/* For a launch by a graph, whose capture may have been seen. NULL if there are none, or several. */
static void *only_handle_of(const char *symbol) {
    void *handle = NULL;
    size_t count = 0;
    pthread_mutex_lock(&seen.lock);
    for (size_t i = 0; i < seen.range_count; i++) {
        if (text_equal(seen.ranges[i].symbol, symbol)) {
            handle = seen.ranges[i].handle;
            count++;
        }
    }
    pthread_mutex_unlock(&seen.lock);
    return count == 1 ? handle : NULL;
}

uint32_t launch_module(const char *symbol, uint32_t correlation) {
    return range_of(symbol, correlation).module;
}

/* The driver launches both kinds of handle, and each query refuses the other kind. */
double launch_local_bytes(const char *symbol, uint32_t correlation) {
    void *handle = range_of(symbol, correlation).handle;
    handle = handle != NULL ? handle : only_handle_of(symbol);
    __typeof__(cuFuncGetAttribute) *of_function = NULL;
    __typeof__(cuKernelGetAttribute) *of_kernel = NULL;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY);
    *(void **)&of_function = dlsym(driver, "cuFuncGetAttribute");
    *(void **)&of_kernel = dlsym(driver, "cuKernelGetAttribute");
    if (handle == NULL || of_function == NULL || of_kernel == NULL) {
        return NAN;
    }
    int bytes = 0;
    bool known = of_function(&bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle) == 0 ||
                 of_kernel(&bytes, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, handle, gpu.index) == 0;
    return known ? (double)bytes : NAN;
}
