/* Half precision: a WM_F16 buffer holds __half, and the default tolerance suits it. */
#include <cuda_fp16.h>
#include <warpmark/warpmark.h>

template <typename T>
__global__ void multiply(const T *x, const T *y, T *z, size_t n) {
    size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < n) {
        z[i] = x[i] * y[i];
    }
}

static void setup(wm_case *c) {
    size_t n = 2 * wm_axis_size(c, "pairs");
    wm_input_uniform(c, "x", WM_F16, n, -2, 2);
    wm_input_uniform(c, "y", WM_F16, n, -2, 2);
    wm_output(c, "z", WM_F16, n);
    wm_work(c, wm_cost{n, 6 * n, n});
}

static void on_host(wm_case *c) {
    const __half *x = (const __half *)wm_host(c, "x");
    const __half *y = (const __half *)wm_host(c, "y");
    __half *z = (__half *)wm_host(c, "z");
    for (size_t i = 0, n = wm_count(c, "z"); i < n; i++) {
        z[i] = __float2half(__half2float(x[i]) * __half2float(y[i]));
    }
}

template <typename T>
static void launch(wm_case *c) {
    size_t n = wm_count(c, "z") * sizeof(__half) / sizeof(T);
    multiply<<<(unsigned)(n / 256 + 1), 256, 0, wm_stream(c)>>>(
        (const T *)wm_device(c, "x"), (const T *)wm_device(c, "y"), (T *)wm_device(c, "z"), n);
}

WM_SUITE(half_product, .axes = {{"pairs", "2^12,2^22"}}, .setup = setup, .reference = on_host,
         .variants = {{"single", launch<__half>}, {"paired", launch<__half2>}});
