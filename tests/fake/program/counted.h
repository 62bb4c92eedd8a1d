/* What the tests know of the kernels in counted.c. */
#ifndef FAKE_COUNTED_H
#define FAKE_COUNTED_H

#define COUNTED_FILE "/src/scale.cu"
#define ODD_FILE "=1+1, \"a b\".cu"
#define ODD_KERNEL "=odd,\"kernel\""

enum { LOAD_LINE = 14, MULTIPLY_LINE = 15, STORE_LINE = 16, TILE_LINE = 30 };
enum { BLOCKS = 32, WARPS = 100 };
enum { COALESCED_SECTORS = 4, STRIDED_SECTORS = 32, SAMPLES_PER_SECTOR = 25 };

#endif
