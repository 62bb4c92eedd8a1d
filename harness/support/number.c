#include "support/number.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/text.h"

locale_t use_c_locale(void) {
    /* For "C", glibc returns a static object, so there is nothing to free. */
    return uselocale(must_have(newlocale(LC_ALL_MASK, "C", NULL)));
}

/* Reads a decimal number at the start of the text. Unlike strtod, it rejects hexadecimal, NaN and
 * leading spaces. */
static bool read_decimal(const char *text, const char **rest, long double *value) {
    char *end = NULL;
    errno = 0;
    *value = strtold(text, &end);
    *rest = end;
    return end != text && errno == 0 && (size_t)(end - text) <= strspn(text, "0123456789+-.eE");
}

/* A long double holds every 64-bit integer exactly. */
static bool read_number(const char *text, long double *value) {
    const char *rest = NULL;
    if (!read_decimal(text, &rest, value)) {
        return false;
    }
    if (*rest == '^') {
        long double exponent = 0;
        if (!read_decimal(rest + 1, &rest, &exponent)) {
            return false;
        }
        *value = copysignl(powl(fabsl(*value), exponent), *value);
    }
    return *rest == '\0';
}

/* Most numbers in a file are short and plain. Their digits and their power of ten are both exact,
 * so one division gives the nearest double. */
static bool read_plain(const char *text, double *value) {
    enum { EXACT_DIGITS = 15 };
    double digits = 0;
    double scale = 0;
    const char *at = text;
    for (; at - text < EXACT_DIGITS; at++) {
        if (*at >= '0' && *at <= '9') {
            digits = 10 * digits + (*at - '0');
            scale *= 10;
        } else if (*at == '.' && scale == 0 && at > text) {
            scale = 1;
        } else {
            break;
        }
    }
    *value = scale > 0 ? digits / scale : digits;
    return at > text && *at == '\0';
}

bool number_parse(const char *text, double *value) {
    if (read_plain(text, value)) {
        return true;
    }
    long double wide = 0;
    if (!read_number(text, &wide)) {
        return false;
    }
    /* Rounding twice, by way of long double, could miss the nearest double. */
    *value = strchr(text, '^') != NULL ? (double)wide : strtod(text, NULL);
    return isfinite(*value);
}

double number_with_either_mark(const char *text) {
    char *copy = text_copy(text);
    char *comma = strchr(copy, ',');
    if (comma != NULL) {
        *comma = '.';
    }
    double number = 0;
    bool is_number = number_parse(copy, &number);
    free(copy);
    return is_number ? number : NAN;
}

bool integer_parse(const char *text, int64_t *value) {
    double plain = 0;
    if (read_plain(text, &plain)) {
        *value = (int64_t)plain;
        return (double)*value == plain;
    }
    long double wide = 0;
    if (!read_number(text, &wide) || wide != floorl(wide) || !(fabsl(wide) < 0x1p63L)) {
        return false;
    }
    *value = (int64_t)wide;
    return true;
}

char *number_spell(double value) {
    if (value == 0) {
        return text_copy("0");
    }
    char scientific[32];
    int decimals = -1;
    do {
        decimals++;
        snprintf(scientific, sizeof scientific, "%.*e", decimals, value);
    } while (decimals < 16 && strtod(scientific, NULL) != value);
    decimals -= (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    return text_format("%.*f", decimals > 0 ? decimals : 0, value);
}

double number_as_measured(double value) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", value);
    return value == floor(value) ? value : strtod(digits, NULL);
}

static label three_digits(double value, const char *prefix, const char *unit) {
    label result;
    double magnitude = fabs(value);
    /* The factor makes 9.996 count as the 10.0 that it is printed as. */
    int decimals = magnitude > 0 ? 2 - (int)floor(log10(magnitude / 0.9995)) : 0;
    snprintf(result.text, sizeof result.text, "%.*f%s%s%s", decimals > 0 ? decimals : 0, value,
             *unit != '\0' ? " " : "", prefix, unit);
    return result;
}

label number_label(double value) {
    return three_digits(value, "", "");
}

static size_t scale_down(double *value, double step, size_t max) {
    size_t steps = 0;
    for (; steps < max && *value >= step - 0.5; steps++) {
        *value /= step;
    }
    return steps;
}

label count_label(double count) {
    label result;
    if (count < 1e6) {
        snprintf(result.text, sizeof result.text, "%.0f", count);
    } else {
        snprintf(result.text, sizeof result.text, "%.30s %s",
                 number_label(count / (count < 1e9 ? 1e6 : 1e9)).text,
                 count < 1e9 ? "million" : "billion");
    }
    return result;
}

label time_label(double nanoseconds) {
    static const char *const prefixes[] = {"n", "µ", "m", ""};
    size_t steps = scale_down(&nanoseconds, 1000, LENGTH(prefixes) - 1);
    return three_digits(nanoseconds, prefixes[steps], "s");
}

label hash_label(uint64_t hash) {
    label result;
    snprintf(result.text, sizeof result.text, "%016llx", (unsigned long long)hash);
    return result;
}

label change_label(double ratio) {
    label result = {""};
    if (isfinite(ratio)) {
        double percent = 100 * (ratio - 1);
        snprintf(result.text, sizeof result.text, ratio < 100 ? "%+.1f%%" : "%+.3g%%",
                 fabs(percent) < 0.05 ? 0 : percent);
    }
    return result;
}

label bytes_label(double bytes) {
    static const char *const prefixes[] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    size_t steps = scale_down(&bytes, 1024, LENGTH(prefixes) - 1);
    if (steps == 0) {
        label result;
        snprintf(result.text, sizeof result.text, "%.0f B", bytes);
        return result;
    }
    return three_digits(bytes, prefixes[steps], "B");
}

label rate_label(double value, const char *unit) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T", "P"};
    size_t steps = scale_down(&value, 1000, LENGTH(prefixes) - 1);
    return three_digits(value, prefixes[steps], unit);
}
