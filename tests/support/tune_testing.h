/* Reading what `tune` found. */
#ifndef TESTS_TUNE_TESTING_H
#define TESTS_TUNE_TESTING_H

#include "testing.h"

static inline const cJSON *row_of(const cJSON *object, const char *key, int index) {
    const cJSON *row = cJSON_GetArrayItem(json_get(object, key), index);
    assert_non_null(row);
    return row;
}

static inline int count_of(const cJSON *object, const char *key) {
    return cJSON_GetArraySize(json_get(object, key));
}

static inline const char *parameter_of(const cJSON *row, const char *name) {
    return json_text(json_get(row, "parameters"), name);
}

/* The first of a case's "leaders" or "failures" with that value. */
static inline const cJSON *row_with(const cJSON *tuned, const char *key, const char *name,
                                    const char *value) {
    const cJSON *row = json_get(tuned, key)->child;
    while (row != NULL && !text_equal(parameter_of(row, name), value)) {
        row = row->next;
    }
    if (row == NULL) {
        fail_msg("no row of %s has %s=%s", key, name, value);
    }
    return row;
}

static inline void expect_failure(const cJSON *tuned, const char *name, const char *value,
                                  const char *status, const char *note_part) {
    const cJSON *row = row_with(tuned, "failures", name, value);
    assert_contains(TEXT("%s: %s", json_text(row, "status"), json_text(row, "note")),
                    TEXT("%s: ", status));
    assert_contains(json_text(row, "note"), note_part);
}

/* The first case of the tuning in a folder. */
static inline const cJSON *first_case(const char *folder) {
    return row_of(load_json(TEXT("%s/summary.json", folder)), "cases", 0);
}

#endif
