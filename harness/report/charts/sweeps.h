/* Divides a suite's points among charts. In a sweep, points differ in one numeric axis only. */
#ifndef REPORT_CHARTS_SWEEPS_H
#define REPORT_CHARTS_SWEEPS_H

#include "results/run.h"

typedef struct sweep_point {
    case_span cases;
    double position; /* its value of the swept axis */
} sweep_point;

typedef struct sweep {
    char *axis; /* NULL for the points that fit no sweep */
    sweep_point *points;
    size_t count;
} sweep;

typedef struct sweep_list {
    sweep *items;
    size_t count;
} sweep_list;

/* Covers every point that has a time, with the longest sweeps first. */
sweep_list sweeps_of(case_span suite);
void sweeps_free(sweep_list *self);

#endif
