/* What the files of this folder share about the open GPU. */
#ifndef DEVICE_CONTEXT_H
#define DEVICE_CONTEXT_H

#include "device/device.h"
#include "device/launchers.h"

typedef struct device_context {
    int index;
    struct cudaDeviceProp properties;
    host_flags *flags;
    void *total; /* on the device, of the checksums or errors that are queued */
    cudaStream_t streams[WM_MAX_STREAMS]; /* NULL until device_stream makes it */
    cudaStream_t nonblocking_stream;      /* likewise */
} device_context;

extern device_context gpu;

/* Returns from the function if a CUDA call fails. */
#define RETURN_ON_ERROR(call)                                                                      \
    do {                                                                                           \
        int returned = (int)(call);                                                                \
        if (returned != 0) {                                                                       \
            return returned;                                                                       \
        }                                                                                          \
    } while (0)

#endif
