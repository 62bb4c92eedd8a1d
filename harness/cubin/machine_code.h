/* A function's instructions: the kind of each, its source line, and what it waits for. The encoding
 * is the one that GPUs have had since Volta. */
#ifndef CUBIN_MACHINE_CODE_H
#define CUBIN_MACHINE_CODE_H

#include "cubin/instruction_kind.h"
#include "cubin/line_table.h"

enum { INSTRUCTION_BYTES = 16, MAX_PRODUCERS = 64 };

typedef struct instruction {
    instruction_kind kind;
    source_location location;
    unsigned sets; /* these two have a bit for each scoreboard */
    unsigned waits_for;
} instruction;

typedef struct machine_code {
    instruction *items;
    size_t count;
} machine_code;

/* Empty if the file has no such function. The locations point into `lines`. The caller frees the
 * items. */
machine_code machine_code_read(const elf_file *file, const line_table *lines, const char *symbol);

/* Finds the instructions whose results the one at `index` waits for: those that leave the SM, or
 * all the others. Returns their number. Branches are not followed, so this is an estimate. */
size_t machine_code_producers(const machine_code *self, size_t index, bool long_latency,
                              size_t producers[MAX_PRODUCERS]);

#endif
