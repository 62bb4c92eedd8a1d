#pragma once

#include <cuda_runtime_api.h>
#include <numeric>

namespace cub::DeviceScan {

template <class T>
cudaError_t ExclusiveSum(void *scratch, size_t &bytes, T *values, int count,
                         cudaStream_t /*stream*/) {
    if (scratch != nullptr) {
        std::exclusive_scan(values, values + count, values, T{});
    }
    bytes = 1;
    return cudaSuccess;
}

} // namespace cub::DeviceScan
