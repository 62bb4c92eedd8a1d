#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/captions.h"
#include "report/charts/chart.h"
#include "report/charts/plot_data.h"
#include "results/kernel_name.h"
#include "support/memory.h"

enum { MAX_PARTS = 9 };

typedef struct breakdown {
    case_span bars;
    bool by_phase;
    text_list parts;
    struct {
        double *items; /* by part, then by bar */
        size_t count;
    } times;
} breakdown;

static double *time_of(const breakdown *self, size_t part, size_t bar) {
    return &self->times.items[part * self->bars.count + bar];
}

static void add_part(breakdown *self, size_t bar, const char *name, double nanoseconds) {
    text_list_add_once(&self->parts, name);
    while (self->times.count < self->parts.count * self->bars.count) {
        *APPEND(self->times.items, self->times.count) = 0;
    }
    *time_of(self, (size_t)text_list_find(&self->parts, name), bar) += fmax(nanoseconds, 0);
}

static void breakdown_free(breakdown *self) {
    free(self->times.items);
    text_list_free(&self->parts);
}

/* The longest parts keep their names and their order, and the rest become "other". */
static breakdown with_longest_parts(const breakdown *all) {
    size_t count = all->parts.count;
    double *totals = allocate(count, sizeof *totals);
    for (size_t i = 0; i < all->times.count; i++) {
        totals[i / all->bars.count] += all->times.items[i];
    }
    breakdown shown = {.bars = all->bars, .by_phase = all->by_phase};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t part = 0; part < count; part++) {
            size_t rank = 0;
            for (size_t i = 0; i < count; i++) {
                rank += totals[i] > totals[part] || (totals[i] == totals[part] && i < part);
            }
            bool is_named = count <= MAX_PARTS || rank < MAX_PARTS - 1;
            for (size_t bar = 0; is_named == (pass == 0) && bar < all->bars.count; bar++) {
                add_part(&shown, bar, is_named ? all->parts.items[part] : "other",
                         *time_of(all, part, bar));
            }
        }
    }
    free(totals);
    return shown;
}

/* gnuplot gives every column of the key the width of its longest name. */
static int key_rows(const text_list *parts) {
    enum { LINE_CHARACTERS = 100, SAMPLE_CHARACTERS = 8 };
    size_t longest = 0;
    for (size_t i = 0; i < parts->count; i++) {
        longest = strlen(parts->items[i]) > longest ? strlen(parts->items[i]) : longest;
    }
    double columns = fmax(floor(LINE_CHARACTERS / (double)(longest + SAMPLE_CHARACTERS)), 1);
    return (int)ceil((double)parts->count / columns);
}

static void add_bar(breakdown *self, size_t bar) {
    const case_result *each = self->bars.items[bar];
    for (size_t i = 0; i < each->phase_count; i++) {
        add_part(self, bar, each->phases[i].name, each->phases[i].time_ns);
    }
    for (size_t i = 0; each->phase_count == 0 && i < each->kernel_count; i++) {
        char *name = kernel_short_name(each->kernels[i].name);
        add_part(self, bar, name, each->kernels[i].time_ns);
        free(name);
    }
    self->by_phase |= each->phase_count > 0;
}

/* Chooses the point to chart: that of the slowest case with several parts, preferring GPU cases to
 * host cases. */
static const case_result *choose_case(case_span suite) {
    const case_result *chosen = NULL;
    for (size_t i = 0; i < suite.count; i++) {
        const case_result *each = suite.items[i];
        if (!case_has_time(each) || (each->phase_count < 2 && each->kernel_count < 2)) {
            continue;
        }
        if (chosen == NULL || (each->runs_on == chosen->runs_on
                                   ? each->estimate.time.value > chosen->estimate.time.value
                                   : each->runs_on == ON_GPU)) {
            chosen = each;
        }
    }
    return chosen;
}

static void write_bars(FILE *data, const breakdown *self) {
    plot_array(data, "parts", self->parts.count);
    for (size_t i = 0; i < self->parts.count; i++) {
        plot_text_at(data, "parts", i, self->parts.items[i]);
    }
    plot_tics(data, "bar", self->bars.count);
    for (size_t bar = 0; bar < self->bars.count; bar++) {
        char *title = variant_title(self->bars.items[bar]);
        plot_tic(data, "bar", bar, (double)bar + 1, title);
        free(title);
    }
    double longest = 0;
    fputs("$data << END\n# bar; then where each part starts, and where the last ends, in ns\n",
          data);
    for (size_t bar = 0; bar < self->bars.count; bar++) {
        double end = 0;
        fprintf(data, "%zu 0", bar + 1);
        for (size_t i = 0; i < self->parts.count; i++) {
            end += *time_of(self, i, bar);
            fprintf(data, " %.0f", end);
        }
        fputc('\n', data);
        longest = fmax(longest, end);
    }
    fprintf(data, "END\nunit_ns = %e\n", longest < 1e6 ? 1e3 : 1e6);
    plot_text(data, "unit", longest < 1e6 ? "µs" : "ms");
}

int write_phase_chart(FILE *data, const run *self, case_span suite) {
    const case_result *chosen = choose_case(suite);
    if (chosen == NULL) {
        return 0;
    }
    breakdown all = {0};
    for (size_t i = 0; i < suite.count; i++) {
        case_result *each = suite.items[i];
        if (text_equal(each->path, chosen->path) && each->runs_on == chosen->runs_on &&
            case_has_time(each) && each->phase_count + each->kernel_count > 0) {
            *APPEND(all.bars.items, all.bars.count) = each;
        }
    }
    for (size_t bar = 0; bar < all.bars.count; bar++) {
        add_bar(&all, bar);
    }
    breakdown shown = with_longest_parts(&all);
    const char *card = self->info.gpu.name;
    char *point = point_caption(chosen, NULL);
    write_headings(
        data, text_format("%s: time by %s", chosen->suite, shown.by_phase ? "phase" : "kernel"),
        text_format("%s; one inspected call, busy time only; %s",
                    chosen->runs_on == ON_GPU && card != NULL ? card : "CPU", point));
    write_bars(data, &shown);
    fprintf(data, "key_rows = %d\n", key_rows(&shown.parts));
    int height = 182 + 18 * key_rows(&shown.parts) + 36 * (int)shown.bars.count;
    free(point);
    free(all.bars.items);
    breakdown_free(&all);
    breakdown_free(&shown);
    return height;
}
