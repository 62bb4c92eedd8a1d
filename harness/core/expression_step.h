/* The steps of a parsed expression, which its parser and its evaluators share. */
#ifndef CORE_EXPRESSION_STEP_H
#define CORE_EXPRESSION_STEP_H

#include "core/values.h"

typedef enum operation {
    PUSH_CONSTANT,
    PUSH_VARIABLE,
    OPEN_PARENTHESIS, /* only while parsing */
    NOT,
    NEGATE,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    ADD,
    SUBTRACT,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    EQUAL,
    NOT_EQUAL,
    BIT_AND,
    BIT_OR,
    AND,
    OR
} operation;

typedef struct expression_step {
    operation kind;
    value_type type; /* of its result */
    size_t variable;
    double number;
    char *text;
} expression_step;

enum { MAX_EXPRESSION_DEPTH = 64 };

struct expression_value;

/* The result of a binary step. NaN stands for one that C leaves undefined. */
double expression_combine(const expression_step *step, struct expression_value a,
                          struct expression_value b);

#endif
