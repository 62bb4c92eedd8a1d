/* Turns counts for instructions into counts for source lines. */
#ifndef WORKER_SOURCE_LINES_H
#define WORKER_SOURCE_LINES_H

#include "cubin/machine_code.h"
#include "device/counting.h"

typedef struct counted_function {
    char *symbol;
    uint32_t module;
    char *name;
    machine_code code;
} counted_function;

/* Zero all but `counts` to begin, and call line_counter_free at the end. */
typedef struct line_counter {
    case_counts *counts;
    counted_function *functions;
    size_t function_count;
} line_counter;

/* A count_visitor for a line_counter. A wait for a result is counted at the instructions that
 * produce it. */
void line_counter_add(const instruction_count *count, void *context);

/* Counts the local-memory, fp64 and tensor instructions in a kernel's code, once per kernel. */
void line_counter_add_code(line_counter *self, const char *symbol, uint32_t module);

void line_counter_free(line_counter *self);

#endif
