/* Seeded inputs. Element i depends on the key and on i alone, and comes out the same on
 * the host and on the device, so that a round need not upload its inputs. */
#ifndef SUPPORT_GENERATOR_H
#define SUPPORT_GENERATOR_H

#include <math.h>
#include <warpmark/warpmark.h>

#include "support/half.h"

typedef struct generator_spec {
    wm_type type;
    uint64_t key;
    double low;     /* or the mean */
    double width;   /* or the standard deviation */
    uint64_t first; /* for integers: `choices` values from this one, where 0 stands for 2^64 */
    uint64_t choices;
    bool is_normal;
    uint64_t distinct; /* how many different values to draw from; 0 for no limit */
} generator_spec;

/* With few distinct values, the range is cut into as many parts, and each part gives one. */
HOST_AND_DEVICE uint64_t generator_integer(const generator_spec *spec, uint64_t index) {
    __extension__ typedef unsigned __int128 wide;
    wide choices = spec->choices > 0 ? spec->choices : (wide)1 << 64;
    wide start = 0;
    if (spec->distinct > 0) {
        uint64_t parts = spec->distinct < choices ? spec->distinct : (uint64_t)choices;
        index = hash_at(~spec->key, index) % parts;
        start = index * choices / parts;
        choices = (index + 1) * choices / parts - start;
    }
    return spec->first + (uint64_t)(start + (hash_at(spec->key, index) * choices >> 64));
}

/* The host's and the device's `log` round differently. This one uses only operations that IEEE 754
 * defines exactly: the series of 2 atanh((m - 1) / (m + 1)), for a mantissa m from 0.5 to 1. */
HOST_AND_DEVICE double portable_log(double value) {
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    double z = (mantissa - 1) / (mantissa + 1);
    double square = z * z;
    double series = 0;
    for (int odd = 25; odd > 0; odd -= 2) {
        series = fma(series, square, 2.0 / odd);
    }
    return fma(series, z, exponent * 0.6931471805599453);
}

/* Marsaglia's polar method. */
HOST_AND_DEVICE double standard_normal(uint64_t key) {
    for (uint64_t draw = 0;; draw += 2) {
        double u = fma(hash_fraction(key, draw), 2.0, -1.0);
        double v = fma(hash_fraction(key, draw + 1), 2.0, -1.0);
        double square = fma(u, u, v * v);
        if (square > 0 && square < 1) {
            return u * sqrt(fabs(2 * portable_log(square)) / square);
        }
    }
}

/* An explicit fma leaves the compilers no choice of rounding. */
HOST_AND_DEVICE double generator_real(const generator_spec *spec, uint64_t index) {
    double draw = 0;
    if (spec->is_normal) {
        draw = standard_normal(hash_at(spec->key, index));
    } else if (spec->distinct > 0) {
        uint64_t part = hash_at(~spec->key, index) % spec->distinct;
        draw = ((double)part + hash_fraction(spec->key, part)) / (double)spec->distinct;
    } else {
        draw = hash_fraction(spec->key, index);
    }
    return fma(draw, spec->width, spec->low);
}

HOST_AND_DEVICE void generator_store(const generator_spec *spec, void *data, uint64_t index) {

    switch (spec->type) {
    case WM_I8:
    case WM_U8:
        ((uint8_t *)data)[index] = (uint8_t)generator_integer(spec, index);
        break;
    case WM_I16:
    case WM_U16:
        ((uint16_t *)data)[index] = (uint16_t)generator_integer(spec, index);
        break;
    case WM_I32:
    case WM_U32:
        ((uint32_t *)data)[index] = (uint32_t)generator_integer(spec, index);
        break;
    case WM_I64:
    case WM_U64:
        ((uint64_t *)data)[index] = generator_integer(spec, index);
        break;
    case WM_F16:
    case WM_BF16:
        ((uint16_t *)data)[index] = half_from_double(spec->type, generator_real(spec, index));
        break;
    case WM_F8_E4M3:
    case WM_F8_E5M2:
        ((uint8_t *)data)[index] =
            (uint8_t)half_from_double(spec->type, generator_real(spec, index));
        break;
    case WM_F32:
        ((float *)data)[index] = (float)generator_real(spec, index);
        break;
    case WM_F64:
        ((double *)data)[index] = generator_real(spec, index);
        break;
    }
}

static inline void generator_fill(generator_spec spec, void *data, size_t count) {
    for (size_t i = 0; i < count; i++) {
        generator_store(&spec, data, i);
    }
}

#endif
