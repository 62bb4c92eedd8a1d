/* A kernel that waits for latency gets faster in proportion to its resident warps, until one of the
 * GPU's units is full. So fewer warps are a cause only as far as no unit is. */
#include <math.h>

#include "explain/pair.h"

/* With more waves of blocks than this, uneven blocks even out. */
static const double MAX_UNEVEN_WAVES = 8;

/* Smaller differences in measured warps are noise. */
static const double MIN_MEASURED_LOSS = 0.03;

static double time_with_enough_warps(const case_pair *self) {
    const workload *slow = &self->slow;
    double ratio =
        fmin(slow->warps / self->fast.warps, slow->active_share / self->fast.active_share);
    double time = fmax(self->slow_ns * ratio, self->fast_ns);
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        time = fmax(time, slow->busy_ns[unit] / attainable_share((gpu_unit)unit));
    }
    return fmin(time, self->slow_ns);
}

/* The logarithm of the factor by which the slower case has less, or 0. */
static double loss(double slow, double fast, double min) {
    return log(fast / slow) > min ? log(fast / slow) : 0;
}

static bool has_many_waves(const workload *self, const launch_limits *limits) {
    double warps = kernel_blocks(limits->longest) * kernel_block_threads(limits->longest) / 32;
    return warps > MAX_UNEVEN_WAVES * limits->warps * self->info->gpu.multiprocessors;
}

static void add_imbalance(const case_pair *self, cause_list *causes, double nanoseconds,
                          bool between_sms) {
    cause found = {CAUSE_IMBALANCE, nanoseconds, .title = "uneven work"};
    if (between_sms) {
        cause_add(causes, found, "the average SM works for %.0f%% of the time against %.0f%%",
                  100 * self->slow.active_share, 100 * self->fast.active_share);
    } else {
        cause_add(causes, found, "some warps end early, leaving %.1f per SM against %.1f",
                  self->slow.warps, self->fast.warps);
    }
}

/* The resident warps are a product: what the launch allows, the share of its SMs that work, and the
 * share of the allowed warps that such an SM holds. */
static void divide_time(const case_pair *self, cause_list *causes, double nanoseconds) {
    const workload *slow = &self->slow;
    const workload *fast = &self->fast;
    launch_limits limits[] = {launch_limits_of(slow), launch_limits_of(fast)};
    double working[] = {slow->active_share / limits[0].sm_share,
                        fast->active_share / limits[1].sm_share};
    double by_launch = fmax(loss(limits[0].warps, limits[1].warps, 0),
                            loss(limits[0].sm_share, limits[1].sm_share, 0));
    double by_idle_sms = loss(working[0], working[1], MIN_MEASURED_LOSS);
    double by_idle_warps = loss(slow->warps / limits[0].warps / working[0],
                                fast->warps / limits[1].warps / working[1], MIN_MEASURED_LOSS);
    double scale = nanoseconds / (by_launch + by_idle_sms + by_idle_warps);
    if (!isfinite(scale)) {
        return;
    }
    add_imbalance(self, causes, scale * by_idle_sms, true);
    if (!has_many_waves(slow, &limits[0])) {
        add_imbalance(self, causes, scale * by_idle_warps, false);
    } else if (by_launch > 0) {
        by_launch += by_idle_warps;
    } else {
        cause_add(
            causes,
            (cause){CAUSE_OCCUPANCY, scale * by_idle_warps, .title = "low achieved occupancy"},
            "%.1f resident warps per SM against %.1f, in blocks of %.0f threads", slow->warps,
            fast->warps, kernel_block_threads(limits[0].longest));
    }
    add_small_grid(self, causes,
                   (cause){.nanoseconds = scale * by_launch * limits[0].small_grid_share});
    add_occupancy(self, causes,
                  (cause){.nanoseconds = scale * by_launch * (1 - limits[0].small_grid_share)});
}

/* Too few warps and too much work multiply, so they share the time by their logarithms. */
void add_parallelism_causes(case_pair *self, cause_list *causes) {
    double time = time_with_enough_warps(self);
    if (time < self->slow_ns && self->slow.result->kernel_count > 0 &&
        self->fast.result->kernel_count > 0) {
        double share = log(self->slow_ns / time) / log(self->slow_ns / self->fast_ns);
        divide_time(self, causes, share * (self->slow_ns - self->fast_ns));
        self->slow_ns = time;
    }
}
