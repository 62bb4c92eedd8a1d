/* One suite's results as a table of text: a row a point, with its variants side by side. The
 * terminal and the page both print it. */
#ifndef REPORT_RACE_TABLE_H
#define REPORT_RACE_TABLE_H

#include "results/run.h"

typedef enum cell_kind { CELL_PLAIN, CELL_WINNER, CELL_TIED, CELL_FAILED } cell_kind;

typedef struct table_cell {
    char *text;
    char *detail; /* goes below the text; may be NULL */
    char *rate;   /* and this below that; may be NULL */
    cell_kind kind;
} table_cell;

typedef struct race_table {
    char *title;
    char *caption;
    size_t axis_columns; /* the first ones */
    size_t columns;
    size_t rows;       /* the first is the header */
    table_cell *cells; /* row by row */
    text_list notes;
} race_table;

race_table race_table_of(const run *self, case_span suite);
void race_table_free(race_table *self);

/* For all of the run's tables. The caller frees it. */
char *race_table_legend(const run *self);

#endif
