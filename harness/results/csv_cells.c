/* Reads one cell of a CSV row as a name or a number. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/csv_file.h"
#include "support/number.h"

static const char DIGITS[] = "0123456789";

static int folded(char character) {
    return character == ' ' || character == '-' ? '_' : tolower((unsigned char)character);
}

static bool are_alike(const char *a, const char *b) {
    while (*a != '\0' && (*a == *b || folded(*a) == folded(*b))) {
        a++;
        b++;
    }
    return *a == *b;
}

ssize_t csv_column(const text_list *header, const char *heading) {
    for (size_t i = 0; i < header->count; i++) {
        if (are_alike(header->items[i], heading)) {
            return (ssize_t)i;
        }
    }
    return -1;
}

const char *csv_cell(const csv_row *row, const char *heading) {
    ssize_t column = csv_column(row->header, heading);
    return column >= 0 ? row->cells->items[column] : "";
}

bool csv_name(const csv_row *row, const char *heading, const char **name, problem *error) {
    *name = csv_cell(row, heading);
    if (**name == '\0') {
        return BAD_INPUT(error, "the row names no %s", heading);
    }
    return (*name)[text_utf8_length(*name)] == '\0' ||
           BAD_INPUT(error, "the %s is not UTF-8 text; save the file as UTF-8", heading);
}

/* Semicolon-separated files normally use decimal commas, and tab-separated files decimal points.
 * The other mark may be a thousands separator, so this records the evidence in row->doubt. */
static void weigh_mark(const csv_row *row, const char *cell) {
    size_t whole = strspn(cell, DIGITS);
    if (whole == 0 || cell[whole] != (row->delimiter == ';' ? '.' : ',') ||
        !isdigit((unsigned char)cell[whole + 1])) {
        return;
    }
    size_t fraction = strspn(cell + whole + 1, DIGITS);
    char after = cell[whole + 1 + fraction];
    bool looks_grouped = whole <= 3 && *cell != '0' && fraction == 3;
    bool may_group = looks_grouped && after == '\0';
    row->doubt->settled |= (after == '\0' && !looks_grouped) || after == 'e' || after == 'E';
    if (may_group && row->doubt->example == NULL) {
        row->doubt->example = text_copy(cell);
        row->doubt->line = row->line;
    }
}

char *csv_as_number(const csv_row *row, const char *cell) {
    char *text = text_copy(cell);
    char *comma = strchr(text, ',');
    weigh_mark(row, cell);
    if (comma != NULL) {
        double number = 0;
        *comma = '.';
        *comma = number_parse(text, &number) ? '.' : ',';
    }
    return text;
}

double csv_number(const csv_row *row, const char *cell) {
    double value = 0;
    if (row->delimiter != ';' && number_parse(cell, &value)) {
        return value;
    }
    char *text = csv_as_number(row, cell);
    bool ok = number_parse(text, &value);
    free(text);
    return ok ? value : NAN;
}

bool csv_time(const csv_row *row, const char *heading, double *time, problem *error) {
    const char *cell = csv_cell(row, heading);
    *time = csv_number(row, cell);
    return (*time >= MIN_TIME && *time <= MAX_TIME) ||
           BAD_INPUT(error,
                     "%s is '%.80s', not a plain number from %g to %g, with no unit or thousands "
                     "separator",
                     heading, cell, MIN_TIME, MAX_TIME);
}

/* Truncation shows as a drop in the time: each lost digit divides it by ten. */
bool csv_check_last_time(const csv_row *row, double time, double earlier, problem *error) {
    bool ends_file =
        row->unterminated && csv_column(row->header, "time_ns") + 1 == (ssize_t)row->cells->count;
    return !ends_file || time > earlier / 5 ||
           BAD_INPUT(error,
                     "the file seems cut off within the time %g; if it is whole, end it with a "
                     "line break",
                     time);
}
