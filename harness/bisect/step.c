#include "bisect/step.h"

#include <stdlib.h>

#include "ab/rounds.h"
#include "ab/schedule.h"
#include "ab/selection.h"
#include "ab/verdicts.h"
#include "bisect/commits.h"
#include "compare/successors.h"
#include "support/file.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/name_index.h"

static void add_commit(ab_race *race, const bisection *whole, const char *commit) {
    text_list_take(&race->programs, worktree_program(&whole->builds, commit));
    text_list_take(&race->folders, worktree_path(&whole->builds, commit));
    text_list_add(&race->labels, commit_label(commit).text);
}

/* The rounds of a pair must be taken together, so an unfinished race starts again. */
static bool clear_folder(const char *folder, problem *error) {
    return path_remove(folder, error) && folder_make(folder, error);
}

static bool build_end(bisection *self, const char *which, const char *commit, problem *error) {
    char *failure = NULL;
    worktree_forget_failure(&self->builds, commit);
    bool ok = worktree_build(&self->builds, commit, &failure, error) &&
              (failure == NULL || BAD_INPUT(error, "%s, %s, does not build: %.1500s", which,
                                            commit_label(commit).text, failure));
    add_commit(&self->ends, self, commit);
    free(failure);
    return ok;
}

bool measure_ends(bisection *self, problem *error) {
    char *folder = text_format("%s/" ENDS_FOLDER, self->folder);
    bool ok = false;
    if (file_exists(folder, RACE_FILE)) {
        ok = race_load(&self->ends, folder, error) &&
             race_judge_saved(&self->ends, folder, &self->verdicts, error);
    } else {
        self->ends = race_like(&self->model);
        ok = build_end(self, "GOOD", self->good, error) &&
             build_end(self, "BAD", self->bad, error) && schedule_prepare(&self->ends, error) &&
             clear_folder(folder, error) &&
             schedule_run(&self->ends, folder, &self->verdicts, error);
    }
    free(folder);
    return ok;
}

static const run *run_at_bad(const bisection *whole) {
    return &whole->ends.screened[NEW_SIDE].results;
}

/* The same question always has the same folder, so a resumed search finds its answers. */
static char *folder_for(const bisection *whole, const char *const *commits, case_set cases,
                        int rounds) {
    char *folder = text_format("%s/steps/", whole->folder);
    uint64_t key = hash_at((uint64_t)whole->attempt, (uint64_t)rounds);
    for (; *commits != NULL; commits++) {
        text_append(&folder, "", "%s-", commit_label(*commits).text);
        key = hash_text(key, *commits);
    }
    for (size_t i = 0; i < cases.count; i++) {
        key = hash_text(hash_at(key, i), cases.items[i]->id);
    }
    text_append(&folder, "", "%.8s", hash_label(key).text);
    return folder;
}

static void note_skipped(bisection *whole, const char *commit, const char *reason) {
    if (text_list_find(&whole->skipped, commit) < 0) {
        fprintf(stderr, "stepping over %s\n", commit_label(commit).text);
        text_list_add(&whole->skipped, commit);
        text_list_add(&whole->reasons, reason);
    }
}

static bool build_all(step *self, bisection *whole, const char *const *commits, problem *error) {
    bool ok = true;
    for (; ok && self->measured && *commits != NULL; commits++) {
        char *failure = NULL;
        ok = worktree_build(&whole->builds, *commits, &failure, error);
        if (failure != NULL) {
            note_skipped(whole, *commits, failure);
            self->measured = false;
        }
        add_commit(&self->race, whole, *commits);
        free(failure);
    }
    return ok;
}

/* Each commit may have the cases under other ids. They keep the gating of the ends. */
static bool select_cases(step *self, const bisection *whole, invocation *invocations,
                         problem *error) {
    run at_bad = {run_info_copy(&run_at_bad(whole)->info)};
    for (size_t i = 0; i < self->cases.count; i++) {
        const match *each = self->cases.items[i];
        if (run_find(&at_bad, each->id) == NULL) {
            run_add(&at_bad, each->id)->gated = match_is_ungated(each) ? GATED_NO : GATED_UNKNOWN;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < self->race.programs.count; i++) {
        const ab_program *program = &self->race.targets[i];
        run own = {0};
        if (program->built_on == BY_WARPMARK) {
            add_own_ids(&own, program, &at_bad, whole->allowed, NULL);
        }
        ok = invocation_select_cases(&invocations[i], &self->race, i,
                                     program->built_on == BY_WARPMARK ? &own : &at_bad,
                                     &at_bad.info, error);
        run_free(&own);
    }
    run_free(&at_bad);
    return ok;
}

static bool depends_on_host(case_set cases) {
    bool any = false;
    for (size_t i = 0; i < cases.count; i++) {
        any |= match_depends_on_host(cases.items[i]);
    }
    return any;
}

/* The speed that one import of a script happens to have could blame a commit. */
static bool take_rounds(step *self, const bisection *whole, int rounds, problem *error) {
    char *labels = text_list_join(&self->race.labels, ", ");
    fprintf(stderr, "timing %zu case%s at %s: %d rounds each\n", self->cases.count,
            self->cases.count == 1 ? "" : "s", labels, rounds);
    free(labels);
    if (!schedule_prepare(&self->race, error)) {
        return false;
    }
    invocation *invocations = invocations_create(&self->race, self->folder, "");
    bool imports_each_round = depends_on_host(self->cases);
    for (size_t i = 0; i < self->race.programs.count; i++) {
        invocations[i].imports_each_round = imports_each_round;
    }
    bool ok = select_cases(self, whole, invocations, error);
    race_note_programs_without_cases(&self->race, invocations);
    ok = ok && rounds_take(&self->race, invocations, rounds, NULL, error);
    invocations_free(&self->race, invocations);
    return ok;
}

/* If a program fails, the commit to blame is the second: in a search, the others have run before.
 * What the machine lacks is no commit's fault. */
static bool measure_afresh(step *self, bisection *whole, const char *const *commits, int rounds,
                           problem *error) {
    self->race = race_like(&whole->model);
    if (!build_all(self, whole, commits, error)) {
        return false;
    }
    if (!self->measured) {
        return true;
    }
    if (!clear_folder(self->folder, error)) {
        return false;
    }
    if (take_rounds(self, whole, rounds, error)) {
        return race_save(&self->race, self->folder, error);
    }
    self->measured = false;
    if (error->status != EXIT_LACKING) {
        note_skipped(whole, commits[1], error->message);
    }
    return error->status != EXIT_LACKING;
}

static void find_cases(step *self, const bisection *whole, size_t index) {
    const run *own = &self->race.screened[index].results;
    const case_result **by_id = allocate(self->cases.count, sizeof(case_result *));
    name_index ids = {0};
    for (size_t i = 0; i < self->cases.count; i++) {
        name_index_add(&ids, self->cases.items[i]->id);
    }
    for (size_t i = 0; i < own->cases.count; i++) {
        const case_result *each = own->cases.items[i];
        const case_result *at_bad =
            case_successor(whole->allowed, own, run_at_bad(whole), each->id);
        ssize_t position = at_bad != NULL ? name_index_find(&ids, at_bad->id) : -1;
        if (position >= 0 && case_has_time(each)) {
            by_id[position] = each;
        }
    }
    self->found[index] = allocate(self->cases.count, sizeof(case_result *));
    for (size_t i = 0; i < self->cases.count; i++) {
        self->found[index][i] = by_id[name_index_find(&ids, self->cases.items[i]->id)];
    }
    name_index_free(&ids);
    free(by_id);
}

bool step_measure(step *self, bisection *whole, const char *const *commits, case_set cases,
                  int rounds, problem *error) {
    *self = (step){
        .folder = folder_for(whole, commits, cases, rounds), .measured = true, .cases = cases};
    bool ok = file_exists(self->folder, RACE_FILE)
                  ? race_load(&self->race, self->folder, error)
                  : measure_afresh(self, whole, commits, rounds, error);
    ok = ok && (!self->measured || race_load_screening(&self->race, self->folder, error));
    for (size_t i = 0;
         ok && self->measured && i < self->race.programs.count && i < MAX_STEP_COMMITS; i++) {
        find_cases(self, whole, i);
    }
    return ok;
}

comparison step_judge(const step *self, const bisection *whole, size_t index) {
    comparison judged = {.allowed = whole->allowed, .paired = true};
    if (!self->measured) {
        return judged;
    }
    judged.sides = &self->race.screened[index];
    judged.side_count = 2;
    for (size_t i = 0; i < self->cases.count; i++) {
        if (self->found[index][i] != NULL && self->found[index + 1][i] != NULL) {
            comparison_add(&judged, &judged.sides[NEW_SIDE], self->found[index][i],
                           self->found[index + 1][i]);
            judged.matches[judged.count - 1].test.threshold =
                rules_threshold(whole->allowed, self->cases.items[i]->id);
        }
    }
    if (judged.count > 0) {
        comparison_measure(&judged);
        comparison_judge(&judged);
    }
    return judged;
}

const match *step_match(const step *self, const comparison *judged, size_t which) {
    for (size_t i = 0; i < judged->count; i++) {
        if (judged->matches[i].base == self->found[judged->sides - self->race.screened][which]) {
            return &judged->matches[i];
        }
    }
    return NULL;
}

void step_free(step *self) {
    race_free(&self->race);
    for (size_t i = 0; i < MAX_STEP_COMMITS; i++) {
        free(self->found[i]);
    }
    free(self->folder);
}
