/* A suite with its declaration checked and parsed, and grids of its points. */
#ifndef CORE_SUITE_H
#define CORE_SUITE_H

#include "core/axis.h"

typedef struct suite {
    const char *name;
    const wm_suite *declared;
    text_list axis_names;
    axis axes[WM_MAX_AXES];
    text_list variant_names;
    int colors[WM_MAX_VARIANTS]; /* indices into the palette */
    struct grid *grids;          /* the points that run by default */
    size_t grid_count;
} suite;

/* A set of a suite's variants, one bit each. */
typedef uint32_t variant_set;

static const variant_set ALL_VARIANTS = UINT32_MAX;

static inline variant_set variant_bit(size_t index) {
    return (variant_set)1 << index;
}

/* Every combination of some values. An empty list stands for the axis's defaults. */
typedef struct grid {
    const suite *suite;
    variant_set variants;
    text_list values[WM_MAX_AXES];
} grid;

/* Call suite_free afterwards, whether or not this succeeds. *result must not move. */
bool suite_from_declaration(const char *name, const wm_suite *declared, suite *result,
                            problem *error);
void suite_free(suite *self);

/* Sets one axis, which must not be set yet. */
bool grid_set(grid *self, const char *axis_name, const char *notation, problem *error);

/* The same from "name=values". */
bool grid_assign(grid *self, const char *assignment, problem *error);

const text_list *grid_values(const grid *self, size_t axis_index);
void grid_free(grid *self);

#endif
