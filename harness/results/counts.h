/* What counting found for a case: metrics of a whole call, and counts for each source line. */
#ifndef RESULTS_COUNTS_H
#define RESULTS_COUNTS_H

#include "cubin/instruction_kind.h"
#include "results/field.h"

/* One of CUPTI's metrics, under its name there. */
typedef struct counter {
    char *name;
    double value;
} counter;

/* Why a sampled warp did not issue, in CUPTI's words. `selected` is one that did. */
typedef enum stall_reason {
    STALL_SELECTED,
    STALL_NOT_SELECTED,
    STALL_WAIT,
    STALL_MATH_PIPE_THROTTLE,
    STALL_LONG_SCOREBOARD,
    STALL_SHORT_SCOREBOARD,
    STALL_LG_THROTTLE,
    STALL_MIO_THROTTLE,
    STALL_TEX_THROTTLE,
    STALL_BARRIER,
    STALL_MEMBAR,
    STALL_BRANCH_RESOLVING,
    STALL_NO_INSTRUCTION,
    STALL_DRAIN,
    STALL_SLEEPING,
    STALL_OTHER,
    STALL_COUNT
} stall_reason;

/* What is counted for an instruction, over one call. */
typedef enum line_count {
    LINE_CODE, /* instructions in the machine code */
    LINE_INSTRUCTIONS,
    LINE_THREAD_INSTRUCTIONS,
    LINE_SECTORS, /* of global memory */
    LINE_IDEAL_SECTORS,
    LINE_TAG_LOOKUPS,
    LINE_WAVEFRONTS, /* of shared memory */
    LINE_IDEAL_WAVEFRONTS,
    LINE_LOCAL_SECTORS,
    LINE_STALLS, /* samples, one count for each stall_reason */
    LINE_COUNTS = LINE_STALLS + (int)STALL_COUNT
} line_count;

/* The instructions of one kind, at one line of one kernel. */
typedef struct source_line {
    char *kernel;
    char *file; /* NULL, with a line of NaN, without line information */
    double line;
    instruction_kind kind;
    double counts[LINE_COUNTS]; /* NaN stands for none */
} source_line;

typedef struct case_counts {
    counter *counters;
    size_t counter_count;
    source_line *lines;
    size_t line_count;
} case_counts;

extern const field_table COUNTER_FIELDS; /* of counter */
extern const field_table LINE_FIELDS;    /* of source_line */

const char *stall_name(stall_reason reason);

/* The count of the samples with this reason. */
line_count stall_count(stall_reason reason);

/* NaN if it was not measured. */
double counts_metric(const case_counts *self, const char *name);
void counts_set_metric(case_counts *self, const char *name, double value);

/* The row with this key, which is added if there is none. */
source_line *counts_line(case_counts *self, const char *kernel, const char *file, double line,
                         instruction_kind kind);

/* 0 for none. */
double line_get(const source_line *self, line_count which);
void line_add(source_line *self, line_count which, double amount);
double line_samples(const source_line *self);

/* Over all lines. */
double counts_total(const case_counts *self, line_count which);
double counts_samples(const case_counts *self);

/* Each value that `other` has replaces the one here. */
void counts_merge(case_counts *self, const case_counts *other);

void counts_to_json(const case_counts *self, cJSON *object);
bool counts_from_json(const cJSON *object, case_counts *self, problem *error);

void counts_free(case_counts *self);

#endif
