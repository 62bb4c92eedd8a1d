/* Seeded uniform inputs. Element i depends on the key and on i alone, and comes out the same on
 * the host and on the device, so that a round need not upload its inputs. */
#ifndef SUPPORT_UNIFORM_H
#define SUPPORT_UNIFORM_H

#include <math.h>
#include <warpmark/warpmark.h>

#include "support/hash.h"

typedef struct uniform_spec {
    wm_type type;
    uint64_t key;
    double low;
    double width;
    uint64_t first; /* for integers: `choices` values from this one, where 0 stands for 2^64 */
    uint64_t choices;
} uniform_spec;

HOST_AND_DEVICE int half_mantissa_bits(wm_type type) {
    return type == WM_F16 ? 10 : 7;
}

HOST_AND_DEVICE int half_exponent_bias(wm_type type) {
    return type == WM_F16 ? 15 : 127;
}

HOST_AND_DEVICE uint16_t half_from_double(wm_type type, double value) {
    int mantissa_bits = half_mantissa_bits(type);
    int bias = half_exponent_bias(type);
    int sign = signbit(value) ? 0x8000 : 0;
    int infinity = (2 * bias + 1) << mantissa_bits;
    if (!isfinite(value)) {
        return (uint16_t)(sign | infinity | (isnan(value) ? 1 << (mantissa_bits - 1) : 0));
    }
    int exponent = 0;
    frexp(value, &exponent);
    exponent = value == 0 || exponent - 1 < 1 - bias ? 1 - bias : exponent - 1;
    /* `steps` holds the implicit one, which carries into the exponent's field. */
    int steps = (int)rint(ldexp(fabs(value), mantissa_bits - exponent));
    int bits = ((exponent + bias - 1) << mantissa_bits) + steps;
    return (uint16_t)(sign | (bits < infinity ? bits : infinity));
}

HOST_AND_DEVICE uint64_t uniform_integer(const uniform_spec *spec, uint64_t index) {
    __extension__ typedef unsigned __int128 wide;
    uint64_t bits = hash_at(spec->key, index);
    return spec->first + (spec->choices > 0 ? (uint64_t)((wide)bits * spec->choices >> 64) : bits);
}

/* An explicit fma leaves the compilers no choice of rounding. */
HOST_AND_DEVICE double uniform_real(const uniform_spec *spec, uint64_t index) {
    return fma(hash_fraction(spec->key, index), spec->width, spec->low);
}

HOST_AND_DEVICE void uniform_store(const uniform_spec *spec, void *data, uint64_t index) {
    switch (spec->type) {
    case WM_I8:
    case WM_U8:
        ((uint8_t *)data)[index] = (uint8_t)uniform_integer(spec, index);
        break;
    case WM_I16:
    case WM_U16:
        ((uint16_t *)data)[index] = (uint16_t)uniform_integer(spec, index);
        break;
    case WM_I32:
    case WM_U32:
        ((uint32_t *)data)[index] = (uint32_t)uniform_integer(spec, index);
        break;
    case WM_I64:
    case WM_U64:
        ((uint64_t *)data)[index] = uniform_integer(spec, index);
        break;
    case WM_F16:
    case WM_BF16:
        ((uint16_t *)data)[index] = half_from_double(spec->type, uniform_real(spec, index));
        break;
    case WM_F32:
        ((float *)data)[index] = (float)uniform_real(spec, index);
        break;
    case WM_F64:
        ((double *)data)[index] = uniform_real(spec, index);
        break;
    }
}

#endif
