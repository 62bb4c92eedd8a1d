/* The kinds of arithmetic that a case's flops can be, and the ceiling of each. */
#ifndef RESULTS_FLOPS_KIND_H
#define RESULTS_FLOPS_KIND_H

#include <stdbool.h>

struct gpu_ceilings;

/* From FLOPS_FP32 on, in the order of wm_arithmetic. Undeclared flops count as fp32. */
typedef enum flops_kind {
    FLOPS_UNDECLARED,
    FLOPS_FP32,
    FLOPS_FP64,
    FLOPS_FP16,
    FLOPS_TENSOR_FP64,
    FLOPS_TENSOR_TF32,
    FLOPS_TENSOR_FP16,
    FLOPS_TENSOR_BF16,
    FLOPS_TENSOR_FP8,
    FLOPS_TENSOR_INT8,
    FLOPS_KIND_COUNT
} flops_kind;

extern const char *const FLOPS_KIND_NAMES[];

static inline flops_kind flops_kind_or_fp32(flops_kind kind) {
    return kind != FLOPS_UNDECLARED ? kind : FLOPS_FP32;
}

/* "FLOP/s", or "OP/s" for integers. */
const char *flops_unit(flops_kind kind);

/* NaN where it was not measured. */
double flops_ceiling(const struct gpu_ceilings *ceilings, flops_kind kind);
void flops_ceiling_set(struct gpu_ceilings *ceilings, flops_kind kind, double rate);

/* Whether the GPU has faster instructions for this kind than the ones that were measured. */
bool flops_ceiling_is_lower_bound(const struct gpu_ceilings *ceilings, flops_kind kind);

#endif
