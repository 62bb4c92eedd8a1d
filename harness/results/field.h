/* A member of a struct as a column of a CSV file, and as a member of a worker's message. */
#ifndef RESULTS_FIELD_H
#define RESULTS_FIELD_H

#include "support/json.h"

typedef enum field_type { FIELD_TEXT, FIELD_CHOICE, FIELD_NUMBER, FIELD_FRACTION } field_type;

typedef struct field {
    const char *name;
    size_t offset;
    field_type type;
    bool derived;               /* written for people and scripts, and never read back */
    const char *const *choices; /* for FIELD_CHOICE, by the enumeration's value */
    const char *label;          /* for a number whose change is reported as a cause */
    int rank;                   /* such causes are listed in this order, from 1 */
} field;

typedef struct field_table {
    const field *rows;
    size_t count;
} field_table;

static inline bool field_is_number(const field *column) {
    return column->type == FIELD_NUMBER || column->type == FIELD_FRACTION;
}

/* Makes every number of a zeroed record unknown. */
void fields_clear(const field_table *table, void *record);

double field_number(const field *column, const void *record);

/* The value as text, which is empty if it is unknown. The caller frees it. */
char *field_text(const field *column, const void *record);

/* Empty text leaves the value as it is. */
bool field_parse(const field *column, const char *text, void *record, problem *error);

/* These carry the known values that are not derived. */
void fields_to_json(const field_table *table, const void *record, cJSON *object);
bool fields_from_json(const field_table *table, const cJSON *object, void *record, problem *error);

#endif
