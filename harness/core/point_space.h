/* The search space that a variant's parameters and constraints make at a point. */
#ifndef CORE_POINT_SPACE_H
#define CORE_POINT_SPACE_H

#include "core/parameters.h"

/* It must not move. */
typedef struct point_space {
    search_space space;
    const parameter_set *parameters;
    text_list words;
    expression_value axes[WM_MAX_AXES];
    configuration_set listed; /* where the space is large and sparse */
} point_space;

/* `path` is a point's. With NULL, constraints that name an axis are ignored. */
void point_space_open(point_space *self, const parameter_set *parameters, const char *path);
void point_space_close(point_space *self);

/* The first constraint that the configuration breaks, or NULL. */
const char *point_space_broken_constraint(const point_space *self, const uint32_t *positions);

/* Makes it ready for a search, and fails if no valid configuration can be found. */
bool point_space_survey(point_space *self, problem *error);

/* Fails if the default configuration breaks a constraint that names no axis. */
bool parameters_check_defaults(const parameter_set *parameters, problem *error);

#endif
