/* A history's changes, in each of their forms. */
#ifndef REPORT_CHANGES_H
#define REPORT_CHANGES_H

#include <stdio.h>

#include "compare/trends.h"

enum { MOST_TREND_CHARTS = 100 };

void changes_print_table(FILE *stream, const trends *self);
void changes_print_markdown(FILE *stream, const trends *self);
void changes_print_json(FILE *stream, const trends *self);
void changes_print_csv(FILE *stream, const trends *self);

/* Draws a chart a series, those with the latest changes first, and counts them. */
bool changes_draw(const trends *self, const char *folder, bool png, size_t *drawn, problem *error);

/* Such as "NVIDIA H200, CUDA 13.0.88, cupti timer, cold cache". The caller frees it. */
char *series_caption(const history_series *series);

#endif
