#include <math.h>
#include <stdlib.h>

#include "report/captions.h"
#include "report/charts/chart.h"
#include "report/charts/plot_data.h"
#include "support/memory.h"

static label tic_as_flops(double value) {
    label spelled = rate_label(value, "FLOP/s");
    char *unit = NULL;
    double number = strtod(spelled.text, &unit);
    label result;
    snprintf(result.text, sizeof result.text, "%g%s", number, unit);
    return result;
}

typedef struct roof {
    const char *name;
    double rate;
    const char *unit;
    bool is_lower_bound;
} roof;

/* The measured ceilings of one sort, from the lowest. */
typedef struct roof_list {
    roof items[FLOPS_KIND_COUNT];
    size_t count;
} roof_list;

static int compare_roofs(const void *a, const void *b) {
    double difference = ((const roof *)a)->rate - ((const roof *)b)->rate;
    return (difference > 0) - (difference < 0);
}

static void add_roof(roof_list *list, roof added) {
    if (added.rate > 0) {
        list->items[list->count++] = added;
        qsort(list->items, list->count, sizeof *list->items, compare_roofs);
    }
}

static roof_list memory_roofs(const gpu_ceilings *ceilings) {
    roof_list list = {0};
    add_roof(&list, (roof){"copy", ceilings->copy_bytes, "B/s"});
    add_roof(&list, (roof){"read", ceilings->read_bytes, "B/s"});
    add_roof(&list, (roof){"write", ceilings->write_bytes, "B/s"});
    return list;
}

static roof_list arithmetic_roofs(const gpu_ceilings *ceilings) {
    roof_list list = {0};
    for (flops_kind kind = FLOPS_FP32; kind < FLOPS_KIND_COUNT; kind++) {
        add_roof(&list, (roof){FLOPS_KIND_NAMES[kind], flops_ceiling(ceilings, kind),
                               flops_unit(kind), flops_ceiling_is_lower_bound(ceilings, kind)});
    }
    return list;
}

static void write_roofs(FILE *data, const roof_list *list, const char *rates, const char *names) {
    plot_array(data, rates, list->count);
    plot_array(data, names, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const roof *each = &list->items[i];
        char *name = ceiling_caption(each->name, each->rate, each->unit, each->is_lower_bound);
        plot_number_at(data, rates, i, each->rate);
        plot_text_at(data, names, i, name);
        free(name);
    }
}

static void write_ceilings(FILE *data, case_span shown, const gpu_ceilings *ceilings) {
    roof_list memory = memory_roofs(ceilings);
    roof_list arithmetic = arithmetic_roofs(ceilings);
    extent intensities = {0};
    extent rates = {0};
    for (const roof *each = arithmetic.items; each < arithmetic.items + arithmetic.count; each++) {
        extent_add(&intensities, each->rate / ceilings->copy_bytes / 2);
        extent_add(&intensities, each->rate / ceilings->copy_bytes * 2);
        extent_add(&rates, each->rate / 1.5);
        extent_add(&rates, each->rate * 1.5);
    }
    for (size_t i = 0; i < shown.count; i++) {
        extent_add(&intensities, shown.items[i]->flops / shown.items[i]->bytes);
        extent_add(&rates, shown.items[i]->flops_per_s);
    }
    plot_log_axis(data, "intensity", intensities, tic_as_number);
    plot_log_axis(data, "rate", rates, tic_as_flops);
    write_roofs(data, &memory, "bandwidths", "bandwidth_names");
    write_roofs(data, &arithmetic, "peaks", "peak_names");
}

static void write_rows(FILE *data, case_span shown, const text_list *variants) {
    fputs("$data << END\n", data);
    for (size_t v = 0; v < variants->count; v++) {
        fputs("# FLOP per byte, FLOP per second, warned\n", data);
        for (size_t i = 0; i < shown.count; i++) {
            const case_result *each = shown.items[i];
            if (text_equal(each->variant, variants->items[v])) {
                fprintf(data, "%.6g %.6g %d\n", each->flops / each->bytes, each->flops_per_s,
                        each->warning != NULL);
            }
        }
        fputs("\n\n", data);
    }
    fputs("END\n", data);
}

int write_roofline_chart(FILE *data, const run *self, case_span suite) {
    double bandwidth = self->info.ceilings.copy_bytes;
    double arithmetic = self->info.ceilings.fp32_flops;
    case_span shown = {0};
    for (size_t i = 0; bandwidth > 0 && arithmetic > 0 && i < suite.count; i++) {
        case_result *each = suite.items[i];
        if (each->runs_on == ON_GPU && each->flops_per_s > 0 && each->bytes > 0) {
            *APPEND(shown.items, shown.count) = each;
        }
    }
    if (shown.count == 0) {
        return 0;
    }
    write_headings(data, text_format("%s: roofline", suite.items[0]->suite),
                   caption_of_points(self, shown));
    text_list variants = write_series(data, self, suite, shown);
    write_ceilings(data, shown, &self->info.ceilings);
    write_rows(data, shown, &variants);
    text_list_free(&variants);
    free(shown.items);
    return CHART_HEIGHT;
}
