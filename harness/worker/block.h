/* Memory on the host or the device, with guard bytes at both ends. An `int` is a cudaError_t. */
#ifndef WORKER_BLOCK_H
#define WORKER_BLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum side { HOST_SIDE, DEVICE_SIDE, SIDE_COUNT } side;

/* All zeros is a block that is not allocated. */
typedef struct block {
    char *data;
    size_t bytes;
    size_t guard_bytes;
    size_t mapped_bytes; /* on the host, where the mapping may be larger than was asked */
    side side;
    unsigned char guard; /* what block_arm put in the guards; 0 before that */
} block;

/*  Leaves `data` NULL, and returns 0, if there is no room. */
int block_allocate(block *self, side where, size_t bytes);
void block_free(block *self);

/* The bytes that could still be allocated. */
double side_room(side where);

int block_fill(block *self, unsigned char byte);
int block_copy(block *target, const block *source);
int block_checksum(const block *self, uint64_t *sum);

/* Fills the guards with a byte that differs from the last several that any block got, so that
 * copying one block's guard into another's is caught. */
int block_arm(block *self);

/* Finds the changed guard byte nearest to the data: *distance counts from 1 past the end, from -1
 * before the start, and is 0 if the guards are intact. */
int block_find_damage(const block *self, ptrdiff_t *distance);

#endif
