/* A value's error as a share of its tolerance. The host and the device use this one definition. */
#ifndef SUPPORT_ERROR_RATIO_H
#define SUPPORT_ERROR_RATIO_H

#include <string.h>

#include "support/half.h"

/* What an output holds before a call, and the reference's copy before the reference runs. */
enum { POISON = 0x5A };

/* The values of one type in a buffer: all of it, or one member of each struct. */
typedef struct value_layout {
    wm_type type;
    uint64_t size;   /* of a value */
    uint64_t offset; /* of the first within an element */
    uint64_t width;  /* values per element */
    uint64_t stride; /* the size of an element */
    uint64_t count;  /* values in all */
} value_layout;

typedef struct comparison_spec {
    value_layout values;
    double relative;
    double absolute;
    bool allow_nan;
    bool skips_poison;   /* values that the reference left unwritten are not compared */
    bool rejects_poison; /* but the call must have written them */
} comparison_spec;

HOST_AND_DEVICE uint64_t value_offset(const value_layout *values, uint64_t index) {
    return values->width == 1 ? index * values->stride + values->offset
                              : index / values->width * values->stride + values->offset +
                                    index % values->width * values->size;
}

HOST_AND_DEVICE uint64_t value_bits(const value_layout *values, const void *data, uint64_t index) {
    const void *at = (const char *)data + value_offset(values, index);
    switch (values->size) {
    case 1:
        return *(const uint8_t *)at;
    case 2:
        return *(const uint16_t *)at;
    case 4:
        return *(const uint32_t *)at;
    default:
        return *(const uint64_t *)at;
    }
}

HOST_AND_DEVICE bool bits_are_filled(const value_layout *values, uint64_t bits, unsigned byte) {
    return bits == (0x0101010101010101ULL * byte) >> (64 - 8 * values->size);
}

HOST_AND_DEVICE double bits_to_double(wm_type type, uint64_t bits) {
    uint32_t word = (uint32_t)bits;
    float single = 0;
    double wide = 0;
    switch (type) {
    case WM_I8:
        return (int8_t)bits;
    case WM_I16:
        return (int16_t)bits;
    case WM_I32:
        return (int32_t)bits;
    case WM_I64:
        return (double)(int64_t)bits;
    case WM_F16:
    case WM_BF16:
    case WM_F8_E4M3:
    case WM_F8_E5M2:
        return half_to_double(type, (uint16_t)bits);
    case WM_F32:
        memcpy(&single, &word, sizeof single);
        return single;
    case WM_F64:
        memcpy(&wide, &bits, sizeof wide);
        return wide;
    default:
        return (double)bits;
    }
}

/* A double cannot hold every 64-bit integer, so those are subtracted first. */
HOST_AND_DEVICE double bits_distance(wm_type type, uint64_t a, uint64_t b) {
    if (type != WM_I64 && type != WM_U64) {
        return fabs(bits_to_double(type, a) - bits_to_double(type, b));
    }
    bool below = type == WM_I64 ? (int64_t)a < (int64_t)b : a < b;
    return (double)(below ? b - a : a - b);
}

/* The value passes if this is at most 1. It is never NaN. */
HOST_AND_DEVICE double error_ratio(const comparison_spec *spec, const void *result,
                                   const void *expected, uint64_t index) {
    const value_layout *values = &spec->values;
    uint64_t got = value_bits(values, result, index);
    uint64_t wanted = value_bits(values, expected, index);
    if (spec->skips_poison && bits_are_filled(values, wanted, POISON)) {
        return spec->rejects_poison && got == wanted ? INFINITY : 0;
    }
    double value = bits_to_double(values->type, got);
    double target = bits_to_double(values->type, wanted);
    if (!isfinite(value) || !isfinite(target)) {
        return value == target || (spec->allow_nan && isnan(value) && isnan(target)) ? 0 : INFINITY;
    }
    double distance = bits_distance(values->type, got, wanted);
    double ratio = distance / fma(spec->relative, fabs(target), spec->absolute);
    return distance == 0 ? 0 : isnan(ratio) ? INFINITY : ratio;
}

#endif
