#include <warpmark/warpmark.h>

__global__ void scale_each(const float *x, float *y, size_t n) {
    size_t step = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step) {
        y[i] = 2 * x[i];
    }
}

static void setup(wm_case *c) {
    size_t n = wm_axis_size(c, "n");
    wm_input_uniform(c, "x", WM_F32, n, -1, 1);
    wm_output(c, "y", WM_F32, n);
    wm_work(c, wm_cost{n, 8 * n, n}); /* items, bytes, flops */
}

static void on_host(wm_case *c) {
    const float *x = (const float *)wm_host(c, "x");
    float *y = (float *)wm_host(c, "y");
    for (size_t i = 0, n = wm_count(c, "y"); i < n; i++) {
        y[i] = 2 * x[i];
    }
}

static void launch(wm_case *c, size_t blocks) {
    scale_each<<<(unsigned)blocks, 256, 0, wm_stream(c)>>>(
        (const float *)wm_device(c, "x"), (float *)wm_device(c, "y"), wm_count(c, "y"));
}

static void thread_each(wm_case *c) {
    launch(c, wm_count(c, "y") / 256 + 1);
}

static void strided(wm_case *c) {
    launch(c, 1024);
}

WM_SUITE(scale, .axes = {{"n", "2^10:2^22:x4"}}, .setup = setup, .reference = on_host,
         .variants = {{"thread_each", thread_each},
                      {"strided", strided},
                      {.name = "host", .call = on_host, .host = true}});
