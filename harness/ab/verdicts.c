#include "ab/verdicts.h"

#include <stdlib.h>

#include "results/store.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/name_index.h"

char *race_run_folder(const char *folder, size_t program, const char *suffix) {
    return program > 1 ? text_format("%s/new-%zu%s", folder, program, suffix)
                       : text_format("%s/%s%s", folder, program == 0 ? "base" : "new", suffix);
}

static bool load_run(const char *folder, size_t program, const char *suffix, run *into,
                     problem *error) {
    char *path = race_run_folder(folder, program, suffix);
    bool ok = run_load(path, into, error);
    free(path);
    return ok;
}

static bool has_no_cases(const ab_race *self, size_t program) {
    char *index = text_format("%zu", program);
    bool listed = text_list_find(&self->without_cases, index) >= 0;
    free(index);
    return listed;
}

static bool has_any_time(const ab_race *self) {
    bool any = false;
    for (size_t i = 0; i < self->programs.count; i++) {
        const case_span *cases = &self->screened[i].results.cases;
        for (size_t c = 0; c < cases->count; c++) {
            any |= cases->items[c]->status != STATUS_SKIPPED;
        }
    }
    return any;
}

bool race_load_screening(ab_race *self, const char *folder, problem *error) {
    size_t count = self->programs.count;
    self->screened = allocate(count, sizeof *self->screened);
    self->confirmed = allocate(count, sizeof *self->confirmed);
    for (size_t i = 0; i < count; i++) {
        self->screened[i].name = self->programs.items[i];
        self->screened[i].label = i < self->labels.count ? self->labels.items[i] : NULL;
        if (has_no_cases(self, i)) {
            record_init(&RUN_INFO, &self->screened[i].results.info);
        } else if (!load_run(folder, i, "", &self->screened[i].results, error)) {
            return false;
        }
    }
    race_load_counts(self, folder);
    return true;
}

/* Toolkit builds need no timed case, because their compiled code can still be compared. */
bool race_judge_screening(ab_race *self, const char *folder, comparison *outcome, problem *error) {
    size_t count = self->programs.count;
    if (!race_load_screening(self, folder, error)) {
        return false;
    }
    outcome->sides = self->screened;
    outcome->side_count = count;
    outcome->paired = true;
    outcome->compiled = self->compiled;
    outcome->left_out = self->left_out;
    outcome->repeated = self->repeated;
    outcome->arguments = self->options;
    if (self->compiled != NULL && !has_any_time(self)) {
        return true;
    }
    if (count < 2) {
        return BAD_INPUT(error, "%s/" RACE_FILE " names fewer than two programs", folder);
    }
    if (!comparison_match(outcome, error)) {
        return false;
    }
    comparison_measure(outcome);
    comparison_judge(outcome);
    return true;
}

char *race_suspect_key(const ab_race *self, const match *each) {
    return text_format("%td %s", each->of - self->screened, each->id);
}

static bool keeps_method(const match *each, const case_result *screened, const case_result *fresh) {
    bool same_gating =
        fresh->gated == screened->gated || (fresh->gated == GATED_NO && match_is_ungated(each));
    return fresh->metric != METRIC_GPU || (same_gating && fresh->timer == screened->timer);
}

static bool take_confirmation(ab_race *self, const char *folder, match *each, problem *error) {
    size_t sides[] = {0, (size_t)(each->of - self->screened)};
    for (size_t i = 0; i < LENGTH(sides); i++) {
        run *fresh = &self->confirmed[sides[i]];
        if (fresh->cases.count == 0 && !load_run(folder, sides[i], CONFIRMING, fresh, error)) {
            return false;
        }
    }
    const case_result *base = run_find(self->confirmed, each->base->id);
    const case_result *next = run_find(&self->confirmed[sides[1]], each->next->id);
    if (next == NULL || !case_has_time(next)) {
        match_set_cases(each, each->base, next);
    } else if (base != NULL && case_has_time(base)) {
        each->confirmed =
            keeps_method(each, each->base, base) && keeps_method(each, each->next, next);
        each->method_moved = !each->confirmed;
    }
    if (each->confirmed) {
        match_measure_pairs(each, base, next);
    }
    return true;
}

bool race_judge_suspects(ab_race *self, const char *folder, comparison *outcome, problem *error) {
    name_index suspects = {0};
    for (size_t i = 0; i < self->suspects.count; i++) {
        name_index_add(&suspects, self->suspects.items[i]);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < outcome->count; i++) {
        match *each = &outcome->matches[i];
        char *key = race_suspect_key(self, each);
        ok = !match_has_times(each) || name_index_find(&suspects, key) < 0 ||
             take_confirmation(self, folder, each, error);
        free(key);
    }
    name_index_free(&suspects);
    text_list_add_all(&outcome->notes, &self->notes);
    if (outcome->count > 0) {
        comparison_judge(outcome);
    }
    return ok;
}

bool race_judge_saved(ab_race *self, const char *folder, comparison *outcome, problem *error) {
    return race_judge_screening(self, folder, outcome, error) &&
           race_judge_suspects(self, folder, outcome, error);
}

static void adopt_counts(run *screened, const run *counted) {
    if (counted->info.counting_note != NULL) {
        text_replace(&screened->info.counting_note, counted->info.counting_note);
    }
    for (size_t i = 0; i < counted->cases.count; i++) {
        case_result *own = run_find(screened, counted->cases.items[i]->id);
        if (own != NULL) {
            counts_merge(&own->counts, &counted->cases.items[i]->counts);
        }
    }
}

void race_load_counts(ab_race *self, const char *folder) {
    for (size_t i = 0; i < self->programs.count; i++) {
        char *path = race_run_folder(folder, i, COUNTING);
        run counted = {0};
        problem failure;
        if (file_exists(path, "run.json") && run_load(path, &counted, &failure)) {
            adopt_counts(&self->screened[i].results, &counted);
        } else if (file_exists(path, "run.json")) {
            text_replace(&self->screened[i].results.info.counting_note, failure.message);
        }
        run_free(&counted);
        free(path);
    }
}
