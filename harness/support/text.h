/* Strings and lists of strings. The caller frees every `char *` that is returned. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "support/problem.h"

char *text_copy(const char *text);
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *text_format_list(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

/* Declares `text`, and sets it to the result of formatting the arguments that follow the parameter
 * `format`. */
#define FORMAT_ARGUMENTS(text, format)                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    char *text = text_format_list(format, arguments);                                              \
    va_end(arguments)

/* Frees *text, and puts a copy of `value`, which may be NULL, in its place. */
void text_replace(char **text, const char *value);

/* Appends to *text, with `separator` in between. If *text is NULL, the separator is omitted. */
void text_append(char **text, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Either may be NULL. */
bool text_equal(const char *a, const char *b);
bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

/* Cuts white space from both ends, in place, and returns the new start. */
char *text_trim(char *text);

#define GLOB_CHARACTERS "*?[\\"
#define REGEX_CHARACTERS "\\^$.|?*+()[{"

/* With a backslash before each of the `special` characters. */
char *text_escape(const char *text, const char *special);

/* The text as one shell word, quoted if necessary. */
char *text_for_shell(const char *text);

/* Demangles a C++ symbol. Any other text is returned unchanged. */
char *text_demangled(const char *symbol);
char *text_demangled_type(const char *type);

/* The length in bytes of the longest prefix that is valid UTF-8. */
size_t text_utf8_length(const char *text);

/* With U+FFFD for each byte that is not UTF-8. */
char *text_as_utf8(const char *text);

/* Replaces control characters, which a terminal would act on, with spaces, and bytes that are not
 * UTF-8 with question marks. */
char *text_printable(const char *text);

/* The same, and also cuts out the middle of a long text. */
char *text_shortened(const char *text);

/* The number of characters, not bytes, in UTF-8 text. */
size_t text_width(const char *text);

/* Owns its strings. A zeroed struct is an empty list. */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

text_list text_list_copy(const text_list *list);
void text_list_add(text_list *list, const char *text);
void text_list_take(text_list *list, char *text);
void text_list_add_all(text_list *list, const text_list *others);
void text_list_add_words(text_list *list, const char *const *words); /* `words` ends with NULL */
void text_list_add_once(text_list *list, const char *text);
ssize_t text_list_find(const text_list *list, const char *text);
void text_list_free(text_list *list);
char *text_list_join(const text_list *list, const char *separator);

/* Splits at each of the separators and trims the pieces. Empty pieces are kept. */
text_list text_split(const char *text, const char *separators);

/* The position of `name`, or else of the most similar one, in a list that is not empty. */
size_t name_nearest(const text_list *names, const char *name);

/* Finds `name`, or reports "unknown KIND 'name'" with the nearest valid name and the others. */
bool name_find(const text_list *names, const char *kind, const char *name, size_t *index,
               problem *error);

/* The same for a fixed list that ends with NULL. */
bool name_find_in(const char *const *names, const char *kind, const char *name, size_t *index,
                  problem *error);

#endif
