/* More instructions, or slower ones. */
#include <math.h>

#include "explain/work_time.h"
#include "support/memory.h"

#define ISSUE_UNITS                                                                                \
    (UNIT(ISSUE) | UNIT(FMA) | UNIT(FMA_HEAVY) | UNIT(ALU) | UNIT(SPECIAL) | UNIT(LOAD_STORE))

/* The retries of an atomic diverge, and are the atomic's cost. */
#define DIVERGING_KINDS (ALL_KINDS & ~KIND(SHARED_ATOMIC))

/* Tensor cores are the cause only where the other case needs this many times the instructions. */
static const double MIN_TENSOR_SAVING = 1.5;

/* Predication alone varies the active threads by less. */
static const double MIN_DIVERGENCE = 1.1;

static double instructions_of(const workload *self, unsigned kinds) {
    return workload_sum(self, kinds, LINE_INSTRUCTIONS);
}

static double threads_per_instruction(const workload *self) {
    return workload_sum(self, DIVERGING_KINDS, LINE_THREAD_INSTRUCTIONS) /
           instructions_of(self, DIVERGING_KINDS);
}

static double idle_threads(const source_line *row) {
    return 32 * line_instructions(row) - line_get(row, LINE_THREAD_INSTRUCTIONS);
}

/* Conversions to and from double go through the special-function unit. */
static void explain_fp64(const case_pair *self, cause_list *causes) {
    double slow = instructions_of(&self->slow, KIND(FP64));
    double fast = instructions_of(&self->fast, KIND(FP64));
    double throughput = fmax(
        throughput_time(self, UNIT(FP64), 1),
        throughput_time(self, UNIT(SPECIAL),
                        slow / fmax(instructions_of(&self->slow, KIND(FP64) | KIND(SPECIAL)), 1)));
    double time = work_time(self, throughput, stall_time(self, KIND(FP64)), growth_of(slow, fast));
    /* Where both use it throughout, more of it is just more instructions. */
    bool is_new = slow / instructions_of(&self->slow, ALL_KINDS) >
                  MIN_DIVERGENCE * fast / instructions_of(&self->fast, ALL_KINDS);
    cause_add(causes,
              (cause){CAUSE_FP64, is_new ? time : 0,
                      .at = if_located(find_line(self, KIND(FP64), line_instructions)),
                      .title = "double precision"},
              "%s instructions for it against %s", count_label(slow).text, count_label(fast).text);
}

/* Without tensor cores the operands also take more loads, which are no cause of their own. */
static bool explain_tensor_cores(const case_pair *self, cause_list *causes) {
    double slow = instructions_of(&self->slow, KIND(TENSOR));
    double fast = instructions_of(&self->fast, KIND(TENSOR));
    double growth = count_growth(self, ALL_KINDS, LINE_INSTRUCTIONS);
    if (!(fast > 2 * slow && growth > MIN_TENSOR_SAVING &&
          slow < 0.001 * instructions_of(&self->slow, ALL_KINDS))) {
        return false;
    }
    causes->items[CAUSE_TRAFFIC].nanoseconds = 0;
    causes->items[CAUSE_INSTRUCTIONS].nanoseconds = 0;
    cause_add(
        causes,
        (cause){CAUSE_TENSOR_CORES, work_time(self, INFINITY, 0, growth),
                .at = if_located(find_line(self, ARITHMETIC_KINDS | KIND(FP64), line_instructions)),
                .title = "no tensor cores"},
        "%s instructions against %s, of which %s are on tensor cores",
        count_label(instructions_of(&self->slow, ALL_KINDS)).text,
        count_label(instructions_of(&self->fast, ALL_KINDS)).text, count_label(fast).text);
    return true;
}

/* A warp that takes two paths waits on both, so all of its waiting counts. Returns the share of the
 * growth in instructions that comes from having fewer threads in each. */
static double explain_divergence(const case_pair *self, cause_list *causes, double issue_ns) {
    double slow = threads_per_instruction(&self->slow);
    double fast = threads_per_instruction(&self->fast);
    double growth = count_growth(self, DIVERGING_KINDS, LINE_INSTRUCTIONS);
    if (!(fast > MIN_DIVERGENCE * slow && growth > 1)) {
        return 0;
    }
    double share = fmin(log(fast / slow) / log(growth), 1);
    double waiting = 0;
    for (unsigned kind = 0; kind < INSTRUCTION_KINDS; kind++) {
        double threads = workload_sum(&self->slow, 1U << kind, LINE_THREAD_INSTRUCTIONS) /
                         instructions_of(&self->slow, 1U << kind);
        bool diverges = (DIVERGING_KINDS >> kind & 1) != 0 && fast > MIN_DIVERGENCE * threads &&
                        count_growth(self, 1U << kind, LINE_INSTRUCTIONS) > 1;
        waiting += diverges ? stall_time(self, 1U << kind) : 0;
    }
    cause_add(causes,
              (cause){CAUSE_DIVERGENCE, share * work_time(self, issue_ns, waiting, growth),
                      .at = if_located(find_line(self, DIVERGING_KINDS, idle_threads)),
                      .title = "divergence"},
              "%.1f active threads per instruction against %.1f", slow, fast);
    return share;
}

static double time_of_more_instructions(const case_pair *self) {
    unsigned kinds = ARITHMETIC_KINDS | KIND(FP64) | KIND(TENSOR);
    double growth = count_growth(self, ALL_KINDS, LINE_INSTRUCTIONS);
    double shared_growth = count_growth(self, KIND(SHARED), LINE_IDEAL_WAVEFRONTS);
    double shared =
        workload_sum(&self->slow, KIND(SHARED), LINE_IDEAL_WAVEFRONTS) * (1 - 1 / shared_growth);
    double throughput =
        fmax(throughput_time(self, ISSUE_UNITS | UNIT(FP64) | UNIT(TENSOR), 1),
             throughput_time(self, UNIT(L1), shared / unit_work(self->slow.result, UNIT_L1)));
    /* As many instructions can be slower ones, which only a fuller unit shows. */
    return fmax(work_time(self, throughput, 0, INFINITY),
                work_time(self, 0, stall_time(self, kinds), growth));
}

void add_arithmetic_causes(const case_pair *self, cause_list *causes) {
    if (explain_tensor_cores(self, causes)) {
        return;
    }
    explain_fp64(self, causes);
    double time = time_of_more_instructions(self);
    time *= 1 - explain_divergence(self, causes, time);
    const cause_kind others[] = {CAUSE_FP64, CAUSE_LOCAL_MEMORY, CAUSE_ATOMICS, CAUSE_TRAFFIC};
    for (size_t i = 0; i < LENGTH(others); i++) {
        time -= causes->items[others[i]].nanoseconds;
    }
    cause found = {CAUSE_INSTRUCTIONS, time,
                   .at = if_located(find_line(self, ALL_KINDS, line_instructions)),
                   .title = "more instructions"};
    if (count_growth(self, ALL_KINDS, LINE_INSTRUCTIONS) > 1) {
        cause_add(causes, found, "%s against %s",
                  count_label(instructions_of(&self->slow, ALL_KINDS)).text,
                  count_label(instructions_of(&self->fast, ALL_KINDS)).text);
        return;
    }
    gpu_unit unit = UNIT_LOAD_STORE;
    for (gpu_unit each = unit; each < UNIT_COUNT; each++) {
        unit = self->slow.busy_ns[each] > self->slow.busy_ns[unit] ? each : unit;
    }
    found.title = "slower instructions";
    cause_add(causes, found, "%s of work for %s against %s",
              time_label(self->slow.busy_ns[unit]).text, unit_name(unit),
              time_label(self->fast.busy_ns[unit]).text);
}
