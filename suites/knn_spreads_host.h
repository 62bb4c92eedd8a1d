/* The distributions of queries and points that the axis `spread` names. */
#ifndef SUITES_KNN_SPREADS_HOST_H
#define SUITES_KNN_SPREADS_HOST_H

#include <stddef.h>
#include <stdint.h>

/* The queries or the points of a batch. */
typedef struct knn_rows {
    float *values;
    size_t count;
    size_t per_cloud;
    size_t dims;
    /* As wm_random. Queries and points each use three sequences from their own `sequence` on, and
     * share one that describes the scene. */
    double (*random)(const void *context, uint32_t sequence, uint64_t index);
    const void *context;
    uint32_t sequence;
} knn_rows;

enum { KNN_QUERY_SEQUENCE = 0, KNN_POINT_SEQUENCE = 4, KNN_SCENE_SEQUENCE = 8 };

typedef struct knn_spread {
    const char *name;
    void (*fill_row)(const knn_rows *rows, size_t row, float *values);
    size_t only_dims; /* 0 if it has any number */
} knn_spread;

/* NULL for a spread whose values are uniform. */
const knn_spread *knn_find_spread(const char *name);

void knn_fill(const knn_spread *spread, const knn_rows *rows);

#endif
