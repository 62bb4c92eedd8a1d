/* The command that measures one case of a comparison again. */
#include <stdlib.h>

#include "core/settings.h"
#include "report/verdicts.h"
#include "results/readers.h"
#include "support/file.h"
#include "support/memory.h"

static void add_word(char **command, const char *word) {
    char *quoted = text_for_shell(word);
    text_append(command, " ", "%s", quoted);
    free(quoted);
}

static void add_words(char **command, const text_list *words) {
    for (size_t i = 0; i < words->count; i++) {
        add_word(command, words->items[i]);
    }
}

/* Those that differ from the defaults. The rounds of `ab` are pairs, and among its own options. */
static void add_settings(char **command, const run_info *info, bool paired) {
    cJSON *usual = must_have(cJSON_CreateObject());
    settings_write(&DEFAULT_SETTINGS, usual);
    json_set_text(usual, "timer", "cupti");
    cJSON *recorded = run_info_to_json(info);
    for (const cJSON *each = usual->child; each != NULL; each = each->next) {
        char *value = json_scalar_text(json_get(recorded, each->string));
        char *otherwise = json_scalar_text(each);
        if (value != NULL && !text_equal(value, otherwise) &&
            !(paired && text_equal(each->string, "rounds"))) {
            text_append(command, " ", "--%s", each->string);
            add_word(command, value);
        }
        free(otherwise);
        free(value);
    }
    cJSON_Delete(recorded);
    cJSON_Delete(usual);
}

static void add_tuned_table(char **command, const text_list *words) {
    for (size_t i = 0; i < words->count; i++) {
        if (text_starts_with(words->items[i], "--tuned") ||
            (i > 0 && text_equal(words->items[i - 1], "--tuned"))) {
            add_word(command, words->items[i]);
        }
    }
}

static void add_pattern(char **command, const char *id) {
    char *glob = text_escape(id, GLOB_CHARACTERS);
    char *safe = text_format("%s%s", *glob == '-' ? "\\" : "", glob);
    add_word(command, safe);
    free(safe);
    free(glob);
}

/* A variant that blocks ungates the others at its point, so it has to run as well. */
static void add_blocking_variants(char **command, const run *owner, const case_result *subject) {
    bool blocks = subject->synchronizations > 0;
    if (subject->metric != METRIC_GPU || subject->gated != GATED_NO || blocks) {
        return;
    }
    const suite_info *described = suite_info_find(&owner->info.suites, subject->suite);
    for (size_t i = 0; described != NULL && !blocks && i < described->variants.count; i++) {
        char *id = text_format("%s/%s%s", subject->suite, described->variants.items[i].name,
                               subject->path);
        const case_result *other = run_find(owner, id);
        if (other != NULL && other != subject && other->metric == METRIC_GPU &&
            case_has_time(other)) {
            add_pattern(command, id);
            blocks = other->synchronizations > 0;
        }
        free(id);
    }
}

static void add_selection(char **command, const side *owner, const case_result *subject) {
    const char *source = owner->results.info.source;
    char *name = source != NULL ? benchmark_name(subject->id, text_equal(source, SOURCE_NVBENCH))
                                : text_copy(subject->id);
    add_pattern(command, name);
    free(name);
    add_blocking_variants(command, &owner->results, subject);
}

static void add_foreign_selection(char **command, const char *source, const case_result *subject) {
    bool by_nvbench = text_equal(source, SOURCE_NVBENCH);
    char *name = benchmark_name(subject->id, by_nvbench);
    char *escaped = text_escape(name, REGEX_CHARACTERS);
    char *filter = text_format("--benchmark_filter=^%s$", escaped);
    add_word(command, by_nvbench ? "--benchmark" : filter);
    if (by_nvbench) {
        add_word(command, name);
    }
    free(filter);
    free(escaped);
    free(name);
}

char *match_command(const comparison *whole, const match *self) {
    const side *owner = self->next != NULL ? self->of : self->against;
    const case_result *subject = self->next != NULL ? self->next : self->base;
    const run_info *info = &(self->of->results.cases.count > 0 ? self->of : owner)->results.info;
    const char *program = info->command.count > 0 ? info->command.items[0] : NULL;
    char *command = NULL;
    if (whole->paired) {
        command = program_for_shell(whole->program);
        add_word(&command, "ab");
        add_word(&command, self->against->name);
        add_word(&command, self->of->name);
        add_selection(&command, owner, subject);
    } else if (info->source == NULL) {
        command = program_for_shell(program != NULL ? program : whole->program);
        add_word(&command, "run");
        add_selection(&command, owner, subject);
        add_tuned_table(&command, &info->command);
    } else {
        add_word(&command, program != NULL ? program : "PROGRAM");
        add_foreign_selection(&command, info->source, subject);
    }
    if (info->source == NULL) {
        add_settings(&command, info, whole->paired);
    }
    if (whole->paired) {
        add_words(&command, &whole->repeated);
        add_words(&command, &whole->allowed->options);
    }
    if (whole->arguments.count > 0) {
        add_word(&command, "--");
        add_words(&command, &whole->arguments);
    }
    return command;
}
