#include "support/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/file.h"
#include "support/memory.h"
#include "support/number.h"
#include "support/text.h"

static bool report_syntax(const char *text, const char *position, problem *error) {
    size_t line = 1;
    const char *line_start = text;
    for (const char *at = text; at < position; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    if (*position == '\0') {
        return BAD_INPUT(error, "line %zu: the JSON ends too soon", line);
    }
    int shown = (int)strcspn(position, "\r\n");
    return BAD_INPUT(error, "line %zu, column %td: not valid JSON near '%.*s'", line,
                     position - line_start + 1, shown < 30 ? shown : 30, position);
}

bool json_parse(const char *text, cJSON **object, problem *error) {
    const char *end = text;
    *object = cJSON_ParseWithOpts(text, &end, true);
    if (*object == NULL) {
        return report_syntax(text, end, error);
    }
    if (!cJSON_IsObject(*object)) {
        cJSON_Delete(*object);
        *object = NULL;
        return BAD_INPUT(error, "expected a JSON object, in { }");
    }
    return true;
}

bool json_read(const char *path, cJSON **object, problem *error) {
    char *text = NULL;
    if (!file_read(path, &text, error)) {
        return false;
    }
    bool ok = json_parse(text, object, error) || WITHIN(error, "%s", path);
    free(text);
    return ok;
}

cJSON *json_get(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const char *json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

double json_number(const cJSON *object, const char *key) {
    const cJSON *item = json_get(object, key);
    return cJSON_IsNumber(item) ? item->valuedouble : NAN;
}

bool json_true(const cJSON *object, const char *key) {
    return cJSON_IsTrue(json_get(object, key));
}

cJSON *json_named(const cJSON *array, const char *name) {
    cJSON *item = NULL;
    cJSON_ArrayForEach(item, array) {
        if (text_equal(json_text(item, "name"), name)) {
            return item;
        }
    }
    return NULL;
}

char *json_scalar_text(const cJSON *item) {
    if (cJSON_IsString(item)) {
        return text_copy(item->valuestring);
    }
    bool is_number = cJSON_IsNumber(item) && isfinite(item->valuedouble);
    return is_number ? number_spell(item->valuedouble) : NULL;
}

void json_set(cJSON *object, const char *key, cJSON *value) {
    if (json_get(object, key) != NULL) {
        cJSON_ReplaceItemInObjectCaseSensitive(object, key, must_have(value));
    } else {
        cJSON_AddItemToObject(object, key, must_have(value));
    }
}

void json_set_text(cJSON *object, const char *key, const char *value) {
    json_set(object, key, value != NULL ? cJSON_CreateString(value) : cJSON_CreateNull());
}

void json_set_number(cJSON *object, const char *key, double value) {
    json_set(object, key, isfinite(value) ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void json_set_bool(cJSON *object, const char *key, bool value) {
    json_set(object, key, cJSON_CreateBool(value));
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = must_have(cJSON_CreateObject());
    cJSON_AddItemToArray(array, object);
    return object;
}
