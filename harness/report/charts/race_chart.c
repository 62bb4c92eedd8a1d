#include <math.h>
#include <stdlib.h>

#include "report/captions.h"
#include "report/charts/brief_ids.h"
#include "report/charts/chart.h"
#include "report/charts/plot_data.h"
#include "support/memory.h"
#include "support/palette.h"

enum { MAX_TICS = 9 };

void write_headings(FILE *data, char *heading, char *caption) {
    plot_text(data, "heading", heading);
    plot_text(data, "caption", caption);
    free(heading);
    free(caption);
}

char *caption_of_points(const run *self, case_span shown) {
    bool any_warned = false;
    for (size_t i = 0; i < shown.count; i++) {
        any_warned |= shown.items[i]->warning != NULL;
    }
    char *caption = measurement_caption(self, shown);
    if (any_warned) {
        text_append(&caption, "; ", "a circled case has a warning");
    }
    return caption;
}

text_list write_series(FILE *data, const run *self, case_span suite, case_span shown) {
    text_list all = ordered_variants(self, suite);
    text_list drawn = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (span_find_variant(shown, all.items[i]) != NULL) {
            text_list_add(&drawn, all.items[i]);
        }
    }
    plot_array(data, "names", drawn.count);
    plot_array(data, "colors", drawn.count);
    plot_array(data, "shapes", drawn.count);
    plot_array(data, "on_host", drawn.count);
    for (size_t i = 0; i < drawn.count; i++) {
        const case_result *first = span_find_variant(shown, drawn.items[i]);
        int color = variant_color(self, first, (size_t)text_list_find(&all, drawn.items[i]));
        char *title = variant_title(first);
        plot_text_at(data, "names", i, title);
        plot_number_at(data, "colors", i, palette_rgb(color));
        plot_number_at(data, "shapes", i, color);
        plot_number_at(data, "on_host", i, first->runs_on == ON_HOST);
        free(title);
    }
    text_list_free(&all);
    return drawn;
}

/* The caller frees the items. */
static case_span timed_cases(const sweep *shown) {
    case_span timed = {0};
    for (const sweep_point *at = shown->points; at < shown->points + shown->count; at++) {
        for (size_t i = 0; i < at->cases.count; i++) {
            if (case_has_time(at->cases.items[i])) {
                *APPEND(timed.items, timed.count) = at->cases.items[i];
            }
        }
    }
    return timed;
}

/* A logarithmic axis cannot show zero, so zero is placed one step to the left of the next value. */
static double place_of(const sweep *shown, size_t index) {
    const sweep_point *points = shown->points;
    if (index > 0 || points[0].position != 0) {
        return points[index].position;
    }
    double step = shown->count > 2 ? points[2].position / points[1].position : 10;
    return points[1].position / fmax(step, 2);
}

static label value_label(double value, double largest) {
    label result;
    int exponent = 0;
    if (largest >= 65536 && value > 1 && frexp(value, &exponent) == 0.5) {
        snprintf(result.text, sizeof result.text, "2^%d", exponent - 1);
    } else {
        snprintf(result.text, sizeof result.text, "%.9g", value);
    }
    return result;
}

/* Labels as many of the values as fit. */
static void write_swept_axis(FILE *data, const sweep *shown) {
    bool logarithmic = shown->points[0].position >= 0 && shown->points[1].position > 0;
    double *places = allocate(shown->count, sizeof *places);
    for (size_t i = 0; i < shown->count; i++) {
        places[i] = logarithmic ? log(place_of(shown, i)) : shown->points[i].position;
    }
    double length = fmax(places[shown->count - 1] - places[0], 1e-9);
    double low = places[0] - length / 20;
    double high = places[shown->count - 1] + length / 20;
    fprintf(data, "x_is_log = %d\nx_low = %.9e\nx_high = %.9e\n", logarithmic,
            logarithmic ? exp(low) : low, logarithmic ? exp(high) : high);
    plot_text(data, "x_name", shown->axis);
    plot_tics(data, "x", shown->count);
    for (size_t i = 0, labelled = 0; i < shown->count; i++) {
        bool has_room = i == 0 || places[i] - places[labelled] >= length / MAX_TICS;
        labelled = has_room ? i : labelled;
        plot_tic(data, "x", i, logarithmic ? place_of(shown, i) : places[i],
                 has_room ? value_label(shown->points[i].position,
                                        shown->points[shown->count - 1].position)
                                .text
                          : "");
    }
    free(places);
}

static text_list paths_of(const sweep *shown) {
    text_list paths = {0};
    for (size_t i = 0; i < shown->count; i++) {
        text_list_add(&paths, shown->points[i].cases.items[0]->path);
    }
    return paths;
}

/* The axes that have one value throughout the chart. */
static char *fixed_axes(const sweep *shown) {
    if (shown->axis != NULL) {
        return point_caption(shown->points[0].cases.items[0], shown->axis);
    }
    text_list paths = paths_of(shown);
    text_list shared = shared_axes(&paths, shown->points[0].cases.items[0]->path);
    char *joined = text_list_join(&shared, ", ");
    text_list_free(&shared);
    text_list_free(&paths);
    return joined;
}

static void write_point_names(FILE *data, const sweep *shown) {
    text_list names = brief_ids(paths_of(shown), ", ");
    size_t widest = 0;
    plot_tics(data, "point", names.count);
    for (size_t i = 0; i < names.count; i++) {
        plot_tic(data, "point", i, shown->points[i].position, names.items[i]);
        widest = text_width(names.items[i]) > widest ? text_width(names.items[i]) : widest;
    }
    fprintf(data, "point_width = %zu\n", widest);
    text_list_free(&names);
}

static void write_interval(FILE *data, interval span) {
    fprintf(data, " %.7g %.7g %.7g", span.value, fmin(span.low, span.value),
            fmax(span.high, span.value));
}

static void write_rows(FILE *data, const sweep *shown, const text_list *variants) {
    bool linear = shown->axis == NULL || shown->points[0].position < 0;
    fputs("$data << END\n", data);
    for (size_t v = 0; v < variants->count; v++) {
        fputs("# position; time in ns, low, high; speed-up, low, high; warned\n", data);
        for (size_t i = 0; i < shown->count; i++) {
            const case_result *each = span_find_variant(shown->points[i].cases, variants->items[v]);
            if (each != NULL && case_has_time(each)) {
                fprintf(data, "%.10g", linear ? shown->points[i].position : place_of(shown, i));
                write_interval(data, each->estimate.time);
                write_interval(data, each->speedup);
                fprintf(data, " %d\n", each->warning != NULL);
            }
        }
        fputs("\n\n", data);
    }
    fputs("END\n", data);
}

/* A wide interval may run off the chart; the values themselves never do. */
static void add_interval(extent *values, interval span) {
    extent_add(values, span.value);
    extent_add(values, fmax(span.low, span.value / 2));
    extent_add(values, fmin(span.high, span.value * 2));
}

static void write_value_axes(FILE *data, case_span timed) {
    extent times = {0};
    extent speedups = {1, 1};
    const char *baseline = NULL;
    for (size_t i = 0; i < timed.count; i++) {
        const case_result *each = timed.items[i];
        add_interval(&times, each->estimate.time);
        if (each->baseline != NULL && !text_equal(each->baseline, each->variant)) {
            add_interval(&speedups, each->speedup);
            baseline = each->baseline;
        }
    }
    plot_log_axis(data, "time", times, tic_as_time);
    plot_log_axis(data, "speedup", speedups, tic_as_ratio);
    plot_text(data, "baseline", baseline != NULL ? baseline : "");
}

int write_sweep_chart(FILE *data, const run *self, case_span suite, const sweep *shown) {
    case_span timed = timed_cases(shown);
    const case_result *first = shown->points[0].cases.items[0];
    char *heading = text_copy(first->suite);
    char *fixed = fixed_axes(shown);
    text_append(&heading, *fixed != '\0' ? ": " : "", "%s", fixed);
    free(fixed);
    write_headings(data, heading, caption_of_points(self, timed));
    text_list variants = write_series(data, self, suite, timed);
    (shown->axis != NULL ? write_swept_axis : write_point_names)(data, shown);
    write_value_axes(data, timed);
    write_rows(data, shown, &variants);
    text_list_free(&variants);
    free(timed.items);
    return shown->axis != NULL ? CHART_HEIGHT : 180 + 44 * (int)shown->count;
}
