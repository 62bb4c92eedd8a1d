/* The block barriers that a kernel reserves, which limit its occupancy from Hopper on. */
#ifndef CUBIN_BARRIERS_H
#define CUBIN_BARRIERS_H

#include "cubin/elf_file.h"

/* NaN if the file has no such function. */
double cubin_barriers(const elf_file *file, const char *symbol);

#endif
