/* The source lines of a cubin's code, from the table that -lineinfo adds.
 *
 * CUPTI's own look-up gives only the innermost line, which for atomicAdd or __ldg is in a header of
 * the toolkit. The table also says where each function was inlined, so the user's line is found. */
#ifndef CUBIN_LINE_TABLE_H
#define CUBIN_LINE_TABLE_H

#include "cubin/elf_file.h"
#include "support/text.h"

typedef struct source_location {
    const char *file; /* NULL if unknown */
    int line;
} source_location;

/* The location of the code from an offset in a section, up to the next row. */
typedef struct line_row {
    size_t section;
    uint64_t offset;
    source_location location;
} line_row;

typedef struct line_table {
    line_row *rows; /* those of one function are in order */
    size_t count;
    text_list files;
} line_table;

/* Empty without line information. A damaged table gives the rows before the damage. */
line_table line_table_read(const elf_file *file);
void line_table_free(line_table *self);

#endif
