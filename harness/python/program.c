/* The Python package's way into the commands, and to a stored run. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/catalog.h"
#include "python/binding.h"
#include "results/fields.h"
#include "results/store.h"
#include "support/built.h"
#include "support/memory.h"

char *packaged_cupti;

int wm_script_main(const wm_script *script, int argc, char **argv) {
    static char *name;
    text_replace(&name, basename(argv[0]));
    program_invocation_short_name = name;
    script_begin(script);
    int status = wm_main(argc, argv);
    fflush(NULL);
    return status;
}

void wm_script_forget_suites(void) {
    catalog_forget_suites();
}

void wm_script_set_cupti(const char *path) {
    text_replace(&packaged_cupti, path);
}

void wm_script_keep(void *tensor) {
    (void)tensor;
}

const char *binding_answer(cJSON *object, const problem *error) {
    static char *answer;
    if (error != NULL) {
        json_set_text(object, "error", error->message);
    }
    free(answer);
    answer = json_compact(object);
    cJSON_Delete(object);
    return answer;
}

static void add_fields(cJSON *row, const case_result *each) {
    for (const field *column = CASE_FIELDS.rows; column < CASE_FIELDS.rows + CASE_FIELDS.count;
         column++) {
        char *text = field_text(column, each);
        if (field_is_number(column) && *text != '\0') {
            json_set(row, column->name, cJSON_CreateRaw(text));
        } else {
            json_set_text(row, column->name, *text != '\0' ? text : NULL);
        }
        free(text);
    }
}

static bool is_text_axis(const suite_info *owner, const char *name) {
    for (size_t i = 0; owner != NULL && i < owner->axes.count; i++) {
        if (text_equal(owner->axes.items[i].name, name)) {
            return text_equal(owner->axes.items[i].type, "text");
        }
    }
    return false;
}

static void add_axis(cJSON *row, const run *loaded, const case_result *each, const char *name) {
    char *key = text_format("axis.%s", name);
    char *value = case_axis_value(each, name);
    double number = 0;
    if (value != NULL && !is_text_axis(suite_info_find(&loaded->info.suites, each->suite), name) &&
        number_parse(value, &number)) {
        json_set_number(row, key, number);
    } else {
        json_set_text(row, key, value);
    }
    free(value);
    free(key);
}

const char *wm_script_load(const char *path) {
    locale_t earlier = use_c_locale();
    cJSON *object = must_have(cJSON_CreateObject());
    cJSON *rows = cJSON_AddArrayToObject(object, "cases");
    run loaded = {0};
    problem error;
    bool ok = run_load(path, &loaded, &error);
    text_list axes = ok ? span_axis_names(loaded.cases) : (text_list){0};
    for (size_t i = 0; ok && i < loaded.cases.count; i++) {
        cJSON *row = json_append_object(rows);
        add_fields(row, loaded.cases.items[i]);
        for (size_t j = 0; j < axes.count; j++) {
            add_axis(row, &loaded, loaded.cases.items[i], axes.items[j]);
        }
    }
    text_list_free(&axes);
    run_free(&loaded);
    const char *answer = binding_answer(object, ok ? NULL : &error);
    uselocale(earlier);
    return answer;
}
