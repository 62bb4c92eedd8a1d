/* What bounds one case, from what was measured of it. Nothing declared is used. */
#include <math.h>
#include <stdlib.h>

#include "explain/causes.h"
#include "explain/pair.h"
#include "results/kernel_name.h"

/* Of what a kernel bound by a unit typically reaches. */
static const double MIN_BOUND_SHARE = 0.7;

/* A shorter kernel spends most of its time filling and draining the GPU. */
static const double SHORT_KERNEL_NS = 3000;

/* A larger grid would add few warps. */
static const double NEARLY_FULL_WAVE = 0.9;

static double unit_share(const workload *self, gpu_unit unit) {
    return fmin(self->busy_ns[unit] / (self->kernel_ns + (unit == UNIT_DRAM ? self->copy_ns : 0)),
                1);
}

static gpu_unit fullest_unit(const workload *self) {
    gpu_unit fullest = UNIT_DRAM;
    for (gpu_unit unit = fullest; unit < UNIT_COUNT; unit++) {
        if (unit_share(self, unit) / attainable_share(unit) >
            unit_share(self, fullest) / attainable_share(fullest)) {
            fullest = unit;
        }
    }
    return fullest;
}

static void append_unit(char **text, const workload *self, gpu_unit unit) {
    double share = unit_share(self, unit);
    text_append(text, "", "%s, at %.0f%% of %s", unit_name(unit), 100 * share,
                unit == UNIT_DRAM ? "the ceiling" : "its peak");
    if (unit == UNIT_DRAM) {
        double bytes = unit_work(self->result, unit);
        text_append(text, " ", "(%s, %s)", bytes_label(bytes).text,
                    rate_label(bytes * 1e9 / (self->kernel_ns + self->copy_ns), "B/s").text);
    } else if (unit == UNIT_ISSUE) {
        text_append(text, " ", "(%s instructions)",
                    count_label(unit_work(self->result, unit)).text);
    }
}

static char *latency_bound(const workload *self) {
    const source_line *row = most_sampled_line(&self->result->counts);
    launch_limits limits = launch_limits_of(self);
    char *text =
        text_format("latency, with %s resident warps per SM", number_label(self->warps).text);
    if (limits.small_grid_share > 0.5 &&
        kernel_limits_of(self, limits.smallest_grid).waves < NEARLY_FULL_WAVE) {
        double blocks = kernel_blocks(limits.smallest_grid);
        text_append(&text, " ", "from a grid of only %.0f block%s", blocks, blocks == 1 ? "" : "s");
    } else if (short_warp_ns(self) > 0) {
        text_append(&text, ", ", "each lasting only %s", time_label(short_warp_ns(self)).text);
    }
    if (if_located(row) != NULL) {
        char *line = line_text(row);
        text_append(&text, "; ", "warps wait most at %s (%s)", line,
                    stall_name(line_main_stall(row)));
        free(line);
    }
    text_append(&text, "; ", "the fullest unit is ");
    append_unit(&text, self, fullest_unit(self));
    return text;
}

/* Of all its instantiations and launch shapes. */
static double time_of_kernel(const case_result *result, const char *short_name) {
    double time_ns = 0;
    for (size_t i = 0; i < result->kernel_count; i++) {
        char *other = kernel_short_name(result->kernels[i].name);
        time_ns += text_equal(other, short_name) ? result->kernels[i].time_ns : 0;
        free(other);
    }
    return time_ns;
}

/* The units are counted over the whole call, but instructions for each kernel. NULL unless their
 * issue bounds the longest one. */
static char *longest_kernel_bound(const workload *self) {
    const case_result *result = self->result;
    const kernel_summary *longest = launch_limits_of(self).longest;
    if (result->kernel_count < 2) {
        return NULL;
    }
    char *name = kernel_short_name(longest->name);
    double instructions = 0;
    for (size_t i = 0; i < result->counts.line_count; i++) {
        const source_line *row = &result->counts.lines[i];
        instructions += text_equal(row->kernel, name) ? line_get(row, LINE_INSTRUCTIONS) : 0;
    }
    double time_ns = time_of_kernel(result, name);
    double share = self->busy_ns[UNIT_ISSUE] / time_ns * instructions /
                   workload_sum(self, ALL_KINDS, LINE_INSTRUCTIONS);
    char *text = NULL;
    if (share >= MIN_BOUND_SHARE * attainable_share(UNIT_ISSUE)) {
        text = text_format(
            "%s in its longest kernel, %s (%s), at %.0f%% of its peak (%s instructions)",
            unit_name(UNIT_ISSUE), name, time_label(time_ns).text, 100 * fmin(share, 1),
            count_label(instructions).text);
    }
    free(name);
    return text;
}

static bool is_full(const workload *self, gpu_unit unit) {
    return unit_share(self, unit) >= MIN_BOUND_SHARE * attainable_share(unit);
}

/* The counters of a very short kernel are largely of the profiler's own work. */
static char *kernel_bound(const workload *self) {
    if (self->kernel_ns < SHORT_KERNEL_NS * self->result->launches) {
        return text_format("the time that a kernel takes to start and end, with %s per launch",
                           time_label(self->kernel_ns / self->result->launches).text);
    }
    gpu_unit unit = fullest_unit(self);
    if (!is_full(self, unit)) {
        return latency_bound(self);
    }
    char *text = NULL;
    append_unit(&text, self, unit);
    text_append(&text, "; ", "the same work takes at least %s",
                time_label(fmin(self->busy_ns[unit], self->kernel_ns)).text);
    return text;
}

/* NULL unless it bounds a kernel that takes most of the time. */
static char *block_launch_bound(const workload *self) {
    const kernel_summary *longest = launch_limits_of(self).longest;
    if (longest == NULL || !(block_launch_ns(self, longest) > self->kernel_ns / 2)) {
        return NULL;
    }
    return text_format(
        "the rate at which the GPU starts blocks, with %.0f blocks of %.0f threads at %s each",
        kernel_blocks(longest), kernel_block_threads(longest),
        time_label(1e9 / self->info->ceilings.blocks).text);
}

static char *find_bound(const workload *self) {
    const case_result *result = self->result;
    if (isnan(result->busy_ns)) {
        return NULL;
    }
    if (self->idle_ns > fmax(self->kernel_ns, self->copy_ns)) {
        return text_format(
            "the host and the gaps between launches; the GPU is idle for %.0f%% of the time",
            100 * self->idle_ns / self->time_ns);
    }
    if (self->copy_ns > self->kernel_ns) {
        return text_format("copies and fills, which take %.0f%% of the time (%s, %s)",
                           100 * self->copy_ns / self->time_ns,
                           bytes_label(result->copied_bytes).text,
                           rate_label(result->copied_bytes * 1e9 / self->copy_ns, "B/s").text);
    }
    char *text = block_launch_bound(self);
    if (text != NULL || !self->counted) {
        return text;
    }
    text = is_full(self, fullest_unit(self)) ? NULL : longest_kernel_bound(self);
    if (text != NULL) {
        return text;
    }
    text = kernel_bound(self);
    if (result->kernel_count > 1) {
        char *name = kernel_short_name(launch_limits_of(self).longest->name);
        text_append(&text, "; ", "that is over its %zu kernels together, of which %s takes %s",
                    result->kernel_count, name, time_label(time_of_kernel(result, name)).text);
        free(name);
    }
    return text;
}

char *bound_text(timed_case self) {
    workload work = workload_of(self.result, self.info, self.time_ns);
    char *bound = find_bound(&work);
    char *text = bound != NULL ? text_format("bound by %s.", bound) : NULL;
    free(bound);
    workload_free(&work);
    return text;
}
