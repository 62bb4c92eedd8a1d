/* Hashes the machine code of each function in a cubin. */
#ifndef CUBIN_HASHES_H
#define CUBIN_HASHES_H

#include <stddef.h>
#include <stdint.h>

typedef void function_visitor(const char *symbol, uint64_t hash, void *context);

/* A hash covers the function's instructions and compiler-made constants, and those of every
 * function that it refers to. It leaves out names and line information. Data that is not a valid
 * cubin has no functions. */
void cubin_hash_functions(const void *data, size_t bytes, function_visitor *visit, void *context);

#endif
