/* A grid whose blocks or threads each do so little that their number sets the time. */
#include <math.h>

#include "explain/pair.h"

/* A kernel that waits for its blocks to start comes this near to the ceiling. One that is further
 * above it shows that the ceiling was measured too low, as on a shared GPU. */
static const double MIN_LAUNCH_SHARE = 0.9;

/* About two trips to DRAM. A warp that ends sooner has little to overlap with its loads. */
static const double SHORT_WARP_NS = 1500;

/* By this factor, the slower case must have more blocks or threads. */
static const double MIN_GRID_GROWTH = 1.25;

double block_launch_ns(const workload *self, const kernel_summary *kernel) {
    double needed = 1e9 * kernel->launches * kernel_blocks(kernel) / self->info->ceilings.blocks;
    double starting = kernel->launches * KERNEL_START_NS;
    bool is_near = needed >= MIN_LAUNCH_SHARE * (kernel->time_ns - starting) &&
                   kernel->time_ns >= MIN_LAUNCH_SHARE * needed;
    return is_near && needed > starting ? fmin(needed, kernel->time_ns) : 0;
}

void add_block_launch_cause(case_pair *self, cause_list *causes) {
    const case_result *result = self->slow.result;
    const kernel_summary *fast = launch_limits_of(&self->fast).longest;
    const kernel_summary *worst = NULL;
    double most = 0;
    double saved = 0;
    for (size_t i = 0; fast != NULL && i < result->kernel_count; i++) {
        const kernel_summary *each = &result->kernels[i];
        double growth = kernel_blocks(each) / kernel_blocks(fast);
        double own =
            growth > MIN_GRID_GROWTH ? block_launch_ns(&self->slow, each) * (1 - 1 / growth) : 0;
        worst = own > most ? each : worst;
        most = fmax(most, own);
        saved += own;
    }
    saved = fmin(saved, self->slow_ns - fmax(self->fast_ns, workload_least_ns(&self->slow)));
    if (worst == NULL || !(saved > 0)) {
        return;
    }
    cause_add(causes,
              (cause){CAUSE_OCCUPANCY, saved, .title = "too many blocks",
                      .remedy = "Give each block more threads, or each thread more elements"},
              "%.0f of %.0f threads against %.0f of %.0f, and the GPU takes %s to start each",
              kernel_blocks(worst), kernel_block_threads(worst), kernel_blocks(fast),
              kernel_block_threads(fast), time_label(1e9 / self->slow.info->ceilings.blocks).text);
    self->slow_ns -= saved;
}

double short_warp_ns(const workload *self) {
    const case_result *result = self->result;
    double warps = 0;
    for (size_t i = 0; i < result->kernel_count; i++) {
        warps += result->kernels[i].launches * kernel_warps(&result->kernels[i]);
    }
    double lifetime = self->kernel_ns * self->warps * self->info->gpu.multiprocessors / warps;
    return lifetime < SHORT_WARP_NS && launch_limits_of(self).small_grid_share < 0.5 ? lifetime : 0;
}

static double threads_of(const workload *self) {
    const kernel_summary *longest = launch_limits_of(self).longest;
    return longest != NULL ? kernel_blocks(longest) * kernel_block_threads(longest) : NAN;
}

bool has_more_short_threads(const case_pair *self) {
    return short_warp_ns(&self->slow) > 0 &&
           threads_of(&self->slow) > MIN_GRID_GROWTH * threads_of(&self->fast);
}

/* More threads also compute more indices, so this takes the place of more instructions unless those
 * explain much more. */
void add_short_thread_cause(const case_pair *self, cause_list *causes) {
    if (!has_more_short_threads(self)) {
        return;
    }
    double slow = threads_of(&self->slow);
    double fast = threads_of(&self->fast);
    double least = fmax(self->slow_ns * fast / slow, workload_least_ns(&self->slow));
    double time = self->slow_ns - fmax(self->fast_ns, least);
    for (int kind = 0; kind < CAUSE_KINDS; kind++) {
        time -= kind != CAUSE_INSTRUCTIONS ? causes->items[kind].nanoseconds : 0;
    }
    cause instructions = causes->items[CAUSE_INSTRUCTIONS];
    if (!(time > instructions.nanoseconds / 2)) {
        return;
    }
    causes->items[CAUSE_INSTRUCTIONS].nanoseconds = 0;
    cause_add(causes,
              (cause){CAUSE_INSTRUCTIONS, fmax(time, instructions.nanoseconds),
                      .at = instructions.at, .title = "too little work per thread",
                      .remedy = "Give each thread several elements, and load them together or as "
                                "a vector"},
              "%s threads against %s, in warps that last %s", count_label(slow).text,
              count_label(fast).text, time_label(short_warp_ns(&self->slow)).text);
}
