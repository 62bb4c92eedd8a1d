/* What a call's launches allow: how many warps fit on an SM, and how many the grid supplies. */
#include <math.h>
#include <stdlib.h>

#include "explain/pair.h"

/* Where the counter is missing. Only the ratios between two cases matter. */
static const double USUAL_MAX_WARPS = 64;

static const kernel_summary *longer(const kernel_summary *known, const kernel_summary *other) {
    return known == NULL || other->time_ns > known->time_ns ? other : known;
}

kernel_limits kernel_limits_of(const workload *self, const kernel_summary *kernel) {
    double multiprocessors = self->info->gpu.multiprocessors;
    double max_warps = counts_metric(&self->result->counts, METRIC_MAX_WARPS);
    double fitting = kernel->occupancy * (max_warps > 0 ? max_warps : USUAL_MAX_WARPS);
    double supplied = kernel_warps(kernel) / multiprocessors;
    return (kernel_limits){fmin(fitting, supplied),
                           fmin(kernel_blocks(kernel) / multiprocessors, 1), supplied / fitting};
}

launch_limits launch_limits_of(const workload *self) {
    const case_result *result = self->result;
    launch_limits limits = {0};
    double total = 0;
    for (const kernel_summary *each = result->kernels;
         each < result->kernels + result->kernel_count; each++) {
        kernel_limits own = kernel_limits_of(self, each);
        limits.warps += each->time_ns * own.warps;
        limits.sm_share += each->time_ns * own.sm_share;
        limits.longest = longer(limits.longest, each);
        if (own.waves < 1) {
            limits.small_grid_share += each->time_ns;
            limits.smallest_grid = longer(limits.smallest_grid, each);
        }
        total += each->time_ns;
    }
    limits.warps /= total;
    limits.small_grid_share /= total;
    limits.sm_share /= total;
    return limits;
}

void add_small_grid(const case_pair *self, const kernel_summary *slow, cause_list *causes,
                    cause found) {
    const kernel_summary *fast = launch_limits_of(&self->fast).longest;
    found.kind = CAUSE_SMALL_GRID;
    found.title = "too small a grid";
    if (slow != NULL && fast != NULL) {
        cause_add(causes, found, "%.0f block%s of %.0f threads for %.0f SMs, against %.0f of %.0f",
                  kernel_blocks(slow), kernel_blocks(slow) == 1 ? "" : "s",
                  kernel_block_threads(slow), self->slow.info->gpu.multiprocessors,
                  kernel_blocks(fast), kernel_block_threads(fast));
    }
}

void add_occupancy(const case_pair *self, const kernel_summary *slow, cause_list *causes,
                   cause found) {
    const kernel_summary *fast = launch_limits_of(&self->fast).longest;
    found.kind = CAUSE_OCCUPANCY;
    found.title = "low occupancy";
    if (slow == NULL || fast == NULL) {
        return;
    }
    char *barriers = NULL;
    if (slow->barriers > 1) {
        barriers = text_format(", %.0f barriers", slow->barriers);
        found.remedy =
            "Use fewer barriers or registers, less shared memory per block, or another block size";
    }
    cause_add(causes, found,
              "%.0f%% against %.0f%%, with %.0f threads, %.0f registers each%s and %s of shared "
              "memory per block",
              100 * slow->occupancy, 100 * fast->occupancy, kernel_block_threads(slow),
              slow->registers, barriers != NULL ? barriers : "",
              bytes_label(slow->shared_bytes).text);
    free(barriers);
}
