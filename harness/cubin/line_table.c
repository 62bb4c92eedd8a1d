/* The table is a DWARF 2 to 4 line program, with one opcode of NVIDIA's for inlined calls. */
#include "cubin/line_table.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

enum { EXTENDED, COPY, ADVANCE_PC, ADVANCE_LINE, SET_FILE };
enum { CONST_ADD_PC = 8, FIXED_ADVANCE_PC };
enum { END_SEQUENCE = 1, SET_ADDRESS = 2, INLINED_CALL = 0x90 };

/* Reading past the end gives zeros. */
typedef struct cursor {
    const uint8_t *data;
    size_t at;
    size_t end;
} cursor;

typedef struct line_program {
    const elf_file *file;
    line_table *table;
    Elf64_Rela *relocations;
    size_t relocation_count;

    /* From the header of the current unit. */
    size_t first_file;
    unsigned instruction_bytes;
    int line_base;
    unsigned line_range;
    unsigned opcode_base;
    cursor operand_counts;

    struct {
        size_t first_row;
        size_t section;
        uint64_t offset;
        uint64_t file;
        uint64_t line;
        uint64_t caller; /* the row of the inlined call, from 1 within the sequence; or 0 */
    } state;
} line_program;

static uint64_t read_fixed(cursor *self, size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes && self->at < self->end; i++) {
        value |= (uint64_t)self->data[self->at++] << (8 * i);
    }
    return value;
}

static uint64_t read_leb128(cursor *self, bool is_signed) {
    uint64_t value = 0;
    uint64_t byte = 0x80;
    unsigned shift = 0;
    for (; (byte & 0x80) != 0 && shift < 64; shift += 7) {
        byte = read_fixed(self, 1);
        value |= (byte & 0x7f) << shift;
    }
    return is_signed && (byte & 0x40) != 0 && shift < 64 ? value | (UINT64_MAX << shift) : value;
}

/* The next `bytes`, which this cursor then skips. */
static cursor read_part(cursor *self, uint64_t bytes) {
    cursor part = *self;
    self->at += bytes < self->end - self->at ? bytes : self->end - self->at;
    part.end = self->at;
    return part;
}

/* The data ends with a NUL. */
static const char *read_text(cursor *self) {
    const char *text = self->at < self->end ? (const char *)self->data + self->at : "";
    read_part(self, strlen(text) + 1);
    return text;
}

static void read_file_names(cursor *header, text_list *files) {
    text_list folders = {0};
    for (const char *folder = read_text(header); *folder != '\0'; folder = read_text(header)) {
        text_list_add(&folders, folder);
    }
    for (const char *name = read_text(header); *name != '\0'; name = read_text(header)) {
        uint64_t folder = read_leb128(header, false) - 1;
        read_leb128(header, false);
        read_leb128(header, false);
        char *path = NULL;
        if (folder < folders.count && *name != '/') {
            path = text_copy(folders.items[folder]);
        }
        text_append(&path, "/", "%s", name);
        text_list_take(files, text_printable(path));
        free(path);
    }
    text_list_free(&folders);
}

static bool read_header(line_program *self, cursor *unit) {
    uint64_t version = read_fixed(unit, 2);
    cursor header = read_part(unit, read_fixed(unit, 4));
    self->instruction_bytes = (unsigned)read_fixed(&header, 1);
    read_part(&header, version >= 4 ? 2 : 1);
    int line_base = (int)read_fixed(&header, 1);
    self->line_base = line_base > INT8_MAX ? line_base - 256 : line_base;
    self->line_range = (unsigned)read_fixed(&header, 1);
    self->opcode_base = (unsigned)read_fixed(&header, 1);
    self->operand_counts = read_part(&header, self->opcode_base - 1);
    self->first_file = self->table->files.count;
    read_file_names(&header, &self->table->files);
    return version >= 2 && version <= 4 && self->line_range > 0;
}

static bool is_of_toolkit(const char *path) {
    static const char *const FOLDERS[] = {"*/bin/../*include/*", "*/targets/*/include/*",
                                          "/usr/include/*", "*/cuda*/include/*"};
    bool found = false;
    for (size_t i = 0; i < LENGTH(FOLDERS); i++) {
        found |= fnmatch(FOLDERS[i], path, 0) == 0;
    }
    return found;
}

static void add_row(line_program *self) {
    line_table *table = self->table;
    source_location location = {0};
    if (self->state.file - 1 < table->files.count - self->first_file && self->state.line > 0 &&
        self->state.line <= INT32_MAX) {
        location = (source_location){table->files.items[self->first_file + self->state.file - 1],
                                     (int)self->state.line};
    }
    if (self->state.caller - 1 < table->count - self->state.first_row) {
        source_location call = table->rows[self->state.first_row + self->state.caller - 1].location;
        if (call.file != NULL && (location.file == NULL ||
                                  (is_of_toolkit(location.file) && !is_of_toolkit(call.file)))) {
            location = call;
        }
    }
    *APPEND(table->rows, table->count) =
        (line_row){self->state.section, self->state.offset, location};
}

static void begin_sequence(line_program *self) {
    memset(&self->state, 0, sizeof self->state);
    self->state.first_row = self->table->count;
    self->state.file = 1;
    self->state.line = 1;
}

/* The address is relative to the symbol of the relocation at its place. */
static void set_address(line_program *self, cursor *operands) {
    size_t place = operands->at;
    self->state.offset = read_fixed(operands, 8);
    for (size_t i = 0; i < self->relocation_count; i++) {
        const Elf64_Rela *entry = &self->relocations[i];
        if (entry->r_offset == place) {
            const Elf64_Sym *symbol = &self->file->symbols[ELF64_R_SYM(entry->r_info)];
            self->state.section = symbol->st_shndx;
            self->state.offset += symbol->st_value + (uint64_t)entry->r_addend;
        }
    }
}

static void run_extended(line_program *self, cursor operands) {
    uint64_t opcode = read_fixed(&operands, 1);
    if (opcode == END_SEQUENCE) {
        begin_sequence(self);
    } else if (opcode == SET_ADDRESS) {
        set_address(self, &operands);
    } else if (opcode == INLINED_CALL) {
        self->state.caller = read_leb128(&operands, false);
    }
}

static void run_opcode(line_program *self, cursor *unit) {
    unsigned opcode = (unsigned)read_fixed(unit, 1);
    uint64_t step = self->instruction_bytes;
    if (opcode >= self->opcode_base) {
        unsigned special = opcode - self->opcode_base;
        self->state.offset += step * (special / self->line_range);
        self->state.line +=
            (uint64_t)(int64_t)(self->line_base + (int)(special % self->line_range));
        add_row(self);
    } else if (opcode == EXTENDED) {
        run_extended(self, read_part(unit, read_leb128(unit, false)));
    } else if (opcode == COPY) {
        add_row(self);
    } else if (opcode == ADVANCE_PC) {
        self->state.offset += step * read_leb128(unit, false);
    } else if (opcode == ADVANCE_LINE) {
        self->state.line += read_leb128(unit, true);
    } else if (opcode == SET_FILE) {
        self->state.file = read_leb128(unit, false);
    } else if (opcode == CONST_ADD_PC) {
        self->state.offset += step * ((UINT8_MAX - self->opcode_base) / self->line_range);
    } else if (opcode == FIXED_ADVANCE_PC) {
        self->state.offset += read_fixed(unit, 2);
    } else {
        cursor counts = self->operand_counts;
        read_part(&counts, opcode - 1);
        for (uint64_t left = read_fixed(&counts, 1); left > 0; left--) {
            read_leb128(unit, false);
        }
    }
}

/* Relocatable code before sm_90 has two sections of them, with and without addends. */
static void read_relocations(line_program *self, size_t section) {
    for (size_t i = 0; i < self->file->count; i++) {
        size_t count = 0;
        Elf64_Rela *entries = self->file->sections[i].header.sh_info == section
                                  ? elf_relocations(self->file, i, &count)
                                  : NULL;
        for (size_t entry = 0; entry < count; entry++) {
            *APPEND(self->relocations, self->relocation_count) = entries[entry];
        }
        free(entries);
    }
}

line_table line_table_read(const elf_file *file) {
    line_table table = {0};
    line_program self = {file, &table};
    size_t section = elf_find_section(file, ".debug_line");
    read_relocations(&self, section);
    size_t bytes = 0;
    uint8_t *data = elf_copy_section(file, section, &bytes);
    for (cursor rest = {data, 0, bytes}; rest.at < rest.end;) {
        cursor unit = read_part(&rest, read_fixed(&rest, 4));
        begin_sequence(&self);
        for (bool readable = read_header(&self, &unit); readable && unit.at < unit.end;) {
            run_opcode(&self, &unit);
        }
    }
    free(data);
    free(self.relocations);
    return table;
}

void line_table_free(line_table *self) {
    free(self->rows);
    text_list_free(&self->files);
}
