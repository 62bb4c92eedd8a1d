#include "results/field.h"

#include <math.h>
#include <stdlib.h>

#include "support/number.h"
#include "support/text.h"

static void *member_of(const field *column, const void *record) {
    return (char *)record + column->offset;
}

double field_number(const field *column, const void *record) {
    return *(const double *)member_of(column, record);
}

void fields_clear(const field_table *table, void *record) {
    for (const field *column = table->rows; column < table->rows + table->count; column++) {
        if (field_is_number(column)) {
            *(double *)member_of(column, record) = NAN;
        }
    }
}

char *field_text(const field *column, const void *record) {
    const void *member = member_of(column, record);
    if (field_is_number(column)) {
        double value = field_number(column, record);
        return isfinite(value) ? number_spell(number_as_measured(value)) : text_copy("");
    }
    if (column->type == FIELD_CHOICE) {
        return text_copy(column->choices[*(const int *)member]);
    }
    const char *text = *(const char *const *)member;
    return text_copy(text != NULL ? text : "");
}

bool field_parse(const field *column, const char *text, void *record, problem *error) {
    void *member = member_of(column, record);
    if (*text == '\0') {
        return true;
    }
    if (column->type == FIELD_TEXT) {
        text_replace(member, text);
        return true;
    }
    if (field_is_number(column)) {
        return (number_parse(text, member) && *(double *)member >= 0) ||
               BAD_INPUT(error, "%s is '%.80s', not a number of 0 or more", column->name, text);
    }
    size_t index = 0;
    if (!name_find_in(column->choices + 1, column->name, text, &index, error)) {
        return false;
    }
    *(int *)member = (int)index + 1;
    return true;
}

void fields_to_json(const field_table *table, const void *record, cJSON *object) {
    for (const field *column = table->rows; column < table->rows + table->count; column++) {
        char *text = column->derived ? NULL : field_text(column, record);
        if (text != NULL && *text != '\0') {
            json_set_text(object, column->name, text);
        }
        free(text);
    }
}

bool fields_from_json(const field_table *table, const cJSON *object, void *record, problem *error) {
    for (const field *column = table->rows; column < table->rows + table->count; column++) {
        const char *text = column->derived ? NULL : json_text(object, column->name);
        if (text != NULL && !field_parse(column, text, record, error)) {
            return false;
        }
    }
    return true;
}
