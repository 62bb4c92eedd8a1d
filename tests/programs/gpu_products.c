/* cuBLASLt's matrix product in each kind of arithmetic, to set against the ceilings. Only its speed
 * matters, so there is no reference. */
#include <cublasLt.h>
#include <string.h>
#include <warpmark/warpmark.h>

enum { WORKSPACE_BYTES = 32 << 20 };

typedef struct product_type {
    const char *name;
    wm_arithmetic kind;
    wm_type input_type;
    double low;
    double high;
    wm_type output_type;
    cudaDataType input;
    cudaDataType output;
    cudaDataType scale;
    cublasComputeType_t compute;
} product_type;

/* The bytes of fp8 go up to the largest number below 2. */
static const product_type TYPES[] = {
    {"fp32", WM_FLOPS_FP32, WM_F32, -1, 1, WM_F32, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F,
     CUBLAS_COMPUTE_32F},
    {"fp64", WM_FLOPS_TENSOR_FP64, WM_F64, -1, 1, WM_F64, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F,
     CUBLAS_COMPUTE_64F},
    {"tf32", WM_FLOPS_TENSOR_TF32, WM_F32, -1, 1, WM_F32, CUDA_R_32F, CUDA_R_32F, CUDA_R_32F,
     CUBLAS_COMPUTE_32F_FAST_TF32},
    {"fp16", WM_FLOPS_TENSOR_FP16, WM_F16, -1, 1, WM_F16, CUDA_R_16F, CUDA_R_16F, CUDA_R_32F,
     CUBLAS_COMPUTE_32F},
    {"bf16", WM_FLOPS_TENSOR_BF16, WM_BF16, -1, 1, WM_BF16, CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F,
     CUBLAS_COMPUTE_32F},
    {"bf16_ones", WM_FLOPS_TENSOR_BF16, WM_BF16, 1, 1, WM_BF16, CUDA_R_16BF, CUDA_R_16BF,
     CUDA_R_32F, CUBLAS_COMPUTE_32F},
    {"fp8", WM_FLOPS_TENSOR_FP8, WM_U8, 0, 63, WM_BF16, CUDA_R_8F_E4M3, CUDA_R_16BF, CUDA_R_32F,
     CUBLAS_COMPUTE_32F},
    {"int8", WM_FLOPS_TENSOR_INT8, WM_I8, -127, 127, WM_I32, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I,
     CUBLAS_COMPUTE_32I},
};

typedef struct product {
    const product_type *type;
    cublasLtHandle_t handle;
    cublasLtMatmulDesc_t operation;
    cublasLtMatrixLayout_t input;
    cublasLtMatrixLayout_t output;
    void *workspace;
} product;

static const product_type *type_of(wm_case *c) {
    const product_type *type = TYPES;
    while (strcmp(type->name, wm_axis_text(c, "type")) != 0) {
        type++;
    }
    return type;
}

static void setup(wm_case *c) {
    const product_type *type = type_of(c);
    size_t n = wm_axis_size(c, "n");
    wm_input_uniform(c, "a", type->input_type, n * n, type->low, type->high);
    wm_input_uniform(c, "b", type->input_type, n * n, type->low, type->high);
    wm_output(c, "product", type->output_type, n * n);
    wm_work(c, (wm_cost){.flops = 2 * n * n * n});
    wm_flops_kind(c, type->kind);
}

static void require(wm_case *c, cublasStatus_t status) {
    if (status == CUBLAS_STATUS_NOT_SUPPORTED || status == CUBLAS_STATUS_ARCH_MISMATCH) {
        wm_skip(c, "this GPU lacks the type");
    }
    if (status != CUBLAS_STATUS_SUCCESS) {
        wm_fail(c, "%s", cublasLtGetStatusName(status));
    }
}

/* The 8-bit types need A transposed. */
static void prepare(wm_case *c) {
    product *self = wm_variant_state(c, sizeof *self);
    size_t n = wm_axis_size(c, "n");
    cublasOperation_t transposed = CUBLAS_OP_T;
    self->type = type_of(c);
    self->workspace = wm_scratch(c, WORKSPACE_BYTES);
    require(c, cublasLtCreate(&self->handle));
    require(c, cublasLtMatmulDescCreate(&self->operation, self->type->compute, self->type->scale));
    require(c, cublasLtMatmulDescSetAttribute(self->operation, CUBLASLT_MATMUL_DESC_TRANSA,
                                              &transposed, sizeof transposed));
    require(c, cublasLtMatrixLayoutCreate(&self->input, self->type->input, n, n, (int64_t)n));
    require(c, cublasLtMatrixLayoutCreate(&self->output, self->type->output, n, n, (int64_t)n));
}

static void multiply(wm_case *c) {
    static const double DOUBLE_ONE = 1;
    static const float FLOAT_ONE = 1;
    static const int32_t INTEGER_ONE = 1;
    static const double ZERO = 0;
    const product *self = wm_variant_state(c, sizeof *self);
    const void *one = self->type->scale == CUDA_R_64F   ? (const void *)&DOUBLE_ONE
                      : self->type->scale == CUDA_R_32F ? (const void *)&FLOAT_ONE
                                                        : (const void *)&INTEGER_ONE;
    void *output = wm_device(c, "product");
    require(c, cublasLtMatmul(self->handle, self->operation, one, wm_device(c, "a"), self->input,
                              wm_device(c, "b"), self->input, &ZERO, output, self->output, output,
                              self->output, NULL, self->workspace, WORKSPACE_BYTES, wm_stream(c)));
}

static void release(wm_case *c) {
    const product *self = wm_variant_state(c, sizeof *self);
    require(c, cublasLtMatrixLayoutDestroy(self->output));
    require(c, cublasLtMatrixLayoutDestroy(self->input));
    require(c, cublasLtMatmulDescDestroy(self->operation));
    require(c, cublasLtDestroy(self->handle));
}

WM_SUITE(product, .axes = {{"type", "fp32,fp64,tf32,fp16,bf16,bf16_ones,fp8,int8"}, {"n", "8192"}},
         .setup = setup, .variants = {{"cublas", multiply, prepare, .release = release}});
