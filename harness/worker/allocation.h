/* Memory on the host or the device, with guard bytes at both ends. An `int` is a cudaError_t. */
#ifndef WORKER_ALLOCATION_H
#define WORKER_ALLOCATION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct CUstream_st;

typedef enum memory_space { HOST_MEMORY, DEVICE_MEMORY, SPACE_COUNT } memory_space;

/* All zeros is a block that is not allocated. */
typedef struct allocation {
    char *data;
    size_t bytes;
    size_t guard_bytes;
    size_t mapped_bytes; /* on the host, where the mapping may be larger than was asked */
    memory_space space;
    bool has_guards;
    unsigned char guard; /* the byte that they hold */
} allocation;

/*  Leaves `data` NULL, and returns 0, if there is no room. */
int allocation_allocate(allocation *self, memory_space where, size_t bytes);
void allocation_free(allocation *self);

/* The bytes that could still be allocated. */
double available_bytes(memory_space where);

int allocation_fill(allocation *self, unsigned char byte);
int allocation_copy(allocation *target, const allocation *source);

/* They have one size and one space. The device compares their checksums. */
int allocations_differ(const allocation *a, const allocation *b, bool *differ);

/* Fills a few sectors, spread over the whole, and so leaves the caches nearly as they are. On the
 * device, the fill is queued on `stream`. */
int allocation_fill_sparsely(allocation *self, unsigned char byte, struct CUstream_st *stream);

/* Fills the guards with a byte that differs from the last several that any block got, so that
 * copying one block's guard into another's is caught. */
int allocation_set_guards(allocation *self);
int allocation_fill_guards(allocation *self, unsigned char byte);

/* Finds the changed guard byte nearest to the data: *distance counts from 1 past the end, from -1
 * before the start, and is 0 if the guards are intact. */
int allocation_check_guards(const allocation *self, ptrdiff_t *distance);

#endif
