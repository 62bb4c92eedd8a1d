#include "tune/kernel_source.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "driver/program.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/name_index.h"
#include "support/text_file.h"
#include "tune/cubin_cache.h"

/* The real path of the first folder's file of that name, or NULL. The caller frees it. */
static char *find_in(const text_list *folders, const char *name) {
    char *found = *name == '/' ? realpath(name, NULL) : NULL;
    for (size_t i = 0; *name != '/' && found == NULL && i < folders->count; i++) {
        char *path = text_format("%s/%s", folders->items[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    return found;
}

static bool read_file(const wm_source *declared, kernel_source *self, problem *error) {
    text_list folders = {0};
    const char *program = NULL;
    if (this_program->find_file(&program, error)) {
        text_list_take(&folders, file_folder(program));
    }
    text_list_take(&folders, file_folder(declared->declared_in ? declared->declared_in : "."));
    self->name = find_in(&folders, declared->file);
    char *places = text_list_join(&folders, " or in ");
    bool ok = self->name != NULL ? file_read(self->name, &self->text, error)
              : *declared->file == '/'
                  ? BAD_INPUT(error, "there is no source %s", declared->file)
                  : BAD_INPUT(error, "there is no source %s in %s", declared->file, places);
    free(places);
    text_list_free(&folders);
    return ok;
}

/* ---- What the result depends on ---------------------------------------------------------- */

/* The values of an option that NVRTC spells -I VALUE, -IVALUE, -I=VALUE or --long=VALUE. */
static text_list option_values(const text_list *options, const char *brief, const char *whole) {
    text_list values = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *word = options->items[i];
        const char *rest = text_starts_with(word, whole)   ? word + strlen(whole)
                           : text_starts_with(word, brief) ? word + strlen(brief)
                                                           : NULL;
        if (rest != NULL && (*rest != '\0' || i + 1 < options->count)) {
            text_list_add(&values, *rest == '\0' ? options->items[i + 1] : rest + (*rest == '='));
        }
    }
    return values;
}

static void add_header(name_index *headers, const text_list *folders, const char *name) {
    char *path = find_in(folders, name);
    if (path != NULL) {
        name_index_add(headers, path);
    }
    free(path);
}

/* Follows every #include with a literal name, whatever #if or comment it is in. */
static void add_headers_of(name_index *headers, const text_list *folders, const char *path,
                           const char *text) {
    text_list own_folder = {0};
    text_list_take(&own_folder, file_folder(path));
    for (const char *at = text; (at = strchr(at, '#')) != NULL;) {
        at += 1 + strspn(at + 1, " \t");
        if (text_starts_with(at, "include")) {
            at += strcspn(at, "\"<\n");
            char *name = must_have(strndup(at + (*at != '\0'), PATH_MAX));
            name[strcspn(name, "\">\n")] = '\0';
            add_header(headers, &own_folder, name);
            add_header(headers, folders, name);
            free(name);
        }
    }
    text_list_free(&own_folder);
}

static uint64_t checksum_with_headers(const kernel_source *self) {
    text_list folders = option_values(&self->options, "-I", "--include-path");
    text_list forced = option_values(&self->options, "-include", "--pre-include");
    text_list_add(&folders, ".");
    name_index headers = {0};
    for (size_t i = 0; i < forced.count; i++) {
        add_header(&headers, &folders, forced.items[i]);
    }
    add_headers_of(&headers, &folders, self->name, self->text);
    uint64_t checksum = hash_text(0, self->text);
    for (size_t i = 0; i < headers.names.count; i++) {
        char *text = NULL;
        if (file_read(headers.names.items[i], &text, &(problem){0})) {
            add_headers_of(&headers, &folders, headers.names.items[i], text);
            free(text);
        }
        checksum = hash_at(checksum, file_checksum(headers.names.items[i]));
    }
    name_index_free(&headers);
    text_list_free(&forced);
    text_list_free(&folders);
    return checksum;
}

bool kernel_source_read(const wm_source *declared, kernel_source *result, problem *error) {
    *result = (kernel_source){0};
    if (declared->file == NULL) {
        *result = (kernel_source){text_copy("source.cu"), text_copy(declared->text)};
    } else if (!read_file(declared, result, error)) {
        return false;
    }
    const char *options = declared->options != NULL ? declared->options : "";
    text_list words = text_split(options, " \t\n");
    for (size_t i = 0; i < words.count; i++) {
        if (*words.items[i] != '\0') {
            text_list_add(&result->options, words.items[i]);
        }
    }
    text_list_free(&words);
    if (declared->file != NULL) {
        char *folder = file_folder(result->name);
        text_list_take(&result->options, text_format("--include-path=%s", folder));
        free(folder);
    }
    result->checksum = hash_text(checksum_with_headers(result), options);
    return true;
}

void kernel_source_free(kernel_source *self) {
    free(self->name);
    free(self->text);
    text_list_free(&self->options);
    *self = (kernel_source){0};
}

/* ---- Compiling --------------------------------------------------------------------------- */

/* A real value keeps its point, or the macro's type would change from one value to the next. */
static text_list options_of(const compilation *self) {
    text_list options = {0};
    text_list named = option_values(&self->source->options, "-arch", "--gpu-architecture");
    if (named.count == 0) {
        text_list_take(&options, text_format("--gpu-architecture=sm_%d", self->architecture));
    }
    text_list_free(&named);
    const parameter_set *parameters = self->parameters;
    for (size_t i = 0; i < parameters->names.count; i++) {
        const char *value = configuration_value(parameters, &self->chosen, i);
        bool lacks_point = parameters->types[i] == VALUE_REAL && strchr(value, '.') == NULL;
        text_list_take(&options, text_format("-D%s=%s%s", parameters->names.items[i], value,
                                             lacks_point ? ".0" : ""));
    }
    return options;
}

static uint64_t key_of(const compilation *self) {
    uint64_t key = hash_at(self->source->checksum, nvrtc_identity());
    text_list options = options_of(self);
    for (size_t i = 0; i < options.count; i++) {
        key = hash_text(hash_at(key, 0), options.items[i]);
    }
    text_list_free(&options);
    return key;
}

bool compilation_is_cached(const compilation *self) {
    cubin_image found;
    bool is_cached = cubin_cache_get(key_of(self), &found);
    free(found.data);
    return is_cached;
}

bool compilation_run(const compilation *self, cubin_image *result, problem *error) {
    if (!nvrtc_load(error)) {
        return false;
    }
    uint64_t key = key_of(self);
    if (cubin_cache_get(key, result)) {
        return true;
    }
    text_list options = options_of(self);
    text_list_add_all(&options, &self->source->options);
    bool ok = nvrtc_compile(self->source->name, self->source->text, &options, result, error);
    if (ok) {
        cubin_cache_put(key, result, &(problem){0});
    }
    text_list_free(&options);
    return ok;
}
