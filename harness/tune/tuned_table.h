/* A table of tuned configurations, by case and GPU: tuned.json, which `tune` writes and --tuned
 * reads. docs/tuning.md gives its format, and how a configuration is picked from it. */
#ifndef TUNE_TUNED_TABLE_H
#define TUNE_TUNED_TABLE_H

#include "core/catalog.h"
#include "results/run.h"

typedef struct tuned_entry {
    const suite *suite;
    size_t variant;
    char *gpu;       /* NULL for a host variant, or for any GPU */
    text_list shape; /* the value of each axis, in the suite's order */
    parameter_choice chosen;
} tuned_entry;

/* A zeroed struct is an empty table. */
typedef struct tuned_table {
    tuned_entry *entries;
    size_t count;
    text_list ignored; /* SUITE/VARIANT, where this program has no such variant with parameters */
} tuned_table;

/* A table with no entries, as JSON. The caller frees it. */
cJSON *tuned_json_create(void);

/* Adds an entry in place of any for the same case and GPU. Takes ownership of `parameters`. */
void tuned_json_put(cJSON *table, const char *id, const char *gpu, cJSON *parameters,
                    double time_ns);

void tuned_json_remove(cJSON *table, const char *id, const char *gpu);

/* Adds the other's entries in the same way. */
void tuned_json_merge(cJSON *table, const cJSON *other);

/* {"NAME": "VALUE", ...} */
cJSON *configuration_to_json(const parameter_set *parameters, const parameter_choice *chosen);

/* Call tuned_table_free afterwards, whether or not these succeed. They respell the ids in the JSON
 * as the program does. The second gives the file's JSON, which the caller frees. */
bool tuned_table_from_json(const catalog *suites, cJSON *object, tuned_table *result,
                           problem *error);
bool tuned_table_read(const catalog *suites, const char *path, cJSON **object, tuned_table *result,
                      problem *error);
void tuned_table_free(tuned_table *self);

/* Whether a configuration holds only for the value of an axis that it was tuned at. */
bool axis_must_match(const suite *owner, size_t variant, size_t axis_index);

/* The entry for a case of this program, or NULL. `gpu` may be NULL. */
const tuned_entry *tuned_table_pick(const tuned_table *self, const case_result *wanted,
                                    const char *gpu);

#endif
