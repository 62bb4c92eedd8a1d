/* The operation that the suites share, y = 2x, and the simulated times of their kernels. */
#ifndef FAKE_SCALE_H
#define FAKE_SCALE_H

#include <warpmark/warpmark.h>

#include "fake.h"

enum {
    COUNT = 1000,
    BUFFER_BYTES = 4 * COUNT,
    SCALE_NS = 10000,
    COLD_NS = 3000, /* more for the scaling kernel, after an eviction */
    SHORT_NS = 1000,
    LONG_NS = 100000,
    VERY_LONG_NS = 25000000, /* over the default budget */
    MANY_KERNELS = 40
};

typedef struct scaling {
    const float *x;
    float *y;
    size_t count;
    float factor;
} scaling;

#define SCALE_STEPS .setup = scale_setup, .reference = scale_reference
void scale_setup(wm_case *c);
void scale_reference(wm_case *c);

/* The right arguments, and a kernel that points at them. A variant may change either. */
scaling scale_arguments(wm_case *c);
fake_kernel scale_kernel(const scaling *arguments);

/* These two are whole calls: the kernel alone, and a short one before it. */
void launch_scale(wm_case *c);
void launch_pair(wm_case *c);

void launch_scale_with(wm_case *c, scaling arguments);

/* A kernel that only takes time. */
void launch_delay(uint64_t nanoseconds, cudaStream_t stream);

/* A prepare step that counts itself in the file VARIANT.passes. After it, pass_of gives 0 in the
 * check pass, and 1 in the first worker that times the variant. */
void count_pass(wm_case *c);
long pass_of(wm_case *c);

#endif
