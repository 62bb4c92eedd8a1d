#include "explain/workload.h"

#include <math.h>
#include <stdlib.h>

#include "support/memory.h"

/* An atomic on shared floats is a loop around one instruction, and a double-precision function has
 * integer instructions too. With these shares of a line, they own the rest of it. */
static const double ATOMIC_LINE_SHARE = 0.05;
static const double FP64_LINE_SHARE = 0.25;

bool same_source_line(const source_line *a, const source_line *b) {
    return (a->file == NULL || a->line == b->line) && text_equal(a->file, b->file);
}

static instruction_kind kind_within_line(const case_counts *all, const source_line *row) {
    double instructions[INSTRUCTION_KINDS] = {0};
    double total = 0;
    for (const source_line *each = all->lines; each < all->lines + all->line_count; each++) {
        if (same_source_line(each, row) && text_equal(each->kernel, row->kernel)) {
            instructions[each->kind] += line_get(each, LINE_INSTRUCTIONS);
            total += line_get(each, LINE_INSTRUCTIONS);
        }
    }
    if (instructions[KIND_SHARED_ATOMIC] > ATOMIC_LINE_SHARE * total &&
        (row->kind == KIND_OTHER || row->kind == KIND_SHARED)) {
        return KIND_SHARED_ATOMIC;
    }
    bool is_arithmetic = row->kind == KIND_OTHER || row->kind == KIND_SPECIAL;
    return is_arithmetic && instructions[KIND_FP64] > FP64_LINE_SHARE * total ? KIND_FP64
                                                                              : row->kind;
}

static void add_lines(workload *self) {
    const case_counts *all = &self->result->counts;
    self->kinds = allocate(all->line_count, sizeof *self->kinds);
    for (size_t i = 0; i < all->line_count; i++) {
        self->kinds[i] = kind_within_line(all, &all->lines[i]);
        for (int which = 0; which < LINE_COUNTS; which++) {
            /* A warp that has ended waits there for its stores. */
            instruction_kind kind =
                which == (int)stall_count(STALL_DRAIN) ? KIND_STORE : self->kinds[i];
            self->counts[kind][which] += line_get(&all->lines[i], (line_count)which);
        }
    }
}

/* The parts come from one traced call, and the whole from the rounds. */
static void split_time(workload *self) {
    const case_result *result = self->result;
    double kernels = 0;
    for (size_t i = 0; i < result->kernel_count; i++) {
        kernels += fmax(result->kernels[i].time_ns, 0);
    }
    double copies = fmax(result->copy_ns, 0);
    bool has_gaps = result->metric != METRIC_GPU || result->launches + result->copies > 1;
    double busy = has_gaps ? fmin(isnan(result->busy_ns) ? kernels : result->busy_ns, self->time_ns)
                           : self->time_ns;
    self->copy_ns = copies > 0 ? busy * copies / (copies + kernels) : 0;
    self->kernel_ns = busy - self->copy_ns;
    self->idle_ns = self->time_ns - busy;
}

workload workload_of(const case_result *result, const run_info *info, double time_ns) {
    workload self = {result, info, time_ns};
    split_time(&self);
    add_lines(&self);
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        self.busy_ns[unit] = fmax(unit_busy_ns(result, info, (gpu_unit)unit), 0);
    }
    double active = counts_metric(&result->counts, METRIC_ACTIVE_CYCLES);
    double cycles = counts_metric(&result->counts, METRIC_MAX_ACTIVE_CYCLES);
    self.active_share = active / (info->gpu.multiprocessors * cycles);
    self.warps = self.active_share * counts_metric(&result->counts, METRIC_WARP_CYCLES) / active;
    self.counted = self.warps > 0 && self.kernel_ns > 0 &&
                   workload_sum(&self, ALL_KINDS, LINE_INSTRUCTIONS) > 0;
    return self;
}

void workload_free(workload *self) {
    free(self->kinds);
}

double workload_sum(const workload *self, unsigned kinds, line_count which) {
    double sum = 0;
    for (int kind = 0; kind < INSTRUCTION_KINDS; kind++) {
        sum += (kinds >> kind & 1) != 0 ? self->counts[kind][which] : 0;
    }
    return sum;
}

double workload_stall_share(const workload *self, unsigned kinds) {
    double own = 0;
    double all = 0;
    for (int which = LINE_STALLS; which < LINE_COUNTS; which++) {
        own += which != (int)stall_count(STALL_BARRIER)
                   ? workload_sum(self, kinds, (line_count)which)
                   : 0;
        all += workload_sum(self, ALL_KINDS, (line_count)which);
    }
    return all > 0 ? own / all : 0;
}

/* Atomics on one address take several cycles each, of which the counter sees one. */
double attainable_share(gpu_unit unit) {
    return unit == UNIT_DRAM                             ? 0.95
           : unit == UNIT_L2_ATOMICS                     ? 0.33
           : unit == UNIT_L2 || unit == UNIT_L2_REQUESTS ? 0.65
                                                         : 0.85;
}

double workload_least_ns(const workload *self) {
    double time = 0;
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        time = fmax(time, self->busy_ns[unit] / attainable_share((gpu_unit)unit));
    }
    return time;
}

const source_line *most_sampled_line(const case_counts *counts) {
    const source_line *most = NULL;
    for (const source_line *each = counts->lines; each < counts->lines + counts->line_count;
         each++) {
        most = line_samples(each) > (most != NULL ? line_samples(most) : 0) ? each : most;
    }
    return most;
}

stall_reason line_main_stall(const source_line *self) {
    int most = LINE_STALLS;
    for (int which = LINE_STALLS; which < LINE_COUNTS; which++) {
        most = line_get(self, (line_count)which) > line_get(self, (line_count)most) ? which : most;
    }
    return (stall_reason)(most - LINE_STALLS);
}
