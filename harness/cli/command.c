#include "cli/command.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/number.h"

static const option HELP = {"--help", NULL, OPTION_FLAG, offsetof(request, help), "show this text"};

typedef struct option_list {
    const option **items;
    size_t count;
} option_list;

/* The caller frees the items. */
static option_list options_of(const command *self) {
    option_list all = {0};
    for (size_t i = 0; i < LENGTH(self->options) && self->options[i] != NULL; i++) {
        for (const option *each = self->options[i]; each->name != NULL; each++) {
            *APPEND(all.items, all.count) = each;
        }
    }
    *APPEND(all.items, all.count) = &HELP;
    return all;
}

static bool find_option(const command *self, const char *word, const option **found,
                        problem *error) {
    option_list all = options_of(self);
    text_list names = {0};
    for (size_t i = 0; i < all.count; i++) {
        text_list_add(&names, all.items[i]->name);
    }
    char *name = must_have(strndup(word, strcspn(word, "=")));
    size_t index = 0;
    bool ok = name_find(&names, "option", text_equal(name, "-h") ? HELP.name : name, &index, error);
    *found = all.items[index];
    free(name);
    text_list_free(&names);
    free(all.items);
    return ok;
}

static bool store_value(const option *found, const char *value, request *asked, problem *error) {
    void *member = (char *)asked + found->offset;
    if (found->type == OPTION_LIST) {
        text_list_add(member, value);
    } else if (found->type == OPTION_SETTING) {
        text_list_add(&asked->setting_names, found->name + strlen("--"));
        text_list_add(&asked->setting_values, value);
    } else if (*(const char **)member != NULL) {
        return BAD_INPUT(error, "%s is given twice", found->name);
    } else {
        *(const char **)member = value;
    }
    return true;
}

/* Advances *words past the option's value if that is a separate argument. */
static bool parse_option(const command *self, char ***words, request *asked, problem *error) {
    const option *found = NULL;
    if (!find_option(self, **words, &found, error)) {
        return false;
    }
    const char *equals = strchr(**words, '=');
    if (found->type == OPTION_FLAG) {
        *(bool *)((char *)asked + found->offset) = true;
        return equals == NULL || BAD_INPUT(error, "%s takes no value", found->name);
    }
    const char *value = equals != NULL ? equals + 1 : (*words)[1];
    if (value == NULL || *value == '\0' || (equals == NULL && text_starts_with(value, "--"))) {
        return BAD_INPUT(error, "%s needs a value: %s %s", found->name, found->name,
                         found->argument);
    }
    *words += equals == NULL;
    return store_value(found, value, asked, error);
}

bool request_parse(const command *self, char **words, request *asked, problem *error) {
    bool options_ended = false;
    for (; *words != NULL; words++) {
        if (options_ended || **words != '-') {
            text_list_add(&asked->operands, *words);
            asked->operands_before_dashes += !options_ended;
        } else if (text_equal(*words, "--")) {
            options_ended = true;
        } else if (!parse_option(self, &words, asked, error)) {
            return false;
        }
    }
    return true;
}

void request_free(request *asked) {
    text_list_free(&asked->operands);
    text_list_free(&asked->axes);
    text_list_free(&asked->tuned);
    text_list_free(&asked->interpreters);
    text_list_free(&asked->setting_names);
    text_list_free(&asked->setting_values);
}

bool option_choose(const char *name, const char *value, const char *const *choices, size_t *index,
                   problem *error) {
    *index = 0;
    return value == NULL || name_find_in(choices, "value", value, index, error) ||
           WITHIN(error, "%s", name);
}

bool option_count(const char *name, const char *value, int min, int max, int *count,
                  problem *error) {
    int64_t number = *count;
    if (value != NULL && !(integer_parse(value, &number) && number >= min && number <= max)) {
        return BAD_INPUT(error, "%s: '%.80s' is not a whole number from %d to %d", name, value, min,
                         max);
    }
    *count = (int)number;
    return true;
}

void command_print_help(const command *self, const char *program, FILE *stream) {
    fprintf(stream, "Usage: %s %s %s [OPTION...]\n\n%s\n\nOptions:\n", program, self->name,
            self->operands, self->details);
    option_list all = options_of(self);
    for (size_t i = 0; i < all.count; i++) {
        const option *each = all.items[i];
        char *usage =
            text_format("%s %s", each->name, each->argument != NULL ? each->argument : "");
        fprintf(stream, "  %-29s %s\n", usage, each->help);
        free(usage);
    }
    free(all.items);
}
