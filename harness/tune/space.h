/* A search space: parameters with their values, and which combinations of them are valid. */
#ifndef TUNE_SPACE_H
#define TUNE_SPACE_H

#include "support/text.h"
#include "tune/configurations.h"

/* The most combinations that a search tests one by one. */
enum { MAX_ENUMERATED = 1 << 18 };

typedef struct tuning_parameter {
    char *name;
    text_list values; /* at least one; if all are numbers, neighbours are taken to be alike */
} tuning_parameter;

typedef bool validity_test(const uint32_t *configuration, const void *context);

typedef struct search_space {
    tuning_parameter *parameters;
    size_t count;            /* at least one */
    validity_test *is_valid; /* NULL if every combination is */
    const void *context;

    /* Optional: all the valid configurations, in place of `is_valid`. Their order affects the
     * search. Without them, a space with many combinations is sampled at random. */
    const configuration_set *listed;
} search_space;

bool space_allows(const search_space *self, const uint32_t *configuration);

/* The number of combinations of values, valid or not. */
double space_combinations(const search_space *self);

/* Tests every combination, and returns the valid ones. The caller frees the set. */
configuration_set space_enumerate(const search_space *self);

#endif
