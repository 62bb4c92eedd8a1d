#include "compare/differences.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/fields.h"
#include "results/kernel_name.h"
#include "support/memory.h"
#include "support/number.h"

enum { MAX_KERNELS = 200 };

static double clock_of(const run *self) {
    double min = NAN;
    for (size_t i = 0; i < self->info.clocks.count; i++) {
        const round_info *round = &self->info.clocks.items[i];
        min = round->retaken ? min : fmin(min, round->settled_sm_mhz);
    }
    return min;
}

text_list environment_changes(const run *base, const run *next) {
    text_list changes = {0};
    for (EACH_MEMBER(fact, &RUN_INFO)) {
        char *old = member_text(fact, &base->info);
        char *now = member_text(fact, &next->info);
        if ((fact->uses & INFO_EXPLAIN) != 0 && old != NULL && now != NULL &&
            !text_equal(old, now)) {
            text_list_take(&changes, text_format("%s: %s -> %s", fact->label, old, now));
        }
        free(old);
        free(now);
    }
    if (fabs(log(clock_of(next) / clock_of(base))) > 0.01) {
        text_list_take(&changes, text_format("lowest clock, MHz: %.0f -> %.0f", clock_of(base),
                                             clock_of(next)));
    }
    return changes;
}

static bool differ(double old, double now) {
    return old < now || old > now;
}

/* Adds the changes in those facts that have a rank, in its order. A fraction is in percent. */
static void compare_facts(text_list *changes, const field_table *table, const void *base,
                          const void *next) {
    for (int rank = 1; rank <= (int)table->count; rank++) {
        for (const field *fact = table->rows; fact < table->rows + table->count; fact++) {
            if (fact->rank != rank) {
                continue;
            }
            double scale = fact->type == FIELD_FRACTION ? 100 : 1;
            double old = round(scale * field_number(fact, base));
            double now = round(scale * field_number(fact, next));
            if (differ(old, now)) {
                text_list_take(changes, text_format("%s %.0f -> %.0f", fact->label, old, now));
            }
        }
    }
}

static void compare_shape(text_list *changes, const char *what, const double old[3],
                          const double now[3]) {
    if (differ(old[0], now[0]) || differ(old[1], now[1]) || differ(old[2], now[2])) {
        text_list_take(changes, text_format("%s %.0fx%.0fx%.0f -> %.0fx%.0fx%.0f", what, old[0],
                                            old[1], old[2], now[0], now[1], now[2]));
    }
}

static void compare_kernel(text_list *changes, const char *name, const kernel_summary *old,
                           const kernel_summary *now) {
    text_list own = {0};
    if (old->code_hash != NULL && now->code_hash != NULL &&
        !text_equal(old->code_hash, now->code_hash)) {
        text_list_add(&own, "its code changed");
    }
    compare_facts(&own, &KERNEL_FIELDS, old, now);
    compare_shape(&own, "grid", old->grid, now->grid);
    compare_shape(&own, "block", old->block, now->block);
    if (own.count > 0) {
        char *joined = text_list_join(&own, ", ");
        text_list_take(changes, text_format("kernel %s: %s", name, joined));
        free(joined);
    }
    text_list_free(&own);
}

static text_list short_names(const case_result *each) {
    text_list names = {0};
    for (size_t i = 0; i < each->kernel_count && i < MAX_KERNELS; i++) {
        text_list_take(&names, kernel_short_name(each->kernels[i].name));
    }
    return names;
}

/* Kernels go by their short names, in order, since CUB's namespaces carry its version. */
static void compare_kernels(text_list *changes, const case_result *base, const case_result *next) {
    text_list unmatched = short_names(base);
    text_list names = short_names(next);
    for (size_t i = 0; i < names.count; i++) {
        ssize_t found = text_list_find(&unmatched, names.items[i]);
        if (found >= 0) {
            compare_kernel(changes, names.items[i], &base->kernels[found], &next->kernels[i]);
            text_replace(&unmatched.items[found], NULL);
        } else {
            text_list_take(changes, text_format("kernel %s is new", names.items[i]));
        }
    }
    for (size_t i = 0; i < unmatched.count; i++) {
        if (unmatched.items[i] != NULL) {
            text_list_take(changes, text_format("kernel %s is gone", unmatched.items[i]));
        }
    }
    text_list_free(&unmatched);
    text_list_free(&names);
}

bool case_was_inspected(const case_result *self) {
    return !isnan(self->launches) || self->kernel_count > 0;
}

text_list case_changes(const case_result *base, const case_result *next) {
    text_list changes = {0};
    if (base->parameters != NULL && next->parameters != NULL &&
        !text_equal(base->parameters, next->parameters)) {
        text_list_take(&changes,
                       text_format("parameters %s -> %s", base->parameters, next->parameters));
    }
    compare_facts(&changes, &CASE_FIELDS, base, next);
    if (base->gated != next->gated && base->gated != GATED_UNKNOWN &&
        next->gated != GATED_UNKNOWN) {
        text_list_add(&changes, next->gated == GATED_NO
                                    ? "now ungated, so its time includes the host's gaps"
                                    : "now gated, so its time leaves the host's gaps out");
    }
    if (case_was_inspected(base) && case_was_inspected(next)) {
        compare_kernels(&changes, base, next);
    }

    return changes;
}

text_list match_changes(const match *self) {
    text_list changes = {0};
    bool uses_cub = false;
    for (size_t i = 0; i < self->next->kernel_count; i++) {
        uses_cub |= kernel_is_of_toolkit(self->next->kernels[i].name);
    }
    const char *old = self->against->results.info.cub;
    const char *now = self->of->results.info.cub;
    if (uses_cub && old != NULL && now != NULL && !text_equal(old, now)) {
        text_list_take(&changes, text_format("CUB %s -> %s", old, now));
    }
    if (match_changes_timer(self)) {
        text_list_add(&changes, "CUPTI timed one side and events the other");
    }
    text_list own = case_changes(self->base, self->next);
    text_list_add_all(&changes, &own);
    text_list_free(&own);
    return changes;
}

bool case_gained_host_work(const case_result *base, const case_result *next) {
    return next->allocations > base->allocations || next->synchronizations > base->synchronizations;
}
