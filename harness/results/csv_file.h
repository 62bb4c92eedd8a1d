/* CSV on top of libcsv. Output is safe to open in a spreadsheet, and input may be in the dialects
 * that common tools save. */
#ifndef RESULTS_CSV_FILE_H
#define RESULTS_CSV_FILE_H

#include <stdio.h>

#include "support/text.h"
#include "support/text_file.h"

/* Writes a cell, after a comma unless it is the row's first. Text that a spreadsheet would take
 * for a formula gets a leading apostrophe, which csv_read removes. */
void csv_put(FILE *stream, bool first, const char *text);

/* Tracks whether the mark in a number like 1,234 or 1.234 is a decimal mark or a thousands
 * separator. */
typedef struct mark_doubt {
    char *example;
    size_t line;
    bool settled; /* another number showed that the mark is a decimal mark */
} mark_doubt;

/* Valid only during the call to `visit`. */
typedef struct csv_row {
    const text_list *header;
    const text_list *cells;
    char delimiter;
    size_t line;
    bool unterminated; /* it ends the file, with no line break */
    mark_doubt *doubt;
} csv_row;

/* The index of a heading, or -1. "Time ns" matches time_ns. */
ssize_t csv_column(const text_list *header, const char *heading);

/* The cell under a heading, or "" if there is no such column. */
const char *csv_cell(const csv_row *row, const char *heading);

/* A cell that must hold a name, in UTF-8. */
bool csv_name(const csv_row *row, const char *heading, const char **name, problem *error);

/* A cell with its comma turned into a point, if that makes it a number. The caller frees it. */
char *csv_as_number(const csv_row *row, const char *cell);

/* A cell's value, or NaN. */
double csv_number(const csv_row *row, const char *cell);

/* A cell that must hold a number above zero. */
bool csv_time(const csv_row *row, const char *heading, double *time, problem *error);

/* Rejects a final time that looks truncated, judging by the `earlier` time. */
bool csv_check_last_time(const csv_row *row, double time, double earlier, problem *error);

typedef bool csv_visitor(const csv_row *row, void *context, problem *error);

/* How to read one kind of CSV file. The header is the first row that has all of `required`. */
typedef struct csv_kind {
    const char *required[4]; /* ends with NULL; the first is a single word */
    csv_visitor *visit;
} csv_kind;

/* The delimiter, or 0 if the text has no such header. Fills an empty `header` if that is given. */
char csv_find_header(const char *text, const csv_kind *kind, text_list *header);

/* These visit each row below the header. Errors name the file and the line. */
bool csv_read_open(text_file *file, const csv_kind *kind, void *context, problem *error);
bool csv_read(const char *path, const csv_kind *kind, void *context, problem *error);

#endif
