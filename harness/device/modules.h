/* The modules that CUPTI sees being loaded: each kernel's machine code, and a hash of it. */
#ifndef DEVICE_MODULES_H
#define DEVICE_MODULES_H

#include "cubin/machine_code.h"

/* Where the module's checksum is not known. */
enum { ANY_MODULE = 0 };

/* Any thread may call these. `checksum` is CUPTI's CRC of the cubin. */
void modules_add(const void *cubin, size_t bytes, uint32_t checksum);

/* NULL if no module had the kernel, or if several had different code under its name. The caller
 * frees it. */
char *code_hash_of(const char *symbol);

/* The block barriers that the kernel reserves. NaN in the same cases. */
double barriers_of(const char *symbol);

/* Empty in the same cases, unless `checksum` tells the modules apart. The caller frees the items.
 */
machine_code machine_code_of(const char *symbol, uint32_t checksum);

#endif
