/* Parses an expression into postfix order by operator precedence, and checks its types. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/expression.h"
#include "core/expression_step.h"
#include "support/memory.h"
#include "support/number.h"

typedef enum operand_rule { ARITHMETIC, INTEGERS, COMPARISON, LOGIC } operand_rule;

typedef struct operator_row {
    const char *symbol;
    operation kind;
    int precedence;
    operand_rule rule;
} operator_row;

/* As in C. Each symbol comes before any that it starts with. */
static const operator_row BINARY[] = {
    {"||", OR, 1, LOGIC},
    {"&&", AND, 2, LOGIC},
    {"|", BIT_OR, 3, INTEGERS},
    {"&", BIT_AND, 4, INTEGERS},
    {"==", EQUAL, 5, COMPARISON},
    {"!=", NOT_EQUAL, 5, COMPARISON},
    {"<<", SHIFT_LEFT, 7, INTEGERS},
    {">>", SHIFT_RIGHT, 7, INTEGERS},
    {"<=", LESS_OR_EQUAL, 6, COMPARISON},
    {">=", GREATER_OR_EQUAL, 6, COMPARISON},
    {"<", LESS, 6, COMPARISON},
    {">", GREATER, 6, COMPARISON},
    {"+", ADD, 8, ARITHMETIC},
    {"-", SUBTRACT, 8, ARITHMETIC},
    {"*", MULTIPLY, 9, ARITHMETIC},
    {"/", DIVIDE, 9, ARITHMETIC},
    {"%", REMAINDER, 9, INTEGERS},
};

static const operator_row PREFIX[] = {
    {"(", OPEN_PARENTHESIS, 0, LOGIC},
    {"!", NOT, 10, LOGIC},
    {"-", NEGATE, 10, ARITHMETIC},
};

typedef struct operand {
    size_t step;        /* the one that gives its value */
    bool is_comparison; /* with no parentheses around it */
} operand;

typedef struct parser {
    const char *at;
    const expression_variable *variables;
    size_t variable_count;
    expression *result;
    const operator_row *waiting[MAX_EXPRESSION_DEPTH];
    size_t waiting_count;
    operand operands[MAX_EXPRESSION_DEPTH];
    size_t operand_count;
} parser;

static const expression_step *step_of(const parser *self, operand value) {
    return &self->result->steps[value.step];
}

static void emit(parser *self, expression_step step, bool is_comparison) {
    self->operands[self->operand_count++] = (operand){self->result->count, is_comparison};
    *APPEND(self->result->steps, self->result->count) = step;
}

/* A misspelled value would make a constraint always true, or always false. */
static bool check_choice(const parser *self, const expression_step *name,
                         const expression_step *quoted, problem *error) {
    if (name->kind != PUSH_VARIABLE || quoted->kind != PUSH_CONSTANT) {
        return true;
    }
    const text_list *choices = self->variables[name->variable].choices;
    return choices->count == 0 || name_find(choices, "value", quoted->text, &(size_t){0}, error);
}

static bool check_types(const parser *self, const operator_row *row, operand left, operand right,
                        problem *error) {
    const expression_step *a = step_of(self, left);
    const expression_step *b = step_of(self, right);
    if (a->type == VALUE_TEXT || b->type == VALUE_TEXT) {
        return (a->type == b->type && (row->kind == EQUAL || row->kind == NOT_EQUAL))
                   ? check_choice(self, a, b, error) && check_choice(self, b, a, error)
                   : BAD_INPUT(error, "text can only be compared with text, by == or !=");
    }
    if (row->rule == COMPARISON && (left.is_comparison || right.is_comparison)) {
        return BAD_INPUT(error, "comparisons do not chain; join them with &&");
    }
    if (row->rule == INTEGERS && (left.is_comparison || right.is_comparison)) {
        return BAD_INPUT(error, "%s applies to a comparison; add parentheses", row->symbol);
    }
    return row->rule != INTEGERS || (a->type == VALUE_INTEGER && b->type == VALUE_INTEGER) ||
           BAD_INPUT(error, "%s needs integers", row->symbol);
}

static bool apply(parser *self, const operator_row *row, problem *error) {
    operand right = self->operands[--self->operand_count];
    bool is_prefix = row->kind == NOT || row->kind == NEGATE;
    operand left = is_prefix ? right : self->operands[--self->operand_count];
    if (!check_types(self, row, left, right, error)) {
        return false;
    }
    bool is_real = row->rule == ARITHMETIC && (step_of(self, left)->type == VALUE_REAL ||
                                               step_of(self, right)->type == VALUE_REAL);
    emit(self, (expression_step){row->kind, is_real ? VALUE_REAL : VALUE_INTEGER},
         row->rule == COMPARISON);
    return true;
}

/* Applies the waiting operators that bind at least so tightly. */
static bool apply_waiting(parser *self, int precedence, problem *error) {
    bool ok = true;
    while (ok && self->waiting_count > 0 &&
           self->waiting[self->waiting_count - 1]->precedence >= precedence) {
        ok = apply(self, self->waiting[--self->waiting_count], error);
    }
    return ok;
}

static bool add_waiting(parser *self, const operator_row *row, problem *error) {
    if (self->waiting_count + 1 == MAX_EXPRESSION_DEPTH) {
        return BAD_INPUT(error, "it is nested too deeply");
    }
    self->waiting[self->waiting_count++] = row;
    return true;
}

static void skip_spaces(parser *self) {
    self->at += strspn(self->at, " \t\r\n");
}

static const operator_row *take_operator(parser *self, const operator_row *rows, size_t count) {
    skip_spaces(self);
    for (const operator_row *row = rows; row < rows + count; row++) {
        if (text_starts_with(self->at, row->symbol)) {
            self->at += strlen(row->symbol);
            return row;
        }
    }
    return NULL;
}

static bool read_quoted(parser *self, problem *error) {
    const char *end = strchr(self->at + 1, *self->at);
    if (end == NULL) {
        return BAD_INPUT(error, "a quote is not closed");
    }
    char *text = must_have(strndup(self->at + 1, (size_t)(end - self->at - 1)));
    emit(self, (expression_step){PUSH_CONSTANT, VALUE_TEXT, .text = text}, false);
    self->at = end + 1;
    return true;
}

static bool read_number(parser *self, const char *word, problem *error) {
    expression_step step = {PUSH_CONSTANT, strpbrk(word, ".eE") ? VALUE_REAL : VALUE_INTEGER};
    bool ok = number_parse(word, &step.number) ||
              BAD_INPUT(error, "'%.80s' is not a decimal number", word);
    emit(self, step, false);
    return ok;
}

static bool read_variable(parser *self, const char *word, problem *error) {
    text_list names = {0};
    for (size_t i = 0; i < self->variable_count; i++) {
        text_list_add(&names, self->variables[i].name);
    }
    size_t index = 0;
    bool ok = name_find(&names, "name", word, &index, error);
    if (ok) {
        emit(self, (expression_step){PUSH_VARIABLE, self->variables[index].type, index}, false);
    }
    text_list_free(&names);
    return ok;
}

static bool read_operand(parser *self, problem *error) {
    for (const operator_row *row; (row = take_operator(self, PREFIX, LENGTH(PREFIX))) != NULL;) {
        if (!add_waiting(self, row, error)) {
            return false;
        }
    }
    if (*self->at == '\'' || *self->at == '"') {
        return read_quoted(self, error);
    }
    size_t length = strspn(self->at, IDENTIFIER_CHARACTERS ".");
    if (length == 0) {
        return *self->at == '\0' ? BAD_INPUT(error, "it ends where a value should follow")
                                 : BAD_INPUT(error, "expected a value at '%.40s'", self->at);
    }
    bool is_number = isdigit((unsigned char)*self->at) || *self->at == '.';
    if (is_number && tolower(self->at[length - 1]) == 'e' && strspn(self->at + length, "+-") == 1) {
        length += 1 + strspn(self->at + length + 1, IDENTIFIER_CHARACTERS ".");
    }
    char *word = must_have(strndup(self->at, length));
    self->at += length;
    bool ok = is_number ? read_number(self, word, error) : read_variable(self, word, error);
    free(word);
    return ok;
}

static bool read_closing_parentheses(parser *self, problem *error) {
    for (skip_spaces(self); *self->at == ')'; self->at++, skip_spaces(self)) {
        if (!apply_waiting(self, 1, error)) {
            return false;
        }
        if (self->waiting_count == 0) {
            return BAD_INPUT(error, "a ) has no (");
        }
        self->waiting_count--;
        self->operands[self->operand_count - 1].is_comparison = false;
    }
    return true;
}

static bool read_operator(parser *self, problem *error) {
    const operator_row *row = take_operator(self, BINARY, LENGTH(BINARY));
    if (row == NULL) {
        return BAD_INPUT(error,
                         "expected an operator at '%.40s'; they are ! * / %% + - << >> < <= > >= "
                         "== != & | && ||",
                         self->at);
    }
    return apply_waiting(self, row->precedence, error) && add_waiting(self, row, error);
}

bool expression_parse(const char *text, const expression_variable *variables, size_t count,
                      expression *result, problem *error) {
    parser self = {text, variables, count, result};
    for (bool more = true; more;) {
        if (!read_operand(&self, error) || !read_closing_parentheses(&self, error)) {
            return false;
        }
        more = *self.at != '\0';
        if (!(more ? read_operator(&self, error) : apply_waiting(&self, 1, error))) {
            return false;
        }
    }
    return (self.waiting_count == 0 || BAD_INPUT(error, "a ( is not closed")) &&
           (step_of(&self, self.operands[0])->type != VALUE_TEXT ||
            BAD_INPUT(error, "it is a text, and not a condition"));
}
