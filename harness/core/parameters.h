/* A variant's parameters and constraints, checked and parsed, and its configurations as text. */
#ifndef CORE_PARAMETERS_H
#define CORE_PARAMETERS_H

#include "core/axis.h"
#include "core/builder.h"
#include "core/expression.h"
#include "tune/space.h"

/* A configuration: for each parameter, the position of one of its values. */
typedef struct parameter_choice {
    uint32_t at[WM_MAX_PARAMETERS];
} parameter_choice;

/* All zeros is the set of a variant that has no parameters. */
typedef struct parameter_set {
    text_list names;
    tuning_parameter *items; /* numbers are in rising order */
    value_type types[WM_MAX_PARAMETERS];
    expression_value *values[WM_MAX_PARAMETERS];
    parameter_choice defaults;
    const text_list *constraint_texts;
    expression *constraints; /* their variables are the parameters, and then the axes */
    size_t constraint_count;
    const axis *axes;
    size_t axis_count;
} parameter_set;

/* Fills an empty set. Call parameters_free afterwards, whether or not this succeeds. */
bool parameters_from_declaration(const wm_variant_builder *declared, const axis *axes,
                                 size_t axis_count, parameter_set *result, problem *error);
void parameters_free(parameter_set *self);

/* Whether a constraint names that variable. */
bool parameters_constrain(const parameter_set *self, size_t variable);

parameter_choice configuration_from(const parameter_set *self, const uint32_t *positions);
bool configurations_equal(const parameter_choice *a, const parameter_choice *b);
const char *configuration_value(const parameter_set *self, const parameter_choice *chosen,
                                size_t parameter);

/* Sets one parameter to one of its values, which may be spelled in another way, such as 2^7. */
bool configuration_set_value(const parameter_set *self, const char *name, const char *value,
                             parameter_choice *chosen, problem *error);

/* "block=256 items=4", which the caller frees, or NULL if there are no parameters. */
char *configuration_text(const parameter_set *self, const parameter_choice *chosen);

/* The reverse. Parameters that the text leaves out, or all if it is NULL, take their defaults. */
bool configuration_parse(const parameter_set *self, const char *text, parameter_choice *chosen,
                         problem *error);

#endif
