/* Benchmarking a library that needs a handle, from C. The reference is slow, so it computes only a
 * subset of the output. wm_flops_kind says which products run on tensor cores. */
#include <cublas_v2.h>
#include <warpmark/warpmark.h>

static void setup(wm_case *c) {
    size_t n = wm_axis_size(c, "n");
    wm_input_uniform(c, "a", WM_F32, n * n, 0, 1);
    wm_input_uniform(c, "b", WM_F32, n * n, 0, 1);
    wm_output(c, "product", WM_F32, n * n);
    wm_tolerance(c, "product", 1e-3, 0); /* TF32 has a 10-bit mantissa */
    wm_work(c, (wm_cost){.bytes = 12 * n * n, .flops = 2 * n * n * n});
}

static void on_host(wm_case *c) {
    size_t n = wm_axis_size(c, "n");
    const float *a = wm_host(c, "a");
    const float *b = wm_host(c, "b");
    float *product = wm_host(c, "product");
    for (size_t i = 0; i < n * n; i = wm_next_checked(c, i, n * n, 2 * n)) {
        double sum = 0;
        for (size_t k = 0; k < n; k++) {
            sum += (double)a[k * n + i % n] * b[i / n * n + k];
        }
        product[i] = (float)sum;
    }
}

static void require(wm_case *c, cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS) {
        wm_fail(c, "%s", cublasGetStatusName(status));
    }
}

static cublasHandle_t *handle_of(wm_case *c) {
    return wm_variant_state(c, sizeof(cublasHandle_t));
}

static void open_handle(wm_case *c) {
    require(c, cublasCreate(handle_of(c)));
    require(c, cublasSetStream(*handle_of(c), wm_stream(c)));
}

static void open_tf32(wm_case *c) {
    open_handle(c);
    require(c, cublasSetMathMode(*handle_of(c), CUBLAS_TF32_TENSOR_OP_MATH));
    wm_flops_kind(c, WM_FLOPS_TENSOR_TF32);
}

static void close_handle(wm_case *c) {
    require(c, cublasDestroy(*handle_of(c)));
}

static void multiply(wm_case *c) {
    int n = (int)wm_axis_int(c, "n");
    require(c, cublasSgemm(*handle_of(c), CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &(float){1},
                           wm_device(c, "a"), n, wm_device(c, "b"), n, &(float){0},
                           wm_device(c, "product"), n));
}

WM_SUITE(gemm, .axes = {{"n", "256,2048", "1:32768"}}, .setup = setup, .reference = on_host,
         .variants = {{"fp32", multiply, open_handle, .release = close_handle},
                      {"tf32", multiply, open_tf32, .release = close_handle}});

static void setup_bf16(wm_case *c) {
    size_t n = wm_axis_size(c, "n");
    wm_input_uniform(c, "a", WM_BF16, n * n, -1, 1);
    wm_input_uniform(c, "b", WM_BF16, n * n, -1, 1);
    wm_output(c, "product", WM_BF16, n * n);
    wm_work(c, (wm_cost){.bytes = 6 * n * n, .flops = 2 * n * n * n});
    wm_flops_kind(c, WM_FLOPS_TENSOR_BF16);
}

/* A is transposed here, so both operands are read in order. */
static void on_host_bf16(wm_case *c) {
    size_t n = wm_axis_size(c, "n");
    const uint16_t *a = wm_host(c, "a");
    const uint16_t *b = wm_host(c, "b");
    uint16_t *product = wm_host(c, "product");
    for (size_t i = 0; i < n * n; i = wm_next_checked(c, i, n * n, 16 * n)) {
        double sum = 0;
        for (size_t k = 0; k < n; k++) {
            sum +=
                wm_from_half(WM_BF16, a[i % n * n + k]) * wm_from_half(WM_BF16, b[i / n * n + k]);
        }
        product[i] = wm_to_half(WM_BF16, sum);
    }
}

static void multiply_bf16(wm_case *c) {
    int n = (int)wm_axis_int(c, "n");
    require(c, cublasGemmEx(*handle_of(c), CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &(float){1},
                            wm_device(c, "a"), CUDA_R_16BF, n, wm_device(c, "b"), CUDA_R_16BF, n,
                            &(float){0}, wm_device(c, "product"), CUDA_R_16BF, n,
                            CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

WM_SUITE(gemm_bf16, .axes = {{"n", "256,2048,4096", "1:32768"}}, .setup = setup_bf16,
         .reference = on_host_bf16,
         .variants = {{"bf16", multiply_bf16, open_handle, .release = close_handle}});
