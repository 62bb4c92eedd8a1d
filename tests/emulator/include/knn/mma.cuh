/* Replaces the kernels' file of this name. As on tensor cores, the products are exact, and their
 * sum is truncated to the 24 bits below the largest term's exponent. Later GPUs keep more bits. */
#pragma once

#include <algorithm>

#include "device.hpp"

namespace wmk {

inline uint32_t round_to_halves(float2 &values) {
    _Float16 halves[] = {static_cast<_Float16>(values.x), static_cast<_Float16>(values.y)};
    values = {halves[0], halves[1]};
    return emulator::bit_cast<uint32_t>(halves);
}

inline float truncated_sum(float start, const float *a, const float *b) {
    float largest = fabsf(start);
    for (int i = 0; i < 16; i++) {
        largest = std::max(largest, fabsf(a[i] * b[i]));
    }
    if (largest == 0 || !isfinite(largest)) {
        return start;
    }
    double per_unit = ldexp(1, 23 - ilogbf(largest));
    auto units = static_cast<int64_t>(start * per_unit);
    for (int i = 0; i < 16; i++) {
        units += static_cast<int64_t>(a[i] * b[i] * per_unit);
    }
    double exact = static_cast<double>(units) / per_unit;
    auto sum = static_cast<float>(exact);
    return fabsf(sum) > fabs(exact) ? nextafterf(sum, 0) : sum;
}

inline void mma(float (&sums)[4], const uint4 &a, uint2 b) {
    struct fragments {
        float a[4][2];
        float b[2][2];
    } own = {};
    const uint32_t words[] = {a.x, a.y, a.z, a.w, b.x, b.y};
    for (int i = 0; i < 12; i++) {
        (i < 8 ? own.a[i / 2] : own.b[i / 2 - 4])[i % 2] =
            emulator::bit_cast<_Float16>(words[i / 2] >> i % 2 * 16);
    }
    const auto &lanes = emulator::exchange(&own, sizeof own);
    float rows[2][16];
    float columns[2][16];
    for (int i = 0; i < 2; i++) {
        int row = emulator::lane() / 4 + 8 * i;
        int column = emulator::lane() % 4 * 2 + i;
        for (int pair = 0; pair < 8; pair++) {
            auto of_row = emulator::bit_cast<fragments>(lanes[row % 8 * 4 + pair % 4]);
            auto of_column = emulator::bit_cast<fragments>(lanes[column * 4 + pair % 4]);
            std::copy_n(of_row.a[pair / 4 * 2 + row / 8], 2, &rows[i][2 * pair]);
            std::copy_n(of_column.b[pair / 4], 2, &columns[i][2 * pair]);
        }
    }
    for (int i = 0; i < 4; i++) {
        sums[i] = truncated_sum(sums[i], rows[i / 2], columns[i % 2]);
    }
}

} // namespace wmk
