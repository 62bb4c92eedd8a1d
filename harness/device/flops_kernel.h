/* Kernels that do nothing but one kind of arithmetic, as PTX for the driver to compile. They use
 * the GPU's own instructions whatever the program was built for: Hopper's wgmma needs sm_90a code,
 * and the mma.sync of plain sm_90 code is a third slower.
 *
 * A kernel takes the address of FLOPS_OPERAND_BYTES of operands, followed by as many bytes that it
 * overwrites, and a 32-bit number of turns. A `capability` is 90 for compute capability 9.0. */
#ifndef DEVICE_FLOPS_KERNEL_H
#define DEVICE_FLOPS_KERNEL_H

#include "results/flops_kind.h"
#include "support/generator.h"

#define FLOPS_KERNEL_NAME "warpmark_harness_flops"

enum { FLOPS_BLOCK_THREADS = 256, FLOPS_OPERAND_BYTES = 1 << 18 };

typedef struct flops_kernel {
    char *ptx; /* the caller frees it */
    int blocks_per_multiprocessor;
    double flops_per_turn; /* of one block */
    generator_spec operands;
    size_t operand_count;
} flops_kernel;

/* Returns false if the GPU has no instruction for the kind, and for fp32, which launchers.cu has.
 */
bool flops_kernel_create(flops_kind kind, int capability, flops_kernel *kernel);

/* Whether the GPU has, or may have, a faster instruction than that kernel's. */
bool flops_kernel_is_lower_bound(flops_kind kind, int capability);

#endif
