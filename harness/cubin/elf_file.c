#include "cubin/elf_file.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/text.h"

static bool holds(const elf_file *self, uint64_t offset, uint64_t bytes) {
    return offset <= self->bytes && bytes <= self->bytes - offset;
}

void *elf_copy_section(const elf_file *self, size_t index, size_t *bytes) {
    Elf64_Shdr header = index < self->count ? self->sections[index].header : (Elf64_Shdr){0};
    *bytes = holds(self, header.sh_offset, header.sh_size) ? header.sh_size : 0;
    void *copy = allocate(*bytes + 1, 1);
    return *bytes > 0 ? memcpy(copy, self->data + header.sh_offset, *bytes) : copy;
}

static void read_sections(elf_file *self) {
    Elf64_Ehdr file;
    if (!holds(self, 0, sizeof file)) {
        return;
    }
    memcpy(&file, self->data, sizeof file);
    if (memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_ident[EI_CLASS] != ELFCLASS64 ||
        !holds(self, file.e_shoff, file.e_shnum * sizeof(Elf64_Shdr))) {
        return;
    }
    self->count = file.e_shnum;
    self->sections = allocate(self->count, sizeof *self->sections);
    for (size_t i = 0; i < self->count; i++) {
        memcpy(&self->sections[i].header, self->data + file.e_shoff + i * sizeof(Elf64_Shdr),
               sizeof(Elf64_Shdr));
    }
    size_t bytes = 0;
    self->names = elf_copy_section(self, file.e_shstrndx, &bytes);
    for (elf_section *each = self->sections; each < self->sections + self->count; each++) {
        each->name = self->names + (each->header.sh_name < bytes ? each->header.sh_name : bytes);
    }
}

elf_file elf_open(const void *data, size_t bytes) {
    elf_file self = {data, bytes};
    read_sections(&self);
    size_t table = 0;
    while (table < self.count && self.sections[table].header.sh_type != SHT_SYMTAB) {
        table++;
    }
    self.symbols = elf_copy_section(&self, table, &bytes);
    self.symbol_count = bytes / sizeof *self.symbols;
    return self;
}

void elf_close(elf_file *self) {
    free(self->sections);
    free(self->symbols);
    free(self->names);
}

size_t elf_find_section(const elf_file *self, const char *name) {
    size_t index = 0;
    while (index < self->count && !text_equal(self->sections[index].name, name)) {
        index++;
    }
    return index;
}

size_t elf_find_function_section(const elf_file *self, const char *prefix, const char *symbol) {
    char *name = text_format("%s%s", prefix, symbol);
    size_t index = elf_find_section(self, name);
    free(name);
    return index;
}

bool elf_is_function(const elf_file *self, size_t index) {
    return index < self->count && text_starts_with(self->sections[index].name, CODE_PREFIX);
}

/* An entry without an addend is the start of one with it. */
Elf64_Rela *elf_relocations(const elf_file *self, size_t index, size_t *count) {
    Elf64_Word type = self->sections[index].header.sh_type;
    size_t size = type == SHT_RELA ? sizeof(Elf64_Rela) : sizeof(Elf64_Rel);
    size_t bytes = 0;
    char *entries =
        elf_copy_section(self, type == SHT_RELA || type == SHT_REL ? index : self->count, &bytes);
    Elf64_Rela *found = allocate(bytes / size, sizeof *found);
    *count = 0;
    for (size_t at = 0; at + size <= bytes; at += size) {
        memcpy(&found[*count], entries + at, size);
        *count += ELF64_R_SYM(found[*count].r_info) < self->symbol_count;
    }
    free(entries);
    return found;
}
