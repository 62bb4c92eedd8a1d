/* Numbers as text: strict parsing, one canonical spelling for files and ids, and units for
 * display. */
#ifndef SUPPORT_NUMBER_H
#define SUPPORT_NUMBER_H

#include <locale.h>
#include <stdbool.h>
#include <stdint.h>

/* The times that a file may hold, in its own unit. Ratios of them stay finite. */
#define MIN_TIME 1e-15
#define MAX_TIME 1e18

/* A short string returned by value, so that it can be used inside a call: printf("%s",
 * f(x).text). */
typedef struct label {
    char text[48];
} label;

/* Makes this thread read and write numbers in the C locale, whatever the program has set or sets
 * later. Returns the thread's earlier locale, for uselocale. */
locale_t use_c_locale(void);

/* The whole text must be a finite decimal number, or a power such as 2^20. */
bool number_parse(const char *text, double *value);

/* The same with a decimal point or a decimal comma. NaN if the text is no number. */
double number_with_either_mark(const char *text);

/* Like number_parse, for an integer, which may be written 1e6 or 2^20. */
bool integer_parse(const char *text, int64_t *value);

/* Plain decimal with no exponent, in the fewest digits that read back the same. Caller frees. */
char *number_spell(double value);

/* Keeps integers exact, and rounds other values to seven digits, which is more than a timer
 * resolves. */
double number_as_measured(double value);

/* Three significant digits: "0.0123", "12.3", "1230". */
label number_label(double value);

/* Such as "12", "48000" and "1.25 million". */
label count_label(double count);

label time_label(double nanoseconds);
label bytes_label(double bytes);

/* Sixteen hexadecimal digits. */
label hash_label(uint64_t hash);

/* A ratio of 1.052 is "+5.2%". NaN gives an empty text. */
label change_label(double ratio);

/* With a decimal prefix: rate_label(3e12, "B/s") is "3.00 TB/s". */
label rate_label(double value, const char *unit);

#endif
