#include "support/text.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

char *text_copy(const char *text) {
    return must_have(strdup(text));
}

char *text_format_list(const char *format, va_list arguments) {
    char *text = NULL;
    return must_have(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...) {
    FORMAT_ARGUMENTS(text, format);
    return text;
}

void text_replace(char **text, const char *value) {
    char *copy = value != NULL ? text_copy(value) : NULL;
    free(*text);
    *text = copy;
}

void text_append(char **text, const char *separator, const char *format, ...) {
    FORMAT_ARGUMENTS(addition, format);
    if (*text == NULL) {
        *text = addition;
        return;
    }
    char *whole = text_format("%s%s%s", *text, separator, addition);
    free(addition);
    free(*text);
    *text = whole;
}

bool text_equal(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text);
    return length >= strlen(suffix) && strcmp(text + length - strlen(suffix), suffix) == 0;
}

static bool is_no_break_space(const char *text) {
    return text[0] == '\xC2' && text[1] == '\xA0';
}

char *text_trim(char *text) {
    while (isspace((unsigned char)*text) || is_no_break_space(text)) {
        text += 1 + is_no_break_space(text);
    }
    char *end = text + strlen(text);
    while (end > text &&
           (isspace((unsigned char)end[-1]) || (end > text + 1 && is_no_break_space(end - 2)))) {
        end -= isspace((unsigned char)end[-1]) ? 1 : 2;
    }
    *end = '\0';
    return text;
}

char *text_escape(const char *text, const char *special) {
    char *escaped = allocate(2 * strlen(text) + 1, 1);
    for (char *end = escaped; *text != '\0'; *end++ = *text++) {
        end = stpcpy(end, strchr(special, *text) != NULL ? "\\" : "");
    }
    return escaped;
}

char *text_for_shell(const char *text) {
    bool plain = *text != '\0';
    char *quoted = allocate(4 * strlen(text) + 3, 1);
    char *end = stpcpy(quoted, "'");
    for (const char *at = text; *at != '\0'; at++) {
        plain &= isalnum((unsigned char)*at) || strchr("_-+./=,:", *at) != NULL;
        end = stpcpy(end, *at == '\'' ? "'\\'" : "");
        *end++ = *at;
    }
    *end = '\'';
    if (plain) {
        text_replace(&quoted, text);
    }
    return quoted;
}

/* From the C++ runtime, whose header cannot be included from C. */
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle");

char *text_demangled_type(const char *type) {
    char *name = demangle(type, NULL, NULL, NULL);
    return name != NULL ? name : text_copy(type);
}

char *text_demangled(const char *symbol) {
    return text_starts_with(symbol, "_Z") ? text_demangled_type(symbol) : text_copy(symbol);
}

/* The length in bytes of the character at `at`, or 0 if there is none. glibc also decodes values
 * beyond Unicode's range. */
static size_t character_length(iconv_t decoder, const char *at) {
    wchar_t decoded = 0;
    char *rest = (char *)at;
    size_t left = strnlen(at, 4);
    iconv(decoder, &rest, &left, &(char *){(char *)&decoded}, &(size_t){sizeof decoded});
    return decoded <= 0x10FFFF ? (size_t)(rest - at) : 0;
}

size_t text_utf8_length(const char *text) {
    const char *rest = text;
    while (*rest != '\0' && isascii(*rest)) {
        rest++;
    }
    if (*rest == '\0') {
        return (size_t)(rest - text);
    }
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    for (size_t length = 1; *rest != '\0' && length > 0; rest += length) {
        length = isascii(*rest) ? 1 : character_length(decoder, rest);
    }
    iconv_close(decoder);
    return (size_t)(rest - text);
}

char *text_as_utf8(const char *text) {
    static const char REPLACEMENT[] = "\xEF\xBF\xBD";
    char *valid = allocate(strlen(text) + 1, strlen(REPLACEMENT));
    for (char *end = valid; *text != '\0';) {
        size_t length = text_utf8_length(text);
        end = length > 0 ? mempcpy(end, text, length) : stpcpy(end, REPLACEMENT);
        text += length > 0 ? length : 1;
    }
    return valid;
}

char *text_printable(const char *text) {
    char *copy = text_copy(text);
    for (char *at = copy + text_utf8_length(copy); *at != '\0'; at += text_utf8_length(at)) {
        *at = '?';
    }
    for (char *at = copy; *at != '\0'; at++) {
        *at = iscntrl((unsigned char)*at) ? (char)' ' : *at;
    }
    return copy;
}

char *text_shortened(const char *text) {
    enum { HEAD = 36, TAIL = 44 };
    size_t length = strlen(text);
    char *cut = length > HEAD + TAIL + 3
                    ? text_format("%.*s...%s", HEAD, text, text + length - TAIL)
                    : text_copy(text);
    char *printable = text_printable(cut);
    free(cut);
    return printable;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (; *text != '\0'; text++) {
        width += ((unsigned char)*text & 0xC0) != 0x80;
    }
    return width;
}

void text_list_take(text_list *list, char *text) {
    *APPEND(list->items, list->count) = text;
}

void text_list_add(text_list *list, const char *text) {
    text_list_take(list, text_copy(text));
}

void text_list_add_all(text_list *list, const text_list *others) {
    for (size_t i = 0; i < others->count; i++) {
        text_list_add(list, others->items[i]);
    }
}

text_list text_list_copy(const text_list *list) {
    text_list copy = {0};
    text_list_add_all(&copy, list);
    return copy;
}

void text_list_add_words(text_list *list, const char *const *words) {
    for (; *words != NULL; words++) {
        text_list_add(list, *words);
    }
}

void text_list_add_once(text_list *list, const char *text) {
    if (text_list_find(list, text) < 0) {
        text_list_add(list, text);
    }
}

ssize_t text_list_find(const text_list *list, const char *text) {
    for (size_t i = 0; i < list->count; i++) {
        if (text_equal(list->items[i], text)) {
            return (ssize_t)i;
        }
    }
    return -1;
}

void text_list_free(text_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i]);
    }
    free(list->items);
    *list = (text_list){0};
}

char *text_list_join(const text_list *list, const char *separator) {
    char *joined = NULL;
    for (size_t i = 0; i < list->count; i++) {
        text_append(&joined, separator, "%s", list->items[i]);
    }
    return joined != NULL ? joined : text_copy("");
}

text_list text_split(const char *text, const char *separators) {
    text_list pieces = {0};
    char *copy = text_copy(text);
    char *rest = copy;
    while (rest != NULL) {
        text_list_add(&pieces, text_trim(strsep(&rest, separators)));
    }
    free(copy);
    return pieces;
}

/* Case-insensitive Levenshtein distance. */
static size_t edit_distance(const char *a, const char *b) {
    size_t length = strlen(b);
    size_t *row = allocate(length + 1, sizeof *row);
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *a != '\0'; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            bool differ = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t replace = diagonal + differ;
            size_t insert = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < insert ? replace : insert;
        }
    }
    size_t distance = row[length];
    free(row);
    return distance;
}

size_t name_nearest(const text_list *names, const char *name) {
    ssize_t same = text_list_find(names, name);
    size_t nearest = same >= 0 ? (size_t)same : 0;
    size_t min = SIZE_MAX;
    for (size_t i = 0; same < 0 && i < names->count; i++) {
        const char *candidate = names->items[i];
        size_t distance = text_starts_with(candidate, name) ? 0 : edit_distance(name, candidate);
        if (distance < min) {
            min = distance;
            nearest = i;
        }
    }
    return nearest;
}

bool name_find(const text_list *names, const char *kind, const char *name, size_t *index,
               problem *error) {
    ssize_t found = text_list_find(names, name);
    if (found >= 0) {
        *index = (size_t)found;
        return true;
    }
    if (names->count == 0) {
        return BAD_INPUT(error, "unknown %s '%.200s'; there are none", kind, name);
    }
    char *all = text_list_join(names, ", ");
    problem_set(error, EXIT_BAD_INPUT, "unknown %s '%.200s'; the nearest is '%s' (of: %s)", kind,
                name, names->items[name_nearest(names, name)], all);
    free(all);
    return false;
}

bool name_find_in(const char *const *names, const char *kind, const char *name, size_t *index,
                  problem *error) {
    text_list list = {.items = (char **)names};
    while (names[list.count] != NULL) {
        list.count++;
    }
    return name_find(&list, kind, name, index, error);
}
