/* Device memory: getting it, filling it, summing it, and pushing it out of the cache. */
#include "device/context.h"

int device_allocate(void **memory, size_t bytes) {
    cudaError_t error = cudaMalloc(memory, bytes);
    if (error != cudaSuccess) {
        cudaGetLastError();
    }
    return (int)error;
}

void device_free(void *memory) {
    cudaFree(memory);
}

size_t device_free_bytes(void) {
    size_t available = 0;
    size_t total = 0;
    cudaMemGetInfo(&available, &total);
    return available;
}

bool device_error_is_out_of_memory(int error) {
    return error == cudaErrorMemoryAllocation;
}

int device_copy(void *target, const void *source, size_t bytes) {
    return (int)cudaMemcpy(target, source, bytes, cudaMemcpyDefault);
}

int device_fill(void *target, int byte, size_t bytes) {
    return (int)cudaMemset(target, byte, bytes);
}

int device_generate(void *target, size_t count, const uniform_spec *spec) {
    return (int)wm_launch_generate(target, count, spec);
}

int device_checksum(const void *data, size_t bytes, uint64_t *sum) {
    static void *total;
    if (total == NULL) {
        RETURN_ON_ERROR(device_allocate(&total, sizeof *sum));
    }
    RETURN_ON_ERROR(device_fill(total, 0, sizeof *sum));
    RETURN_ON_ERROR(wm_launch_checksum(data, bytes, total));
    return device_copy(sum, total, sizeof *sum);
}

int device_evict_cache(void) {
    static void *filler;
    size_t bytes = (2 * (size_t)gpu.properties.l2CacheSize / STREAMING_GRAIN + 1) * STREAMING_GRAIN;
    if (filler == NULL) {
        RETURN_ON_ERROR(device_allocate(&filler, bytes));
        uniform_spec noise = {.type = WM_U32, .choices = UINT32_MAX};
        RETURN_ON_ERROR(device_generate(filler, bytes / 4, &noise));
        RETURN_ON_ERROR(wm_launch_read(filler, bytes));
    }
    return (int)wm_launch_read(filler, bytes);
}
