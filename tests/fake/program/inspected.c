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

/* Kernels of one name, which differ in their code, barriers and local memory. */
static void launch_specialization(wm_case *c, unsigned number, bool by_driver) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.name = by_driver ? "by_driver" : "by_runtime";
    kernel.code = number;
    kernel.barriers = number;
    kernel.local_bytes = 8 * (int)number;
    kernel.by_driver = by_driver;
    fake_launch(&kernel, wm_stream(c));
}

static void launch_first(wm_case *c) {
    launch_specialization(c, 1, true);
}

static void launch_second(wm_case *c) {
    launch_specialization(c, 2, true);
}

static void launch_both(wm_case *c) {
    launch_second(c);
    launch_first(c);
    launch_second(c);
}

static void autotune(wm_case *c) {
    bool *tuned = wm_variant_state(c, sizeof *tuned);
    if (!*tuned) {
        launch_first(c);
        *tuned = true;
    }
    launch_second(c);
}

static void launch_both_by_runtime(wm_case *c) {
    launch_specialization(c, 1, false);
    launch_specialization(c, 2, false);
}

WM_SUITE(one_name, SCALE_STEPS,
         .variants = {{"first", launch_first},
                      {"second", launch_second},
                      {"both", launch_both},
                      {"autotuned", autotune},
                      {"by_runtime", launch_both_by_runtime}});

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
