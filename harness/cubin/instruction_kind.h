/* The kinds of machine instruction that a slow kernel is explained by. */
#ifndef CUBIN_INSTRUCTION_KIND_H
#define CUBIN_INSTRUCTION_KIND_H

typedef enum instruction_kind {
    KIND_OTHER,
    KIND_LOAD, /* these three are on global memory, or on a generic address */
    KIND_STORE,
    KIND_ATOMIC,
    KIND_SHARED,
    KIND_SHARED_ATOMIC,
    KIND_LOCAL,
    KIND_FP64,
    KIND_TENSOR,
    KIND_SPECIAL, /* special functions and conversions */
    INSTRUCTION_KINDS
} instruction_kind;

#endif
