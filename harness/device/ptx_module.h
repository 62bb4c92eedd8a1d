/* A kernel that the driver compiles from PTX. The runtime can do that only from CUDA 12.8 on, so
 * this calls the driver's own functions. */
#ifndef DEVICE_PTX_MODULE_H
#define DEVICE_PTX_MODULE_H

typedef struct ptx_module {
    struct CUmod_st *module;
    struct CUfunc_st *kernel;
} ptx_module;

/* These two return a CUresult. A module starts zeroed; unload it even if loading failed. */
int ptx_module_load(ptx_module *self, const char *ptx, const char *kernel_name);

/* On the default stream. `arguments` has the address of each. */
int ptx_module_launch(const ptx_module *self, int blocks, int threads, void **arguments);

void ptx_module_unload(ptx_module *self);

#endif
