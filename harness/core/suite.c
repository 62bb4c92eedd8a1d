#include "core/suite.h"

#include <stdlib.h>
#include <string.h>

#include "core/point_space.h"
#include "support/memory.h"

bool grid_set(grid *self, const char *axis_name, const char *notation, problem *error) {
    size_t index = 0;
    if (!name_find(&self->suite->axis_names, "axis", axis_name, &index, error)) {
        return false;
    }
    if (self->values[index].count > 0) {
        return BAD_INPUT(error, "axis %s is given twice; list its values with commas", axis_name);
    }
    return axis_parse(&self->suite->axes[index], notation, &self->values[index], error);
}

bool grid_assign(grid *self, const char *assignment, problem *error) {
    text_list sides = text_split(assignment, "=");
    bool ok = sides.count == 2 ? grid_set(self, sides.items[0], sides.items[1], error)
                               : BAD_INPUT(error, "'%.200s' is not NAME=VALUES", assignment);
    text_list_free(&sides);
    return ok;
}

const text_list *grid_values(const grid *self, size_t axis_index) {
    const text_list *values = &self->values[axis_index];
    return values->count > 0 ? values : &self->suite->axes[axis_index].defaults;
}

void grid_free(grid *self) {
    variant_set_free(&self->variants);
    for (size_t i = 0; i < WM_MAX_AXES; i++) {
        text_list_free(&self->values[i]);
    }
}

static bool add_name(text_list *names, const char *kind, const char *name, problem *error) {
    if (text_list_find(names, name) >= 0) {
        return BAD_INPUT(error, "%s %s is declared twice", kind, name);
    }
    text_list_add(names, name);
    return true;
}

static bool read_axes(suite *self, problem *error) {
    const wm_axis *declared = self->declared->axes;
    for (size_t i = 0; i < self->declared->axis_count; i++) {
        if (!axis_from_declaration(&declared[i], &self->axes[i], error) ||
            !add_name(&self->axis_names, "axis", declared[i].name, error)) {
            return false;
        }
    }
    return true;
}

static bool read_variants(suite *self, problem *error) {
    for (size_t i = 0; i < self->declared->variant_count; i++) {
        const wm_variant_builder *declared = self->declared->variants[i];
        if (!name_check(declared->name, error)) {
            return WITHIN(error, "a variant's name");
        }
        if (declared->steps[WM_STEP_CALL].callback == NULL) {
            return BAD_INPUT(error, "variant %s has no `call` function", declared->name);
        }
        if (!add_name(&self->variant_names, "variant", declared->name, error)) {
            return false;
        }
        if (!parameters_from_declaration(declared, self->axes, self->axis_names.count,
                                         &self->parameters[i], error) ||
            !parameters_check_defaults(&self->parameters[i], error)) {
            return WITHIN(error, "variant %s", declared->name);
        }
    }
    return self->variant_names.count > 0 || BAD_INPUT(error, "it has no variants");
}

static bool add_grid(suite *self, const char *assignments, problem *error) {
    grid *added = APPEND(self->grids, self->grid_count);
    *added = (grid){.suite = self, .variants = variant_set_all(self->variant_names.count)};
    text_list words = text_split(assignments, " ");
    bool ok = true;
    for (size_t i = 0; ok && i < words.count; i++) {
        ok = *words.items[i] == '\0' || grid_assign(added, words.items[i], error);
    }
    text_list_free(&words);
    return ok || WITHIN(error, "points \"%s\"", assignments);
}

static bool read_points(suite *self, problem *error) {
    const text_list *points = &self->declared->points;
    for (size_t i = 0; i < points->count; i++) {
        if (!add_grid(self, points->items[i], error)) {
            return false;
        }
    }
    return self->grid_count > 0 || add_grid(self, "", error);
}

bool suite_from_declaration(const wm_builder *declared, suite *result, problem *error) {
    *result = (suite){.name = declared->name,
                      .declared = declared,
                      .parameters = allocate(declared->variant_count, sizeof *result->parameters),
                      .colors = allocate(declared->variant_count, sizeof *result->colors)};
    if (!name_check(declared->name, error)) {
        return WITHIN(error, "a suite's name");
    }
    bool ok = (declared->mistake == NULL || BAD_INPUT(error, "%s", declared->mistake)) &&
              read_axes(result, error) && read_variants(result, error) &&
              read_points(result, error);
    return ok || WITHIN(error, "suite %s", declared->name);
}

void suite_free(suite *self) {
    for (size_t i = 0; i < WM_MAX_AXES; i++) {
        axis_free(&self->axes[i]);
    }
    for (size_t i = 0; i < self->grid_count; i++) {
        grid_free(&self->grids[i]);
    }
    for (size_t i = 0; i < self->variant_names.count; i++) {
        parameters_free(&self->parameters[i]);
    }
    free(self->parameters);
    free(self->grids);
    free(self->colors);
    text_list_free(&self->axis_names);
    text_list_free(&self->variant_names);
}
