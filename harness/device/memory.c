/* Device memory: allocating it, filling it, and reducing it to a checksum or an error. */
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

int device_fill(void *target, int byte, size_t bytes, struct CUstream_st *stream) {
    return (int)cudaMemsetAsync(target, byte, bytes, stream);
}

int device_generate(void *target, size_t count, const generator_spec *spec) {
    return (int)wm_launch_generate(target, count, spec);
}

int device_fill_rows(void *target, int byte, size_t width, size_t pitch, size_t rows,
                     struct CUstream_st *stream) {
    return (int)cudaMemset2DAsync(target, pitch, byte, width, rows, stream);
}

static bool total_is_open;

static int open_total(void) {
    bool was_open = total_is_open;
    total_is_open = true;
    return was_open ? 0 : device_fill(gpu.total, 0, sizeof(uint64_t), NULL);
}

int device_add_checksum(const void *data, size_t bytes, uint64_t weight) {
    RETURN_ON_ERROR(open_total());
    return (int)wm_launch_checksum(data, bytes, weight, gpu.total);
}

int device_add_worst_error(const comparison_spec *spec, const void *result, const void *expected) {
    RETURN_ON_ERROR(open_total());
    return (int)wm_launch_compare(spec, result, expected, gpu.total);
}

int device_take_total(void *total) {
    RETURN_ON_ERROR(open_total());
    total_is_open = false;
    return device_copy(total, gpu.total, sizeof(uint64_t));
}
