/* Parses the notation for axis values (lists, ranges and powers) into canonical spellings. */
#ifndef CORE_VALUES_H
#define CORE_VALUES_H

#include "support/problem.h"
#include "support/text.h"

enum { MAX_AXIS_VALUES = 10000 };

#define IDENTIFIER_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

typedef enum value_type { VALUE_INTEGER, VALUE_REAL, VALUE_TEXT } value_type;

extern const char *const VALUE_TYPE_NAMES[];

/* Checks that `name` may be used in a case id. */
bool name_check(const char *name, problem *error);

/* The type that a list of default values implies. */
value_type values_type(const char *notation);

/* Fills an empty list, and leaves it empty on failure. */
bool values_parse(const char *notation, value_type type, text_list *values, problem *error);

#endif
