/* The runtime's functions that count, describe and open GPUs. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api.h"
#include "environment.h"

/* It ends at a comma. NULL where there is no such device. */
static const char *model_of(int device) {
    const char *models = getenv("FAKE_GPUS");
    return fake_list_item(models != NULL ? models : FAKE_MODEL, (size_t)device);
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
    *driverVersion = (int)fake_number("FAKE_DRIVER_VERSION", 0, CUDART_VERSION);
    return cudaSuccess;
}

/* Any driver of the toolkit's major version will do. */
static cudaError_t check_device(int device) {
    int version = 0;
    cudaDriverGetVersion(&version);
    if (version / 1000 < CUDART_VERSION / 1000) {
        return cudaErrorInsufficientDriver;
    }
    if (model_of(0) == NULL) {
        return cudaErrorNoDevice;
    }
    return model_of(device) != NULL ? cudaSuccess : cudaErrorInvalidDevice;
}

static cudaError_t count_devices(int *count) {
    *count = 0;
    while (check_device(*count) == cudaSuccess) {
        ++*count;
    }
    return check_device(0);
}

cudaError_t cudaGetDeviceCount(int *count) {
    RETURN_RUNTIME_CALL(count_devices(count));
}

/* The simulated clock starts just after the real one, so that the process sees no step back. */
static cudaError_t open_device(int device) {
    cudaError_t error = check_device(device);
    if (error == cudaSuccess && !fake_context.open) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        fake_context.now = (uint64_t)(now.tv_sec + 1) * 1000000000;
        fake_context.open = true;
    }
    return error;
}

cudaError_t cudaSetDevice(int device) {
    fake_context.device = device;
    RETURN_RUNTIME_CALL(open_device(device));
}

CUresult cuCtxGetCurrent(CUcontext *pctx) {
    *pctx = fake_context.open ? (CUcontext)&fake_context : NULL;
    return (CUresult)fake_injected_error(__func__);
}

/* The limits are those of compute capability 9.0, for the toolkit's occupancy calculator. */
static cudaError_t describe(struct cudaDeviceProp *properties, int device) {
    cudaError_t error = check_device(device);
    if (error != cudaSuccess) {
        return error;
    }
    *properties = (struct cudaDeviceProp){
        .major = 9,
        .multiProcessorCount = FAKE_SMS,
        .totalGlobalMem = FAKE_MEMORY_BYTES,
        .l2CacheSize = FAKE_L2_BYTES,
        .persistingL2CacheMaxSize = FAKE_L2_BYTES / 2,
        .warpSize = 32,
        .maxThreadsPerBlock = 1024,
        .maxThreadsPerMultiProcessor = 2048,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .sharedMemPerBlock = 48 << 10,
        .sharedMemPerBlockOptin = 227 << 10,
        .sharedMemPerMultiprocessor = 228 << 10,
        .reservedSharedMemPerBlock = 1 << 10,
    };
    const char *model = model_of(device);
    snprintf(properties->name, sizeof properties->name, "%.*s", (int)strcspn(model, ","), model);
    properties->uuid.bytes[15] = (char)device;
    return cudaSuccess;
}

/* Some toolkits' headers rename this function, and __func__ with it. */
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *prop, int device) {
    fake_api_call call = {.function = "cudaGetDeviceProperties"};
    return FAKE_CALL(&call, describe(prop, device));
}

static cudaError_t read_attribute(int *value, enum cudaDeviceAttr attribute, int device) {
    if (attribute != cudaDevAttrClockRate && attribute != cudaDevAttrMemoryClockRate) {
        return cudaErrorInvalidValue;
    }
    *value = 1000 * (attribute == cudaDevAttrClockRate ? FAKE_SM_MHZ : FAKE_MEMORY_MHZ);
    return check_device(device);
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attr, int device) {
    RETURN_RUNTIME_CALL(read_attribute(value, attr, device));
}
