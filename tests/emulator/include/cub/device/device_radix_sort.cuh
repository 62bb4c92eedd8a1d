#pragma once

#include <algorithm>
#include <cuda_runtime_api.h>
#include <numeric>
#include <vector>

namespace cub {

template <class T>
struct DoubleBuffer {
    T *current;
    T *alternate;

    T *Current() const {
        return current;
    }

    void permute(const std::vector<int> &order) {
        std::transform(order.begin(), order.end(), alternate, [&](int i) { return current[i]; });
        std::swap(current, alternate);
    }
};

namespace DeviceRadixSort {

template <class Key, class Value>
cudaError_t SortPairs(void *scratch, size_t &bytes, DoubleBuffer<Key> &keys,
                      DoubleBuffer<Value> &values, int count, int first_bit, int end_bit,
                      cudaStream_t /*stream*/) {
    bytes = 1;
    if (scratch == nullptr) {
        return cudaSuccess;
    }
    auto digits = [&](int i) {
        return keys.current[i] >> first_bit << (8 * sizeof(Key) - end_bit + first_bit);
    };
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](int a, int b) { return digits(a) < digits(b); });
    keys.permute(order);
    values.permute(order);
    return cudaSuccess;
}

} // namespace DeviceRadixSort
} // namespace cub
