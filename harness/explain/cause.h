/* A reason why one case is slower than another. docs/explaining.md defines each. */
#ifndef EXPLAIN_CAUSE_H
#define EXPLAIN_CAUSE_H

#include "results/counts.h"

typedef enum cause_kind {
    CAUSE_UNCOALESCED,
    CAUSE_BANK_CONFLICTS,
    CAUSE_DIVERGENCE,
    CAUSE_LOCAL_MEMORY,
    CAUSE_FP64,
    CAUSE_ATOMICS,
    CAUSE_TENSOR_CORES,
    CAUSE_CACHE_MISSES,
    CAUSE_TRAFFIC,
    CAUSE_INSTRUCTIONS,
    CAUSE_SMALL_GRID,
    CAUSE_OCCUPANCY,
    CAUSE_IMBALANCE,
    CAUSE_LAUNCHES,
    CAUSE_SYNCHRONIZATION,
    CAUSE_ALLOCATION,
    CAUSE_PAGEABLE,
    CAUSE_KINDS
} cause_kind;

typedef struct cause {
    cause_kind kind;
    double nanoseconds;    /* that it can explain */
    bool is_guess;         /* from the trace or the machine code, where nothing was counted */
    const source_line *at; /* in the slower case, with a file; or NULL */
    const char *title;     /* such as "uncoalesced loads" */
    char evidence[200];    /* such as "32 sectors per request against 4" */
    const char *remedy;    /* in place of the usual one for its kind; or NULL */
} cause;

/* While the causes are being found, there is one for each kind, in its place. */
typedef struct cause_list {
    cause items[CAUSE_KINDS];
    size_t count;
} cause_list;

/* Adds time to a cause. The description is kept if this is the larger part of that time. */
void cause_add(cause_list *self, cause found, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Its name in causes.csv. */
const char *cause_name(cause_kind kind);

/* Such as "transpose.cu:14". The caller frees it. */
char *line_text(const source_line *at);

/* The first gives the title, the line, the evidence and the time. The second adds the remedy. The
 * caller frees each. */
char *cause_evidence(const cause *self);
char *cause_text(const cause *self);

#endif
