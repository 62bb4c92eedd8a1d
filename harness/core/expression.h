/* C expressions over named values, for the constraints between parameters. */
#ifndef CORE_EXPRESSION_H
#define CORE_EXPRESSION_H

#include "core/values.h"

typedef struct expression_variable {
    const char *name;
    value_type type;
    const text_list *choices; /* the texts that it may be compared with; empty for any */
} expression_variable;

/* `text` is set only for a value of that type. */
typedef struct expression_value {
    double number;
    const char *text;
} expression_value;

/* It refers to the text. */
expression_value expression_value_from(const char *text, value_type type);

/* In postfix order. */
typedef struct expression {
    struct expression_step *steps;
    size_t count;
} expression;

/* Fills an empty expression. Call expression_free afterwards, whether or not this succeeds. */
bool expression_parse(const char *text, const expression_variable *variables, size_t count,
                      expression *result, problem *error);
void expression_free(expression *self);

bool expression_uses(const expression *self, size_t variable);

/* `values` has one element per variable. An expression that divides by zero does not hold, unless
 * && or || would have skipped the division. */
bool expression_holds(const expression *self, const expression_value *values);

/* False only if it holds for no values from `lows` to `highs`. Where a variable's two texts differ,
 * it may be any text. */
bool expression_may_hold(const expression *self, const expression_value *lows,
                         const expression_value *highs);

#endif
