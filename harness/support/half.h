/* Between double and the bits of the real types of one and two bytes, for host and device. */
#ifndef SUPPORT_HALF_H
#define SUPPORT_HALF_H

#include <math.h>
#include <warpmark/warpmark.h>

#include "support/hash.h"

HOST_AND_DEVICE int half_mantissa_bits(wm_type type) {
    return type == WM_F16 ? 10 : type == WM_BF16 ? 7 : type == WM_F8_E4M3 ? 3 : 2;
}

HOST_AND_DEVICE int half_exponent_bias(wm_type type) {
    return type == WM_BF16 ? 127 : type == WM_F8_E4M3 ? 7 : 15;
}

HOST_AND_DEVICE int half_sign_bit(wm_type type) {
    return type == WM_F16 || type == WM_BF16 ? 0x8000 : 0x80;
}

/* The bits after those of the largest value: infinity, or for E4M3, which has none, its NaN. */
HOST_AND_DEVICE int half_overflow(wm_type type) {
    return type == WM_F8_E4M3 ? 0x7F
                              : (2 * half_exponent_bias(type) + 1) << half_mantissa_bits(type);
}

HOST_AND_DEVICE uint16_t half_from_double(wm_type type, double value) {
    int mantissa_bits = half_mantissa_bits(type);
    int bias = half_exponent_bias(type);
    int sign = signbit(value) ? half_sign_bit(type) : 0;
    int overflow = half_overflow(type);
    if (!isfinite(value)) {
        return (uint16_t)(sign | overflow | (isnan(value) ? 1 << (mantissa_bits - 1) : 0));
    }
    int exponent = 0;
    frexp(value, &exponent);
    exponent = value == 0 || exponent - 1 < 1 - bias ? 1 - bias : exponent - 1;
    /* `steps` holds the implicit one, which carries into the exponent's field. */
    int steps = (int)rint(ldexp(fabs(value), mantissa_bits - exponent));
    int bits = ((exponent + bias - 1) << mantissa_bits) + steps;
    return (uint16_t)(sign | (bits < overflow ? bits : overflow));
}

HOST_AND_DEVICE double half_to_double(wm_type type, uint16_t bits) {
    int mantissa_bits = half_mantissa_bits(type);
    int bias = half_exponent_bias(type);
    int unsigned_bits = bits & (half_sign_bit(type) - 1);
    int exponent = unsigned_bits >> mantissa_bits;
    int mantissa = bits & ((1 << mantissa_bits) - 1);
    double magnitude = mantissa != 0 ? NAN : INFINITY;
    if (exponent == 0) {
        magnitude = ldexp((double)mantissa, 1 - bias - mantissa_bits);
    } else if (unsigned_bits < half_overflow(type)) {
        magnitude =
            ldexp((double)(mantissa + (1 << mantissa_bits)), exponent - bias - mantissa_bits);
    }
    return (bits & half_sign_bit(type)) != 0 ? -magnitude : magnitude;
}

#endif
