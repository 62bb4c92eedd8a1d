/* What the built-in suites share. Like any user's suite, they see only the public header. */
#ifndef SUITES_COMMON_H
#define SUITES_COMMON_H

#include <string.h>
#include <warpmark/warpmark.h>

#include "launcher.h"

/* wm_host or wm_device, so that one function can describe a job for either side. */
typedef void *buffer_getter(wm_case *c, const char *name);

/* Saturates, so that a huge point is skipped as too large instead of overflowing. */
static inline size_t saturating_mul(size_t a, size_t b) {
    size_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline bool axis_is(wm_case *c, const char *axis, const char *value) {
    return strcmp(wm_axis_text(c, axis), value) == 0;
}

/* wm_random, for host code that does not know the harness. */
static inline double random_of_case(const void *c, uint32_t sequence, uint64_t index) {
    return wm_random((const wm_case *)c, sequence, index);
}

/* Limits the host variant to points where it takes a few milliseconds. */
static inline void limit_host(wm_case *c, size_t work, size_t max_work) {
    if (work > max_work) {
        wm_skip_variant(c, "host", "the host variant runs at small points only");
    }
}

/* For use in prepare: checks a launcher's result, and skips the variant if the shape is
 * unsupported. */
static inline void skip_if_unsupported(wm_case *c, int error) {
    if (error == WMK_UNSUPPORTED) {
        wm_skip(c, "this variant is not compiled for this shape");
    }
    wm_cuda(c, error);
}

#endif
