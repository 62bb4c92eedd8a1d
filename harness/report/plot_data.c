#include "report/plot_data.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

#include "support/memory.h"
#include "support/text.h"

/* Octal escapes hide backquotes and macros. Digits are escaped too, lest they lengthen one. */
static void put_string(FILE *data, const char *text, bool is_format) {
    fputc('"', data);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        if (*at >= 0x80 || isalpha(*at) || *at == ' ') {
            fputc(*at, data);
        } else if (iscntrl(*at)) {
            fputc(' ', data);
        } else {
            fprintf(data, *at == '%' && is_format ? "\\%03o\\045" : "\\%03o", *at);
        }
    }
    fputs("\"\n", data);
}

void plot_text(FILE *data, const char *variable, const char *text) {
    fprintf(data, "%s = ", variable);
    put_string(data, text, false);
}

void plot_array(FILE *data, const char *array, size_t count) {
    fprintf(data, "array %s[%zu]\n", array, count);
}

void plot_text_at(FILE *data, const char *array, size_t index, const char *text) {
    fprintf(data, "%s[%zu] = ", array, index + 1);
    put_string(data, text, false);
}

void plot_number_at(FILE *data, const char *array, size_t index, double value) {
    fprintf(data, "%s[%zu] = %.10g\n", array, index + 1, value);
}

void plot_tics(FILE *data, const char *axis, size_t count) {
    fprintf(data, "array %s_at[%zu]\narray %s_text[%zu]\n", axis, count, axis, count);
}

void plot_tic(FILE *data, const char *axis, size_t index, double position, const char *text) {
    fprintf(data, "%s_at[%zu] = %.10g; %s_text[%zu] = ", axis, index + 1, position, axis,
            index + 1);
    put_string(data, text, true);
}

void extent_add(extent *self, double value) {
    if (value > 0 && isfinite(value)) {
        self->low = self->low > 0 ? fmin(self->low, value) : value;
        self->high = fmax(self->high, value);
    }
}

/* Which of the round numbers get a tic: more of them on a shorter axis. */
static bool deserves_tic(double multiple, double decades) {
    return multiple == 1 || decades < 1 || (decades < 3.2 && (multiple == 2 || multiple == 5));
}

void plot_log_axis(FILE *data, const char *axis, extent values, label (*spell)(double)) {
    static const double MULTIPLES[] = {1, 1.2, 1.5, 2, 3, 4, 5, 6, 8};
    double margin = fmax(1.25, pow(values.high / values.low, 0.04));
    double low = values.low / margin;
    double high = values.high * margin;
    fprintf(data, "%s_low = %.6e\n%s_high = %.6e\n", axis, low, axis, high);
    double *positions = NULL;
    size_t count = 0;
    for (int power = (int)floor(log10(values.low)) - 1; power <= log10(values.high) + 1; power++) {
        for (size_t i = 0; i < LENGTH(MULTIPLES); i++) {
            double position = MULTIPLES[i] * pow(10, power);
            if (position >= low && position <= high &&
                deserves_tic(MULTIPLES[i], log10(high / low))) {
                *APPEND(positions, count) = position;
            }
        }
    }
    plot_tics(data, axis, count);
    for (size_t i = 0; i < count; i++) {
        plot_tic(data, axis, i, positions[i], spell(positions[i]).text);
    }
    free(positions);
}

/* Drops the zeros that three significant digits leave after a round number. */
static label shorten(label spelled, const char *suffix) {
    char *unit = NULL;
    double number = strtod(spelled.text, &unit);
    label result;
    snprintf(result.text, sizeof result.text, "%g%s%s", number, unit, suffix);
    return result;
}

label tic_as_time(double nanoseconds) {
    return shorten(time_label(nanoseconds), "");
}

label tic_as_number(double value) {
    return shorten(number_label(value), "");
}

label tic_as_ratio(double value) {
    return shorten(number_label(value), "x");
}
