/* A slower case beside a faster one, and the rules that explain the difference in their times. Each
 * group of rules adds its causes with the time that they can explain. */
#ifndef EXPLAIN_PAIR_H
#define EXPLAIN_PAIR_H

#include <math.h>

#include "explain/cause.h"
#include "explain/workload.h"
#include "support/number.h"

typedef struct case_pair {
    workload slow;
    workload fast;
    /* The kernels' times that are still to be explained. Each group of rules lowers the first. */
    double slow_ns;
    double fast_ns;
} case_pair;

/* Time between kernels, in copies, and in starting each kernel. Sets the kernels' times. */
void add_host_causes(case_pair *self, cause_list *causes);

/* Blocks that end faster than the GPU starts them. Like the above, it needs only the trace. */
void add_block_launch_cause(case_pair *self, cause_list *causes);

/* Too few warps at once. These two need counts on both sides. */
void add_parallelism_causes(case_pair *self, cause_list *causes);

/* More work for the same result. */
void add_work_causes(const case_pair *self, cause_list *causes);

/* In place of those two, from the launches and the machine code. */
void add_guessed_causes(const case_pair *self, cause_list *causes);

/* ---- For the rules. ---- */

/* The part of even a short kernel's time in which the GPU fills and drains. */
static const double KERNEL_START_NS = 1200;

typedef struct kernel_limits {
    double warps;    /* per SM, that the launch allows */
    double sm_share; /* that have a block at all */
    double waves;    /* the grid over what fits at once; under 1, the grid is the limit */
} kernel_limits;

kernel_limits kernel_limits_of(const workload *self, const kernel_summary *kernel);

/* The same for a call, averaged over its kernels' time. */
typedef struct launch_limits {
    double warps;
    double small_grid_share; /* of the time, in kernels whose grid is the limit */
    double sm_share;
    const kernel_summary *smallest_grid; /* the longest such kernel, or NULL */
    const kernel_summary *longest;
} launch_limits;

launch_limits launch_limits_of(const workload *self);

static inline double kernel_blocks(const kernel_summary *self) {
    return self->grid[0] * self->grid[1] * self->grid[2];
}

static inline double kernel_block_threads(const kernel_summary *self) {
    return self->block[0] * self->block[1] * self->block[2];
}

static inline double kernel_warps(const kernel_summary *self) {
    return kernel_blocks(self) * ceil(kernel_block_threads(self) / 32);
}

/* The time that the GPU needs to start a kernel's blocks, if that bounds the kernel; or else 0. */
double block_launch_ns(const workload *self, const kernel_summary *kernel);

/* How long a warp lasts on average, if that is very short and the grid fills the GPU; or else 0. */
double short_warp_ns(const workload *self);

/* Whether the slower case has such warps, and more threads. The cause then gets the time that the
 * work in `causes` leaves. */
bool has_more_short_threads(const case_pair *self);
void add_short_thread_cause(const case_pair *self, cause_list *causes);

/* Each adds the cause with the launch of the slower case's kernel as its evidence. */
void add_small_grid(const case_pair *self, const kernel_summary *slow, cause_list *causes,
                    cause found);
void add_occupancy(const case_pair *self, const kernel_summary *slow, cause_list *causes,
                   cause found);

typedef double line_score(const source_line *row);

/* The slower case's row on the line where the given kinds score most, less what the faster case
 * scores on that line. NULL if there is none. */
const source_line *find_line(const case_pair *self, unsigned kinds, line_score *score);

/* The row if it has a file, or else NULL. */
const source_line *if_located(const source_line *row);

#endif
