/* Lists what differs between two runs, or between two cases, using only their recorded facts. */
#ifndef COMPARE_DIFFERENCES_H
#define COMPARE_DIFFERENCES_H

#include "compare/comparison.h"

/* Such as "toolkit: 12.9.86 -> 13.0.88", for the facts that both runs have. */
text_list environment_changes(const run *base, const run *next);

/* Such as "allocations: 0 -> 2" and "scan: registers 32 -> 48". */
text_list case_changes(const case_result *base, const case_result *next);

/* Like case_changes, for a match with both times. Adds a change of CUB version if the case uses
 * CUB. */
text_list match_changes(const match *self);

bool case_was_inspected(const case_result *self);

/* Whether a call now allocates or synchronizes more often, which the `gpu` metric may not show. */
bool case_gained_host_work(const case_result *base, const case_result *next);

#endif
