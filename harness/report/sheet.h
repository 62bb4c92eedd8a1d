/* Plain rows under a header, for a terminal or Markdown; and rows of JSON, for CSV. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include "support/json.h"
#include "support/text.h"

typedef struct sheet {
    char *layout;    /* a letter a column: l for left, r for right, c for a user's name */
    text_list cells; /* row by row, the header first */
} sheet;

/* With its first columns, whose headings are separated by commas. */
sheet sheet_begin(const char *layout, const char *headings);

/* Before any row. */
void sheet_add_column(sheet *self, char layout, const char *heading);

/* Below the header. */
size_t sheet_rows(const sheet *self);

void sheet_free(sheet *self);

/* Adds the next cell. */
void sheet_add(sheet *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An empty one unless `known`. */
void sheet_add_if(sheet *self, bool known, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These add an empty one for NaN. */
void sheet_add_known(sheet *self, const char *format, double value);
void sheet_add_time(sheet *self, double nanoseconds);

/* These leave out a column that is empty below the header, and free the sheet. Markdown stops after
 * about `most_bytes`, and says how many rows are left. */
void sheet_print(FILE *stream, sheet *self);
void sheet_print_markdown(FILE *stream, sheet *self, size_t most_bytes);
cJSON *sheet_to_json(sheet *self); /* {"layout", "rows"}, the header first */

/* These members of each object of an array, as CSV. The list ends with NULL. */
void rows_print_csv(FILE *stream, const cJSON *rows, const char *const *columns);

#endif
