/* A suite with its declaration checked and parsed, and grids of its points. */
#ifndef CORE_SUITE_H
#define CORE_SUITE_H

#include "core/axis.h"
#include "core/builder.h"
#include "core/parameters.h"
#include "core/variant_set.h"

typedef struct suite {
    const char *name;
    const wm_builder *declared;
    text_list axis_names;
    axis axes[WM_MAX_AXES];
    text_list variant_names;
    parameter_set *parameters; /* for each variant */
    int *colors;               /* for each variant, an index into the palette */
    struct grid *grids;        /* the points that run by default */
    size_t grid_count;
} suite;

/* Every combination of some values. An empty list stands for the axis's defaults. */
typedef struct grid {
    const suite *suite;
    variant_set variants;
    text_list values[WM_MAX_AXES];
    bool ungated;
} grid;

/* Call suite_free afterwards, whether or not this succeeds. *result must not move. */
bool suite_from_declaration(const wm_builder *declared, suite *result, problem *error);
void suite_free(suite *self);

/* Sets one axis, which must not be set yet. */
bool grid_set(grid *self, const char *axis_name, const char *notation, problem *error);

/* Like grid_set, from "name=values". */
bool grid_assign(grid *self, const char *assignment, problem *error);

const text_list *grid_values(const grid *self, size_t axis_index);
void grid_free(grid *self);

#endif
