#include "knn_spreads_host.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { CLUSTERS = 16 };

static double of_row(const knn_rows *rows, size_t row, uint32_t which) {
    return rows->random(rows->context, rows->sequence + which, row);
}

static double of_value(const knn_rows *rows, size_t row, size_t dim) {
    return rows->random(rows->context, rows->sequence + 2, row * rows->dims + dim);
}

static double of_scene(const knn_rows *rows, size_t index) {
    return rows->random(rows->context, KNN_SCENE_SEQUENCE, index);
}

static double of_cluster(const knn_rows *rows, size_t row, size_t dim) {
    return of_scene(rows, (size_t)(CLUSTERS * of_row(rows, row, 0)) * rows->dims + dim);
}

/* Tight clusters a thousand units from the origin, where |q|^2 + |p|^2 - 2 q.p loses all precision
 * to cancellation. One row in eight repeats the row before it. */
static void clustered(const knn_rows *rows, size_t row, float *values) {
    if (row > 0 && of_row(rows, row, 1) < 0.125) {
        memcpy(values, values - rows->dims, rows->dims * sizeof *values);
        return;
    }
    for (size_t d = 0; d < rows->dims; d++) {
        values[d] = (float)(1000 + 10 * of_cluster(rows, row, d) + 0.1 * of_value(rows, row, d));
    }
}

static void offset(const knn_rows *rows, size_t row, float *values) {
    for (size_t d = 0; d < rows->dims; d++) {
        values[d] = (float)(1000 + of_value(rows, row, d));
    }
}

static void outliers(const knn_rows *rows, size_t row, float *values) {
    bool is_outlier = of_row(rows, row, 0) < 0.01;
    for (size_t d = 0; d < rows->dims; d++) {
        double value = of_value(rows, row, d);
        values[d] = (float)(is_outlier ? 2000 * value - 1000 : value);
    }
}

static void duplicates(const knn_rows *rows, size_t row, float *values) {
    bool is_copy = of_row(rows, row, 1) < 0.5;
    for (size_t d = 0; d < rows->dims; d++) {
        values[d] = (float)(is_copy ? of_cluster(rows, row, d) : of_value(rows, row, d));
    }
}

/* Normal values, by Box and Muller's transform, have a uniform direction. */
static void sphere(const knn_rows *rows, size_t row, float *values) {
    double norm = 0;
    for (size_t d = 0; d < rows->dims; d++) {
        double angle = 2 * M_PI * of_row(rows, row * rows->dims + d, 0);
        values[d] = (float)(sqrt(-2 * log1p(-of_value(rows, row, d))) * cos(angle));
        norm += (double)values[d] * values[d];
    }
    for (size_t d = 0; norm > 0 && d < rows->dims; d++) {
        values[d] = (float)(values[d] / sqrt(norm));
    }
}

enum { BEAMS = 64, WALLS = 24 };

/* A rotating sensor 1.8 m above flat ground, with beams from 25 degrees down to 3 up. Each sector
 * ends at a wall 5 to 80 m away. A range has up to 2 cm of noise. `turn` is from 0 to 1. */
static void lidar_return(const knn_rows *rows, size_t row, size_t beam, double turn,
                         float *values) {
    double elevation = (-25 + 28 * (double)beam / (BEAMS - 1)) * M_PI / 180;
    double sector = floor(WALLS * turn);
    double from_normal = 2 * M_PI * (turn - (sector + 0.5) / WALLS);
    double wall = 5 + 75 * of_scene(rows, (size_t)sector);
    double to_wall = wall / (cos(from_normal) * cos(elevation));
    double to_ground = elevation < 0 ? -1.8 / sin(elevation) : INFINITY;
    double range = fmin(to_wall, to_ground) + 0.04 * (of_value(rows, row, 0) - 0.5);
    values[0] = (float)(range * cos(elevation) * cos(2 * M_PI * turn));
    values[1] = (float)(range * cos(elevation) * sin(2 * M_PI * turn));
    values[2] = (float)(range * sin(elevation));
}

static void lidar(const knn_rows *rows, size_t row, float *values) {
    lidar_return(rows, row, (size_t)(BEAMS * of_row(rows, row, 0)), of_row(rows, row, 1), values);
}

/* The beams fire in turn, and each cloud is one rotation. */
static void lidar_scan(const knn_rows *rows, size_t row, float *values) {
    size_t shot = row % rows->per_cloud;
    lidar_return(rows, row, shot % BEAMS, (double)shot / (double)rows->per_cloud, values);
}

const knn_spread *knn_find_spread(const char *name) {
    static const knn_spread SPREADS[] = {{"clustered", clustered},     {"offset", offset},
                                         {"outliers", outliers},       {"duplicates", duplicates},
                                         {"sphere", sphere},           {"lidar", lidar, 3},
                                         {"lidar_scan", lidar_scan, 3}};
    for (size_t i = 0; i < sizeof SPREADS / sizeof *SPREADS; i++) {
        if (strcmp(SPREADS[i].name, name) == 0) {
            return &SPREADS[i];
        }
    }
    return NULL;
}

void knn_fill(const knn_spread *spread, const knn_rows *rows) {
    for (size_t row = 0; row < rows->count; row++) {
        spread->fill_row(rows, row, rows->values + row * rows->dims);
    }
}
