/* The page of a run: failures and winners, then each suite, then every case. */
#include <math.h>
#include <stdlib.h>

#include "report/captions.h"
#include "report/explain.h"
#include "report/page/details.h"
#include "report/page/page.h"
#include "report/page/pictures.h"
#include "report/race_table.h"
#include "results/summary.h"
#include "support/memory.h"
#include "support/number.h"

enum { MAX_RACE_ROWS = 60, MAX_FAILURES = 20, MAX_EXPLAINED_POINTS = 4 };

static const char *const CELL_CLASSES[] = {"plain", "winner", "tied", "failed"};
static const char *const CELL_MARKS[] = {"", " *", " ~", ""};

static void put_failures(page *into, const run *self) {
    size_t count = 0;
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        if (case_failed(each) && ++count <= MAX_FAILURES) {
            page_take(into, "p class=\"failure\"",
                      text_format("%s: %s: %s", each->id, STATUS_NAMES[each->status],
                                  each->note != NULL ? each->note : ""));
        }
    }
    if (count > MAX_FAILURES) {
        page_take(
            into, "p class=\"failure\"",
            text_format("%zu more failures are among the cases below.", count - MAX_FAILURES));
    }
}

static void add_winner(text_table *table, case_span suite, const char *variant) {
    size_t wins = 0;
    size_t races = 0;
    double min = NAN;
    double max = NAN;
    const case_result *won = NULL;
    for (case_span point; span_take_point(&suite, &point);) {
        const case_result *winner = point_winner(point);
        races += winner != NULL;
        if (winner != NULL && text_equal(winner->variant, variant)) {
            won = winner;
            wins++;
            min = fmin(min, winner->speedup.value);
            max = fmax(max, winner->speedup.value);
        }
    }
    if (won != NULL) {
        bool compared = won->baseline != NULL && !text_equal(won->baseline, variant);
        table_add(table, "%s", won->suite);
        text_list_take(&table->cells, variant_title(won));
        table_add(table, "%zu of %zu", wins, races);
        table_add_if(table, compared, min < max ? "%sx to %sx" : "%sx", number_label(min).text,
                     number_label(max).text);
        table_add(table, "%s", compared ? won->baseline : "");
    }
}

static void put_winners(page *into, const run *self) {
    text_table table = table_begin("ccrrc", "suite,fastest,at points,speed-up,over");
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        text_list variants = ordered_variants(self, suite);
        for (size_t i = 0; i < variants.count; i++) {
            add_winner(&table, suite, variants.items[i]);
        }
        text_list_free(&variants);
    }
    page_table(into, &table, NULL, NULL);
}

static void put_race_row(page *into, const table_cell *cells, size_t columns, const char *tag) {
    page_markup(into, "<tr>");
    for (const table_cell *cell = cells; cell < cells + columns; cell++) {
        fprintf(into->file.stream, "<%s class=\"%s\">", tag, CELL_CLASSES[cell->kind]);
        page_take(into, "span", text_format("%s%s", cell->text, CELL_MARKS[cell->kind]));
        if (cell->detail != NULL) {
            page_put(into, "small", cell->detail);
        }
        if (cell->rate != NULL) {
            page_put(into, "small", cell->rate);
        }
    }
}

static void put_race(page *into, const run *self, case_span suite) {
    race_table table = race_table_of(self, suite);
    fprintf(into->file.stream, "<section>");
    page_put(into, "h2", table.title);
    page_put(into, "p class=\"note\"", table.caption);
    page_markup(into, "<div class=\"scroll\"><table class=\"race\">");
    for (size_t row = 0; row < table.rows && row <= MAX_RACE_ROWS; row++) {
        put_race_row(into, &table.cells[row * table.columns], table.columns,
                     row == 0 ? "th" : "td");
    }
    page_markup(into, "</table></div>");
    if (table.rows > MAX_RACE_ROWS + 1) {
        page_take(into, "p class=\"note\"",
                  text_format("%zu more points are among the cases below.",
                              table.rows - MAX_RACE_ROWS - 1));
    }
    for (size_t i = 0; i < table.notes.count && i < MAX_RACE_ROWS; i++) {
        page_put(into, "p class=\"note\"", table.notes.items[i]);
    }
    race_table_free(&table);
}

static void put_explanations(page *into, const run *self, case_span suite) {
    size_t count = 0;
    for (case_span point; span_take_point(&suite, &point);) {
        text_list lines = explain_point(&self->info, point);
        if (lines.count > 0 && ++count <= MAX_EXPLAINED_POINTS) {
            page_markup(into, "<div class=\"change\">");
            page_take(into, "b", point_caption(point.items[0], NULL));
            for (size_t i = 0; i < lines.count; i++) {
                page_put(into, *lines.items[i] == ' ' ? "div class=\"cause\"" : "div",
                         lines.items[i]);
            }
            page_markup(into, "</div>");
        }
        text_list_free(&lines);
    }
    if (count > 0) {
        page_put(into, "p class=\"note\"",
                 "Open a case below for its explanation, its kernels and its source lines.");
    }
}

static bool was_counted(const run *self) {
    bool counted = self->info.counting_note != NULL;
    for (size_t i = 0; !counted && i < self->cases.count; i++) {
        counted = self->cases.items[i]->counts.counter_count > 0;
    }
    return counted;
}

static void put_suites(page *into, const run *self, const chart_list *drawn) {
    size_t next = 0;
    size_t count = 0;
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        if (++count > MAX_SUITES_DRAWN) {
            page_put(into, "p class=\"note\"", "The other suites are among the cases below.");
            break;
        }
        put_race(into, self, suite);
        if (was_counted(self)) {
            put_explanations(into, self, suite);
        }
        for (; next < drawn->count && text_equal(drawn->items[next].suite, suite.items[0]->suite);
             next++) {
            page_chart(into, &drawn->items[next]);
        }
        page_markup(into, "</section>");
    }
}

static void add_case(text_table *table, const case_result *each) {
    interval time = each->estimate.time;
    table_add(table, "%s", each->id);
    table_add(table, "%s",
              each->status == STATUS_OK && each->checked == CHECKED_NO
                  ? "unchecked"
                  : STATUS_NAMES[each->status]);
    table_add_time(table, time.value);
    table_add_known(table, "±%.1f%%", 50 * (time.high - time.low) / time.value);
    table_add_if(table, !isnan(each->speedup.value), "%sx", number_label(each->speedup.value).text);
    table_add_if(table, each->limit != NULL, "%.0f%% %s", 100 * each->limit_fraction, each->limit);
    table_add(table, "%s", each->runs_on == ON_HOST ? "CPU" : METRIC_NAMES[each->metric]);
}

typedef struct case_row {
    case_span point;
    size_t cases;
    const case_result *shown;
    const run_info *info;
} case_row;

static void add_fact(char **line, const char *format, double value) {
    if (!isnan(value)) {
        text_append(line, ", ", format, value);
    }
}

static void add_call_facts(text_list *lines, const case_result *each) {
    char *line = NULL;
    add_fact(&line, "launches: %.0f", each->launches);
    add_fact(&line, "copies and fills: %.0f", each->copies);
    add_fact(&line, "allocations: %.0f", each->allocations);
    add_fact(&line, "host synchronizations: %.0f", each->synchronizations);
    if (!isnan(each->bytes_per_s)) {
        text_append(&line, ", ", "%s", rate_label(each->bytes_per_s, "B/s").text);
    }
    if (!isnan(each->flops_per_s)) {
        text_append(&line, ", ", "%s",
                    rate_label(each->flops_per_s, flops_unit(each->flops_kind)).text);
    }
    if (line != NULL) {
        text_list_take(lines, line);
    }
    char *depth = check_depth_text(each);
    if (depth != NULL) {
        text_list_take(lines, depth);
    }
}

static cJSON *case_details(size_t row, const void *context) {
    const case_row *at = (const case_row *)context + row;
    text_list lines = {0};
    const char *const remarks[] = {at->shown->note, at->shown->warning};
    for (size_t i = 0; i < LENGTH(remarks); i++) {
        if (remarks[i] != NULL) {
            text_list_add(&lines, remarks[i]);
        }
    }
    text_list reasons = explain_case(at->info, at->point, at->shown);
    text_list_add_all(&lines, &reasons);
    text_list_free(&reasons);
    add_call_facts(&lines, at->shown);
    cJSON *details = details_begin(lines);
    details_add_case(details, "", at->shown, at->cases);
    return details;
}

static void put_cases(page *into, const run *self) {
    text_table table =
        table_begin("clrrrrl", "case,status,time,95% interval,speed-up,of the ceiling,metric");
    case_row *rows = allocate(self->cases.count, sizeof *rows);
    for (case_span rest = self->cases, point; span_take_point(&rest, &point);) {
        for (size_t i = 0; i < point.count; i++) {
            rows[table_rows(&table)] =
                (case_row){point, self->cases.count, point.items[i], &self->info};
            add_case(&table, point.items[i]);
        }
    }
    page_put(into, "h2", "Cases");
    page_table(into, &table, case_details, rows);
    free(rows);
}

static bool write_page(const run *self, const chart_list *drawn, const char *folder,
                       const char *chart_folder, problem *error) {
    page into;
    if (!page_begin(&into, folder, chart_folder, "warpmark: a run", error)) {
        return false;
    }
    const char *card = self->info.gpu.name;
    char *summary = status_summary(self);
    text_append(&summary, card != NULL ? ", on " : "", "%s", card != NULL ? card : "");
    page_take(&into, run_has_failure(self) ? "p class=\"outcome failed\"" : "p class=\"outcome\"",
              summary);
    page_take_all(&into, "p class=\"caution\"", run_cautions(self));
    put_failures(&into, self);
    put_winners(&into, self);
    char *legend = race_table_legend(self);
    page_take(&into, "p class=\"note\"", text_format("In the suites' tables: %s", legend));
    free(legend);
    put_suites(&into, self, drawn);
    put_cases(&into, self);
    page_environment(&into, (const run_info *[]){&self->info}, NULL);
    return page_finish(&into, error);
}

bool pictures_of_run(const run *self, const char *folder, bool png, problem *error) {
    if (!folder_make(folder, error)) {
        return false;
    }
    chart_list charts = charts_of(self);
    if (charts.left_out > 0) {
        fprintf(stderr, "Left out charts beyond the limits of %d suites and %d a suite.\n",
                MAX_SUITES_DRAWN, MAX_SWEEPS_PER_SUITE);
    }
    char *chart_folder = text_format("%s/charts", folder);
    bool drawn = charts_draw(&charts, chart_folder, png, error);
    bool written = write_page(self, &charts, folder, chart_folder, error);
    free(chart_folder);
    charts_free(&charts);
    return drawn && written;
}
