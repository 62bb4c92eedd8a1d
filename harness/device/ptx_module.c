#include "device/ptx_module.h"

#include <cuda.h>
#include <dlfcn.h>

#include "device/context.h"

/* Linking libcuda would stop a program from starting on a machine with no driver. */
static struct {
    __typeof__(cuModuleLoadData) *load;
    __typeof__(cuModuleGetFunction) *get_function;
    __typeof__(cuLaunchKernel) *launch;
    __typeof__(cuModuleUnload) *unload;
} driver;

static bool find_function(void *library, const char *name, void *function) {
    *(void **)function = dlsym(library, name);
    return *(void **)function != NULL;
}

static bool find_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    return library != NULL && find_function(library, "cuModuleLoadData", &driver.load) &&
           find_function(library, "cuModuleGetFunction", &driver.get_function) &&
           find_function(library, "cuLaunchKernel", &driver.launch) &&
           find_function(library, "cuModuleUnload", &driver.unload);
}

int ptx_module_load(ptx_module *self, const char *ptx, const char *kernel_name) {
    if (driver.unload == NULL && !find_driver()) {
        return CUDA_ERROR_NOT_FOUND;
    }
    RETURN_ON_ERROR(driver.load(&self->module, ptx));
    return (int)driver.get_function(&self->kernel, self->module, kernel_name);
}

int ptx_module_launch(const ptx_module *self, int blocks, int threads, void **arguments) {
    return (int)driver.launch(self->kernel, (unsigned)blocks, 1, 1, (unsigned)threads, 1, 1, 0,
                              NULL, arguments, NULL);
}

void ptx_module_unload(ptx_module *self) {
    if (self->module != NULL) {
        driver.unload(self->module);
    }
    *self = (ptx_module){0};
}
