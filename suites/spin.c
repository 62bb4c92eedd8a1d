/* Kernels of known duration, to check the timer on your own GPU. */
#include "spin/spin.h"

#include <inttypes.h>
#include <time.h>

#include "common.h"

static void setup(wm_case *c) {
    limit_host(c, wm_axis_size(c, "cycles"), 10000000);
    wm_output(c, "waited", WM_U64, 1);
}

static void check(wm_case *c) {
    const uint64_t *waited = wm_host(c, "waited");
    if (*waited < wm_axis_size(c, "cycles")) {
        wm_wrong(c, "waited only %" PRIu64 " cycles", *waited);
    }
}

static uint64_t nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* The host counts a nanosecond as a cycle. */
static void on_host(wm_case *c) {
    uint64_t start = nanoseconds();
    uint64_t cycles = wm_axis_size(c, "cycles");
    uint64_t *waited = wm_host(c, "waited");
    do {
        *waited = nanoseconds() - start;
    } while (*waited < cycles);
}

static void kernel(wm_case *c) {
    wm_cuda(c, wmk_spin(wm_axis_size(c, "cycles"), wm_device(c, "waited"), wm_stream(c)));
}

WM_SUITE(spin, .description = "known durations, to check the timer",
         .axes = {{"cycles", "0,2000,20000,200000"}}, .setup = setup, .check = check,
         .variants = {{"kernel", kernel}, {"host", on_host, .host = true}});
