/* The modules that CUPTI sees being loaded: each kernel's machine code, and a hash of it. */
#ifndef DEVICE_MODULES_H
#define DEVICE_MODULES_H

#include "cubin/machine_code.h"

/* Where a kernel's module is not known. */
enum { ANY_MODULE = 0 };

/* Any thread may call these. `id` is the caller's number for the module, such as CUPTI's CRC. */
void modules_add(const void *cubin, size_t bytes, uint32_t id);

/* NULL if no module had the kernel, or if several had different code under its name and `module`
 * is the id of none of them. The caller frees it. */
char *code_hash_of(const char *symbol, uint32_t module);

/* The block barriers that the kernel reserves. NaN in the same cases. */
double barriers_of(const char *symbol, uint32_t module);

/* Empty in the same cases. The caller frees the items. */
machine_code machine_code_of(const char *symbol, uint32_t module);

#endif
