/* The ratios of a comparison with their intervals, a row a case (verdicts.gp). */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "plots.h"
#include "report/chart.h"
#include "report/charts.h"
#include "report/plot_data.h"
#include "report/verdicts.h"
#include "support/memory.h"

enum { MOST_ROWS = 40 };

typedef struct match_list {
    const match **items;
    size_t count;
} match_list;

static double interest_of(const match *each) {
    return fabs(each->test.seen.value) + (each->fails ? 2000 : match_is_notable(each) ? 1000 : 0);
}

static int by_interest(const void *a, const void *b) {
    double gap = interest_of(*(const match *const *)b) - interest_of(*(const match *const *)a);
    return (gap > 0) - (gap < 0);
}

static int by_ratio(const void *a, const void *b) {
    double gap =
        (*(const match *const *)b)->test.seen.value - (*(const match *const *)a)->test.seen.value;
    return (gap > 0) - (gap < 0);
}

static void write_labels(FILE *data, const comparison *whole, match_list shown) {
    size_t widest = 0;
    plot_tics(data, "row", shown.count);
    for (size_t i = 0; i < shown.count; i++) {
        const match *each = shown.items[i];
        char *name = whole->side_count > 2 ? text_format("%s in %s", each->id, each->of->name)
                                           : text_copy(each->id);
        char *text = plot_shortened(name);
        plot_tic(data, "row", i, (double)i + 1, text);
        widest = text_width(text) > widest ? text_width(text) : widest;
        free(text);
        free(name);
    }
    fprintf(data, "row_width = %zu\n", widest);
}

/* A very wide interval runs off the chart, instead of squeezing the others. */
static void write_rows(FILE *data, match_list shown) {
    extent ratios = {1, 1};
    fputs("$data << END\n# row, ratio, its interval, threshold, verdict\n", data);
    for (size_t i = 0; i < shown.count; i++) {
        const trial *test = &shown.items[i]->test;
        interval ratio = {test->ratio.value, fmax(test->ratio.low, test->ratio.value / 1.5),
                          fmin(test->ratio.high, test->ratio.value * 1.5)};
        fprintf(data, "%zu %e %e %e %e %s\n", i + 1, ratio.value, fmax(test->ratio.low, 1e-300),
                fmin(test->ratio.high, 1e300), 1 + test->threshold, VERDICT_NAMES[test->outcome]);
        extent_add(&ratios, fmin(ratio.low, 1 / (1 + test->threshold)));
        extent_add(&ratios, fmax(ratio.high, 1 + test->threshold));
    }
    fputs("END\n", data);
    plot_close_axis(data, "ratio", ratios, tic_as_ratio);
}

bool verdicts_draw(const comparison *self, const char *folder, bool png, problem *error) {
    match_list shown = {allocate(self->count, sizeof(match *)), 0};
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        if (match_has_times(each)) {
            shown.items[shown.count++] = each;
        }
    }
    size_t timed = shown.count;
    qsort(shown.items, shown.count, sizeof(match *), by_interest);
    shown.count = timed < MOST_ROWS ? timed : MOST_ROWS;
    qsort(shown.items, shown.count, sizeof(match *), by_ratio);
    chart_list charts = {0};
    chart_draft written;
    FILE *data = chart_begin(&written);
    const char *card = run_gpu_name(&self->sides[1].results);
    char *caption = text_format("%s; 95%% intervals; the band is the threshold",
                                card != NULL ? card : "no GPU recorded");
    if (shown.count < timed) {
        text_append(&caption, "; ", "the %zu largest changes of %zu", shown.count, timed);
    }
    write_headings(data, verdicts_summary(self), caption);
    write_labels(data, self, shown);
    write_rows(data, shown);
    chart made = {.script = PLOT_VERDICTS, .height = timed > 0 ? 190 + 20 * (int)shown.count : 0};
    chart_finish(&charts, &written, made, "comparison");
    bool ok = charts_save_data(&charts, folder, error) && charts_draw(&charts, folder, png, error);
    charts_free(&charts);
    free(shown.items);
    return ok;
}
