#include "cli/tuned_options.h"

#include <stddef.h>
#include <stdlib.h>

#include "driver/multi_gpu.h"
#include "report/markup.h"
#include "tune/tuned_table.h"

const option TUNED_OPTIONS[] = {
    {"--tuned", "FILE.json", OPTION_LIST, offsetof(request, tuned),
     "take the variants' parameters from this table, which `tune` wrote"},
    {0},
};

static bool read_table(const catalog *suites, const request *asked, tuned_table *table,
                       problem *error) {
    *table = (tuned_table){0};
    if (asked->tuned.count > 1) {
        return BAD_INPUT(error, "--tuned is given twice");
    }
    cJSON *object = NULL;
    bool ok = asked->tuned.count == 0 || text_equal(asked->tuned.items[0], NO_TABLE) ||
              tuned_table_read(suites, asked->tuned.items[0], &object, table, error);
    cJSON_Delete(object);
    return ok || WITHIN(error, "--tuned");
}

/* The GPUs of one run are of one model, so the first one that it names will do. */
static bool find_gpu_name(const tuned_table *table, const request *asked, const run *begun,
                          char **name, problem *error) {
    bool matters = false;
    for (size_t i = 0; i < table->count; i++) {
        matters |= table->entries[i].gpu != NULL;
    }
    text_list models = {0};
    bool ok = !matters || device_list_models(&models, error);
    size_t device = names_several_devices(asked->devices) ? strtoul(asked->devices, NULL, 10)
                                                          : (size_t)begun->info.device;
    text_replace(name, device < models.count ? models.items[device] : NULL);
    text_list_free(&models);
    return ok;
}

/* NULL for a variant that has no parameters. */
static char *parameters_for(const catalog *suites, const tuned_entry *entry,
                            const case_result *each) {
    const suite *owner = NULL;
    if (each->parameters == NULL || !catalog_find(suites, each->suite, &owner, &(problem){0})) {
        return NULL;
    }
    const parameter_set *parameters =
        &owner->parameters[text_list_find(&owner->variant_names, each->variant)];
    return configuration_text(parameters, entry != NULL ? &entry->chosen : &parameters->defaults);
}

static void note_once(text_list *notes, char *text) {
    text_list_add_once(notes, text);
    free(text);
}

static void apply(const catalog *suites, const tuned_table *table, const char *gpu, run *begun) {
    text_list notes = {0};
    for (size_t i = 0; i < table->ignored.count; i++) {
        text_list_take(&notes, text_format("this program has no variant %s with parameters",
                                           table->ignored.items[i]));
    }
    for (size_t i = 0; i < begun->cases.count; i++) {
        case_result *each = begun->cases.items[i];
        const tuned_entry *entry = tuned_table_pick(table, each, gpu);
        if (entry == NULL && each->parameters != NULL) {
            note_once(&notes, text_format("%s/%s keeps its defaults where no entry holds",
                                          each->suite, each->variant));
        } else if (entry != NULL && entry->gpu != NULL && gpu != NULL &&
                   !text_equal(entry->gpu, gpu)) {
            note_once(&notes, text_format("%s/%s was tuned on %.200s, and this is %s", each->suite,
                                          each->variant, entry->gpu, gpu));
        }
        char *parameters = parameters_for(suites, entry, each);
        free(each->parameters);
        each->parameters = parameters;
    }
    print_lines(stderr, "--tuned: ", notes);
}

bool apply_tuned_table(const catalog *suites, const request *asked, run *begun, problem *error) {
    tuned_table table;
    char *gpu = NULL;
    bool ok = read_table(suites, asked, &table, error) &&
              find_gpu_name(&table, asked, begun, &gpu, error);
    if (ok && asked->tuned.count > 0 && !text_equal(asked->tuned.items[0], NO_TABLE)) {
        apply(suites, &table, gpu, begun);
    }
    free(gpu);
    tuned_table_free(&table);
    return ok;
}

bool require_same_parameters(const catalog *suites, const request *asked, const run *stored,
                             problem *error) {
    tuned_table table;
    bool ok = read_table(suites, asked, &table, error);
    for (size_t i = 0; ok && asked->tuned.count > 0 && i < stored->cases.count; i++) {
        const case_result *each = stored->cases.items[i];
        char *wanted =
            parameters_for(suites, tuned_table_pick(&table, each, stored->info.gpu.name), each);
        ok = text_equal(wanted, each->parameters) ||
             BAD_INPUT(error, "%s began with other parameters: %s", each->id, each->parameters);
        free(wanted);
    }
    tuned_table_free(&table);
    return ok;
}
