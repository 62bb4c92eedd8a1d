#include "device/driver_launch.h"

#include <cuda.h>
#include <dlfcn.h>
#include <limits.h>

#include "device/context.h"

#define DRIVER_FUNCTIONS(each)                                                                     \
    each(cuModuleLoadData) each(cuModuleUnload) each(cuModuleGetFunction) each(cuFuncSetAttribute) \
        each(cuLaunchKernel)

/* Linking the driver would stop the program from starting without one. */
static struct {
#define DECLARE(name) __typeof__(name) *name;
    DRIVER_FUNCTIONS(DECLARE)
} driver;

static bool load_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    bool ok = library != NULL;
#define LOAD(name)                                                                                 \
    *(void **)&driver.name = ok ? dlsym(library, #name) : NULL;                                    \
    ok = driver.name != NULL;
    DRIVER_FUNCTIONS(LOAD)
    return ok;
}

int module_architecture(void) {
    return 10 * gpu.properties.major + gpu.properties.minor;
}

int module_load(const void *image, struct CUmod_st **module) {
    return (int)(load_driver() ? driver.cuModuleLoadData(module, image) : CUDA_ERROR_NOT_SUPPORTED);
}

void module_unload(struct CUmod_st *module) {
    driver.cuModuleUnload(module);
}

int module_find_kernel(struct CUmod_st *module, const char *name, struct CUfunc_st **kernel) {
    return (int)driver.cuModuleGetFunction(kernel, module, name);
}

int module_allow_shared_bytes(struct CUfunc_st *kernel, unsigned bytes) {
    return (int)driver.cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          bytes < INT_MAX ? (int)bytes : INT_MAX);
}

int module_launch(struct CUfunc_st *kernel, const wm_launch_config *config,
                  struct CUstream_st *stream, void **arguments) {
    const unsigned *grid = config->grid;
    const unsigned *block = config->block;
    return (int)driver.cuLaunchKernel(kernel, grid[0], grid[1], grid[2], block[0], block[1],
                                      block[2], config->shared_bytes, stream, arguments, NULL);
}
