#include "report/hot_lines.h"

#include <math.h>
#include <stdlib.h>

#include "explain/cause.h"
#include "explain/workload.h"
#include "support/number.h"

enum { MAX_LINES = 8, MAX_REASONS = 3 };

/* Of a case's samples, and of a line's. */
static const double MIN_LINE_SHARE = 0.02;
static const double MIN_REASON_SHARE = 0.1;

static int by_samples(const void *a, const void *b) {
    return (line_samples(a) < line_samples(b)) - (line_samples(a) > line_samples(b));
}

/* One row for each line, whatever its kinds of instruction. */
static case_counts whole_lines(const case_counts *counts) {
    case_counts whole = {0};
    for (const source_line *each = counts->lines; each < counts->lines + counts->line_count;
         each++) {
        source_line *row = counts_line(&whole, each->kernel, each->file, each->line, KIND_OTHER);
        for (int which = 0; which < LINE_COUNTS; which++) {
            line_add(row, (line_count)which, line_get(each, (line_count)which));
        }
    }
    return whole;
}

static char *main_stalls(const source_line *row) {
    source_line rest = *row;
    char *text = NULL;
    for (int i = 0; i < MAX_REASONS; i++) {
        stall_reason reason = line_main_stall(&rest);
        double share = line_get(&rest, stall_count(reason)) / line_samples(row);
        if (i == 0 || share >= MIN_REASON_SHARE) {
            text_append(&text, ", ", "%s %.0f%%", stall_name(reason), 100 * share);
        }
        rest.counts[stall_count(reason)] = 0;
    }
    return text;
}

static void add_excess(text_table *table, const source_line *row, line_count amount,
                       line_count ideal) {
    table_add_if(table, line_get(row, ideal) > 0, "%.3gx",
                 line_get(row, amount) / line_get(row, ideal));
}

static void add_row(text_table *table, const source_line *row, double samples) {
    double instructions = line_get(row, LINE_INSTRUCTIONS);
    text_list_take(&table->cells, row->file != NULL ? line_text(row) : text_copy(""));
    table_add(table, "%s", row->kernel);
    table_add(table, "%.0f%%", 100 * line_samples(row) / samples);
    text_list_take(&table->cells, main_stalls(row));
    table_add_if(table, instructions > 0, "%s", count_label(instructions).text);
    table_add_if(table, instructions > 0, "%.1f",
                 line_get(row, LINE_THREAD_INSTRUCTIONS) / instructions);
    add_excess(table, row, LINE_SECTORS, LINE_IDEAL_SECTORS);
    add_excess(table, row, LINE_WAVEFRONTS, LINE_IDEAL_WAVEFRONTS);
}

text_table hot_lines_table(const case_counts *counts) {
    text_table table =
        table_begin("ccrlrrrr", "line,kernel,samples,stall reasons,instructions,active "
                                "threads,sectors over ideal,wavefronts over ideal");
    case_counts whole = whole_lines(counts);
    double samples = counts_samples(&whole);
    if (whole.line_count > 0) {
        qsort(whole.lines, whole.line_count, sizeof *whole.lines, by_samples);
    }
    for (size_t i = 0; i < whole.line_count && i < MAX_LINES; i++) {
        if (line_samples(&whole.lines[i]) >= MIN_LINE_SHARE * samples) {
            add_row(&table, &whole.lines[i], samples);
        }
    }
    counts_free(&whole);
    return table;
}
