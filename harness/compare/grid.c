#include "compare/grid.h"

#include <stdlib.h>

#include "support/memory.h"

bool comparison_has_grid(const comparison *self) {
    return self->count > 0 && (self->side_count > 2 || self->compiled != NULL);
}

static const char *row_id(const match *each) {
    return each->base != NULL ? each->base->id : each->id;
}

verdict_grid verdict_grid_of(const comparison *self) {
    verdict_grid grid = {.columns = self->side_count - 1};
    for (size_t i = 0; i < self->count; i++) {
        name_index_add(&grid.ids, row_id(&self->matches[i]));
    }
    grid.cells = allocate(grid.ids.names.count * grid.columns, sizeof(match *));
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        size_t row = name_index_add(&grid.ids, row_id(each));
        grid.cells[row * grid.columns + (size_t)(each->of - self->sides) - 1] = each;
    }
    return grid;
}

void verdict_grid_free(verdict_grid *self) {
    name_index_free(&self->ids);
    free(self->cells);
}
