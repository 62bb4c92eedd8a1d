/* A run as plain text. */
#ifndef REPORT_TERMINAL_H
#define REPORT_TERMINAL_H

#include <stdio.h>

#include "results/run.h"

/* A table a suite, then the cautions and the count of each status. */
void print_run(FILE *stream, const run *self, bool explain);

/* A line a case, for the check pass alone. */
void print_checks(FILE *stream, const run *self);

#endif
