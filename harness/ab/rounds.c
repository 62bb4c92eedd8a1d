#include "ab/rounds.h"

#include <stdlib.h>

#include "ab/selection.h"
#include "ab/verdicts.h"
#include "driver/progress.h"
#include "support/clock.h"
#include "support/file.h"
#include "support/memory.h"

invocation *invocations_create(const ab_race *race, const char *folder, const char *suffix) {
    invocation *invocations = allocate(race->programs.count, sizeof *invocations);
    for (size_t i = 0; i < race->programs.count; i++) {
        invocations[i].folder = race_run_folder(folder, i, suffix);
        if (race->targets->built_on == BY_WARPMARK) {
            text_list_add_all(&invocations[i].options, &race->own_options);
        } else {
            invocations[i].timeout = race->timeout;
        }
        if (i < race->tables.count && *race->tables.items[i] != '\0') {
            text_list_take(&invocations[i].options,
                           text_format("--tuned=%s", race->tables.items[i]));
        }
        text_list_add_all(&invocations[i].options, &race->options);
    }
    return invocations;
}

void invocations_free(const ab_race *race, invocation *invocations) {
    for (size_t i = 0; i < race->programs.count; i++) {
        invocation_free(&invocations[i]);
    }
    free(invocations);
}

bool invocation_select_cases(invocation *self, const ab_race *race, size_t index, const run *wanted,
                             const run_info *measured, problem *error) {
    const ab_program *program = &race->targets[index];
    self->has_no_cases = wanted->cases.count == 0;
    if (self->has_no_cases) {
        return true;
    }
    if (program->built_on == BY_WARPMARK) {
        return select_by_preset(self, program, wanted, measured, error);
    }
    bool *matched = allocate(race->globs.count, sizeof *matched);
    bool ok = select_foreign_cases(self, program, wanted, error) || race->globs.count == 0 ||
              select_foreign_globs(self, program, &race->globs, matched, error);
    free(matched);
    return ok;
}

void race_note_programs_without_cases(ab_race *race, const invocation *invocations) {
    for (size_t i = 0; i < race->programs.count; i++) {
        if (invocations[i].has_no_cases) {
            text_list_take(&race->without_cases, text_format("%zu", i));
            text_list_take(&race->notes, text_format("%s has none of the selected cases.",
                                                     race->programs.items[i]));
        }
    }
}

/* The first pair also checks the cases, and so says little about the others. */
static void show_progress(const char *stage, int round, int rounds, double seconds_since_first) {
    char *line = text_format("%s: pair %d of %d", stage, round, rounds);
    if (round > 2) {
        append_time_left(&line, seconds_since_first / (round - 2) * (rounds - round + 1));
    }
    fprintf(stderr, "%s\n", line);
    free(line);
}

bool rounds_take(const ab_race *race, const invocation *invocations, int rounds, const char *stage,
                 problem *error) {
    size_t count = race->programs.count;
    double start = 0;
    for (int round = 1; round <= rounds; round++) {
        start = round == 2 ? clock_seconds() : start;
        if (stage != NULL) {
            show_progress(stage, round, rounds, clock_seconds() - start);
        }
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = round % 2 == 1 ? turn : count - 1 - turn;
            if (!invocations[i].has_no_cases &&
                !(folder_make(invocations[i].folder, error) &&
                  invocation_take_round(&invocations[i], &race->targets[i], round, error))) {
                return false;
            }
        }
    }
    return true;
}
