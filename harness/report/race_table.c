#include "report/race_table.h"

#include <math.h>
#include <stdlib.h>

#include "report/captions.h"
#include "results/summary.h"
#include "support/memory.h"
#include "support/number.h"

typedef struct builder {
    race_table table;
    size_t cell_count;
    text_list axes;     /* those that vary */
    text_list variants; /* those that get a column */
    text_list footnotes;
    const gpu_ceilings *ceilings;
    text_list limits; /* the ceilings that the cells refer to */
} builder;

static table_cell *add_cell(builder *self, char *text) {
    table_cell *cell = APPEND(self->table.cells, self->cell_count);
    cell->text = text != NULL ? text : text_copy("");
    return cell;
}

static bool axis_varies(case_span suite, const char *axis) {
    char *first = case_axis_value(suite.items[0], axis);
    bool varies = false;
    for (size_t i = 1; !varies && i < suite.count; i++) {
        char *value = case_axis_value(suite.items[i], axis);
        varies = !text_equal(first, value);
        free(value);
    }
    free(first);
    return varies;
}

/* An axis with one value goes to the caption. Ids that name no axes get a column for their ends. */
static void choose_axes(builder *self, case_span suite) {
    text_list all = span_axis_names(suite);
    const char *separator = "; ";
    for (size_t i = 0; i < all.count; i++) {
        char *value = case_axis_value(suite.items[0], all.items[i]);
        if (axis_varies(suite, all.items[i])) {
            text_list_add(&self->axes, all.items[i]);
        } else {
            text_append(&self->table.caption, separator, "%s=%s", all.items[i], value);
            separator = ", ";
        }
        free(value);
    }
    if (all.count == 0 && *suite.items[0]->path != '\0') {
        text_list_add(&self->axes, "");
    }
    text_list_free(&all);
}

/* The reason, if the variant was skipped at every point for the same one. */
static const char *common_skip(case_span suite, const char *variant) {
    const char *reason = span_find_variant(suite, variant)->note;
    for (size_t i = 0; i < suite.count; i++) {
        const case_result *each = suite.items[i];
        if (text_equal(each->variant, variant) &&
            (each->status != STATUS_SKIPPED || !text_equal(each->note, reason))) {
            return NULL;
        }
    }
    return reason;
}

static void choose_variants(builder *self, const run *whole, case_span suite) {
    text_list all = ordered_variants(whole, suite);
    char *skipped = NULL;
    for (size_t i = 0; i < all.count; i++) {
        const char *reason = common_skip(suite, all.items[i]);
        if (reason == NULL) {
            text_list_add(&self->variants, all.items[i]);
            continue;
        }
        text_append(&skipped, ", ", "%s", all.items[i]);
        if (i + 1 == all.count || !text_equal(reason, common_skip(suite, all.items[i + 1]))) {
            text_list_take(&self->table.notes, text_format("Skipped %s: %s", skipped, reason));
            text_replace(&skipped, NULL);
        }
    }
    text_list_free(&all);
}

static void add_footnote(builder *self, char **text, const char *note) {
    if (note != NULL) {
        text_list_add_once(&self->footnotes, note);
        text_append(text, " ", "[%zd]", text_list_find(&self->footnotes, note) + 1);
    }
}

static char *timing_detail(const case_result *each) {
    bool has_speedup = each->baseline != NULL && !text_equal(each->baseline, each->variant);
    interval shown = has_speedup ? each->speedup : each->estimate.time;
    char *detail = has_speedup ? text_format("%sx", number_label(shown.value).text) : NULL;
    double percent = 100 * (shown.high / shown.value - 1);
    if (isfinite(percent)) {
        text_append(&detail, " ", "±%.*f%%", percent < 9.95, fmax(percent, 0.1));
    }
    return detail;
}

static char *describe_gap(const case_result *each, const case_limit *limit) {
    if (limit->gap == LIMIT_UNMEASURED) {
        return text_format("the %s ceiling could not be measured on this GPU", limit->name);
    }
    const char *reason =
        limit->is_lower_bound ? "on this GPU that is only a lower bound"
        : each->flops_kind == FLOPS_UNDECLARED
            ? "declare the kind of its flops, as in wm_flops_kind(c, WM_FLOPS_TENSOR_BF16), or "
              "correct their number"
            : "its flops are of another kind, or fewer than declared";
    return text_format("above the %s ceiling: %s", limit->name, reason);
}

static char *describe_share(const case_limit *limit) {
    return limit->fraction < 0.005
               ? text_copy("<1%")
               : text_format("%s%.0f%%", limit->is_lower_bound ? "≤" : "", 100 * limit->fraction);
}

/* NULL if the case declares neither bytes nor flops. */
static char *rate_without_limit(const case_result *each) {
    if (each->bytes_per_s > 0) {
        return text_copy(rate_label(each->bytes_per_s, "B/s").text);
    }
    return each->flops_per_s > 0
               ? text_copy(rate_label(each->flops_per_s, flops_unit(each->flops_kind)).text)
               : NULL;
}

static char *describe_rate(builder *self, const case_result *each) {
    case_limit limit = case_find_limit(each, self->ceilings);
    if (limit.name == NULL) {
        return rate_without_limit(each);
    }
    char *text = text_copy(rate_label(limit.rate, limit.unit).text);
    char *remark = limit.gap == LIMIT_KNOWN ? describe_share(&limit) : describe_gap(each, &limit);
    if (limit.gap == LIMIT_KNOWN) {
        text_append(&text, " ", "%s", remark);
    } else {
        add_footnote(self, &text, remark);
    }
    free(remark);
    if (limit.gap != LIMIT_UNMEASURED) {
        char *ceiling =
            ceiling_caption(limit.name, limit.ceiling, limit.unit, limit.is_lower_bound);
        text_list_add_once(&self->limits, ceiling);
        free(ceiling);
    }
    return text;
}

static void add_case(builder *self, const case_result *each, const case_result *winner) {
    if (each == NULL) {
        add_cell(self, NULL);
    } else if (case_has_time(each)) {
        table_cell *cell = add_cell(self, text_copy(time_label(each->estimate.time.value).text));
        cell->detail = timing_detail(each);
        cell->kind = each == winner                 ? CELL_WINNER
                     : case_ties_with(each, winner) ? CELL_TIED
                                                    : CELL_PLAIN;
        char *warning = each->warning != NULL ? text_format("warning: %s", each->warning) : NULL;
        add_footnote(self, &cell->detail, warning);
        free(warning);
        add_footnote(self, &cell->detail, each->note);
        add_footnote(self, &cell->detail,
                     each->checked == CHECKED_NO ? "unchecked: the suite has no reference" : NULL);
        cell->rate = describe_rate(self, each);
    } else {
        bool unfinished = each->status == STATUS_UNFINISHED;
        table_cell *cell =
            add_cell(self, text_copy(unfinished ? "unfinished" : STATUS_NAMES[each->status]));
        cell->kind = case_failed(each) ? CELL_FAILED : CELL_PLAIN;
        add_footnote(self, &cell->text, each->note);
    }
}

static void add_header(builder *self, case_span suite) {
    for (size_t i = 0; i < self->axes.count; i++) {
        add_cell(self, text_copy(self->axes.items[i]));
    }
    for (size_t i = 0; i < self->variants.count; i++) {
        add_cell(self, variant_title(span_typical_case(suite, self->variants.items[i])));
    }
}

static void add_point(builder *self, case_span point) {
    for (size_t i = 0; i < self->axes.count; i++) {
        const char *axis = self->axes.items[i];
        add_cell(self, *axis != '\0' ? case_axis_value(point.items[0], axis)
                                     : point_caption(point.items[0], NULL));
    }
    const case_result *winner = point_winner(point);
    for (size_t i = 0; i < self->variants.count; i++) {
        add_case(self, span_find_variant(point, self->variants.items[i]), winner);
    }
}

static void note_ungated(builder *self, case_span suite) {
    size_t timed = 0;
    size_t ungated = 0;
    for (size_t i = 0; i < suite.count; i++) {
        bool on_gpu = case_has_time(suite.items[i]) && suite.items[i]->metric == METRIC_GPU;
        timed += on_gpu;
        ungated += on_gpu && suite.items[i]->gated == GATED_NO;
    }
    if (ungated > 0) {
        text_list_take(&self->table.notes, text_format("%zu of %zu GPU times are ungated, so they "
                                                       "include the host's gaps between launches",
                                                       ungated, timed));
    }
}

static void note_limits(builder *self) {
    if (self->limits.count > 0) {
        char *all = text_list_join(&self->limits, ", ");
        text_list_take(&self->table.notes,
                       text_format("Beside each rate: its share of the nearest ceiling (%s)", all));
        free(all);
    }
}

race_table race_table_of(const run *self, case_span suite) {
    builder made = {.table = {.title = text_copy(suite.items[0]->suite),
                              .caption = measurement_caption(self, suite)},
                    .ceilings = &self->info.ceilings};
    const char *description = suite_description(self, made.table.title);
    if (description != NULL) {
        text_append(&made.table.title, ": ", "%s", description);
    }
    choose_axes(&made, suite);
    choose_variants(&made, self, suite);
    note_ungated(&made, suite);
    if (made.variants.count > 0) {
        made.table.axis_columns = made.axes.count;
        made.table.columns = made.axes.count + made.variants.count;
        add_header(&made, suite);
        for (case_span point; span_take_point(&suite, &point);) {
            add_point(&made, point);
        }
        made.table.rows = made.cell_count / made.table.columns;
    }
    note_limits(&made);
    for (size_t i = 0; i < made.footnotes.count; i++) {
        text_list_take(&made.table.notes, text_format("[%zu] %s", i + 1, made.footnotes.items[i]));
    }
    text_list_free(&made.axes);
    text_list_free(&made.variants);
    text_list_free(&made.footnotes);
    text_list_free(&made.limits);
    return made.table;
}

void race_table_free(race_table *self) {
    for (size_t i = 0; i < self->rows * self->columns; i++) {
        free(self->cells[i].text);
        free(self->cells[i].detail);
        free(self->cells[i].rate);
    }
    free(self->cells);
    free(self->title);
    free(self->caption);
    text_list_free(&self->notes);
}

char *race_table_legend(const run *self) {
    bool any_on_gpu = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        any_on_gpu |= each->runs_on == ON_GPU && case_has_time(each);
    }
    return text_format("* fastest, ~ tied with it. Below each time: the speed-up over the first "
                       "%s, and its 95%% interval.",
                       any_on_gpu ? "GPU variant" : "variant");
}
