/* Suites whose calls give inspection something to count, or keep their buffers in unusual ways. */
#include "scale.h"

static void in_phases(wm_case *c) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.name = "spills";
    kernel.cold_nanoseconds = 0;
    kernel.registers = 64;
    kernel.shared_bytes = 1024;
    kernel.local_bytes = 128;
    launch_delay(SHORT_NS, wm_stream(c));
    wm_phase(c, "clear");
    cudaMemsetAsync(arguments.y, 0, 4 * (size_t)FAKE_COPY_BYTES, wm_stream(c));
    wm_phase(c, "scale");
    for (int i = 0; i < 3; i++) {
        fake_launch(&kernel, wm_stream(c));
    }
    kernel.blocks = 8;
    fake_launch(&kernel, wm_stream(c));
}

static float **scratch_of(wm_case *c) {
    return wm_variant_state(c, sizeof(float *));
}

static void take_scratch(wm_case *c) {
    *scratch_of(c) = wm_scratch(c, BUFFER_BYTES);
}

static void through_scratch(wm_case *c) {
    scaling arguments = scale_arguments(c);
    cudaMemcpy(*scratch_of(c), arguments.x, BUFFER_BYTES, cudaMemcpyDeviceToDevice);
    arguments.x = *scratch_of(c);
    launch_scale_with(c, arguments);
}

static void downloads(wm_case *c) {
    float first = 0;
    launch_scale(c);
    cudaMemcpy(&first, wm_device(c, "y"), sizeof first, cudaMemcpyDeviceToHost);
}

WM_SUITE(inspected, SCALE_STEPS,
         .variants = {{"plain", launch_scale},
                      {"phases", in_phases},
                      {"scratch", through_scratch, take_scratch},
                      {"downloads", downloads}});

static void launch_with_barriers(wm_case *c, const char *name, unsigned barriers) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.name = name;
    kernel.nanoseconds *= barriers;
    kernel.blocks = 100000;
    kernel.threads = 128;
    kernel.barriers = barriers;
    fake_launch(&kernel, wm_stream(c));
}

static void with_two_barriers(wm_case *c) {
    launch_with_barriers(c, "two_barriers", 2);
}

static void with_all_barriers(wm_case *c) {
    launch_with_barriers(c, "all_barriers", 16);
}

WM_SUITE(barriers, SCALE_STEPS,
         .variants = {{"two", with_two_barriers}, {"all", with_all_barriers}});

static void setup_in_place(wm_case *c) {
    wm_input(c, "x", WM_F32, COUNT);
    wm_in_place(c, "x");
    float *x = wm_host(c, "x");
    for (size_t i = 0; i < COUNT; i++) {
        x[i] = (float)i;
    }
}

static void double_on_host(wm_case *c) {
    float *x = wm_host(c, "x");
    for (size_t i = 0; i < COUNT; i++) {
        x[i] *= 2;
    }
}

static void double_on_device(wm_case *c) {
    launch_scale_with(c, (scaling){wm_device(c, "x"), wm_device(c, "x"), COUNT, 2});
}

WM_SUITE(in_place, .setup = setup_in_place, .reference = double_on_host,
         .variants = {{"device", double_on_device}, {"host", double_on_host, .host = true}});

static void setup_with_host_output(wm_case *c) {
    scale_setup(c);
    wm_keep_on_host(c, "y");
}

static void scale_and_download(wm_case *c) {
    launch_scale_with(c, (scaling){wm_device(c, "x"), *scratch_of(c), COUNT, 2});
    cudaMemcpyAsync(wm_host(c, "y"), *scratch_of(c), BUFFER_BYTES, cudaMemcpyDefault, wm_stream(c));
}

WM_SUITE(host_output, .setup = setup_with_host_output, .reference = scale_reference,
         .variants = {{"download", scale_and_download, take_scratch}});
