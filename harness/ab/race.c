#include "ab/race.h"

#include <stdlib.h>

#include "support/file.h"
#include "support/memory.h"

enum { RACE_FORMAT_VERSION = 1 };

typedef struct stored_list {
    const char *key;
    size_t offset;
    bool optional;
} stored_list;

static const stored_list LISTS[] = {
    {"programs", offsetof(ab_race, programs)},
    {"labels", offsetof(ab_race, labels)},
    {"notes", offsetof(ab_race, notes)},
    {"left_out", offsetof(ab_race, left_out)},
    {"suspects", offsetof(ab_race, suspects)},
    {"options", offsetof(ab_race, repeated), true},
    {"arguments", offsetof(ab_race, options), true},
    {"without_cases", offsetof(ab_race, without_cases), true},
    {0},
};

bool race_save(const ab_race *self, const char *folder, problem *error) {
    atomic_file file;
    if (!atomic_file_open(&file, folder, RACE_FILE, error)) {
        return false;
    }
    cJSON *record = cJSON_CreateObject();
    json_set_number(record, "format_version", RACE_FORMAT_VERSION);
    for (const stored_list *each = LISTS; each->key != NULL; each++) {
        json_set_texts(record, each->key,
                       text_list_copy((const text_list *)((const char *)self + each->offset)));
    }
    json_set(record, "compiled",
             self->compiled != NULL ? cJSON_Duplicate(self->compiled, true) : cJSON_CreateNull());
    json_print(file.stream, record);
    cJSON_Delete(record);
    return atomic_files_commit(&file, 1, error);
}

static bool read_list(const cJSON *record, const char *key, text_list *list, problem *error) {
    bool ok = cJSON_IsArray(json_get(record, key));
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_get(record, key)) {
        ok = ok && cJSON_IsString(item);
        text_list_add(list, ok ? item->valuestring : "");
    }
    return ok || BAD_INPUT(error, "\"%s\" is not a list of texts", key);
}

static bool read_record(ab_race *self, cJSON *record, problem *error) {
    bool ok = json_check_version(record, RACE_FORMAT_VERSION, error);
    for (const stored_list *each = LISTS; ok && each->key != NULL; each++) {
        ok = (each->optional && json_get(record, each->key) == NULL) ||
             read_list(record, each->key, (text_list *)((char *)self + each->offset), error);
    }
    if (cJSON_IsObject(json_get(record, "compiled"))) {
        self->compiled = cJSON_DetachItemFromObjectCaseSensitive(record, "compiled");
    }
    return ok;
}

bool race_load(ab_race *self, const char *folder, problem *error) {
    char *path = text_format("%s/" RACE_FILE, folder);
    cJSON *record = NULL;
    bool ok = json_read(path, &record, error) &&
              (read_record(self, record, error) || WITHIN(error, "%s", path));
    cJSON_Delete(record);
    free(path);
    return ok;
}

ab_race race_like(const ab_race *model) {
    return (ab_race){.globs = text_list_copy(&model->globs),
                     .options = text_list_copy(&model->options),
                     .own_options = text_list_copy(&model->own_options),
                     .selection_options = text_list_copy(&model->selection_options),
                     .interpreters = text_list_copy(&model->interpreters),
                     .timeout = model->timeout,
                     .rounds = model->rounds,
                     .confirming_rounds = model->confirming_rounds,
                     .repeated = text_list_copy(&model->repeated)};
}

void race_free(ab_race *self) {
    for (size_t i = 0; self->targets != NULL && i < self->programs.count; i++) {
        ab_program_free(&self->targets[i]);
    }
    for (size_t i = 0; self->screened != NULL && i < self->programs.count; i++) {
        run_free(&self->screened[i].results);
        run_free(&self->confirmed[i]);
    }
    free(self->targets);
    free(self->screened);
    free(self->confirmed);
    cJSON_Delete(self->compiled);
    text_list *lists[] = {&self->programs,
                          &self->globs,
                          &self->options,
                          &self->own_options,
                          &self->selection_options,
                          &self->labels,
                          &self->notes,
                          &self->left_out,
                          &self->suspects,
                          &self->repeated,
                          &self->folders,
                          &self->without_cases,
                          &self->tables,
                          &self->interpreters};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        text_list_free(lists[i]);
    }
}
