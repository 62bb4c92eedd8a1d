#include "tune/tuned_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/plan.h"
#include "core/point_space.h"
#include "support/memory.h"
#include "support/name_index.h"

enum { TUNED_FORMAT_VERSION = 1 };

/* ---- Writing ----------------------------------------------------------------------------- */

cJSON *tuned_json_create(void) {
    cJSON *table = must_have(cJSON_CreateObject());
    json_set_number(table, "format_version", TUNED_FORMAT_VERSION);
    json_set(table, "tuned", must_have(cJSON_CreateArray()));
    return table;
}

void tuned_json_remove(cJSON *table, const char *id, const char *gpu) {
    cJSON *entries = json_get(table, "tuned");
    cJSON *entry = entries->child;
    while (entry != NULL && !(text_equal(json_text(entry, "case"), id) &&
                              text_equal(json_text(entry, "gpu"), gpu))) {
        entry = entry->next;
    }
    cJSON_Delete(cJSON_DetachItemViaPointer(entries, entry));
}

void tuned_json_merge(cJSON *table, const cJSON *other) {
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, json_get(other, "tuned")) {
        tuned_json_remove(table, json_text(entry, "case"), json_text(entry, "gpu"));
        cJSON_AddItemToArray(json_get(table, "tuned"), must_have(cJSON_Duplicate(entry, true)));
    }
}

void tuned_json_put(cJSON *table, const char *id, const char *gpu, cJSON *parameters,
                    double time_ns) {
    tuned_json_remove(table, id, gpu);
    cJSON *entry = json_append_object(json_get(table, "tuned"));
    json_set_text(entry, "case", id);
    json_set_text(entry, "gpu", gpu);
    json_set(entry, "parameters", parameters);
    json_set_measured(entry, "time_ns", time_ns);
}

cJSON *configuration_to_json(const parameter_set *parameters, const parameter_choice *chosen) {
    cJSON *object = must_have(cJSON_CreateObject());
    for (size_t i = 0; i < parameters->names.count; i++) {
        json_set_text(object, parameters->names.items[i],
                      configuration_value(parameters, chosen, i));
    }
    return object;
}

/* ---- Reading ----------------------------------------------------------------------------- */

/* `words` are those of the case's id. An axis that was added since has the value it had then. */
static bool read_shape(tuned_entry *self, const text_list *words, problem *error) {
    const suite *owner = self->suite;
    grid given = {.suite = owner};
    bool ok = true;
    for (size_t i = 2; ok && i < words->count; i++) {
        ok = grid_assign(&given, words->items[i], error);
    }
    for (size_t i = 0; ok && i < owner->axis_names.count; i++) {
        const text_list *values =
            given.values[i].count > 0 ? &given.values[i] : &owner->axes[i].formerly;
        ok = values->count == 1 ||
             BAD_INPUT(error, "it needs one value for the axis %s", owner->axes[i].name);
        text_list_add(&self->shape, ok ? values->items[0] : "");
    }
    grid_free(&given);
    return ok;
}

static bool read_parameters(tuned_entry *self, const cJSON *object, problem *error) {
    const parameter_set *parameters = &self->suite->parameters[self->variant];
    self->chosen = parameters->defaults;
    bool ok = cJSON_IsObject(object) || BAD_INPUT(error, "\"parameters\" must be an object");
    for (const cJSON *each = ok ? object->child : NULL; ok && each != NULL; each = each->next) {
        char *value = json_scalar_text(each);
        ok = (json_get(object, each->string) == each ||
              BAD_INPUT(error, "parameter %.80s is given twice", each->string)) &&
             (value != NULL ||
              BAD_INPUT(error, "parameter %.80s: expected a number or a string", each->string)) &&
             configuration_set_value(parameters, each->string, value, &self->chosen, error);
        free(value);
    }
    return ok;
}

/* Also fails if the case and the GPU are among those `seen`. Respells the item's id as the program
 * does, so that a later entry for the case replaces it. */
static bool check_entry(const tuned_entry *self, cJSON *item, name_index *seen, problem *error) {
    char *path = text_copy("");
    for (size_t i = 0; i < self->shape.count; i++) {
        text_append(&path, "/", "%s=%s", self->suite->axes[i].name, self->shape.items[i]);
    }
    point_space there;
    point_space_open(&there, &self->suite->parameters[self->variant], path);
    const char *broken = point_space_broken_constraint(&there, self->chosen.at);
    point_space_close(&there);
    char *key = case_id(&(point){self->suite, path}, self->variant);
    json_set_text(item, "case", key);
    text_append(&key, " ", "%s", self->gpu != NULL ? self->gpu : "");
    bool is_new = name_index_find(seen, key) < 0;
    name_index_add(seen, key);
    free(key);
    free(path);
    return (broken == NULL || BAD_INPUT(error, "it breaks the constraint \"%s\"", broken)) &&
           (is_new || BAD_INPUT(error, "an earlier entry has the same case and GPU"));
}

static bool find_variant(const catalog *suites, const text_list *words, tuned_entry *found) {
    ssize_t index = text_list_find(&suites->suite_names, words->items[0]);
    found->suite = index >= 0 ? &suites->suites[index] : NULL;
    index = index >= 0 ? text_list_find(&found->suite->variant_names, words->items[1]) : -1;
    found->variant = (size_t)index;
    return index >= 0 && found->suite->parameters[index].names.count > 0;
}

static bool read_entry(const catalog *suites, cJSON *item, name_index *seen, tuned_table *table,
                       problem *error) {
    static const char *const KEYS[] = {"case", "gpu", "parameters", "time_ns", NULL};
    if (!json_check_keys(item, KEYS, error)) {
        return false;
    }
    const char *id = json_text(item, "case");
    const cJSON *gpu = json_get(item, "gpu");
    if (id == NULL || strchr(id, '/') == NULL) {
        return BAD_INPUT(error, "\"case\" must be an id such as suite/variant/axis=value");
    }
    if (gpu != NULL && !cJSON_IsNull(gpu) && (!cJSON_IsString(gpu) || *gpu->valuestring == '\0')) {
        return BAD_INPUT(error, "\"gpu\" must be a name or null");
    }
    text_list words = text_split(id, "/");
    tuned_entry found = {0};
    bool ok = true;
    if (find_variant(suites, &words, &found)) {
        text_replace(&found.gpu, json_text(item, "gpu"));
        ok = read_shape(&found, &words, error) &&
             read_parameters(&found, json_get(item, "parameters"), error) &&
             check_entry(&found, item, seen, error);
        *APPEND(table->entries, table->count) = found;
    } else {
        char *name = text_format("%.80s/%.80s", words.items[0], words.items[1]);
        text_list_add_once(&table->ignored, name);
        free(name);
    }
    text_list_free(&words);
    return ok || WITHIN(error, "%.300s", json_text(item, "case"));
}

bool tuned_table_from_json(const catalog *suites, cJSON *object, tuned_table *result,
                           problem *error) {
    *result = (tuned_table){0};
    const cJSON *entries = json_get(object, "tuned");
    if (!cJSON_IsArray(entries)) {
        return BAD_INPUT(error, "it has no list \"tuned\"; give the tuned.json that `tune` wrote");
    }
    bool ok = json_check_version(object, TUNED_FORMAT_VERSION, error);
    name_index seen = {0};
    size_t number = 1;
    for (cJSON *item = entries->child; ok && item != NULL; item = item->next, number++) {
        ok = read_entry(suites, item, &seen, result, error) || WITHIN(error, "entry %zu", number);
    }
    name_index_free(&seen);
    return ok;
}

bool tuned_table_read(const catalog *suites, const char *path, cJSON **object, tuned_table *result,
                      problem *error) {
    *result = (tuned_table){0};
    return json_read(path, object, error) &&
           (tuned_table_from_json(suites, *object, result, error) || WITHIN(error, "%s", path));
}

void tuned_table_free(tuned_table *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->entries[i].gpu);
        text_list_free(&self->entries[i].shape);
    }
    free(self->entries);
    text_list_free(&self->ignored);
    *self = (tuned_table){0};
}

/* ---- Picking. tune/tuned_header.c writes the same rule as C. ------------------------------- */

bool axis_must_match(const suite *owner, size_t variant, size_t axis_index) {
    const parameter_set *parameters = &owner->parameters[variant];
    return owner->axes[axis_index].type == VALUE_TEXT ||
           parameters_constrain(parameters, parameters->names.count + axis_index);
}

/* For positive values, nearly the ratio of the larger to the smaller. */
static double ratio_between(double a, double b) {
    return 1 + fabs(a - b) / (1 + fmin(fabs(a), fabs(b)));
}

/* NaN if the entry does not hold at that point. `words` are its path's. */
static double distance_to(const tuned_entry *self, const text_list *words) {
    double distance = 1;
    for (size_t i = 0; i < self->shape.count; i++) {
        const char *own = self->shape.items[i];
        const char *wanted = words->items[2 * i + 2];
        if (!axis_must_match(self->suite, self->variant, i)) {
            distance *= ratio_between(strtod(own, NULL), strtod(wanted, NULL));
        } else if (!text_equal(own, wanted)) {
            return NAN;
        }
    }
    return distance;
}

const tuned_entry *tuned_table_pick(const tuned_table *self, const case_result *wanted,
                                    const char *gpu) {
    text_list words = text_split(wanted->path, "/=");
    const tuned_entry *best = NULL;
    double best_distance = 0;
    bool best_is_own = false;
    for (const tuned_entry *each = self->entries; each < self->entries + self->count; each++) {
        bool applies = text_equal(each->suite->name, wanted->suite) &&
                       text_equal(each->suite->variant_names.items[each->variant], wanted->variant);
        double distance = applies ? distance_to(each, &words) : NAN;
        bool is_own = gpu != NULL && text_equal(each->gpu, gpu);
        if (!isnan(distance) && (best == NULL || (is_own && !best_is_own) ||
                                 (is_own == best_is_own && distance < best_distance))) {
            best = each;
            best_distance = distance;
            best_is_own = is_own;
        }
    }
    text_list_free(&words);
    return best;
}
