/* Evaluates a parsed expression. NaN stands for a result that C leaves undefined. */
#include "core/expression.h"

#include <math.h>
#include <stdlib.h>

#include "core/expression_step.h"

static double combine_bits(operation kind, double a, double b) {
    if (fabs(a) >= 0x1p63 || fabs(b) >= 0x1p63) {
        return NAN;
    }
    return (double)(kind == BIT_AND ? (int64_t)a & (int64_t)b : (int64_t)a | (int64_t)b);
}

static double shift(operation kind, double a, double places) {
    if (places < 0 || places > 63) {
        return NAN;
    }
    return floor(ldexp(a, kind == SHIFT_LEFT ? (int)places : -(int)places));
}

static double combine_numbers(const expression_step *step, double a, double b) {
    switch (step->kind) {
    case MULTIPLY:
        return a * b;
    case DIVIDE:
        return b == 0 ? NAN : step->type == VALUE_INTEGER ? (a - fmod(a, b)) / b : a / b;
    case REMAINDER:
        return fmod(a, b);
    case ADD:
        return a + b;
    case SUBTRACT:
        return a - b;
    case SHIFT_LEFT:
    case SHIFT_RIGHT:
        return shift(step->kind, a, b);
    case LESS:
        return a < b;
    case LESS_OR_EQUAL:
        return a <= b;
    case GREATER:
        return a > b;
    case GREATER_OR_EQUAL:
        return a >= b;
    case EQUAL:
        return a == b;
    case NOT_EQUAL:
        return a != b;
    case BIT_AND:
    case BIT_OR:
        return combine_bits(step->kind, a, b);
    default:
        return b != 0;
    }
}

double expression_combine(const expression_step *step, expression_value a, expression_value b) {
    if (a.text != NULL) {
        return text_equal(a.text, b.text) == (step->kind == EQUAL);
    }
    if (isnan(a.number)) {
        return NAN;
    }
    if ((step->kind == AND && a.number == 0) || (step->kind == OR && a.number != 0)) {
        return step->kind == OR;
    }
    return isnan(b.number) ? NAN : combine_numbers(step, a.number, b.number);
}

expression_value expression_value_from(const char *text, value_type type) {
    return type == VALUE_TEXT ? (expression_value){.text = text}
                              : (expression_value){strtod(text, NULL)};
}

bool expression_holds(const expression *self, const expression_value *values) {
    expression_value stack[MAX_EXPRESSION_DEPTH + 1] = {{0}};
    expression_value *top = stack;
    for (const expression_step *step = self->steps; step < self->steps + self->count; step++) {
        if (step->kind == PUSH_CONSTANT) {
            *++top = (expression_value){step->number, step->text};
        } else if (step->kind == PUSH_VARIABLE) {
            *++top = values[step->variable];
        } else if (step->kind == NEGATE) {
            top->number = -top->number;
        } else if (step->kind == NOT) {
            top->number = isnan(top->number) ? NAN : (double)(top->number == 0);
        } else if (top > stack) {
            top--;
            *top = (expression_value){expression_combine(step, top[0], top[1])};
        }
    }
    return top->number != 0 && !isnan(top->number);
}

bool expression_uses(const expression *self, size_t variable) {
    bool found = false;
    for (size_t i = 0; i < self->count; i++) {
        found |= self->steps[i].kind == PUSH_VARIABLE && self->steps[i].variable == variable;
    }
    return found;
}

void expression_free(expression *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->steps[i].text);
    }
    free(self->steps);
    *self = (expression){0};
}
