#include "tune/tuned_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/number.h"

static const char *const C_TYPES[] = {
    [VALUE_INTEGER] = "long long ", [VALUE_REAL] = "double ", [VALUE_TEXT] = "const char *"};

/* Keywords of C and C++, and the commonest macros, with a space on each side. */
static const char RESERVED[] =
    " BUFSIZ EOF NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char "
    "char16_t char32_t char8_t class co_await co_return co_yield compl complex concept const "
    "const_cast consteval constexpr constinit continue decltype default delete do double "
    "dynamic_cast else enum errno explicit export extern false float for friend goto if inline int "
    "linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private "
    "protected public register reinterpret_cast requires restrict return short signed sizeof "
    "static static_assert static_cast struct switch template this thread_local throw true try "
    "typedef typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile "
    "wchar_t while xor xor_eq ";

typedef struct variant_writer {
    FILE *stream;
    const tuned_table *table;
    const suite *owner;
    size_t variant;
    const char *symbol;
    text_list arguments; /* one for each axis */
} variant_writer;

static bool is_reserved(const char *identifier) {
    char *spaced = text_format(" %s ", identifier);
    bool found = strstr(RESERVED, spaced) != NULL;
    free(spaced);
    return found;
}

/* Adds a name to those `taken`, as an identifier that is not among them, and returns that. */
static const char *add_identifier(text_list *taken, const char *prefix, const char *name) {
    char *identifier = text_format("%s%s", prefix, name);
    for (char *at = identifier; *at != '\0'; at++) {
        *at = strchr(IDENTIFIER_CHARACTERS, *at) != NULL ? *at : '_';
    }
    while (text_list_find(taken, identifier) >= 0) {
        text_append(&identifier, "", "_");
    }
    text_list_take(taken, identifier);
    return identifier;
}

/* An octal escape has at most three digits, so a digit can follow one. */
static void put_value(FILE *stream, const char *text, value_type type) {
    if (type != VALUE_TEXT) {
        fprintf(stream, "%s%s", text, type == VALUE_REAL && strchr(text, '.') == NULL ? ".0" : "");
        return;
    }
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool is_plain = isascii(*at) && (isalnum(*at) || strchr(" _.+-", *at) != NULL);
        fprintf(stream, is_plain ? "%c" : "\\%03o", *at);
    }
    fputc('"', stream);
}

static void put_struct(const variant_writer *self) {
    const parameter_set *parameters = &self->owner->parameters[self->variant];
    fprintf(self->stream,
            "\n/* The variant %s of the suite %s. */\ntypedef struct %s_parameters {\n",
            self->owner->variant_names.items[self->variant], self->owner->name, self->symbol);
    text_list members = text_list_copy(&parameters->names);
    for (size_t i = 0; i < parameters->names.count; i++) {
        const char *name = parameters->names.items[i];
        fprintf(self->stream, "    %s%s;\n", C_TYPES[parameters->types[i]],
                is_reserved(name) ? add_identifier(&members, "", name) : name);
    }
    text_list_free(&members);
    fprintf(self->stream, "} %s_parameters;\n\n", self->symbol);
}

static void put_arguments(const variant_writer *self, const char *before, const char *after) {
    for (size_t i = 0; i < self->arguments.count; i++) {
        fprintf(self->stream, "%s%s%s%s", before, C_TYPES[self->owner->axes[i].type],
                self->arguments.items[i], after);
    }
}

static void put_row(const variant_writer *self, const tuned_entry *entry) {
    fputs("        {", self->stream);
    put_value(self->stream, entry->gpu != NULL ? entry->gpu : "", VALUE_TEXT);
    for (size_t i = 0; i < entry->shape.count; i++) {
        fputs(", ", self->stream);
        put_value(self->stream, entry->shape.items[i], self->owner->axes[i].type);
    }
    const parameter_set *parameters = &self->owner->parameters[self->variant];
    for (size_t i = 0; i < parameters->names.count; i++) {
        fputs(i == 0 ? ", {" : ", ", self->stream);
        put_value(self->stream, configuration_value(parameters, &entry->chosen, i),
                  parameters->types[i]);
    }
    fputs("}},\n", self->stream);
}

static void put_rows(const variant_writer *self) {
    fputs("    static const struct {\n        const char *gpu;\n", self->stream);
    put_arguments(self, "        ", ";\n");
    fprintf(self->stream, "        %s_parameters parameters;\n    } rows[] = {\n", self->symbol);
    for (size_t i = 0; i < self->table->count; i++) {
        const tuned_entry *entry = &self->table->entries[i];
        if (entry->suite == self->owner && entry->variant == self->variant) {
            put_row(self, entry);
        }
    }
    fputs("    };\n", self->stream);
}

static void put_axis_test(const variant_writer *self, size_t axis_index) {
    const char *name = self->arguments.items[axis_index];
    if (self->owner->axes[axis_index].type == VALUE_TEXT) {
        fprintf(self->stream, "        holds = holds && strcmp(rows[i].%s, %s) == 0;\n", name,
                name);
    } else if (axis_must_match(self->owner, self->variant, axis_index)) {
        fprintf(self->stream, "        holds = holds && rows[i].%s == %s;\n", name, name);
    } else {
        fprintf(self->stream,
                "        distance *= warpmark_ratio_between((double)rows[i].%s, (double)%s);\n",
                name, name);
    }
}

static void put_function(const variant_writer *self) {
    fprintf(self->stream, "static inline const %s_parameters *\n%s_pick(const char *gpu",
            self->symbol, self->symbol);
    put_arguments(self, ", ", "");
    fputs(") {\n", self->stream);
    put_rows(self);
    fprintf(self->stream,
            "    const %s_parameters *best = NULL;\n"
            "    double best_distance = 0;\n"
            "    int best_is_own = 0;\n"
            "    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {\n"
            "        int is_own = gpu != NULL && strcmp(rows[i].gpu, gpu) == 0;\n"
            "        int holds = 1;\n"
            "        double distance = 1;\n",
            self->symbol);
    for (size_t i = 0; i < self->arguments.count; i++) {
        put_axis_test(self, i);
    }
    fputs("        if (holds && (best == NULL || is_own > best_is_own ||\n"
          "                      (is_own == best_is_own && distance < best_distance))) {\n"
          "            best = &rows[i].parameters;\n"
          "            best_distance = distance;\n"
          "            best_is_own = is_own;\n"
          "        }\n"
          "    }\n"
          "    return best;\n"
          "}\n",
          self->stream);
}

static bool is_first_of_variant(const tuned_table *table, const tuned_entry *entry) {
    const tuned_entry *first = table->entries;
    while (first->suite != entry->suite || first->variant != entry->variant) {
        first++;
    }
    return first == entry;
}

static void put_variant(FILE *stream, const tuned_table *table, const tuned_entry *first,
                        text_list *symbols) {
    const suite *owner = first->suite;
    char *name = text_format("%s_%s", owner->name, owner->variant_names.items[first->variant]);
    variant_writer self = {stream, table, owner, first->variant,
                           add_identifier(symbols, "tuned_", name)};
    for (size_t i = 0; i < owner->axis_names.count; i++) {
        add_identifier(&self.arguments, "axis_", owner->axis_names.items[i]);
    }
    put_struct(&self);
    put_function(&self);
    text_list_free(&self.arguments);
    free(name);
}

static const char INTRODUCTION[] =
    "/* Written by `warpmark tune`.\n"
    " *\n"
    " * Each _pick function takes the name in cudaDeviceProp, or NULL, and the suite's axes. It\n"
    " * gives the configuration of the nearest tuned shape on that GPU, or else on another. Text\n"
    " * axes, and those that a constraint names, must be equal: if they never are, it gives NULL. "
    "*/\n";

/* Several such headers may be included together. */
static const char RATIO_FUNCTION[] =
    "#include <stddef.h>\n"
    "#include <string.h>\n\n"
    "#ifndef WARPMARK_RATIO_BETWEEN\n"
    "#define WARPMARK_RATIO_BETWEEN\n"
    "static inline double warpmark_ratio_between(double a, double b) {\n"
    "    double size_a = a < 0 ? -a : a;\n"
    "    double size_b = b < 0 ? -b : b;\n"
    "    return 1 + (a < b ? b - a : a - b) / (1 + (size_a < size_b ? size_a : size_b));\n"
    "}\n"
    "#endif\n";

/* Two headers that differ must not hide each other. */
static label guard_of(const tuned_table *table) {
    uint64_t key = 0;
    for (const tuned_entry *each = table->entries; each < table->entries + table->count; each++) {
        char *text = configuration_text(&each->suite->parameters[each->variant], &each->chosen);
        char *shape = text_list_join(&each->shape, "/");
        text_append(&text, " ", "%s/%s/%s %s", each->suite->name,
                    each->suite->variant_names.items[each->variant], shape,
                    each->gpu != NULL ? each->gpu : "");
        key = hash_text(key, text);
        free(shape);
        free(text);
    }
    return hash_label(key);
}

void tuned_header_print(FILE *stream, const tuned_table *table) {
    label guard = guard_of(table);
    fprintf(stream, "%s#ifndef WARPMARK_TUNED_%s\n#define WARPMARK_TUNED_%s\n\n%s", INTRODUCTION,
            guard.text, guard.text, RATIO_FUNCTION);
    text_list symbols = {0};
    for (const tuned_entry *each = table->entries; each < table->entries + table->count; each++) {
        if (is_first_of_variant(table, each)) {
            put_variant(stream, table, each, &symbols);
        }
    }
    text_list_free(&symbols);
    fputs("\n#endif\n", stream);
}
