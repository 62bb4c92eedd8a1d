/* The cubin of a fake kernel: its instructions, and a DWARF table of their lines. */
#ifndef FAKE_CUBIN_H
#define FAKE_CUBIN_H

#include <elf.h>

#include "fake.h"

enum { FAKE_INSTRUCTION_BYTES = 16 };
enum {
    NAMES_SECTION = 1,
    CODE_SECTION,
    SYMBOL_SECTION,
    LINE_SECTION,
    RELOCATION_SECTION,
    SECTIONS
};

typedef struct fake_cubin {
    Elf64_Ehdr file;
    Elf64_Shdr sections[SECTIONS];
    uint64_t code[FAKE_MAX_INSTRUCTIONS][2];
    Elf64_Sym symbols[2];
    Elf64_Rela relocation;
    uint8_t lines[512];
    char names[256];
} fake_cubin;

void fake_cubin_make(const fake_kernel *kernel, fake_cubin *cubin);

/* What cuptiGetCubinCrc gives for the kernel's cubin. */
uint64_t fake_cubin_checksum(const fake_kernel *kernel);

#endif
