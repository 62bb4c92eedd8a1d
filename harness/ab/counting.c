#include "ab/counting.h"

#include <stdlib.h>

#include "ab/rounds.h"
#include "ab/verdicts.h"
#include "compare/causes.h"
#include "support/file.h"
#include "support/memory.h"

static void count_cases(ab_race *self, const char *folder, const run *wanted) {
    invocation *invocations = invocations_create(self, folder, COUNTING);
    for (size_t i = 0; self->targets->built_on == BY_WARPMARK && i < self->programs.count; i++) {
        invocation *each = &invocations[i];
        problem failure;
        text_list_add(&each->options, "--explain");
        if (!invocation_select_cases(each, self, i, &wanted[i], &self->screened[i].results.info,
                                     &failure) ||
            !(each->has_no_cases ||
              (folder_make(each->folder, &failure) &&
               invocation_take_round(each, &self->targets[i], 1, &failure)))) {
            text_replace(&self->screened[i].results.info.counting_note, failure.message);
        }
    }
    invocations_free(self, invocations);
    race_load_counts(self, folder);
}

static void want(run *wanted, const case_result *each) {
    if (run_find(wanted, each->id) == NULL) {
        run_add(wanted, each->id);
    }
}

void race_count_changes(ab_race *self, const char *folder, const comparison *outcome) {
    run *wanted = allocate(self->programs.count, sizeof *wanted);
    for (const match *each = outcome->matches; each < outcome->matches + outcome->count; each++) {
        if (match_has_gpu_change(each)) {
            want(wanted, each->base);
            want(&wanted[each->of - self->screened], each->next);
        }
    }
    if (wanted->cases.count > 0) {
        fprintf(stderr, "counting %zu changed case%s\n", wanted->cases.count,
                wanted->cases.count == 1 ? "" : "s");
        count_cases(self, folder, wanted);
    }
    for (size_t i = 0; i < self->programs.count; i++) {
        run_free(&wanted[i]);
    }
    free(wanted);
}
