// The tests find the lines by their comments. inlined.cubin is from CUDA 13.0, with
// nvcc -cubin -arch=sm_90 -lineinfo inlined.cu
#include "inlined.cuh"

extern "C" __global__ void inlining(float *total, const float *values) {
    float value = __ldg(values + threadIdx.x); // load
    add_to(total, value);
}

extern "C" __global__ void dividing(double *target, double value) {
    double quotient = 3 / value;    // division
    target[threadIdx.x] = quotient; // store
}
