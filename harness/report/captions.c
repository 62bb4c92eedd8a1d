#include "report/captions.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/summary.h"
#include "support/number.h"

char *variant_title(const case_result *self) {
    const char *name = *self->variant != '\0' ? self->variant : self->suite;
    return text_format("%s%s", name, self->runs_on == ON_HOST ? " (CPU)" : "");
}

char *check_depth_text(const case_result *self) {
    if (self->status != STATUS_OK || !(self->checked_fraction > 0)) {
        return NULL;
    }
    char *text = text_format("%.3g%% of the outputs checked", 100 * self->checked_fraction);
    if (!isnan(self->worst_error)) {
        text_append(&text, ", ", "worst error %.3g%% of the tolerance", 100 * self->worst_error);
    }
    if (self->inputs == INPUTS_FIXED) {
        text_append(&text, ", ", "on one set of inputs");
    }
    return text;
}

char *measurement_caption(const run *self, case_span cases) {
    const case_result *timed = NULL;
    for (size_t i = 0; i < cases.count; i++) {
        if (case_has_time(cases.items[i]) && (timed == NULL || timed->runs_on == ON_HOST)) {
            timed = cases.items[i];
        }
    }
    const char *card = self->info.gpu.name;
    const char *cache = self->info.cache;
    if (timed != NULL && timed->runs_on == ON_HOST) {
        return text_copy("CPU only, wall time");
    }
    if (timed == NULL || card == NULL) {
        return text_copy(timed == NULL ? "nothing timed" : "device not recorded");
    }
    bool by_events = text_equal(self->info.timer, "events");
    const char *gpu_time = by_events ? "GPU time by events" : "GPU time";
    return text_format("%s, %s, %s cache", card,
                       timed->metric == METRIC_GPU ? gpu_time : "wall time",
                       cache != NULL ? cache : "unknown");
}

char *point_caption(const case_result *self, const char *except) {
    text_list segments = text_split(self->path, "/");
    char *prefix = text_format("%s=", except != NULL ? except : "");
    char *caption = NULL;
    for (size_t i = 1; i < segments.count; i++) {
        if (except == NULL || !text_starts_with(segments.items[i], prefix)) {
            text_append(&caption, ", ", "%s", segments.items[i]);
        }
    }
    free(prefix);
    text_list_free(&segments);
    return caption != NULL ? caption : text_copy("");
}

char *status_summary(const run *self) {
    size_t counts[STATUS_COUNT];
    run_count_statuses(self, counts);
    char *text = text_format("%zu case%s", self->cases.count, self->cases.count == 1 ? "" : "s");
    const char *separator = ": ";
    for (size_t i = 1; i <= STATUS_COUNT; i++) {
        size_t status = i % STATUS_COUNT;
        if (counts[status] > 0) {
            text_append(&text, separator, "%zu %s", counts[status],
                        status == STATUS_UNFINISHED ? "unfinished" : STATUS_NAMES[status]);
            separator = ", ";
        }
    }
    return text;
}

/* What disturbed a round that was kept, or NULL. */
static const char *disturbance_of(const round_info *entry) {
    return entry->retaken ? NULL : entry->disturbed;
}

/* The last of the consecutive rounds that had the same disturbance. */
static const round_info *last_alike(const round_info *first, const round_info *end) {
    const round_info *last = first;
    while (last + 1 < end && text_equal(disturbance_of(last + 1), disturbance_of(first)) &&
           text_equal(last[1].part, first->part) && last[1].round == last->round + 1) {
        last++;
    }
    return last;
}

static void add_round_cautions(const run *self, text_list *cautions) {
    const round_info *end = self->info.clocks.items + self->info.clocks.count;
    for (const round_info *entry = self->info.clocks.items; entry < end; entry++) {
        if (disturbance_of(entry) == NULL) {
            continue;
        }
        const round_info *first = entry;
        entry = last_alike(first, end);
        bool several = entry != first;
        const char *part = entry->part;
        char *text = text_format("Round%s %.0f", several ? "s" : "", first->round);
        if (several) {
            text_append(&text, " to ", "%.0f", entry->round);
        }
        if (part != NULL) {
            text_append(&text, " of ", "%s", part);
        }
        text_append(&text, " ", "%s disturbed: %s.", several ? "were" : "was",
                    disturbance_of(entry));
        text_list_take(cautions, text);
    }
}

static bool lacks_line_information(const run *self) {
    bool counted = false;
    bool located = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_counts *counts = &self->cases.items[i]->counts;
        for (const source_line *row = counts->lines; row < counts->lines + counts->line_count;
             row++) {
            counted |= line_get(row, LINE_INSTRUCTIONS) > 0;
            located |= row->file != NULL;
        }
    }
    return counted && !located;
}

text_list run_cautions(const run *self) {
    text_list cautions = {0};
    const char *no_gpu = self->info.no_gpu;
    const char *profiler = self->info.profiled_by;
    const char *timer_note = self->info.timer_note;
    if (self->info.recorded && !self->info.complete) {
        text_list_add(&cautions, "This run is incomplete; `run --resume --out DIR` finishes it.");
    }
    if (no_gpu != NULL) {
        text_list_take(&cautions, text_format("Only host variants ran, on the CPU (%s).", no_gpu));
    }
    if (profiler != NULL) {
        text_list_take(
            &cautions,
            text_format("This run was made under %s, which distorts its times.", profiler));
    } else if (timer_note != NULL) {
        text_list_take(&cautions,
                       text_format("GPU times come from events, which read about 2 µs high (%s).",
                                   timer_note));
    }
    if (self->info.counting_note != NULL) {
        text_list_take(&cautions, text_format("Not everything was counted, so some causes may come "
                                              "from the trace and the machine code alone (%s).",
                                              self->info.counting_note));
    }
    if (lacks_line_information(self)) {
        text_list_add(&cautions,
                      "The kernels have no source lines; compile your own with -lineinfo.");
    }
    size_t warned = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        warned += case_has_time(self->cases.items[i]) && self->cases.items[i]->warning != NULL;
    }
    if (warned > 0) {
        text_list_take(&cautions,
                       text_format("%zu case%s a warning, so the time may not be what it seems.",
                                   warned, warned == 1 ? " has" : "s have"));
    }
    if (self->info.shard.count > 0) {
        text_list_take(&cautions, text_format("This is shard %.0f of %.0f; `merge` joins them.",
                                              self->info.shard.index, self->info.shard.count));
    }
    const char *mismatch = self->info.mismatch;
    if (mismatch != NULL) {
        text_list_take(&cautions, text_format("This run was merged although %s.", mismatch));
    }
    add_round_cautions(self, &cautions);
    return cautions;
}

/* Returns an empty description if the run has none for the suite. */
static const suite_info *describe(const run *self, const char *suite) {
    static const suite_info UNKNOWN = {0};
    const suite_info *found = suite_info_find(&self->info.suites, suite);
    return found != NULL ? found : &UNKNOWN;
}

const char *suite_description(const run *self, const char *suite) {
    return describe(self, suite)->description;
}

int variant_color(const run *self, const case_result *each, size_t position) {
    const suite_info *described = describe(self, each->suite);
    for (size_t i = 0; i < described->variants.count; i++) {
        const variant_info *variant = &described->variants.items[i];
        if (text_equal(variant->name, each->variant) && variant->color >= 0 &&
            variant->color < 1000) {
            return (int)variant->color;
        }
    }
    return (int)position + 1;
}

text_list ordered_variants(const run *self, case_span suite) {
    text_list present = span_variant_names(suite);
    text_list ordered = {0};
    const suite_info *described = describe(self, suite.items[0]->suite);
    for (size_t i = 0; i < described->variants.count; i++) {
        const char *name = described->variants.items[i].name;
        if (text_list_find(&present, name) >= 0) {
            text_list_add_once(&ordered, name);
        }
    }
    for (size_t i = 0; i < present.count; i++) {
        text_list_add_once(&ordered, present.items[i]);
    }
    text_list_free(&present);
    return ordered;
}

char *ceiling_caption(const char *name, double rate, const char *unit, bool is_lower_bound) {
    return text_format("%s %s%s", name, is_lower_bound ? "≥" : "", rate_label(rate, unit).text);
}
