/* The sections, symbols and relocations of a cubin, the ELF file that holds a module's GPU code. */
#ifndef CUBIN_ELF_FILE_H
#define CUBIN_ELF_FILE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

#define CODE_PREFIX ".text."

typedef struct elf_section {
    Elf64_Shdr header;
    const char *name;
} elf_section;

typedef struct elf_file {
    const char *data; /* not owned */
    size_t bytes;
    elf_section *sections;
    size_t count;
    Elf64_Sym *symbols;
    size_t symbol_count;
    char *names;
} elf_file;

/* Data that is not a valid cubin has no sections. Call elf_close afterwards. */
elf_file elf_open(const void *data, size_t bytes);
void elf_close(elf_file *self);

/* `count` if there is none. */
size_t elf_find_section(const elf_file *self, const char *name);

/* Likewise, for a function's section of the kind that `prefix` names, such as CODE_PREFIX. */
size_t elf_find_function_section(const elf_file *self, const char *prefix, const char *symbol);

/* Whether a section holds a function's code. Its name is then CODE_PREFIX and the symbol. */
bool elf_is_function(const elf_file *self, size_t index);

/* An aligned copy with a NUL after it, or an empty one if the section is not in the file. The
 * caller frees it. */
void *elf_copy_section(const elf_file *self, size_t index, size_t *bytes);

/* The entries of a section of relocations whose symbols exist. Any other section has none. The
 * caller frees them. */
Elf64_Rela *elf_relocations(const elf_file *self, size_t index, size_t *count);

#endif
