#include "core/parameters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/number.h"

/* ---- Configurations ---------------------------------------------------------------------- */

parameter_choice configuration_from(const parameter_set *self, const uint32_t *positions) {
    parameter_choice copy = {{0}};
    memcpy(copy.at, positions, self->names.count * sizeof *positions);
    return copy;
}

bool configurations_equal(const parameter_choice *a, const parameter_choice *b) {
    return configuration_changes(a->at, b->at, WM_MAX_PARAMETERS) == 0;
}

const char *configuration_value(const parameter_set *self, const parameter_choice *chosen,
                                size_t parameter) {
    return self->items[parameter].values.items[chosen->at[parameter]];
}

static bool find_value(const parameter_set *self, size_t parameter, const char *value,
                       uint32_t *position, problem *error) {
    text_list spelled = {0};
    size_t index = 0;
    bool ok = values_parse(value, self->types[parameter], &spelled, error) &&
              (spelled.count == 1 || BAD_INPUT(error, "'%.80s' is not one value", value)) &&
              name_find(&self->items[parameter].values, "value", spelled.items[0], &index, error);
    *position = (uint32_t)index;
    text_list_free(&spelled);
    return ok;
}

bool configuration_set_value(const parameter_set *self, const char *name, const char *value,
                             parameter_choice *chosen, problem *error) {
    size_t index = 0;
    return name_find(&self->names, "parameter", name, &index, error) &&
           (find_value(self, index, value, &chosen->at[index], error) ||
            WITHIN(error, "parameter %s", name));
}

char *configuration_text(const parameter_set *self, const parameter_choice *chosen) {
    char *text = NULL;
    for (size_t i = 0; i < self->names.count; i++) {
        text_append(&text, " ", "%s=%s", self->names.items[i],
                    configuration_value(self, chosen, i));
    }
    return text;
}

bool configuration_parse(const parameter_set *self, const char *text, parameter_choice *chosen,
                         problem *error) {
    *chosen = self->defaults;
    text_list words = text != NULL ? text_split(text, " =") : (text_list){0};
    bool ok = words.count % 2 == 0 || BAD_INPUT(error, "'%.200s' is not NAME=VALUE ...", text);
    for (size_t i = 0; ok && i < words.count; i += 2) {
        ok = configuration_set_value(self, words.items[i], words.items[i + 1], chosen, error);
    }
    text_list_free(&words);
    return ok;
}

/* ---- The declaration --------------------------------------------------------------------- */

static bool check_name(const parameter_set *self, const char *name, problem *error) {
    if (!name_check(name, error)) {
        return WITHIN(error, "a parameter's name");
    }
    if (!isalpha((unsigned char)*name) || name[strspn(name, IDENTIFIER_CHARACTERS)] != '\0') {
        return BAD_INPUT(
            error, "parameter %s: its name must be a C identifier that starts with a letter", name);
    }
    bool is_taken = strcasecmp(name, "time_ns") == 0 || text_list_find(&self->names, name) >= 0;
    for (size_t i = 0; i < self->axis_count; i++) {
        is_taken |= text_equal(name, self->axes[i].name);
    }
    return !is_taken ||
           BAD_INPUT(error,
                     "parameter %s: an axis, another parameter or the column of times has "
                     "that name",
                     name);
}

static int compare_numbers(const void *first, const void *second) {
    double a = strtod(*(char *const *)first, NULL);
    double b = strtod(*(char *const *)second, NULL);
    return (a > b) - (a < b);
}

static bool read_values(parameter_set *self, size_t index, const wm_parameter *declared,
                        problem *error) {
    if (declared->values == NULL || *declared->values == '\0') {
        return BAD_INPUT(error, "it has no values, so the space is empty");
    }
    text_list *values = &self->items[index].values;
    value_type type = self->types[index] = values_type(declared->values);
    if (!values_parse(declared->values, type, values, error)) {
        return false;
    }
    const char *chosen = declared->default_value != NULL ? declared->default_value : *values->items;
    if (type != VALUE_TEXT) {
        qsort(values->items, values->count, sizeof *values->items, compare_numbers);
    }
    self->values[index] = allocate(values->count, sizeof *self->values[index]);
    for (size_t i = 0; i < values->count; i++) {
        self->values[index][i] = expression_value_from(values->items[i], type);
    }
    return find_value(self, index, chosen, &self->defaults.at[index], error) ||
           WITHIN(error, "its default");
}

static bool add_parameter(parameter_set *self, const wm_parameter *declared, problem *error) {
    if (!check_name(self, declared->name, error)) {
        return false;
    }
    size_t index = self->names.count;
    text_list_add(&self->names, declared->name);
    self->items[index].name = self->names.items[index];
    return read_values(self, index, declared, error) ||
           WITHIN(error, "parameter %s", declared->name);
}

static bool read_constraints(parameter_set *self, problem *error) {
    expression_variable variables[WM_MAX_PARAMETERS + WM_MAX_AXES];
    size_t count = 0;
    for (; count < self->names.count; count++) {
        const tuning_parameter *each = &self->items[count];
        variables[count] = (expression_variable){each->name, self->types[count], &each->values};
    }
    for (const axis *each = self->axes; each < self->axes + self->axis_count; each++) {
        variables[count++] = (expression_variable){each->name, each->type, &each->choices};
    }
    for (size_t i = 0; i < self->constraint_texts->count; i++) {
        const char *text = self->constraint_texts->items[i];
        expression *added = APPEND(self->constraints, self->constraint_count);
        if (!expression_parse(text, variables, count, added, error)) {
            return WITHIN(error, "constraint \"%.200s\"", text);
        }
    }
    return true;
}

static bool check_source(const wm_variant_builder *declared, problem *error) {
    const wm_source *source = &declared->source;
    bool has_any = variant_has_source(declared) || source->options != NULL;
    if (has_any && (source->file == NULL) == (source->text == NULL)) {
        return BAD_INPUT(error, "its source needs either a file or a text");
    }
    return !has_any || !declared->host || BAD_INPUT(error, "a host variant cannot have a source");
}

bool parameters_from_declaration(const wm_variant_builder *declared, const axis *axes,
                                 size_t axis_count, parameter_set *result, problem *error) {
    *result = (parameter_set){.items = allocate(declared->parameter_count, sizeof *result->items),
                              .constraint_texts = &declared->constraints,
                              .axes = axes,
                              .axis_count = axis_count};
    if (declared->parameter_count == 0 && declared->constraints.count > 0) {
        return BAD_INPUT(error, "it has constraints, but no parameters");
    }
    for (size_t i = 0; i < declared->parameter_count; i++) {
        if (!add_parameter(result, &declared->parameters[i], error)) {
            return false;
        }
    }
    return check_source(declared, error) && read_constraints(result, error);
}

bool parameters_constrain(const parameter_set *self, size_t variable) {
    bool found = false;
    for (size_t i = 0; i < self->constraint_count; i++) {
        found |= expression_uses(&self->constraints[i], variable);
    }
    return found;
}

void parameters_free(parameter_set *self) {
    for (size_t i = 0; i < self->names.count; i++) {
        text_list_free(&self->items[i].values);
        free(self->values[i]);
    }
    for (size_t i = 0; i < self->constraint_count; i++) {
        expression_free(&self->constraints[i]);
    }
    free(self->constraints);
    free(self->items);
    text_list_free(&self->names);
}
