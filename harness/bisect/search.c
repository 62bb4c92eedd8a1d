/* The search. A range of commits is split at one in the middle, which is timed beside both ends.
 * Each case goes on in the half in which it got slower, or in both, so cases share builds until
 * they part. A speed-up after a slowdown is followed too, since it may hide the slowdown that
 * lasted. */
#include <math.h>
#include <stdlib.h>

#include "ab/counting.h"
#include "bisect/commits.h"
#include "bisect/step.h"
#include "report/verdicts.h"
#include "support/memory.h"

/* A half is cleared if it can hold no more than this share of the range's slowdown. */
static const double CLEARED_SHARE = 0.25;

enum { MAX_ATTEMPTS = 2 };

/* The cases changed between its first commit and its last. */
typedef struct commit_range {
    text_list commits;
    text_list unmeasurable; /* for these cases */
    case_set cases;
    char *merged_by;
} commit_range;

typedef struct search {
    bisection *whole;
    commit_range *pending;
    size_t pending_count;
} search;

/* Where the cases of a range go after a step. */
typedef struct sorting {
    case_set earlier;
    case_set later;
    case_set untimed;
    case_set undecided;
} sorting;

static void set_add(case_set *self, const match *each) {
    *APPEND(self->items, self->count) = each;
}

static const char *last_of(const text_list *commits) {
    return commits->items[commits->count - 1];
}

static void range_free(commit_range *self) {
    text_list_free(&self->commits);
    text_list_free(&self->unmeasurable);
    free(self->cases.items);
    free(self->merged_by);
}

/* Takes ownership of the cases. The other arguments are copied. */
static void add_range(search *self, text_list commits, const text_list *unmeasurable,
                      const char *merged_by, case_set cases) {
    if (cases.count > 0) {
        commit_range *added = APPEND(self->pending, self->pending_count);
        *added = (commit_range){text_list_copy(&commits), text_list_copy(unmeasurable), cases};
        text_replace(&added->merged_by, merged_by);
    }
}

static int confirming_rounds(const bisection *whole) {
    return whole->model.confirming_rounds > 0 ? whole->model.confirming_rounds
                                              : whole->model.rounds;
}

/* The middle of the longest stretch of commits that are yet to be tried, so that a long stretch of
 * broken ones is not built one by one. 0 if there is none. */
static size_t choose_middle(const commit_range *range) {
    size_t middle = 0;
    size_t longest = 0;
    for (size_t i = 1, length = 0; i + 1 < range->commits.count; i++) {
        length = text_list_find(&range->unmeasurable, range->commits.items[i]) < 0 ? length + 1 : 0;
        if (length > longest) {
            longest = length;
            middle = i - length / 2;
        }
    }
    return middle;
}

static bool is_slower(const match *each) {
    return each != NULL && each->test.outcome == VERDICT_SLOWER;
}

static bool has_changed(const match *each) {
    return is_slower(each) || (each != NULL && each->test.outcome == VERDICT_FASTER);
}

static bool is_settled(const match *half, double total) {
    return has_changed(half) || log(half->test.ratio.high) <=
                                    fmax(log1p(half->test.threshold), CLEARED_SHARE * fabs(total));
}

/* Where no half is significant even in the last step, the larger is followed, unless the range
 * turns out to hold no slowdown. */
static void sort_case(sorting *self, const match *slowed, const match *first, const match *second,
                      bool is_last_step) {
    if (first == NULL || second == NULL) {
        set_add(&self->untimed, slowed);
        return;
    }
    double total = first->test.seen.value + second->test.seen.value;
    bool any = has_changed(first) || has_changed(second);
    if (!is_last_step && !(any && is_settled(first, total) && is_settled(second, total))) {
        set_add(&self->undecided, slowed);
        return;
    }
    bool follows_larger =
        !is_slower(first) && !is_slower(second) && total > log1p(first->test.threshold);
    bool first_is_larger = first->test.seen.value > second->test.seen.value;
    if ((total < 0 ? has_changed(first) : is_slower(first)) ||
        (follows_larger && first_is_larger)) {
        set_add(&self->earlier, slowed);
    }
    if (has_changed(second) || (follows_larger && !first_is_larger)) {
        set_add(&self->later, slowed);
    }
}

static bool sort_cases(sorting *self, bisection *whole, const char *const *commits, case_set cases,
                       bool is_last_step, problem *error) {
    step taken;
    int rounds = is_last_step ? confirming_rounds(whole) : whole->model.rounds;
    bool ok = step_measure(&taken, whole, commits, cases, rounds, error);
    if (ok) {
        comparison halves[] = {step_judge(&taken, whole, 0), step_judge(&taken, whole, 1)};
        for (size_t i = 0; i < cases.count; i++) {
            sort_case(self, cases.items[i], step_match(&taken, &halves[0], i),
                      step_match(&taken, &halves[1], i), is_last_step);
        }
        comparison_free(&halves[0]);
        comparison_free(&halves[1]);
    }
    step_free(&taken);
    return ok;
}

static bool split(search *self, commit_range *range, size_t middle, problem *error) {
    char **all = range->commits.items;
    const char *commits[] = {all[0], all[middle], last_of(&range->commits), NULL};
    sorting sorted = {0};
    bool ok = sort_cases(&sorted, self->whole, commits, range->cases, false, error) &&
              (sorted.undecided.count == 0 ||
               sort_cases(&sorted, self->whole, commits, sorted.undecided, true, error));
    free(sorted.undecided.items);
    add_range(self, (text_list){all + middle, range->commits.count - middle}, &range->unmeasurable,
              range->merged_by, sorted.later);
    add_range(self, (text_list){all, middle + 1}, &range->unmeasurable, range->merged_by,
              sorted.earlier);
    text_list_add(&range->unmeasurable, all[middle]);
    add_range(self, range->commits, &range->unmeasurable, range->merged_by, sorted.untimed);
    return ok;
}

static void add_culprit(bisection *whole, const commit_range *range, const match *slowed,
                        const match *measured, const char *race) {
    for (culprit *each = whole->culprits; each < whole->culprits + whole->culprit_count; each++) {
        each->is_merge_of_culprit |= is_slower(measured) && each->slowed == slowed &&
                                     text_equal(culprit_commit(each), range->merged_by);
    }
    culprit *added = APPEND(whole->culprits, whole->culprit_count);
    *added = (culprit){.slowed = slowed,
                       .candidates = text_list_copy(
                           &(text_list){range->commits.items + 1, range->commits.count - 1}),
                       .parent = text_copy(range->commits.items[0]),
                       .ratio = measured->test.ratio,
                       .base_ns = measured->base_ns,
                       .next_ns = measured->next_ns,
                       .causes = match_causes(measured),
                       .ranked_causes = must_have(cJSON_CreateObject()),
                       .race = text_copy(race)};
    json_set_ranked_causes(added->ranked_causes, measured);
    text_replace(&added->merged_by, range->merged_by);
}

/* Times the two ends of a range on fresh pairs, and adds the cases that are slower to `slower`.
 * With `blames`, its last commit becomes their culprit. */
static bool confirm(bisection *whole, const commit_range *range, bool blames, case_set *slower,
                    problem *error) {
    const char *commits[] = {range->commits.items[0], last_of(&range->commits), NULL};
    step taken;
    bool ok = step_measure(&taken, whole, commits, range->cases, confirming_rounds(whole), error);
    comparison judged = ok ? step_judge(&taken, whole, 0) : (comparison){0};
    if (blames && taken.race.targets != NULL) {
        race_count_changes(&taken.race, taken.folder, &judged);
    }
    for (size_t i = 0; i < range->cases.count; i++) {
        const match *measured = step_match(&taken, &judged, i);
        if (is_slower(measured)) {
            set_add(slower, range->cases.items[i]);
        }
        if (has_changed(measured) && blames) {
            add_culprit(whole, range, range->cases.items[i], measured, taken.folder);
        }
    }
    comparison_free(&judged);
    step_free(&taken);
    return ok;
}

/* If the branch alone is not slower, the merge stays the culprit. */
static bool search_branch(search *self, const char *merge, const char *trunk, const char *tip,
                          case_set cases, problem *error) {
    char *fork = commit_merge_base(trunk, tip);
    commit_range branch = {fork != NULL ? commit_chain(fork, tip) : (text_list){0}, .cases = cases};
    case_set slower = {0};
    bool ok = branch.commits.count < 2 || confirm(self->whole, &branch, false, &slower, error);
    add_range(self, branch.commits, &branch.unmeasurable, merge, slower);
    text_list_free(&branch.commits);
    free(fork);
    return ok;
}

static bool conclude(search *self, const commit_range *range, problem *error) {
    case_set slower = {0};
    bool ok = confirm(self->whole, range, true, &slower, error);
    const char *before = range->commits.items[0];
    const char *blamed = last_of(&range->commits);
    text_list parents =
        slower.count > 0 && range->commits.count == 2 ? commit_parents(blamed) : (text_list){0};
    for (size_t i = 0; ok && i < parents.count; i++) {
        ok = text_equal(parents.items[i], before) ||
             search_branch(self, blamed, before, parents.items[i], slower, error);
    }
    text_list_free(&parents);
    free(slower.items);
    return ok;
}

bool match_needs_culprit(const match *self) {
    return is_slower(self) && self->fails;
}

static case_set cases_without_culprit(const bisection *whole) {
    case_set cases = {0};
    for (size_t i = 0; i < whole->verdicts.count; i++) {
        const match *slowed = &whole->verdicts.matches[i];
        bool lacks = match_needs_culprit(slowed);
        for (size_t c = 0; lacks && c < whole->culprit_count; c++) {
            lacks = whole->culprits[c].slowed != slowed || whole->culprits[c].ratio.value < 1;
        }
        if (lacks) {
            set_add(&cases, slowed);
        }
    }
    return cases;
}

static bool search_chain(bisection *whole, text_list chain, problem *error) {
    search work = {whole};
    add_range(&work, chain, &whole->skipped, NULL, cases_without_culprit(whole));
    bool ok = true;
    while (work.pending_count > 0) {
        commit_range range = work.pending[--work.pending_count];
        size_t middle = choose_middle(&range);
        ok = ok &&
             (middle > 0 ? split(&work, &range, middle, error) : conclude(&work, &range, error));
        range_free(&range);
    }
    free(work.pending);
    return ok;
}

/* Noise can send a case into the wrong half, so one that ends with no culprit is searched again. */
bool bisection_run(bisection *self, problem *error) {
    text_list chain = commit_chain(self->good, self->bad);
    self->commit_count = chain.count - 1;
    bool ok = (chain.count > 1 || LACKING(error, "git cannot list the commits from GOOD to BAD")) &&
              measure_ends(self, error);
    for (self->attempt = 0; ok && self->attempt < MAX_ATTEMPTS; self->attempt++) {
        ok = search_chain(self, chain, error);
    }
    text_list_free(&chain);
    return ok;
}

void bisection_free(bisection *self) {
    for (culprit *each = self->culprits; each < self->culprits + self->culprit_count; each++) {
        text_list_free(&each->candidates);
        text_list_free(&each->causes);
        cJSON_Delete(each->ranked_causes);
        free(each->parent);
        free(each->merged_by);
        free(each->race);
    }
    free(self->culprits);
    comparison_free(&self->verdicts);
    race_free(&self->ends);
    race_free(&self->model);
    text_list_free(&self->skipped);
    text_list_free(&self->reasons);
    free(self->builds.folder);
    free(self->folder);
    free(self->good);
    free(self->bad);
}
