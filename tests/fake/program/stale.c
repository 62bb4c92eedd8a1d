/* Variants that reuse earlier results or work outside the call, and references on the device. */
#include <string.h>

#include "scale.h"

/* It begins with what count_pass keeps. */
typedef struct reuse {
    long pass;
    size_t calls;
    float *saved;
} reuse;

static reuse *reuse_of(wm_case *c) {
    return wm_variant_state(c, sizeof(reuse));
}

static void allocate_saved(wm_case *c) {
    reuse_of(c)->saved = wm_scratch(c, BUFFER_BYTES);
    count_pass(c);
}

static void compute_saved(wm_case *c) {
    launch_scale_with(c, (scaling){wm_device(c, "x"), reuse_of(c)->saved, COUNT, 2});
}

static void copy_saved(wm_case *c) {
    launch_scale_with(c, (scaling){reuse_of(c)->saved, wm_device(c, "y"), COUNT, 1});
}

static void cached(wm_case *c) {
    if (reuse_of(c)->calls++ == 0) {
        compute_saved(c);
    }
    copy_saved(c);
}

/* It is right in the check pass, and while a round warms up. */
static void cached_when_timed(wm_case *c) {
    if (reuse_of(c)->calls++ < 4 || pass_of(c) == 0) {
        compute_saved(c);
    }
    copy_saved(c);
}

static void two_stages(wm_case *c) {
    compute_saved(c);
    copy_saved(c);
}

WM_SUITE(stale, SCALE_STEPS,
         .variants = {{"cached", cached, allocate_saved},
                      {"cached_when_timed", cached_when_timed, allocate_saved},
                      {"two_stages", two_stages, allocate_saved}});

static void compute_in_prepare(wm_case *c) {
    allocate_saved(c);
    compute_saved(c);
}

/* The kernel is quick if the input starts with the value that it last saw. */
static void memoized(wm_case *c) {
    float *last = wm_variant_state(c, sizeof *last);
    float first = 0;
    wm_cuda(c, (int)cudaMemcpy(&first, wm_device(c, "x"), sizeof first, cudaMemcpyDeviceToHost));
    launch_delay(first == *last ? SHORT_NS : LONG_NS, wm_stream(c));
    *last = first;
    launch_scale(c);
}

WM_SUITE(shortcut, SCALE_STEPS,
         .variants = {{"in_prepare", copy_saved, compute_in_prepare},
                      {"in_reset", copy_saved, allocate_saved, compute_saved},
                      {"memoized", memoized}});

/* ---- References and inputs on the device --------------------------------------------------- */

static void setup_on_device(wm_case *c) {
    const char *by = wm_axis_text(c, "by");
    wm_input(c, "x", WM_F32, COUNT);
    wm_output(c, "y", WM_F32, COUNT);
    float values[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        values[i] = (float)wm_random(c, 0, i);
    }
    if (wm_device(c, "x") != NULL) {
        wm_cuda(c, (int)cudaMemcpy(wm_device(c, "x"), values, sizeof values, cudaMemcpyDefault));
    } else {
        memcpy(wm_host(c, "x"), values, sizeof values);
    }
    if (strcmp(by, "variant") == 0) {
        wm_reference_variant(c, "two_stages");
    } else {
        wm_reference_on_device(c);
    }
}

static void reference_on_device(wm_case *c) {
    scaling arguments = scale_arguments(c);
    arguments.count += strcmp(wm_axis_text(c, "by"), "overrun") == 0;
    launch_scale_with(c, arguments);
}

static void wrong(wm_case *c) {
    launch_scale_with(c, (scaling){wm_device(c, "x"), wm_device(c, "y"), COUNT, 2.01F});
}

WM_SUITE(on_device, .axes = {{"by", "step,variant", "step,variant,overrun"}},
         .setup = setup_on_device, .reference = reference_on_device,
         .variants = {{"plain", launch_scale},
                      {"two_stages", two_stages, allocate_saved},
                      {"wrong", wrong},
                      {"cached", cached, allocate_saved},
                      {"host", scale_reference, .host = true}});

/* What was free before the first setup of this process. */
static size_t free_at_first;

static size_t free_bytes(wm_case *c) {
    size_t available = 0;
    wm_cuda(c, (int)cudaMemGetInfo(&available, &(size_t){0}));
    return available;
}

static void setup_with_large_input(wm_case *c) {
    size_t bytes = wm_axis_size(c, "bytes");
    free_at_first = free_at_first > 0 ? free_at_first : free_bytes(c);
    setup_on_device(c);
    wm_input(c, "large", WM_U8, bytes);
    wm_cuda(c, (int)cudaMemset(wm_device(c, "large"), (int)(256 * wm_random(c, 1, 0)), bytes));
}

/* Its time tells how many copies of the large input the device holds. */
static void count_copies(wm_case *c) {
    size_t copies = (free_at_first - free_bytes(c)) / wm_axis_size(c, "bytes");
    launch_delay(copies * SHORT_NS, wm_stream(c));
    launch_scale(c);
}

static void leave_room_for_one_copy(wm_case *c) {
    wm_scratch(c, free_at_first - 2 * wm_axis_size(c, "bytes"));
}

WM_SUITE(large_input, .axes = {{"by", "step"}, {"bytes", "2^18,2^20"}},
         .setup = setup_with_large_input, .reference = reference_on_device,
         .variants = {{"copies", count_copies},
                      {"memory_full", count_copies, leave_room_for_one_copy}});
