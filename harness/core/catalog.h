/* The suites and presets that are compiled into this program. */
#ifndef CORE_CATALOG_H
#define CORE_CATALOG_H

#include "core/suite.h"
#include "results/run_info.h"

typedef struct catalog {
    text_list suite_names; /* in alphabetical order, so that link order does not matter */
    suite *suites;
    text_list preset_names;
    const char **preset_texts;
} catalog;

/* Loads the registered suites and presets, and validates the suites. Call catalog_free afterwards,
 * even on failure. */
bool catalog_load(catalog *self, problem *error);
void catalog_free(catalog *self);

/* Frees the registered suites. No catalog may be loaded. */
void catalog_forget_suites(void);

bool catalog_find(const catalog *self, const char *name, const suite **found, problem *error);

/* The suite's description for run.json. */
suite_info suite_describe(const suite *self);

#endif
