/* Tells apart kernels of one name, such as Triton's specializations. An activity record has only
 * the name, so this follows the driver's handles from each launch back to a module. */
#ifndef DEVICE_KERNEL_HANDLES_H
#define DEVICE_KERNEL_HANDLES_H

#include "device/device.h"

/* A call of the driver that succeeded. */
typedef struct driver_call {
    const char *function;
    void *const *arguments;
    const char *symbol; /* of a launch by the variant, or NULL */
    uint32_t correlation;
} driver_call;

/* Call these two on the thread of CUPTI's callback. */
DEVICE_API void kernel_handles_note_module(const void *cubin, size_t bytes);
DEVICE_API void kernel_handles_note_call(const driver_call *call);

DEVICE_API void kernel_handles_forget_launches(void);

/* A launch's module, for device/modules.h. It is ANY_MODULE for a launch by a graph, and for a
 * kernel that is not from cuModuleGetFunction. */
DEVICE_API uint32_t launch_module(const char *symbol, uint32_t correlation);

/* A launch's local memory per thread, or NaN. CUPTI's own records give 0 even for a kernel with a
 * stack frame. */
DEVICE_API double launch_local_bytes(const char *symbol, uint32_t correlation);

#endif
