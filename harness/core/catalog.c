#include "core/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/palette.h"

/* Constructors fill these before main() starts. */
typedef struct registry {
    struct entry {
        const char *name;
        const void *declaration; /* a wm_suite, or the text of a preset */
        wm_builder *builder;
    } * entries;
    size_t count;
} registry;

static registry added_suites;
static registry added_presets;

static struct added_tuning {
    const char *suite;
    const char *variant;
    const wm_tuning *declaration; /* NULL once its variant has it */
    const char *declared_in;
} * added_tunings;
static size_t added_tuning_count;

static void registry_add(registry *self, const char *name, const void *declaration) {
    *APPEND(self->entries, self->count) = (struct entry){name != NULL ? name : "", declaration};
}

void wm_add_suite(const char *name, const wm_suite *declared) {
    registry_add(&added_suites, name, declared);
}

wm_builder *wm_builder_create(const char *name, const char *description) {
    wm_builder *created = builder_create(name, description);
    *APPEND(added_suites.entries, added_suites.count) =
        (struct entry){.name = created->name, .builder = created};
    return created;
}

void catalog_forget_suites(void) {
    for (size_t i = 0; i < added_suites.count; i++) {
        if (added_suites.entries[i].builder != NULL) {
            builder_free(added_suites.entries[i].builder);
        }
    }
    free(added_suites.entries);
    added_suites = (registry){0};
}

void wm_add_preset(const char *name, const char *json) {
    registry_add(&added_presets, name, json);
}

void wm_add_tuning(const char *suite_name, const char *variant, const wm_tuning *tuning,
                   const char *declared_in) {
    *APPEND(added_tunings, added_tuning_count) = (struct added_tuning){
        suite_name != NULL ? suite_name : "", variant != NULL ? variant : "", tuning, declared_in};
}

static bool attach_tuning(struct added_tuning *self, problem *error) {
    text_list ids = {0};
    wm_variant_builder **variants = NULL;
    size_t count = 0;
    for (size_t i = 0; i < added_suites.count; i++) {
        const wm_builder *each = added_suites.entries[i].builder;
        for (size_t j = 0; j < each->variant_count; j++) {
            const char *name = each->variants[j]->name;
            text_list_take(&ids, text_format("%s/%s", each->name, name != NULL ? name : ""));
            *APPEND(variants, count) = each->variants[j];
        }
    }
    char *wanted = text_format("%s/%s", self->suite, self->variant);
    size_t index = 0;
    bool ok = name_find(&ids, "variant", wanted, &index, error) || WITHIN(error, "WM_TUNING");
    if (ok && index < count) {
        builder_add_tuning(variants[index], self->declaration, self->declared_in);
        self->declaration = NULL;
    }
    free(wanted);
    free(variants);
    text_list_free(&ids);
    return ok;
}

static bool complete_builders(problem *error) {
    for (size_t i = 0; i < added_suites.count; i++) {
        struct entry *added = &added_suites.entries[i];
        if (added->builder == NULL) {
            added->builder = builder_from_struct(added->name, added->declaration);
        }
    }
    for (size_t i = 0; i < added_tuning_count; i++) {
        if (added_tunings[i].declaration != NULL && !attach_tuning(&added_tunings[i], error)) {
            return false;
        }
    }
    return true;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct entry *)a)->name, ((const struct entry *)b)->name);
}

static bool registry_sort(registry *self, const char *kind, problem *error) {
    if (self->count > 0) {
        qsort(self->entries, self->count, sizeof *self->entries, by_name);
    }
    for (size_t i = 1; i < self->count; i++) {
        if (by_name(&self->entries[i - 1], &self->entries[i]) == 0) {
            return BAD_INPUT(error, "%s %s is declared twice", kind, self->entries[i].name);
        }
    }
    return true;
}

static int first_free_color(const catalog *self, const char *variant) {
    const suite *end = self->suites + self->suite_names.count;
    size_t limit = 2;
    for (const suite *each = self->suites; each < end; each++) {
        limit += each->variant_names.count;
    }
    bool *taken = allocate(limit, sizeof *taken);
    for (const suite *each = self->suites; each < end; each++) {
        bool has_variant = text_list_find(&each->variant_names, variant) >= 0;
        for (size_t i = 0; has_variant && i < each->variant_names.count; i++) {
            if (each->colors[i] >= 0) {
                taken[each->colors[i]] = true;
            }
        }
    }
    int color = text_equal(variant, "host") ? HOST_COLOR : HOST_COLOR + 1;
    while (taken[color]) {
        color++;
    }
    free(taken);
    return color;
}

/* Assigns a variant name the first colour that is free in every suite with a variant of that
 * name. */
static void choose_color(catalog *self, const char *variant) {
    int color = first_free_color(self, variant);
    for (suite *each = self->suites; each < self->suites + self->suite_names.count; each++) {
        ssize_t index = text_list_find(&each->variant_names, variant);
        if (index >= 0) {
            each->colors[index] = color;
        }
    }
}

static void choose_colors(catalog *self) {
    suite *end = self->suites + self->suite_names.count;
    for (suite *each = self->suites; each < end; each++) {
        memset(each->colors, -1, each->variant_names.count * sizeof *each->colors);
    }
    for (suite *each = self->suites; each < end; each++) {
        for (size_t i = 0; i < each->variant_names.count; i++) {
            if (each->colors[i] < 0) {
                choose_color(self, each->variant_names.items[i]);
            }
        }
    }
}

bool catalog_load(catalog *self, problem *error) {
    *self = (catalog){.suites = allocate(added_suites.count, sizeof *self->suites),
                      .preset_texts = allocate(added_presets.count, sizeof *self->preset_texts)};
    if (!registry_sort(&added_suites, "suite", error) ||
        !registry_sort(&added_presets, "preset", error) || !complete_builders(error)) {
        return false;
    }
    for (size_t i = 0; i < added_suites.count; i++) {
        struct entry *added = &added_suites.entries[i];
        text_list_add(&self->suite_names, added->name);
        if (!suite_from_declaration(added->builder, &self->suites[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; i < added_presets.count; i++) {
        text_list_add(&self->preset_names, added_presets.entries[i].name);
        self->preset_texts[i] = added_presets.entries[i].declaration;
    }
    choose_colors(self);
    return true;
}

void catalog_free(catalog *self) {
    for (size_t i = 0; i < self->suite_names.count; i++) {
        suite_free(&self->suites[i]);
    }
    free(self->suites);
    free(self->preset_texts);
    text_list_free(&self->suite_names);
    text_list_free(&self->preset_names);
}

bool catalog_find(const catalog *self, const char *name, const suite **found, problem *error) {
    size_t index = 0;
    if (!name_find(&self->suite_names, "suite", name, &index, error)) {
        return false;
    }
    *found = &self->suites[index];
    return true;
}

suite_info suite_describe(const suite *self) {
    suite_info described = {.name = text_copy(self->name)};
    text_replace(&described.description, self->declared->description);
    for (const axis *each = self->axes; each < self->axes + self->axis_names.count; each++) {
        *APPEND(described.axes.items, described.axes.count) =
            (axis_info){text_copy(each->name), text_copy(VALUE_TYPE_NAMES[each->type]),
                        each->formerly.count > 0 ? text_copy(each->formerly.items[0]) : NULL};
    }
    for (size_t i = 0; i < self->variant_names.count; i++) {
        *APPEND(described.variants.items, described.variants.count) =
            (variant_info){text_copy(self->variant_names.items[i]), self->colors[i]};
    }
    return described;
}
