/* A user's shared library, with a CUDA runtime of its own, which checks none of its calls. */
#include "gpu_library.cuh"

namespace {

__global__ void library_double(const float *x, float *y, size_t n) {
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] = 2 * x[i];
    }
}

} // namespace

void library_launch(const float *x, float *y, size_t n, unsigned blocks, CUstream_st *stream) {
    library_double<<<blocks, 256, 0, stream>>>(x, y, n);
}

bool library_allocate(size_t bytes) {
    void *memory = nullptr;
    return cudaMalloc(&memory, bytes) == cudaSuccess;
}
