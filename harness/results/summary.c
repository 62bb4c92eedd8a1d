#include "results/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

/* A kernel may beat the ones that measure the ceilings by a little. */
static const double CEILING_SLACK = 1.05;

/* No tensor core is this many times as fast as fp32, even with four-bit sparse operands. */
static const double MAX_TENSOR_SPEEDUP = 256;

/* These follow from the times, so each summary works them out anew. The last is of the first
 * release, which also warned of tensor cores. */
static const char *const RATE_WARNINGS[] = {
    "faster than device memory allows; the declared bytes may be too many",
    "faster than any arithmetic unit allows; the declared flops may be too many",
    "faster than the bus allows; the declared bytes may be too many",
    "above the fp32 ceiling; it uses other units or does less than declared"};

/* A rate's warning comes after any others. */
static void drop_rate_warning(case_result *self) {
    for (size_t i = 0; self->warning != NULL && i < LENGTH(RATE_WARNINGS); i++) {
        if (text_equal(self->warning, RATE_WARNINGS[i])) {
            text_replace(&self->warning, NULL);
        } else if (text_ends_with(self->warning, RATE_WARNINGS[i])) {
            size_t tail = strlen(RATE_WARNINGS[i]) + strlen(WARNING_SEPARATOR);
            self->warning[strlen(self->warning) > tail ? strlen(self->warning) - tail : 0] = '\0';
        }
    }
}

static void estimate_time(case_result *self, double gpu_tick) {
    size_t count = case_has_time(self) ? self->round_count : 0;
    double *medians = allocate(count, sizeof *medians);
    double samples = 0;
    for (size_t i = 0; i < count; i++) {
        medians[i] = median_of(self->rounds[i].times, self->rounds[i].count);
        samples += (double)self->rounds[i].count;
    }
    double tick = self->metric == METRIC_GPU && gpu_tick > 0 ? gpu_tick : 1;
    self->estimate = estimate_from_rounds(medians, count, tick);
    self->rounds_taken = count > 0 ? (double)count : NAN;
    self->samples_taken = count > 0 ? samples : NAN;
    free(medians);
}

static double per_second(const case_result *self, double amount) {
    return round(amount * 1e9 / self->estimate.time.value);
}

static void consider_limit(case_limit *nearest, case_limit other) {
    other.fraction = other.rate / other.ceiling;
    if (other.ceiling > 0 && other.fraction > 0 && !(other.fraction <= nearest->fraction)) {
        *nearest = other;
    }
}

static case_limit memory_limit(const case_result *self, const gpu_ceilings *ceilings) {
    if (self->output_bytes < self->bytes / 10) {
        return (case_limit){"read", "B/s", self->bytes_per_s, ceilings->read_bytes};
    }
    if (self->output_bytes > 0.9 * self->bytes && ceilings->write_bytes > 0) {
        return (case_limit){"write", "B/s", self->bytes_per_s, ceilings->write_bytes};
    }
    return (case_limit){"copy", "B/s", self->bytes_per_s, ceilings->copy_bytes};
}

static case_limit flops_limit(const case_result *self, const gpu_ceilings *ceilings) {
    flops_kind kind = flops_kind_or_fp32(self->flops_kind);
    case_limit limit = {
        FLOPS_KIND_NAMES[kind], flops_unit(kind),
        self->flops_per_s,      flops_ceiling(ceilings, kind),
        .fraction = NAN,        .is_lower_bound = flops_ceiling_is_lower_bound(ceilings, kind)};
    if (limit.rate > 0 && !(limit.ceiling > 0) && ceilings->copy_bytes > 0) {
        limit.gap = LIMIT_UNMEASURED;
    } else if (limit.ceiling > 0 && limit.rate > CEILING_SLACK * limit.ceiling) {
        limit.gap = LIMIT_EXCEEDED;
    }
    return limit;
}

case_limit case_find_limit(const case_result *self, const gpu_ceilings *ceilings) {
    case_limit nearest = {.fraction = NAN};
    if (self->runs_on != ON_GPU) {
        return nearest;
    }
    case_limit arithmetic = flops_limit(self, ceilings);
    if (arithmetic.gap != LIMIT_KNOWN) {
        return arithmetic;
    }
    consider_limit(&nearest, memory_limit(self, ceilings));
    consider_limit(&nearest, arithmetic);
    consider_limit(&nearest, (case_limit){"transfer", "B/s", per_second(self, self->transfer_bytes),
                                          ceilings->transfer_bytes});
    return nearest;
}

static void warn_of_rates(case_result *self, const run_info *info) {
    const gpu_ceilings *ceilings = &info->ceilings;
    double memory = fmax(fmax(ceilings->copy_bytes, ceilings->read_bytes), ceilings->write_bytes);
    /* The cache can spare one fill of reads, and put off one fill of writes. */
    double uncached = self->bytes - 2 * info->gpu.l2_bytes;
    if (per_second(self, uncached) > CEILING_SLACK * memory) {
        case_warn(self, "%s", RATE_WARNINGS[0]);
    } else if (self->flops_per_s > MAX_TENSOR_SPEEDUP * ceilings->fp32_flops) {
        case_warn(self, "%s", RATE_WARNINGS[1]);
    } else if (per_second(self, self->transfer_bytes) > CEILING_SLACK * ceilings->transfer_bytes) {
        case_warn(self, "%s", RATE_WARNINGS[2]);
    }
}

static void find_limit(case_result *self, const run_info *info) {
    case_limit nearest = case_find_limit(self, &info->ceilings);
    self->limit_fraction = nearest.fraction;
    self->limit = nearest.gap == LIMIT_KNOWN ? nearest.name : NULL;
    drop_rate_warning(self);
    if (self->runs_on == ON_GPU) {
        warn_of_rates(self, info);
    }
}

static bool are_comparable(const case_result *a, const case_result *b) {
    return case_has_time(a) && case_has_time(b) && a->runs_on == b->runs_on &&
           a->metric == b->metric;
}

/* The suite's first GPU variant, or in a suite of host variants the first of those. */
static const char *baseline_of(case_span suite, const run_info *info) {
    const suite_info *described = suite_info_find(&info->suites, suite.items[0]->suite);
    for (size_t i = 0; described != NULL && i < described->variants.count; i++) {
        const case_result *first = span_typical_case(suite, described->variants.items[i].name);
        if (first != NULL && first->runs_on != ON_HOST) {
            return first->variant;
        }
    }
    for (size_t i = 0; i < suite.count; i++) {
        const case_result *each = suite.items[i];
        if (each->runs_on != ON_HOST &&
            span_typical_case(suite, each->variant)->runs_on != ON_HOST) {
            return each->variant;
        }
    }
    return suite.items[0]->variant;
}

static void find_speedups(case_span point, const char *baseline_name) {
    const case_result *baseline = span_find_variant(point, baseline_name);
    for (size_t i = 0; i < point.count; i++) {
        case_result *each = point.items[i];
        each->speedup = (interval){NAN, NAN, NAN};
        each->baseline = NULL;
        if (baseline != NULL && are_comparable(each, baseline)) {
            each->baseline = baseline->variant;
            each->speedup = each == baseline ? (interval){1, 1, 1}
                                             : estimate_ratio(&baseline->estimate, &each->estimate);
        }
    }
}

void run_summarize(run *self) {
    for (size_t i = 0; i < self->cases.count; i++) {
        case_result *each = self->cases.items[i];
        estimate_time(each, self->info.timer_tick_ns);
        each->items_per_s = per_second(each, each->items);
        each->bytes_per_s = per_second(each, each->bytes);
        each->flops_per_s = per_second(each, each->flops);
        find_limit(each, &self->info);
    }
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        const char *baseline = baseline_of(suite, &self->info);
        for (case_span point; span_take_point(&suite, &point);) {
            find_speedups(point, baseline);
        }
    }
}

static bool is_ahead_of(const case_result *self, const case_result *other) {
    if (self->runs_on != other->runs_on) {
        return other->runs_on == ON_HOST;
    }
    return self->estimate.time.value < other->estimate.time.value;
}

const case_result *point_winner(case_span point) {
    const case_result *best = NULL;
    bool any_on_gpu = false;
    for (size_t i = 0; i < point.count; i++) {
        const case_result *each = point.items[i];
        any_on_gpu |= case_has_time(each) && each->runs_on == ON_GPU;
        if (case_has_time(each) && each->warning == NULL &&
            (best == NULL || is_ahead_of(each, best))) {
            best = each;
        }
    }
    size_t compared = 0;
    for (size_t i = 0; best != NULL && i < point.count; i++) {
        compared += are_comparable(point.items[i], best);
    }
    return compared > 1 && (best->runs_on == ON_GPU || !any_on_gpu) ? best : NULL;
}

bool case_ties_with(const case_result *self, const case_result *winner) {
    return winner != NULL && self != winner && self->warning == NULL &&
           are_comparable(self, winner) &&
           estimate_ratio(&self->estimate, &winner->estimate).low <= 1;
}

bool run_has_warning(const run *self) {
    bool any = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        any |= self->cases.items[i]->status == STATUS_OK && self->cases.items[i]->warning != NULL;
    }
    return any;
}

bool run_has_failure(const run *self) {
    bool any = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        any |= case_failed(self->cases.items[i]);
    }
    return any;
}

void run_count_statuses(const run *self, size_t counts[STATUS_COUNT]) {
    memset(counts, 0, STATUS_COUNT * sizeof *counts);
    for (size_t i = 0; i < self->cases.count; i++) {
        counts[self->cases.items[i]->status]++;
    }
}
