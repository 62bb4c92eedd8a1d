#pragma once

__device__ __forceinline__ void add_to(float *total, float value) {
    atomicAdd(total + threadIdx.x, value); // atomic
}
