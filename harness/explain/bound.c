/* What bounds one case, from what was measured of it. Nothing declared is used. */
#include <math.h>
#include <stdlib.h>

#include "explain/causes.h"
#include "explain/pair.h"

/* Of what a kernel bound by a unit typically reaches. */
static const double MIN_BOUND_SHARE = 0.7;

/* A shorter kernel spends most of its time filling and draining the GPU. */
static const double SHORT_KERNEL_NS = 3000;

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
    if (limits.small_grid_share > 0.5) {
        double blocks = kernel_blocks(limits.smallest_grid);
        text_append(&text, " ", "from a grid of only %.0f block%s", blocks, blocks == 1 ? "" : "s");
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

/* The counters of a very short kernel are largely of the profiler's own work. */
static char *kernel_bound(const workload *self) {
    if (self->kernel_ns < SHORT_KERNEL_NS * self->result->launches) {
        return text_format("the time that a kernel takes to start and end, with %s per launch",
                           time_label(self->kernel_ns / self->result->launches).text);
    }
    gpu_unit unit = fullest_unit(self);
    if (unit_share(self, unit) < MIN_BOUND_SHARE * attainable_share(unit)) {
        return latency_bound(self);
    }
    char *text = NULL;
    append_unit(&text, self, unit);
    text_append(&text, "; ", "the same work takes at least %s",
                time_label(fmin(self->busy_ns[unit], self->kernel_ns)).text);
    return text;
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
    char *text = self->counted ? kernel_bound(self) : NULL;
    if (text != NULL && result->kernel_count > 1) {
        text_append(&text, "; ", "that is over its %zu kernels together", result->kernel_count);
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
