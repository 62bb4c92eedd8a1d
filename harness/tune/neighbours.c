#include "tune/neighbours.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

static bool has_neighbour(const configuration_set *among, const uint32_t *best, size_t parameter) {
    bool found = false;
    for (size_t i = 0; !found && i < among->count; i++) {
        const uint32_t *other = configuration_at(among, i);
        found = other[parameter] != best[parameter] &&
                configuration_changes(other, best, among->width) == 1;
    }
    return found;
}

static void add_nearest(const search_space *space, const uint32_t *best, size_t parameter,
                        configuration_set *found) {
    uint32_t *other = allocate(space->count, sizeof *other);
    memcpy(other, best, space->count * sizeof *other);
    int64_t count = (int64_t)space->parameters[parameter].values.count;
    bool added = false;
    for (int64_t step = 2; !added && step < 2 * count; step++) {
        int64_t position = best[parameter] + (step % 2 == 0 ? step / 2 : -(step / 2));
        other[parameter] = (uint32_t)position;
        added = position >= 0 && position < count && space_allows(space, other) &&
                configuration_add(found, other);
    }
    free(other);
}

configuration_set missing_neighbours(const search_space *space, const trial_log *trials,
                                     const configuration_set *pending) {
    configuration_set found = {.width = space->count};
    for (size_t i = 0; trials->failures < trials->tried.count && i < space->count; i++) {
        const uint32_t *best = configuration_at(&trials->tried, trials->ranking[0]);
        if (!has_neighbour(&trials->tried, best, i) && !has_neighbour(pending, best, i)) {
            add_nearest(space, best, i, &found);
        }
    }
    return found;
}
