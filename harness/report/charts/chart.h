/* The kinds of chart. Each writes the data for its script in plots/. */
#ifndef REPORT_CHARTS_CHART_H
#define REPORT_CHARTS_CHART_H

#include <stdio.h>

#include "report/charts/sweeps.h"

enum { CHART_WIDTH = 960, CHART_HEIGHT = 440 };

/* Each returns the chart's height in pixels, or 0 if there is nothing to draw. */

/* Time and speed-up: lines along an axis (sweep.gp), or dots for other points (points.gp). */
int write_sweep_chart(FILE *data, const run *self, case_span suite, const sweep *shown);

/* Arithmetic rate against arithmetic intensity, under the GPU's ceilings (roofline.gp). */
int write_roofline_chart(FILE *data, const run *self, case_span suite);

/* At the suite's slowest point, each variant's time by phase, or else by kernel (phases.gp). */
int write_phase_chart(FILE *data, const run *self, case_span suite);

/* Writes the variables `heading` and `caption`. Takes ownership of both strings. */
void write_headings(FILE *data, char *heading, char *caption);

/* For a chart that circles the cases with a warning. The caller frees it. */
char *caption_of_points(const run *self, case_span shown);

/* Writes the arrays `names`, `colors`, `shapes` and `on_host` for the variants that have a time in
 * `shown`. Returns their names. */
text_list write_series(FILE *data, const run *self, case_span suite, case_span shown);

#endif
