/* CSV over libcsv: written safely for spreadsheets, and read as spreadsheets and editors save it.
 */
#ifndef RESULTS_CSV_FILE_H
#define RESULTS_CSV_FILE_H

#include <stdio.h>

#include "support/text.h"

/* Writes a cell, after a comma unless it is the row's first. Text that a spreadsheet would take
 * for a formula gets a leading apostrophe, which csv_read removes. */
void csv_put(FILE *stream, bool first, const char *text);

typedef struct csv_row {
    const text_list *header; /* in lower case */
    const text_list *cells;
    char delimiter;
} csv_row;

/* The cell under a lower-case heading, or "" if there is no such column. */
const char *csv_cell(const csv_row *row, const char *heading);

/* The same with a decimal comma turned into a point. The caller frees it. */
char *csv_number_cell(const csv_row *row, const char *heading);

typedef bool csv_visitor(const csv_row *row, void *context, problem *error);

/* Visits each row below the first one that has all of `required`, a list that ends with NULL.
 * An error gets the file and the line. */
bool csv_read(const char *path, const char *const *required, csv_visitor *visit, void *context,
              problem *error);

#endif
