/* The causes of a change between two runs, by the rules that explain one variant against another.
 */
#ifndef COMPARE_CAUSES_H
#define COMPARE_CAUSES_H

#include "compare/comparison.h"
#include "explain/causes.h"

/* Whether a judged match is slower or faster, on the GPU. */
bool match_has_gpu_change(const match *self);

/* Why the new side is slower; or, if it is faster, why the base was slower. */
cause_list match_find_causes(const match *self);

/* One line for each of those. */
text_list match_cause_texts(const match *self);

/* For a slowdown that was counted on both sides, like unexplained_text. */
char *match_unexplained_text(const match *self);

/* Whether counting on both sides could say more about a change. */
bool match_lacks_counts(const match *self);

#endif
