/* The layout of rays, and accumulation along them on the host, in double. */
#ifndef SUITES_ACCUMULATE_HOST_H
#define SUITES_ACCUMULATE_HOST_H

#include "accumulate/accumulate.h"

typedef struct ray_layout {
    size_t samples;
    size_t rays;
    size_t per_ray;
    bool ragged;
    double (*random)(const void *context, uint32_t sequence, uint64_t index); /* as wm_random */
    const void *context;
} ray_layout;

/* Packs the rays in order. Returns the length of the longest. */
double accumulate_lay_out(const ray_layout *layout, int64_t *starts, int64_t *counts);

/* The job's arrays are in host memory. It reads the rays by start and count. */
void accumulate_on_host(const wmk_accumulate_job *job);

#endif
