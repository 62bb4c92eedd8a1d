#include <stddef.h>
#include <stdlib.h>

#include "cli/selection_options.h"

static void print_list(const char *heading, const text_list *items) {
    char *joined = text_list_join(items, ", ");
    printf("  %-12s %s\n", heading, joined);
    free(joined);
}

/* A long list of values is shown as it was declared. */
static void print_parameters(const wm_variant_builder *variant, const parameter_set *parameters) {
    enum { MAX_VALUES_SHOWN = 16 };
    if (parameters->names.count > 0) {
        printf("  parameters of %s\n", variant->name);
    }
    for (size_t i = 0; i < parameters->names.count; i++) {
        const text_list *values = &parameters->items[i].values;
        char *joined = values->count <= MAX_VALUES_SHOWN ? text_list_join(values, ", ")
                                                         : text_copy(variant->parameters[i].values);
        printf("    %-10s %s (default %s)\n", parameters->names.items[i], joined,
               configuration_value(parameters, &parameters->defaults, i));
        free(joined);
    }
    for (size_t i = 0; i < parameters->constraint_count; i++) {
        printf("    %-10s %s\n", "where", parameters->constraint_texts->items[i]);
    }
}

static void print_suite(const suite *self) {
    const char *description = self->declared->description;
    printf("%s%s%s\n", self->name, description != NULL ? ": " : "",
           description != NULL ? description : "");
    print_list("variants", &self->variant_names);
    for (const axis *each = self->axes; each < self->axes + self->axis_names.count; each++) {
        print_list(each->name, &each->defaults);
    }
    for (size_t i = 0; i < self->variant_names.count; i++) {
        print_parameters(self->declared->variants[i], &self->parameters[i]);
    }
}

static void print_suites(const catalog *suites, const plan *cases) {
    for (size_t i = 0; i < cases->count; i++) {
        if (i == 0 || cases->points[i].suite != cases->points[i - 1].suite) {
            print_suite(cases->points[i].suite);
        }
    }
    if (suites->preset_names.count > 0) {
        char *joined = text_list_join(&suites->preset_names, ", ");
        printf("\nPresets: %s\n", joined);
        free(joined);
    }
}

static void print_ids(const plan *cases) {
    for (const point *at = cases->points; at < cases->points + cases->count; at++) {
        for (size_t i = 0; i < at->variants.count; i++) {
            char *id = case_id(at, at->variants.items[i]);
            puts(id);
            free(id);
        }
    }
}

static bool list(const catalog *suites, const request *asked, exit_status *status, problem *error) {
    *status = EXIT_FINE;
    plan cases = {0};
    settings options = DEFAULT_SETTINGS;
    if (!choose_cases(suites, asked, &cases, &options, error)) {
        return false;
    }
    if (asked->suites) {
        print_suites(suites, &cases);
    } else {
        print_ids(&cases);
    }
    plan_free(&cases);
    return true;
}

static const option OPTIONS[] = {
    {"--suites", NULL, OPTION_FLAG, offsetof(request, suites),
     "describe the suites and name the presets instead"},
    {0},
};

const command LIST_COMMAND = {
    "list",
    "[GLOB...]",
    "print the ids of the selected cases",
    "Prints the ids of the selected cases, one per line.\n\n" SELECTION_HELP,
    {SELECTION_OPTIONS, SHARDING_OPTIONS, OPTIONS},
    list,
};
