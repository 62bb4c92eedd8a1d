/* CSV over libcsv: written safely for spreadsheets, and read as people's tools save it. */
#ifndef RESULTS_CSV_FILE_H
#define RESULTS_CSV_FILE_H

#include <stdio.h>

#include "support/text.h"
#include "support/text_file.h"

/* Writes a cell, after a comma unless it is the row's first. Text that a spreadsheet would take
 * for a formula gets a leading apostrophe, which csv_read removes. */
void csv_put(FILE *stream, bool first, const char *text);

/* Where a mark in 1,234 or 1.234 may be a decimal one or may group thousands. */
typedef struct mark_doubt {
    char *example;
    size_t line;
    bool settled; /* some other number has the mark where only a decimal one can stand */
} mark_doubt;

/* It lasts as long as the visit. */
typedef struct csv_row {
    const text_list *header;
    const text_list *cells;
    char delimiter;
    size_t line;
    bool unterminated; /* it ends the file, with no line break */
    mark_doubt *doubt;
} csv_row;

/* The position of a heading, or -1. "Time ns" is time_ns. */
ssize_t csv_column(const text_list *header, const char *heading);

/* The cell under a heading, or "" if there is no such column. */
const char *csv_cell(const csv_row *row, const char *heading);

/* A cell that must hold a name, in UTF-8. */
bool csv_name(const csv_row *row, const char *heading, const char **name, problem *error);

/* A cell with any decimal comma turned into a point. The caller frees it. */
char *csv_as_number(const csv_row *row, const char *cell);

/* A cell's value, or NaN. */
double csv_number(const csv_row *row, const char *cell);

/* A cell that must hold a number above zero. */
bool csv_time(const csv_row *row, const char *heading, double *time, problem *error);

/* Refuses the last time of a file that ends within it, by the look of the one before. */
bool csv_check_last_time(const csv_row *row, double time, double earlier, problem *error);

typedef bool csv_visitor(const csv_row *row, void *context, problem *error);

/* What to do with a kind of CSV file: the header is the first row that has all of `required`. */
typedef struct csv_kind {
    const char *required[4]; /* ends with NULL; the first is a single word */
    csv_visitor *visit;
} csv_kind;

/* The delimiter, or 0 if the text has no such header. Fills an empty `header` if that is given. */
char csv_find_header(const char *text, const csv_kind *kind, text_list *header);

/* Visit each row below the header. An error gets the file and the line. */
bool csv_read_open(text_file *file, const csv_kind *kind, void *context, problem *error);
bool csv_read(const char *path, const csv_kind *kind, void *context, problem *error);

#endif
