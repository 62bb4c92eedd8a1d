#include "report/terminal.h"

#include <stdlib.h>

#include "report/captions.h"
#include "report/explain.h"
#include "report/markup.h"
#include "report/race_table.h"
#include "support/memory.h"

static const char MARKS[] = {
    [CELL_PLAIN] = ' ', [CELL_WINNER] = '*', [CELL_TIED] = '~', [CELL_FAILED] = '!'};

enum { CELL_LINES = 3 };

static const char *cell_line(const table_cell *cell, size_t index) {
    const char *lines[CELL_LINES] = {cell->text, cell->detail, cell->rate};
    return lines[index] != NULL ? lines[index] : "";
}

static size_t *column_widths(const race_table *table) {
    size_t *widths = allocate(table->columns, sizeof *widths);
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        const table_cell *cell = &table->cells[i];
        size_t *width = &widths[i % table->columns];
        for (size_t line = 0; line < CELL_LINES; line++) {
            size_t needed = text_width(cell_line(cell, line));
            *width = needed > *width ? needed : *width;
        }
    }
    return widths;
}

static void print_row(FILE *stream, const race_table *table, const size_t *widths, size_t row,
                      size_t index) {
    bool details = index > 0;
    char *line = NULL;
    bool has_text = !details;
    for (size_t column = 0; column < table->columns; column++) {
        const table_cell *cell = &table->cells[row * table->columns + column];
        const char *text = cell_line(cell, index);
        has_text |= *text != '\0';
        text_append(&line, " ", "%*s%s%c", (int)(widths[column] - text_width(text)), "", text,
                    MARKS[details ? CELL_PLAIN : cell->kind]);
    }
    if (has_text && line != NULL) {
        print_line(stream, "  ", line);
    }
    free(line);
}

/* Returns whether it marked a winner. */
static bool print_table(FILE *stream, const race_table *table) {
    print_line(stream, "", table->title);
    print_line(stream, "", table->caption);
    size_t *widths = column_widths(table);
    for (size_t row = 0; row < table->rows; row++) {
        for (size_t line = 0; line < CELL_LINES; line++) {
            print_row(stream, table, widths, row, line);
        }
    }
    free(widths);
    for (size_t i = 0; i < table->notes.count; i++) {
        print_line(stream, "  ", table->notes.items[i]);
    }
    bool any_winner = false;
    for (size_t i = 0; i < table->rows * table->columns; i++) {
        any_winner |= table->cells[i].kind == CELL_WINNER;
    }
    return any_winner;
}

static void print_explanations(FILE *stream, const run_info *info, case_span suite) {
    const char *gap = "\n  ";
    for (case_span point; span_take_point(&suite, &point);) {
        text_list lines = explain_point(info, point);
        if (lines.count > 0) {
            char *caption = point_caption(point.items[0], NULL);
            print_line(stream, *caption != '\0' ? gap : "", caption);
            free(caption);
            gap = "  ";
        }
        print_lines(stream, "    ", lines);
    }
}

static void print_summary(FILE *stream, const run *self) {
    char *summary = status_summary(self);
    print_line(stream, "", summary);
    free(summary);
}

void print_run(FILE *stream, const run *self, bool explain) {
    bool any_winner = false;
    for (case_span rest = self->cases, suite; span_take_suite(&rest, &suite);) {
        race_table table = race_table_of(self, suite);
        any_winner |= print_table(stream, &table);
        race_table_free(&table);
        if (explain) {
            print_explanations(stream, &self->info, suite);
        }
        fputc('\n', stream);
    }
    if (any_winner) {
        char *legend = race_table_legend(self);
        print_line(stream, "", legend);
        free(legend);
    }
    print_lines(stream, "", run_cautions(self));
    print_summary(stream, self);
}

static const char CHECK_INDENT[] = "          ";

/* Says nothing of a case that is exactly right in every output. */
static void print_depth(FILE *stream, const case_result *each) {
    bool is_partial = each->checked_fraction > 0 && each->checked_fraction < 1;
    if (each->status == STATUS_OK && (is_partial || each->worst_error > 0)) {
        char *depth = check_depth_text(each);
        print_line(stream, CHECK_INDENT, depth);
        free(depth);
    }
}

void print_checks(FILE *stream, const run *self) {
    for (size_t i = 0; i < self->cases.count; i++) {
        const case_result *each = self->cases.items[i];
        bool unchecked = each->status == STATUS_OK && each->checked == CHECKED_NO;
        char *line =
            text_format("%-9s %s", unchecked ? "unchecked" : STATUS_NAMES[each->status], each->id);
        if (each->note != NULL || each->checked == CHECKED_SUBSET) {
            text_append(&line, "  ", "%s",
                        each->note != NULL ? each->note : "(a subset of the outputs)");
        }
        if (each->warning != NULL) {
            text_append(&line, "  ", "warning: %s", each->warning);
        }
        print_line(stream, "", line);
        free(line);
        print_depth(stream, each);
    }
    if (self->info.no_gpu != NULL) {
        fprintf(stream, "Only host variants were checked (%s).\n", self->info.no_gpu);
    }
    print_summary(stream, self);
}
