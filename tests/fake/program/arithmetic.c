/* Suites that declare the kind of their flops. */
#include "scale.h"

static void declare_kind(wm_case *c) {
    scale_setup(c);
    wm_flops_kind(c, (wm_arithmetic)wm_axis_int(c, "kind"));
    wm_work(c, (wm_cost){.flops = (uint64_t)SCALE_NS * FAKE_FLOPS / 4});
}

WM_SUITE(kinds, .axes = {{"kind", "0:8", "0:9"}}, .setup = declare_kind,
         .reference = scale_reference, .variants = {{"plain", launch_scale}});

enum { PRODUCT_NS = 10000000, CALLS_IN_A_BURST = 40 };

/* Three quarters of what the tensor cores can do in PRODUCT_NS. */
static void declare_product(wm_case *c) {
    scale_setup(c);
    wm_work(c,
            (wm_cost){.bytes = 1 << 30, .flops = (uint64_t)PRODUCT_NS * FAKE_WGMMA_FLOPS / 4 * 3});
}

static void as_bf16(wm_case *c) {
    wm_flops_kind(c, WM_FLOPS_TENSOR_BF16);
}

static void as_fp64(wm_case *c) {
    wm_flops_kind(c, WM_FLOPS_FP64);
}

static void launch_product(wm_case *c, uint64_t nanoseconds) {
    launch_delay(nanoseconds - SCALE_NS, wm_stream(c));
    launch_scale(c);
}

static void steady(wm_case *c) {
    launch_product(c, PRODUCT_NS);
}

static void slow(wm_case *c) {
    launch_product(c, 3 * (uint64_t)PRODUCT_NS);
}

static void throttled(wm_case *c) {
    uint64_t *calls = wm_variant_state(c, sizeof *calls);
    launch_product(c, ++*calls > CALLS_IN_A_BURST ? PRODUCT_NS / 5 * 6 : PRODUCT_NS);
}

WM_SUITE(product, .setup = declare_product, .reference = scale_reference,
         .variants = {{"steady", steady, as_bf16},
                      {"slow", slow, as_bf16},
                      {"throttled", throttled, as_bf16},
                      {"undeclared", steady},
                      {"mistaken", steady, as_fp64},
                      {"late", as_bf16}});
