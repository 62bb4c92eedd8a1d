/* A kernel that waits for latency gets faster in proportion to its resident warps, until one of the
 * GPU's units is full. So fewer warps are a cause only as far as no unit is. */
#include <math.h>

#include "explain/pair.h"

/* With more waves of blocks than this, uneven blocks even out. */
static const double MAX_UNEVEN_WAVES = 8;

/* Launches and measurements of equally good kernels differ by less, as a logarithm. */
static const double MIN_LOSS = 0.12;

/* The resident warps are a product: what the launch allows, the share of its SMs that work, and the
 * share of the allowed warps that such an SM holds. Each loss is the logarithm of the factor by
 * which the slower case has less. */
typedef struct warp_losses {
    launch_limits limits; /* of the slower case */
    double by_launch;
    double by_idle_sms;
    double by_idle_warps;
} warp_losses;

static double loss(double slow, double fast) {
    return log(fast / slow) > MIN_LOSS ? log(fast / slow) : 0;
}

static warp_losses find_losses(const workload *slow, const workload *fast) {
    launch_limits own = launch_limits_of(slow);
    launch_limits other = launch_limits_of(fast);
    double own_working = slow->active_share / own.sm_share;
    double other_working = fast->active_share / other.sm_share;
    return (warp_losses){
        own, fmax(loss(own.warps, other.warps), loss(own.sm_share, other.sm_share)),
        loss(own_working, other_working),
        loss(slow->warps / own.warps / own_working, fast->warps / other.warps / other_working)};
}

static double total_loss(const warp_losses *self) {
    return self->by_launch + self->by_idle_sms + self->by_idle_warps;
}

static double time_with_enough_warps(const case_pair *self, const warp_losses *losses) {
    const workload *slow = &self->slow;
    double measured =
        fmin(slow->warps / self->fast.warps, slow->active_share / self->fast.active_share);
    double time = fmax(self->slow_ns * fmax(measured, exp(-total_loss(losses))), self->fast_ns);
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        time = fmax(time, slow->busy_ns[unit] / attainable_share((gpu_unit)unit));
    }
    return fmin(time, self->slow_ns);
}

static bool has_many_waves(const workload *self, const launch_limits *limits) {
    double warps = kernel_blocks(limits->longest) * kernel_block_threads(limits->longest) / 32;
    return warps > MAX_UNEVEN_WAVES * limits->warps * self->info->gpu.multiprocessors;
}

static void divide_time(const case_pair *self, warp_losses losses, cause_list *causes,
                        double nanoseconds) {
    const workload *slow = &self->slow;
    const workload *fast = &self->fast;
    double scale = nanoseconds / total_loss(&losses);
    cause_add(causes, (cause){CAUSE_IMBALANCE, scale * losses.by_idle_sms, .title = "uneven work"},
              "the average SM works for %.0f%% of the time against %.0f%%",
              100 * slow->active_share, 100 * fast->active_share);
    if (!has_many_waves(slow, &losses.limits)) {
        cause_add(
            causes, (cause){CAUSE_IMBALANCE, scale * losses.by_idle_warps, .title = "uneven work"},
            "some warps end early, leaving %.1f per SM against %.1f", slow->warps, fast->warps);
    } else if (losses.by_launch > 0) {
        losses.by_launch += losses.by_idle_warps;
    } else {
        cause_add(causes,
                  (cause){CAUSE_OCCUPANCY, scale * losses.by_idle_warps,
                          .title = "low achieved occupancy"},
                  "%.1f resident warps per SM against %.1f, in blocks of %.0f threads", slow->warps,
                  fast->warps, kernel_block_threads(losses.limits.longest));
    }
    double by_grid = losses.by_launch * losses.limits.small_grid_share;
    add_small_grid(self, causes, (cause){.nanoseconds = scale * by_grid});
    add_occupancy(self, causes, (cause){.nanoseconds = scale * (losses.by_launch - by_grid)});
}

/* Too few warps and too much work multiply, so they share the time by their logarithms. */
void add_parallelism_causes(case_pair *self, cause_list *causes) {
    warp_losses losses = find_losses(&self->slow, &self->fast);
    double time = time_with_enough_warps(self, &losses);
    if (time < self->slow_ns) {
        double share = log(self->slow_ns / time) / log(self->slow_ns / self->fast_ns);
        divide_time(self, losses, causes, share * (self->slow_ns - self->fast_ns));
        self->slow_ns = time;
    }
}
