#include "core/point_space.h"

#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/memory.h"
#include "tune/search.h"

enum { MAX_VARIABLES = WM_MAX_PARAMETERS + WM_MAX_AXES };

static bool names_an_axis(const parameter_set *self, const expression *constraint) {
    bool found = false;
    for (size_t i = 0; i < self->axis_count; i++) {
        found |= expression_uses(constraint, self->names.count + i);
    }
    return found;
}

static bool applies(const point_space *self, const expression *constraint) {
    return self->words.count > 0 || !names_an_axis(self->parameters, constraint);
}

static void get_variables(const point_space *self, const uint32_t *positions,
                          expression_value *values) {
    for (size_t i = 0; i < self->space.count; i++) {
        values[i] = self->parameters->values[i][positions[i]];
    }
    memcpy(values + self->space.count, self->axes, sizeof self->axes);
}

const char *point_space_broken_constraint(const point_space *self, const uint32_t *positions) {
    expression_value values[MAX_VARIABLES];
    get_variables(self, positions, values);
    for (size_t i = 0; i < self->parameters->constraint_count; i++) {
        const expression *constraint = &self->parameters->constraints[i];
        if (applies(self, constraint) && !expression_holds(constraint, values)) {
            return self->parameters->constraint_texts->items[i];
        }
    }
    return NULL;
}

static bool is_valid(const uint32_t *positions, const void *self) {
    return point_space_broken_constraint(self, positions) == NULL;
}

void point_space_open(point_space *self, const parameter_set *parameters, const char *path) {
    *self = (point_space){.space = {parameters->items, parameters->names.count, is_valid, self},
                          .parameters = parameters,
                          .words = path != NULL ? text_split(path, "/=") : (text_list){0}};
    for (size_t i = 0; 2 * i + 2 < self->words.count; i++) {
        self->axes[i] =
            expression_value_from(self->words.items[2 * i + 2], parameters->axes[i].type);
    }
}

void point_space_close(point_space *self) {
    text_list_free(&self->words);
    configuration_set_free(&self->listed);
}

/* ---- Listing a space so sparse that sampling would miss much of it ------------------------- */

/* A space is sparse if under 1 in 256 of these draws is valid. */
enum { DRAWS = 1 << 14, MIN_VALID_DRAWS = DRAWS / 256 };

/* A position has 32 bits, so a parameter is halved at most that often. */
enum { MAX_PARTS = 1 << 22, MAX_WAITING = 32 * WM_MAX_PARAMETERS + 1 };

/* The configurations whose positions are all between these. */
typedef struct space_part {
    parameter_choice low;
    parameter_choice high;
} space_part;

static bool may_have_valid(const point_space *self, const space_part *part) {
    expression_value lows[MAX_VARIABLES];
    expression_value highs[MAX_VARIABLES];
    get_variables(self, part->low.at, lows);
    get_variables(self, part->high.at, highs);
    bool may = true;
    for (size_t i = 0; may && i < self->parameters->constraint_count; i++) {
        const expression *constraint = &self->parameters->constraints[i];
        may = !applies(self, constraint) || expression_may_hold(constraint, lows, highs);
    }
    return may;
}

static bool is_worth_listing(const search_space *space) {
    size_t valid = 0;
    parameter_choice drawn = {{0}};
    for (uint64_t draw = 0; draw < DRAWS && valid < MIN_VALID_DRAWS; draw++) {
        for (size_t i = 0; i < space->count; i++) {
            double count = (double)space->parameters[i].values.count;
            drawn.at[i] = (uint32_t)(hash_fraction(0, draw * space->count + i) * count);
        }
        valid += space_allows(space, drawn.at);
    }
    return valid < MIN_VALID_DRAWS &&
           (double)valid / DRAWS * space_combinations(space) <= MAX_ENUMERATED;
}

/* Parameters that no constraint names come last, so that they multiply only what is valid. Returns
 * -1 for a single configuration. */
static ssize_t parameter_to_halve(const parameter_set *parameters, const space_part *part) {
    ssize_t found = -1;
    for (size_t i = 0; i < parameters->names.count; i++) {
        if (part->low.at[i] < part->high.at[i]) {
            found = (ssize_t)i;
            if (parameters_constrain(parameters, i)) {
                break;
            }
        }
    }
    return found;
}

/* Halves the parameters' ranges, and drops each part in which a constraint cannot hold. Returns
 * false if that takes too long, or finds too many. */
static bool list_valid(const point_space *self, configuration_set *valid) {
    space_part *waiting = allocate(MAX_WAITING, sizeof *waiting);
    for (size_t i = 0; i < self->space.count; i++) {
        waiting->high.at[i] = (uint32_t)self->space.parameters[i].values.count - 1;
    }
    size_t count = 1;
    for (size_t parts = 0; count > 0 && parts < MAX_PARTS && valid->count <= MAX_ENUMERATED;
         parts++) {
        space_part *part = &waiting[--count];
        if (!may_have_valid(self, part)) {
            continue;
        }
        ssize_t halved = parameter_to_halve(self->parameters, part);
        if (halved >= 0) {
            part[1] = part[0];
            part[1].high.at[halved] = (part->low.at[halved] + part->high.at[halved]) / 2;
            part[0].low.at[halved] = part[1].high.at[halved] + 1;
            count += 2;
        } else if (space_allows(&self->space, part->low.at)) {
            configuration_add(valid, part->low.at);
        }
    }
    free(waiting);
    return count == 0;
}

static void list_if_sparse(point_space *self) {
    if (space_combinations(&self->space) <= MAX_ENUMERATED || !is_worth_listing(&self->space)) {
        return;
    }
    self->listed.width = self->space.count;
    if (list_valid(self, &self->listed)) {
        self->space.listed = &self->listed;
    } else {
        configuration_set_free(&self->listed);
    }
}

/* ---- Checking ------------------------------------------------------------------------------ */

bool point_space_survey(point_space *self, problem *error) {
    list_if_sparse(self);
    if (is_valid(self->parameters->defaults.at, self)) {
        return true;
    }
    tuning_search *search = tuning_search_create(&self->space, 0, SIZE_MAX);
    bool found = tuning_search_ask(search, NULL, (parameter_choice){{0}}.at);
    bool is_certain = tuning_search_size(search) == 0;
    tuning_search_free(search);
    if (!found) {
        char *all = text_list_join(self->parameters->constraint_texts, "\" and \"");
        problem_set(error, EXIT_BAD_INPUT, "the space is empty%s: no configuration meets \"%s\"",
                    is_certain ? "" : ", as far as sampling can tell", all);
        free(all);
    }
    return found;
}

bool parameters_check_defaults(const parameter_set *parameters, problem *error) {
    point_space anywhere;
    point_space_open(&anywhere, parameters, NULL);
    const char *broken = point_space_broken_constraint(&anywhere, parameters->defaults.at);
    if (broken != NULL && point_space_survey(&anywhere, error)) {
        char *text = configuration_text(parameters, &parameters->defaults);
        problem_set(error, EXIT_BAD_INPUT,
                    "the default configuration, %s, breaks the constraint \"%s\"; give the "
                    "parameters defaults that meet it",
                    text, broken);
        free(text);
    }
    point_space_close(&anywhere);
    return broken == NULL;
}
