#include "results/flops_kind.h"

#include "results/run_info.h"

const char *const FLOPS_KIND_NAMES[] = {"",
                                        "fp32",
                                        "fp64",
                                        "fp16",
                                        "tensor_fp64",
                                        "tensor_tf32",
                                        "tensor_fp16",
                                        "tensor_bf16",
                                        "tensor_fp8",
                                        "tensor_int8",
                                        NULL};

static const size_t CEILING_OFFSETS[FLOPS_KIND_COUNT] = {
    [FLOPS_UNDECLARED] = offsetof(gpu_ceilings, fp32_flops),
    [FLOPS_FP32] = offsetof(gpu_ceilings, fp32_flops),
    [FLOPS_FP64] = offsetof(gpu_ceilings, fp64_flops),
    [FLOPS_FP16] = offsetof(gpu_ceilings, fp16_flops),
    [FLOPS_TENSOR_FP64] = offsetof(gpu_ceilings, tensor_fp64_flops),
    [FLOPS_TENSOR_TF32] = offsetof(gpu_ceilings, tensor_tf32_flops),
    [FLOPS_TENSOR_FP16] = offsetof(gpu_ceilings, tensor_fp16_flops),
    [FLOPS_TENSOR_BF16] = offsetof(gpu_ceilings, tensor_bf16_flops),
    [FLOPS_TENSOR_FP8] = offsetof(gpu_ceilings, tensor_fp8_flops),
    [FLOPS_TENSOR_INT8] = offsetof(gpu_ceilings, tensor_int8_ops),
};

const char *flops_unit(flops_kind kind) {
    return kind == FLOPS_TENSOR_INT8 ? "OP/s" : "FLOP/s";
}

double flops_ceiling(const gpu_ceilings *ceilings, flops_kind kind) {
    return *(const double *)((const char *)ceilings + CEILING_OFFSETS[kind]);
}

void flops_ceiling_set(gpu_ceilings *ceilings, flops_kind kind, double rate) {
    *(double *)((char *)ceilings + CEILING_OFFSETS[kind]) = rate;
}

bool flops_ceiling_is_lower_bound(const gpu_ceilings *ceilings, flops_kind kind) {
    return text_list_find(&ceilings->lower_bounds, FLOPS_KIND_NAMES[kind]) >= 0;
}
