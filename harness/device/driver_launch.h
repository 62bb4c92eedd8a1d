/* Loading machine code or PTX, and launching its kernels, through the driver API. An `int` result
 * is a CUresult, which has the number of the cudaError_t that means the same. */
#ifndef DEVICE_DRIVER_LAUNCH_H
#define DEVICE_DRIVER_LAUNCH_H

#include <warpmark/parameters.h>

#include "device/device.h"

struct CUmod_st;

/* Of the open GPU: 90 for sm_90. */
DEVICE_API int module_architecture(void);

DEVICE_API int module_load(const void *image, struct CUmod_st **module);
DEVICE_API void module_unload(struct CUmod_st *module);

DEVICE_API int module_find_kernel(struct CUmod_st *module, const char *name,
                                  struct CUfunc_st **kernel);

/* Raises the kernel's limit on dynamic shared memory. */
DEVICE_API int module_allow_shared_bytes(struct CUfunc_st *kernel, unsigned bytes);

DEVICE_API int module_launch(struct CUfunc_st *kernel, const wm_launch_config *config,
                             struct CUstream_st *stream, void **arguments);

#endif
