/* Evaluates a parsed expression over ranges of values, by interval arithmetic. */
#include <math.h>

#include "core/expression.h"
#include "core/expression_step.h"

/* It contains every result that is defined. */
typedef struct bounds {
    expression_value low;
    expression_value high;
} bounds;

static const bounds ANY_NUMBER = {{-INFINITY}, {INFINITY}};

static bool is_single(bounds self) {
    return self.low.number == self.high.number && self.low.text == self.high.text;
}

static bool may_be_zero(bounds self) {
    return self.low.number <= 0 && self.high.number >= 0;
}

static bool may_be_true(bounds self) {
    return self.low.number != 0 || self.high.number != 0;
}

static bounds truth(bool may_fail, bool may_hold) {
    return (bounds){{!may_fail}, {may_hold}};
}

/* For an operation that is monotonic in each operand. */
static bounds by_corners(const expression_step *step, bounds a, bounds b) {
    bounds result = {{INFINITY}, {-INFINITY}};
    for (int corner = 0; corner < 4; corner++) {
        double value =
            expression_combine(step, corner < 2 ? a.low : a.high, corner % 2 ? b.low : b.high);
        if (isnan(value)) {
            return ANY_NUMBER;
        }
        result = (bounds){{fmin(result.low.number, value)}, {fmax(result.high.number, value)}};
    }
    return result;
}

static bounds combine_bounds(const expression_step *step, bounds a, bounds b) {
    if (is_single(a) && is_single(b)) {
        return by_corners(step, a, b);
    }
    bool overlap = a.low.number <= b.high.number && b.low.number <= a.high.number;
    switch (step->kind) {
    case AND:
        return truth(may_be_zero(a) || may_be_zero(b), may_be_true(a) && may_be_true(b));
    case OR:
        return truth(may_be_zero(a) && may_be_zero(b), may_be_true(a) || may_be_true(b));
    case EQUAL:
        return truth(true, overlap);
    case NOT_EQUAL:
        return truth(overlap, true);
    case DIVIDE:
        return may_be_zero(b) ? ANY_NUMBER : by_corners(step, a, b);
    case REMAINDER:
    case BIT_AND:
    case BIT_OR:
        return ANY_NUMBER;
    default:
        return by_corners(step, a, b);
    }
}

bool expression_may_hold(const expression *self, const expression_value *lows,
                         const expression_value *highs) {
    bounds stack[MAX_EXPRESSION_DEPTH + 1] = {{{0}}};
    bounds *top = stack;
    for (const expression_step *step = self->steps; step < self->steps + self->count; step++) {
        if (step->kind == PUSH_CONSTANT) {
            *++top = (bounds){{step->number, step->text}, {step->number, step->text}};
        } else if (step->kind == PUSH_VARIABLE) {
            *++top = (bounds){lows[step->variable], highs[step->variable]};
        } else if (step->kind == NEGATE) {
            *top = (bounds){{-top->high.number}, {-top->low.number}};
        } else if (step->kind == NOT) {
            *top = truth(may_be_true(*top), may_be_zero(*top));
        } else if (top > stack) {
            top--;
            *top = combine_bounds(step, top[0], top[1]);
        }
    }
    return may_be_true(*top);
}
