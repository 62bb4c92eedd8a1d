/* How much time some extra work can explain. It costs time in two ways: by filling a unit, and by
 * making warps wait. Work that does neither is hidden behind other work, and is no cause. */
#ifndef EXPLAIN_WORK_TIME_H
#define EXPLAIN_WORK_TIME_H

#include "explain/pair.h"

/* A set of units. */
#define UNIT(name) (1U << UNIT_##name)

/* The time by which the fullest of the units holds the slower case back, if `share` of its work
 * there could go. */
double throughput_time(const case_pair *self, unsigned units, double share);

/* How much longer the slower case's warps wait for a set of instruction kinds. */
double stall_time(const case_pair *self, unsigned kinds);

/* The larger of those two, but no more than taking away the growth of the work could save. */
double work_time(const case_pair *self, double throughput_ns, double stall_ns, double growth);

/* The slower case's count over the faster one's; at least 1, and infinite if only it has any. */
double growth_of(double slow, double fast);
double count_growth(const case_pair *self, unsigned kinds, line_count which);

/* The two halves of add_work_causes. */
void add_memory_causes(const case_pair *self, cause_list *causes);
void add_arithmetic_causes(const case_pair *self, cause_list *causes);

double line_instructions(const source_line *row);

#endif
