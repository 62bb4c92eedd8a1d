#include "cli/ab_options.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/script.h"
#include "support/memory.h"

enum { SCREENING_ROUNDS = 6, CONFIRMING_ROUNDS = 20, MAX_ROUNDS = 1000 };

const option AB_OPTIONS[] = {
    {"--out", "DIR", OPTION_TEXT, offsetof(request, out),
     "output folder (default: a new one in results/local)"},
    {"--rounds", "N", OPTION_TEXT, offsetof(request, rounds),
     "pairs that screen every case (default 6)"},
    {"--confirm", "N", OPTION_TEXT, offsetof(request, confirm),
     "fresh pairs that judge the suspects (default 20; 0 for none)"},
    {0},
};

static bool pass_options_on(const request *asked, ab_race *race, problem *error) {
    settings checked = {0};
    for (size_t i = 0; i < asked->setting_names.count; i++) {
        const char *name = asked->setting_names.items[i];
        const char *value = asked->setting_values.items[i];
        if (!settings_set(&checked, name, value, error)) {
            return WITHIN(error, "--%s", name);
        }
        text_list_take(&race->own_options, text_format("--%s=%s", name, value));
    }
    race->timeout = checked.timeout;
    if (asked->devices != NULL) {
        text_list_take(&race->own_options, text_format("--device=%s", asked->devices));
    }
    if (asked->preset != NULL) {
        text_list_take(&race->selection_options, text_format("--preset=%s", asked->preset));
    }
    if (asked->require_gpu) {
        text_list_add(&race->own_options, "--require-gpu");
    }
    for (size_t i = 0; i < asked->axes.count; i++) {
        text_list_take(&race->selection_options, text_format("--axis=%s", asked->axes.items[i]));
    }
    return true;
}

/* A run records its own settings, so these are the options that only the race knows. */
static void keep_repeated_options(const request *asked, ab_race *race) {
    if (asked->rounds != NULL) {
        text_list_take(&race->repeated, text_format("--rounds=%s", asked->rounds));
    }
    if (asked->confirm != NULL) {
        text_list_take(&race->repeated, text_format("--confirm=%s", asked->confirm));
    }
    if (asked->require_gpu) {
        text_list_add(&race->repeated, "--require-gpu");
    }
}

/* Programs may run in other folders. A link is not resolved, since that would leave its virtual
 * environment. */
static void choose_interpreters(const request *asked, ab_race *race) {
    char *here = asked->interpreters.count > 0 ? must_have(get_current_dir_name()) : NULL;
    for (size_t i = 0; i < asked->interpreters.count; i++) {
        const char *given = asked->interpreters.items[i];
        bool is_relative = *given != '/' && strchr(given, '/') != NULL;
        text_list_take(&race->interpreters,
                       is_relative ? text_format("%s/%s", here, given) : text_copy(given));
        text_list_take(&race->repeated, text_format("--python=%s", given));
    }
    if (race->interpreters.count == 0) {
        text_list_add(&race->interpreters,
                      this_script() != NULL ? this_script()->interpreter : "python3");
    }
    free(here);
}

bool choose_race(const request *asked, ab_race *race, problem *error) {
    keep_repeated_options(asked, race);
    choose_interpreters(asked, race);
    race->rounds = SCREENING_ROUNDS;
    race->confirming_rounds = CONFIRMING_ROUNDS;
    return option_count("--rounds", asked->rounds, 1, MAX_ROUNDS, &race->rounds, error) &&
           option_count("--confirm", asked->confirm, 0, MAX_ROUNDS, &race->confirming_rounds,
                        error) &&
           pass_options_on(asked, race, error);
}
