/* A kernel that waits for latency gets faster in proportion to its resident warps, until one of the
 * GPU's units is full. So fewer warps are a cause only as far as no unit is. */
#include <math.h>

#include "explain/pair.h"

/* With more waves of blocks than this, uneven blocks even out. */
static const double MAX_UNEVEN_WAVES = 8;

/* Launches and measurements of equally good kernels differ by less, as a logarithm. */
static const double MIN_LOSS = 0.12;

/* The kernels with one kind of limit, if they had the faster case's warps. */
typedef struct launch_gain {
    double share;                 /* of the kernels' time that they would save */
    const kernel_summary *kernel; /* that would save the most */
} launch_gain;

/* The resident warps are a product: what the launch allows, the share of its SMs that work, and the
 * share of the allowed warps that such an SM holds. Each loss is the logarithm of the factor by
 * which the slower case has less. */
typedef struct warp_losses {
    launch_limits limits; /* of the slower case */
    launch_gain grid;
    launch_gain occupancy;
    double by_launch;
    double by_idle_sms;
    double by_idle_warps;
} warp_losses;

static double loss(double slow, double fast) {
    return log(fast / slow) > MIN_LOSS ? log(fast / slow) : 0;
}

static launch_gain find_gain(const workload *slow, const launch_limits *other, bool by_grid) {
    launch_gain gain = {0};
    double most = 0;
    double total = 0;
    for (size_t i = 0; i < slow->result->kernel_count; i++) {
        const kernel_summary *each = &slow->result->kernels[i];
        kernel_limits own = kernel_limits_of(slow, each);
        double lost = fmax(loss(own.warps, other->warps), loss(own.sm_share, other->sm_share));
        double saved = (own.waves < 1) == by_grid ? each->time_ns * (1 - exp(-lost)) : 0;
        gain.kernel = saved > most ? each : gain.kernel;
        most = fmax(most, saved);
        gain.share += saved;
        total += each->time_ns;
    }
    gain.share /= total;
    return gain;
}

/* A short kernel with few warps lowers the average, but can lose no more than its own time. */
static warp_losses find_losses(const workload *slow, const workload *fast) {
    launch_limits own = launch_limits_of(slow);
    launch_limits other = launch_limits_of(fast);
    double own_working = slow->active_share / own.sm_share;
    double other_working = fast->active_share / other.sm_share;
    launch_gain grid = find_gain(slow, &other, true);
    launch_gain occupancy = find_gain(slow, &other, false);
    return (warp_losses){
        own,
        grid,
        occupancy,
        fmin(fmax(loss(own.warps, other.warps), loss(own.sm_share, other.sm_share)),
             loss(1 - grid.share - occupancy.share, 1)),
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
    return fmin(fmax(time, workload_least_ns(slow)), self->slow_ns);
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
        cause_add(
            causes,
            (cause){CAUSE_OCCUPANCY, scale * losses.by_idle_warps,
                    .title = "low achieved occupancy",
                    .remedy = "Even out the work of a block's warps, or try another block size"},
            "%.1f resident warps per SM against %.1f, in blocks of %.0f threads", slow->warps,
            fast->warps, kernel_block_threads(losses.limits.longest));
    }
    scale *= losses.by_launch / (losses.grid.share + losses.occupancy.share);
    add_small_grid(self, losses.grid.kernel, causes,
                   (cause){.nanoseconds = scale * losses.grid.share});
    add_occupancy(self, losses.occupancy.kernel, causes,
                  (cause){.nanoseconds = scale * losses.occupancy.share});
}

/* Too few warps and too much work multiply, so they share the time by their logarithms. */
void add_parallelism_causes(case_pair *self, cause_list *causes) {
    warp_losses losses = find_losses(&self->slow, &self->fast);
    if (has_more_short_threads(self)) {
        losses.by_idle_warps = 0; /* the gaps between its short blocks */
    }
    double time = time_with_enough_warps(self, &losses);
    if (time < self->slow_ns) {
        double share = log(self->slow_ns / time) / log(self->slow_ns / self->fast_ns);
        divide_time(self, losses, causes, share * (self->slow_ns - self->fast_ns));
        self->slow_ns = time;
    }
}
