/* Suites whose variants misbehave, or ask for too much. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "scale.h"

static void scale_some(wm_case *c, size_t count, float factor) {
    launch_scale_with(c, (scaling){wm_device(c, "x"), wm_device(c, "y"), count, factor});
}

static void wrong(wm_case *c) {
    scale_some(c, COUNT, 2.01F);
}

static void unwritten(wm_case *c) {
    scale_some(c, COUNT - 1, 2);
}

static void overrun(wm_case *c) {
    scale_some(c, COUNT + 1, 2);
}

static void spoils_input(wm_case *c) {
    launch_scale(c);
    cudaMemsetAsync(wm_device(c, "x"), 0, 4, wm_stream(c));
}

WM_SUITE(mistaken, SCALE_STEPS,
         .variants = {{"wrong", wrong},
                      {"unwritten", unwritten},
                      {"overrun", overrun},
                      {"spoils_input", spoils_input},
                      {"last", launch_scale}});

static void launch_illegal(wm_case *c) {
    fake_launch(&(fake_kernel){"illegal", SHORT_NS, .fault = cudaErrorIllegalAddress},
                wm_stream(c));
}

static void illegal_in_round_2(wm_case *c) {
    launch_scale(c);
    if (pass_of(c) == 2) {
        launch_illegal(c);
    }
}

static void too_many_threads(wm_case *c) {
    fake_launch(&(fake_kernel){"wide", SHORT_NS, .threads = 2048}, wm_stream(c));
    launch_scale(c);
}

static void out_of_memory(wm_case *c) {
    void *memory = NULL;
    cudaMalloc(&memory, FAKE_MEMORY_BYTES);
    launch_scale(c);
}

/* A library with a runtime of its own leaves no error in the harness's. */
static void library_launch_fails(wm_case *c) {
    too_many_threads(c);
    cudaGetLastError();
}

static void library_allocation_fails(wm_case *c) {
    void *memory = NULL;
    if (cudaMalloc(&memory, FAKE_MEMORY_BYTES) == cudaSuccess) {
        launch_scale(c);
    }
    cudaGetLastError();
}

WM_SUITE(faulty, SCALE_STEPS,
         .variants = {{"illegal", launch_illegal},
                      {"illegal_later", illegal_in_round_2, count_pass},
                      {"illegal_release", launch_scale, .release = launch_illegal},
                      {"too_many_threads", too_many_threads},
                      {"out_of_memory", out_of_memory},
                      {"library_launch", library_launch_fails},
                      {"library_allocation", library_allocation_fails},
                      {"last", launch_scale}});

WM_SUITE(torn_down, .setup = scale_setup, .teardown = launch_illegal, .reference = scale_reference,
         .variants = {{"plain", launch_scale}});

static void setup_that_cannot_allocate(wm_case *c) {
    char failing[32];
    snprintf(failing, sizeof failing, "cudaMalloc=%d", cudaErrorLaunchFailure);
    setenv("FAKE_FAIL", failing, 1);
    scale_setup(c);
}

WM_SUITE(unallocated, .setup = setup_that_cannot_allocate, .reference = scale_reference,
         .variants = {{"plain", launch_scale}});

static void never_end(const void *argument) {
    (void)argument;
    for (;;) {
        pause();
    }
}

static void hangs(wm_case *c) {
    fake_launch(&(fake_kernel){"endless", .run = never_end}, wm_stream(c));
}

WM_SUITE(stuck, SCALE_STEPS, .variants = {{"hangs", hangs}});

static void do_nothing(wm_case *c) {
    (void)c;
}

static void setup_empty(wm_case *c) {
    wm_output(c, "y", WM_F32, 0);
}

WM_SUITE(idle, .variants = {{"nothing", do_nothing}});
WM_SUITE(empty, .setup = setup_empty, .variants = {{"nothing", do_nothing}});

static void setup_with_ballast(wm_case *c) {
    scale_setup(c);
    wm_input_uniform(c, "ballast", WM_U8, wm_axis_size(c, "bytes"), 0, 1);
}

static void take_all_memory(wm_case *c) {
    wm_scratch(c, FAKE_MEMORY_BYTES);
}

WM_SUITE(large, .axes = {{"bytes", "2^30,1"}}, .setup = setup_with_ballast,
         .reference = scale_reference,
         .variants = {{"greedy", launch_scale, take_all_memory}, {"plain", launch_scale}});
