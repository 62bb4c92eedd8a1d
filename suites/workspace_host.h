/* The hash-grid encoding on the host, in double. All arrays are in host memory. */
#ifndef SUITES_WORKSPACE_HOST_H
#define SUITES_WORKSPACE_HOST_H

#include "workspace/workspace.h"

void grid_forward_on_host(const wmk_grid_job *job, const float *table, float *encoding);

/* Adds to `sums` if it is given, and otherwise to `table_gradient`. */
void grid_backward_on_host(const wmk_grid_job *job, const float *encoding_gradient,
                           float *table_gradient, double *sums);

#endif
