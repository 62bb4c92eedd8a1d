#include "results/kernel_name.h"

#include <ctype.h>
#include <string.h>

#include "support/text.h"

static const char ANONYMOUS[] = "(anonymous namespace)::";

char *kernel_plain_name(const char *name) {
    char *plain = text_copy(name);
    char *end = plain;
    int depth = 0;
    for (const char *at = name; *at != '\0'; at++) {
        if (text_starts_with(at, ANONYMOUS)) {
            at += strlen(ANONYMOUS) - 1;
        } else if (*at == '(' && depth <= 0) {
            break;
        } else if (*at == ' ' && depth <= 0) {
            end = plain;
        } else if (text_starts_with(at, "::") && (end == plain || end[-1] != '>')) {
            while (end > plain && (isalnum((unsigned char)end[-1]) || end[-1] == '_')) {
                end--;
            }
            at++;
        } else if (!text_starts_with(at, " >")) {
            depth += (*at == '<') - (*at == '>');
            *end++ = *at;
            if (text_starts_with(at, "::")) {
                *end++ = *++at;
            }
        }
    }
    *end = '\0';
    return plain;
}

char *kernel_short_name(const char *name) {
    char *plain = kernel_plain_name(name);
    *strchrnul(plain, '<') = '\0';
    return plain;
}

bool kernel_is_of_toolkit(const char *name) {
    name += text_starts_with(name, "void ") ? strlen("void ") : 0;
    return text_starts_with(name, "cub::") || text_starts_with(name, "thrust::");
}
