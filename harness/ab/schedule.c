#include "ab/schedule.h"

#include <stdlib.h>

#include "ab/confirmation.h"
#include "ab/counting.h"
#include "ab/screening.h"
#include "ab/verdicts.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/shared_cache.h"

/* A program built on another framework accepts none of the options of `run`. --timeout is the
 * exception, because `ab` enforces it for such a program. */
static bool check_foreign_options(const text_list *options, problem *error) {
    for (size_t i = 0; i < options->count; i++) {
        if (!text_starts_with(options->items[i], "--timeout=")) {
            return BAD_INPUT(
                error, "%s is only for warpmark's programs; put a program's own options after --",
                options->items[i]);
        }
    }
    return true;
}

/* The confirmation has a preset of its own, so one that was given after -- is for the screening. */
static void move_preset(ab_race *self) {
    text_list others = {0};
    for (size_t i = 0; i < self->options.count; i++) {
        const char *word = self->options.items[i];
        bool is_preset = text_equal(word, "--preset") || text_starts_with(word, "--preset=") ||
                         (i > 0 && text_equal(self->options.items[i - 1], "--preset"));
        text_list_add(is_preset ? &self->selection_options : &others, word);
    }
    text_list_free(&self->options);
    self->options = others;
}

bool schedule_prepare(ab_race *self, problem *error) {
    size_t count = self->programs.count;
    self->targets = allocate(count, sizeof *self->targets);
    for (size_t i = 0; i < count; i++) {
        self->targets[i].is_base = i == 0;
        self->targets[i].folder = i < self->folders.count ? self->folders.items[i] : NULL;
        self->targets[i].interpreter = self->interpreters.items[i % self->interpreters.count];
        if (!ab_program_identify(&self->targets[i], self->programs.items[i], error)) {
            return false;
        }
        text_replace(&self->programs.items[i], self->targets[i].path);
        if (self->targets[i].built_on != self->targets->built_on) {
            return BAD_INPUT(error, "%s and %s are built on different frameworks",
                             self->programs.items[0], self->programs.items[i]);
        }
    }
    if (self->targets->built_on == BY_WARPMARK) {
        move_preset(self);
        return true;
    }
    text_list_add_all(&self->repeated, &self->own_options);
    return check_foreign_options(&self->own_options, error) &&
           check_foreign_options(&self->selection_options, error);
}

/* A warpmark program's fingerprint covers its libraries. For other programs, only the executables
 * can be compared. */
static void warn_of_same_program(ab_race *self) {
    const side *base = self->screened;
    bool ours = self->targets->built_on == BY_WARPMARK;
    for (const side *each = base + 1; each < base + self->programs.count; each++) {
        bool same_table = self->tables.count == 0 ||
                          text_equal(self->tables.items[0], self->tables.items[each - base]);
        if (ours ? self->without_cases.count == 0 && same_table &&
                       text_equal(base->results.info.program_fingerprint,
                                  each->results.info.program_fingerprint)
                 : text_equal(base->name, each->name) || files_are_equal(base->name, each->name)) {
            char *warning =
                text_format("Warning: %s and %s are the same program%s.", base->name, each->name,
                            ours ? " with the same libraries" : ", unless their libraries differ");
            fprintf(stderr, "%s\n", warning);
            text_list_take(&self->notes, warning);
        }
    }
}

bool schedule_run(ab_race *self, const char *folder, comparison *outcome, problem *error) {
    /* Each round is a command of its own, and would otherwise run its references again. */
    shared_cache_create();
    if (!screening_run(self, folder, outcome->allowed, error) ||
        !race_judge_screening(self, folder, outcome, error)) {
        return false;
    }
    warn_of_same_program(self);
    if (!((self->confirming_rounds == 0 || outcome->count == 0 ||
           confirmation_run(self, folder, outcome, error)) &&
          race_save(self, folder, error) && race_judge_suspects(self, folder, outcome, error))) {
        return false;
    }
    race_count_changes(self, folder, outcome);
    return true;
}
