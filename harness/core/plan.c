#include "core/plan.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

/* Point `number` of a grid, with the last axis changing fastest. */
static char *point_path(const suite *owner, const text_list *const *values, size_t number) {
    char *path = text_copy("");
    for (size_t i = owner->axis_names.count; i-- > 0;) {
        const char *value = values[i]->items[number % values[i]->count];
        number /= values[i]->count;
        char *longer = text_format("/%s=%s%s", owner->axes[i].name, value, path);
        free(path);
        path = longer;
    }
    return path;
}

bool plan_add_grid(plan *self, const grid *points, const grid *overrides, problem *error) {
    const suite *owner = points->suite;
    const text_list *values[WM_MAX_AXES];
    double count = 1;
    for (size_t i = 0; i < owner->axis_names.count; i++) {
        bool overridden = overrides != NULL && overrides->values[i].count > 0;
        values[i] = grid_values(overridden ? overrides : points, i);
        count *= (double)values[i]->count;
    }
    if ((double)self->count + count > MAX_POINTS) {
        return BAD_INPUT(error, "suite %s brings the selection to %.0f points; the limit is %d",
                         owner->name, (double)self->count + count, MAX_POINTS);
    }
    variant_set existing = ALL_VARIANTS >> (WM_MAX_VARIANTS - owner->variant_names.count);
    for (size_t number = 0; number < (size_t)count; number++) {
        *APPEND(self->points, self->count) =
            (point){owner, point_path(owner, values, number), points->variants & existing, false};
    }
    return true;
}

static int by_suite_then_place(const void *a, const void *b) {
    const point *left = *(const point *const *)a;
    const point *right = *(const point *const *)b;
    int order = strcmp(left->suite->name, right->suite->name);
    return order != 0 ? order : (left > right) - (left < right);
}

static int by_path(const void *a, const void *b) {
    int order = strcmp((*(const point *const *)a)->path, (*(const point *const *)b)->path);
    return order != 0 ? order : by_suite_then_place(a, b);
}

/* Moves the variants of each repeated point to its first occurrence. */
static void join_repeats(point **points, size_t count) {
    qsort(points, count, sizeof(point *), by_path);
    for (size_t i = count; i-- > 1;) {
        point *earlier = points[i - 1];
        if (earlier->suite == points[i]->suite && text_equal(earlier->path, points[i]->path)) {
            earlier->variants |= points[i]->variants;
            points[i]->variants = 0;
        }
    }
}

void plan_tidy(plan *self) {
    point **order = allocate(self->count, sizeof(point *));
    for (size_t i = 0; i < self->count; i++) {
        order[i] = &self->points[i];
    }
    join_repeats(order, self->count);
    qsort(order, self->count, sizeof(point *), by_suite_then_place);
    plan tidy = {0};
    for (size_t i = 0; i < self->count; i++) {
        if (order[i]->variants != 0) {
            *APPEND(tidy.points, tidy.count) = *order[i];
            order[i]->path = NULL;
        }
    }
    free(order);
    plan_free(self);
    *self = tidy;
}

void plan_free(plan *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->points[i].path);
    }
    free(self->points);
    *self = (plan){0};
}

char *case_id(const point *at, size_t variant) {
    return text_format("%s/%s%s", at->suite->name, at->suite->variant_names.items[variant],
                       at->path);
}
