#include "include/cuda_runtime_api.h"

#include <cstdlib>
#include <cstring>
#include <utility>

#include "threads.hpp"

cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}

cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}

/* By default there are so few multiprocessors that small jobs take several waves. */
cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr /*attribute*/, int /*device*/) {
    const char *count = getenv("WARPMARK_EMULATED_SMS");
    *value = count != nullptr ? static_cast<int>(strtol(count, nullptr, 10)) : 3;
    return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
    return cudaSuccess;
}

cudaError_t cudaGetLastError() {
    return std::exchange(emulator::launch_failed, false) ? cudaErrorInvalidConfiguration
                                                         : cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    *stream = nullptr;
    return cudaSuccess;
}

/* Filled with bytes that are large as an integer and as a float, so that a kernel that counts on
 * zeros fails. */
cudaError_t cudaMalloc(void **memory, size_t bytes) {
    if (posix_memalign(memory, 256, bytes) != 0) {
        abort();
    }
    memset(*memory, emulator::UNINITIALIZED, bytes);
    return cudaSuccess;
}

cudaError_t cudaFree(void *memory) {
    free(memory);
    return cudaSuccess;
}

cudaError_t cudaMemcpy(void *target, const void *source, size_t bytes, cudaMemcpyKind /*kind*/) {
    memcpy(target, source, bytes);
    return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void *target, int byte, size_t bytes, cudaStream_t /*stream*/) {
    memset(target, byte, bytes);
    return cudaSuccess;
}
