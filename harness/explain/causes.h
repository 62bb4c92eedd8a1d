/* Why one case is slower than another, from their recorded facts alone. */
#ifndef EXPLAIN_CAUSES_H
#define EXPLAIN_CAUSES_H

#include "explain/cause.h"
#include "results/run.h"

typedef struct timed_case {
    const case_result *result;
    const run_info *info;
    double time_ns;
} timed_case;

/* Those that explain a fair share of the difference, the largest first. They point into the slower
 * case. */
cause_list find_causes(timed_case slower, timed_case faster);

/* Says how much the causes leave unexplained and what is known of it, or gives NULL if that is
 * little. The caller frees it. */
char *unexplained_text(timed_case slower, timed_case faster, const cause_list *found);

/* What bounds a case on the GPU, and how near it is to that, or NULL if nothing is known. The
 * caller frees it. */
char *bound_text(timed_case self);

#endif
