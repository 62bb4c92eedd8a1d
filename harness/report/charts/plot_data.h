/* A chart's data, as gnuplot assignments for a script from plots/. Users' text gets there only
 * through the functions here, which leave gnuplot nothing in it to run. */
#ifndef REPORT_CHARTS_PLOT_DATA_H
#define REPORT_CHARTS_PLOT_DATA_H

#include <stdint.h>
#include <stdio.h>

#include "support/number.h"
#include "support/text.h"

void plot_text(FILE *data, const char *variable, const char *text);

/* Declares an array, for the next two to fill. Their `index` counts from 0. */
void plot_array(FILE *data, const char *array, size_t count);
void plot_text_at(FILE *data, const char *array, size_t index, const char *text);
void plot_number_at(FILE *data, const char *array, size_t index, double value);

/* The arrays AXIS_at and AXIS_text, and one tic in them. */
void plot_tics(FILE *data, const char *axis, size_t count);
void plot_tic(FILE *data, const char *axis, size_t index, double position, const char *text);

/* A tic for each name at 1, 2 and so on, and AXIS_width for the longest. Frees the names. */
void plot_names(FILE *data, const char *axis, text_list names);

/* The least and greatest of some values above zero. All zeros is an empty one. */
typedef struct extent {
    double low;
    double high;
} extent;

void extent_add(extent *self, double value);

/* AXIS_low, AXIS_high and tics, for a logarithmic axis that shows all of `values`. */
void plot_log_axis(FILE *data, const char *axis, extent values, label (*spell)(double));

/* The same for values that may lie within a few percent. */
void plot_close_axis(FILE *data, const char *axis, extent values, label (*spell)(double));

/* For those axes: "20 µs", "0.5", and "5x" or "1.025x". */
label tic_as_time(double nanoseconds);
label tic_as_number(double value);
label tic_as_ratio(double value);

#endif
