#include "explain/cause.h"

#include <stdlib.h>
#include <string.h>

#include "support/number.h"

static const struct {
    const char *name;
    const char *remedy;
} KINDS[CAUSE_KINDS] = {
    [CAUSE_UNCOALESCED] = {"uncoalesced", "Have neighbouring threads access neighbouring "
                                          "addresses, through shared memory if need be"},
    [CAUSE_BANK_CONFLICTS] =
        {"bank_conflicts",
         "Pad or swizzle the shared array, so that the threads of a warp use different banks"},
    [CAUSE_DIVERGENCE] =
        {"divergence",
         "Give the threads of a warp the same path and trip count, and use whole warps"},
    [CAUSE_LOCAL_MEMORY] =
        {"local_memory",
         "Index arrays only by constants, or allow more registers so that nothing spills"},
    [CAUSE_FP64] = {"fp64", "Use float literals and functions, such as 0.5f and sqrtf"},
    [CAUSE_ATOMICS] =
        {"atomics",
         "Combine values within the warp or block first, or spread them over more addresses"},
    [CAUSE_TENSOR_CORES] = {"tensor_cores", "Use mma, wmma or a library for the matrix product"},
    [CAUSE_CACHE_MISSES] =
        {"cache_misses",
         "Reorder or tile the accesses, so that data is reused while it is still cached"},
    [CAUSE_TRAFFIC] =
        {"traffic",
         "Fuse passes, keep reused data in registers or shared memory, or use smaller types"},
    [CAUSE_INSTRUCTIONS] = {"instructions",
                            "Hoist repeated work, and use cheaper or wider operations"},
    [CAUSE_SMALL_GRID] = {"small_grid", "Split the work over more blocks"},
    [CAUSE_OCCUPANCY] =
        {"occupancy", "Use fewer registers or less shared memory per block, or another block size"},
    [CAUSE_IMBALANCE] = {"imbalance", "Split the work into smaller and more even blocks"},
    [CAUSE_LAUNCHES] = {"launches", "Fuse or batch the launches, or replay them as a graph"},
    [CAUSE_SYNCHRONIZATION] = {"synchronization", "Queue all the work on a stream, and wait once"},
    [CAUSE_ALLOCATION] = {"allocation", "Allocate once outside the call, or from a memory pool"},
    [CAUSE_PAGEABLE] = {"pageable", "Copy from and to pinned host memory"},
};

void cause_add(cause_list *self, cause found, const char *format, ...) {
    cause *known = &self->items[found.kind];
    if (!(found.nanoseconds > 0)) {
        return;
    }
    double total = known->nanoseconds + found.nanoseconds;
    if (found.nanoseconds > known->nanoseconds) {
        FORMAT_ARGUMENTS(evidence, format);
        *known = found;
        snprintf(known->evidence, sizeof known->evidence, "%s", evidence);
        free(evidence);
    }
    known->nanoseconds = total;
}

const char *cause_name(cause_kind kind) {
    return KINDS[kind].name;
}

char *line_text(const source_line *at) {
    return text_format("%s:%.0f", basename(at->file), at->line);
}

char *cause_evidence(const cause *self) {
    char *text = text_format("%s%s", self->is_guess ? "perhaps " : "", self->title);
    if (self->at != NULL) {
        char *line = line_text(self->at);
        text_append(&text, " at ", "%s", line);
        free(line);
    }
    text_append(&text, ": ", "%s", self->evidence);
    if (!self->is_guess) {
        text_append(&text, " ", "(about %s)", time_label(self->nanoseconds).text);
    }
    return text;
}

char *cause_text(const cause *self) {
    char *text = cause_evidence(self);
    text_append(&text, ". ", "%s.", self->remedy != NULL ? self->remedy : KINDS[self->kind].remedy);
    return text;
}
