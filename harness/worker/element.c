#include "worker/element.h"

#include <float.h>
#include <stdio.h>

#include "support/memory.h"

static const element_type TYPES[] = {
    [WM_I8] = {1, false, 0, INT8_MIN, INT8_MAX},
    [WM_U8] = {1, false, 0, 0, UINT8_MAX},
    [WM_I16] = {2, false, 0, INT16_MIN, INT16_MAX},
    [WM_U16] = {2, false, 0, 0, UINT16_MAX},
    [WM_I32] = {4, false, 0, INT32_MIN, INT32_MAX},
    [WM_U32] = {4, false, 0, 0, UINT32_MAX},
    [WM_I64] = {8, false, 0, -0x1p63, 0x1p63},
    [WM_U64] = {8, false, 0, 0, 0x1p64},
    [WM_F16] = {2, true, 2e-3, -65504, 65504},
    [WM_BF16] = {2, true, 1.6e-2, -0x1.FEp127, 0x1.FEp127},
    [WM_F32] = {4, true, 1e-5, -FLT_MAX, FLT_MAX},
    [WM_F64] = {8, true, 1e-12, -DBL_MAX / 2, DBL_MAX / 2},
    [WM_F8_E4M3] = {1, true, 0.125, -448, 448},
    [WM_F8_E5M2] = {1, true, 0.25, -57344, 57344},
};

const element_type *element_type_of(wm_type type) {
    return (size_t)type < LENGTH(TYPES) ? &TYPES[type] : NULL;
}

double wm_from_half(wm_type type, uint16_t bits) {
    return half_to_double(type, bits);
}

uint16_t wm_to_half(wm_type type, double value) {
    return half_from_double(type, value);
}

long double element_read(wm_type type, const void *data, size_t index) {
    switch (type) {
    case WM_I8:
        return ((const int8_t *)data)[index];
    case WM_U8:
        return ((const uint8_t *)data)[index];
    case WM_I16:
        return ((const int16_t *)data)[index];
    case WM_U16:
        return ((const uint16_t *)data)[index];
    case WM_I32:
        return ((const int32_t *)data)[index];
    case WM_U32:
        return ((const uint32_t *)data)[index];
    case WM_I64:
        return (long double)((const int64_t *)data)[index];
    case WM_U64:
        return (long double)((const uint64_t *)data)[index];
    case WM_F16:
    case WM_BF16:
        return wm_from_half(type, ((const uint16_t *)data)[index]);
    case WM_F8_E4M3:
    case WM_F8_E5M2:
        return wm_from_half(type, ((const uint8_t *)data)[index]);
    case WM_F32:
        return ((const float *)data)[index];
    case WM_F64:
        break;
    }
    return ((const double *)data)[index];
}

bool elements_hold_nan(wm_type type, const void *data, size_t count) {
    bool found = false;
    if (type == WM_F16 || type == WM_BF16) {
        uint16_t infinity = half_from_double(type, INFINITY);
        for (size_t i = 0; i < count; i++) {
            found |= (((const uint16_t *)data)[i] & 0x7FFF) > infinity;
        }
    } else if (TYPES[type].is_real) {
        for (size_t i = 0; i < count; i++) {
            found |= isnan(type == WM_F32   ? ((const float *)data)[i]
                           : type == WM_F64 ? ((const double *)data)[i]
                                            : half_to_double(type, ((const uint8_t *)data)[i]));
        }
    }
    return found;
}

label element_label(wm_type type, long double value) {
    label result;
    int digits = !TYPES[type].is_real ? 20 : type == WM_F64 ? 17 : 9;
    snprintf(result.text, sizeof result.text, "%.*Lg", digits, value);
    return result;
}

bool element_is_filled(size_t size, const void *data, size_t index, unsigned char byte) {
    const unsigned char *bytes = (const unsigned char *)data + index * size;
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] != byte) {
            return false;
        }
    }
    return true;
}

/* As a double, the largest value of a 64-bit type is rounded up to one that it cannot hold. */
static uint64_t integer_bits(wm_type type, double value) {
    if (value == TYPES[type].max && TYPES[type].size == 8) {
        return type == WM_I64 ? INT64_MAX : UINT64_MAX;
    }
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

bool generator_from_bounds(wm_type type, double low, double high, generator_spec *spec) {
    const element_type *element = &TYPES[type];
    if (!element->is_real) {
        low = ceil(low);
        high = floor(high);
    }
    if (!(element->min <= low && low <= high && high <= element->max)) {
        return false;
    }
    *spec = (generator_spec){.type = type, .low = low, .width = high - low};
    if (!element->is_real) {
        spec->first = integer_bits(type, low);
        spec->choices = integer_bits(type, high) - spec->first + 1;
    }
    return true;
}
