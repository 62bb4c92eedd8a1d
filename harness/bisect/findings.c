#include "bisect/findings.h"

#include <math.h>
#include <stdlib.h>

#include "bisect/commits.h"
#include "report/verdicts.h"
#include "support/memory.h"

/* The culprits may differ from the whole slowdown by this share of it without a remark. */
static const double MAX_UNEXPLAINED = 0.3;

/* A speed-up is a revert if it leaves no more than this share of a slowdown. */
static const double MAX_LEFT_BY_REVERT = 0.1;

enum { MAX_NAMED_CASES = 5 };

/* Neighbouring rows are mostly of one commit, so git is asked once for them. */
static void describe_commit_change(cJSON *row, const cJSON *previous, const culprit *each) {
    if (text_equal(json_text(previous, "commit"), culprit_commit(each)) &&
        text_equal(json_text(previous, "parent"), each->parent)) {
        json_set_text(row, "subject", json_text(previous, "subject"));
        json_set(row, "files", cJSON_Duplicate(json_get(previous, "files"), true));
        return;
    }
    char *subject = commit_subject(culprit_commit(each));
    json_set_text(row, "subject", subject);
    json_set_texts(row, "files", commit_changed_files(each->parent, culprit_commit(each)));
    free(subject);
}

static void describe_culprit(cJSON *row, const cJSON *previous, const culprit *each) {
    json_set_text(row, "case", each->slowed->id);
    json_set_text(row, "commit", culprit_commit(each));
    json_set_measured(row, "ratio", each->ratio.value);
    json_set_measured(row, "ci_low", each->ratio.low);
    json_set_measured(row, "ci_high", each->ratio.high);
    json_set_measured(row, "base_ns", each->base_ns);
    json_set_measured(row, "new_ns", each->next_ns);
    json_set_measured(row, "total_ratio", each->slowed->test.ratio.value);
    json_set_text(row, "parent", each->parent);
    json_set_bool(row, "exact", each->candidates.count == 1);
    json_set_texts(row, "range", text_list_copy(&each->candidates));
    json_set_text(row, "merged_by", each->merged_by);
    describe_commit_change(row, previous, each);
    json_set_texts(row, "causes", text_list_copy(&each->causes));
    const cJSON *member = NULL;
    cJSON_ArrayForEach(member, each->ranked_causes) {
        json_set(row, member->string, cJSON_Duplicate(member, true));
    }
    json_set_text(row, "race", each->race);
}

static bool is_slowdown(const culprit *self) {
    return self->ratio.value > 1 && !self->is_merge_of_culprit;
}

/* The later commit that takes all of a slowdown back, or NULL. */
static const culprit *find_revert(const bisection *whole, const culprit *self) {
    double slack =
        fmax(log1p(self->slowed->test.threshold), MAX_LEFT_BY_REVERT * log(self->ratio.value));
    for (const culprit *each = whole->culprits; each < whole->culprits + whole->culprit_count;
         each++) {
        if (each->slowed == self->slowed && each->ratio.value < 1 &&
            fabs(log(self->ratio.value * each->ratio.value)) <= slack &&
            commit_is_ancestor(culprit_commit(self), culprit_commit(each))) {
            return each;
        }
    }
    return NULL;
}

/* A reverted slowdown is no culprit, unless the case has no other. */
static const culprit *revert_that_clears(const bisection *whole, const culprit *self) {
    const culprit *revert = find_revert(whole, self);
    for (size_t i = 0; revert != NULL && i < whole->culprit_count; i++) {
        const culprit *other = &whole->culprits[i];
        if (other->slowed == self->slowed && is_slowdown(other) &&
            find_revert(whole, other) == NULL) {
            return revert;
        }
    }
    return NULL;
}

/* The product of a case's culprits' ratios, or NaN if it has none. */
static double explained_ratio(const bisection *self, const match *slowed) {
    double ratio = NAN;
    for (const culprit *each = self->culprits; each < self->culprits + self->culprit_count;
         each++) {
        if (each->slowed == slowed && is_slowdown(each) && revert_that_clears(self, each) == NULL) {
            ratio = (isnan(ratio) ? 1 : ratio) * each->ratio.value;
        }
    }
    return ratio;
}

static void account_for_case(const bisection *self, const match *each, cJSON *unresolved,
                             text_list *remarks) {
    double total = each->test.ratio.value;
    double explained = explained_ratio(self, each);
    if (isnan(explained)) {
        cJSON *row = json_append_object(unresolved);
        json_set_text(row, "case", each->id);
        json_set_measured(row, "total_ratio", total);
    } else if (fabs(log(explained / total)) >
               fmax(MAX_UNEXPLAINED * log(total), log1p(each->test.threshold))) {
        text_list_take(remarks,
                       text_format("%s changed by %s in all, and by %s at its culprits: %s.",
                                   each->id, change_label(total).text, change_label(explained).text,
                                   explained > total ? "other commits undo a part"
                                                     : "the rest came in smaller steps"));
    }
}

static void account_for_cases(const bisection *self, cJSON *unresolved, text_list *remarks) {
    size_t untimed = 0;
    for (size_t i = 0; i < self->verdicts.count; i++) {
        const match *each = &self->verdicts.matches[i];
        if (match_needs_culprit(each)) {
            account_for_case(self, each, unresolved, remarks);
        } else if (each->fails && ++untimed <= MAX_NAMED_CASES) {
            char *note = match_note(each);
            text_list_take(remarks, text_format("%s has no time at BAD (%s), and was not searched.",
                                                each->id, note));
            free(note);
        }
    }
    if (untimed > MAX_NAMED_CASES) {
        text_list_take(remarks, text_format("In all, %zu cases have no time at BAD.", untimed));
    }
}

static cJSON *culprit_rows(const bisection *self, text_list *remarks) {
    cJSON *culprits = must_have(cJSON_CreateArray());
    const cJSON *previous = NULL;
    for (const culprit *each = self->culprits; each < self->culprits + self->culprit_count;
         each++) {
        const culprit *revert = is_slowdown(each) ? revert_that_clears(self, each) : NULL;
        if (revert != NULL) {
            text_list_take(remarks,
                           text_format("%s also changed by %s at %s, which %s took back.",
                                       each->slowed->id, change_label(each->ratio.value).text,
                                       commit_label(culprit_commit(each)).text,
                                       commit_label(culprit_commit(revert)).text));
        } else if (is_slowdown(each)) {
            cJSON *row = json_append_object(culprits);
            describe_culprit(row, previous, each);
            previous = row;
        }
    }
    return culprits;
}

cJSON *findings_of(const bisection *self) {
    text_list remarks = {0};
    cJSON *culprits = culprit_rows(self, &remarks);
    cJSON *skipped = must_have(cJSON_CreateArray());
    for (size_t i = 0; i < self->skipped.count; i++) {
        cJSON *row = json_append_object(skipped);
        json_set_text(row, "commit", self->skipped.items[i]);
        json_set_text(row, "reason", self->reasons.items[i]);
    }
    cJSON *unresolved = must_have(cJSON_CreateArray());
    account_for_cases(self, unresolved, &remarks);
    char *ends = verdicts_summary(&self->verdicts);
    cJSON *root = must_have(cJSON_CreateObject());
    json_set_bool(root, "passed", culprits->child == NULL && unresolved->child == NULL);
    json_set_text(root, "good", self->good);
    json_set_text(root, "bad", self->bad);
    json_set_number(root, "commits", (double)self->commit_count);
    json_set_text(root, "gpu", self->ends.screened[NEW_SIDE].results.info.gpu.name);
    json_set_text(root, "ends", ends);
    json_set(root, "culprits", culprits);
    json_set(root, "unresolved", unresolved);
    json_set(root, "skipped", skipped);
    json_set_texts(root, "remarks", remarks);
    free(ends);
    return root;
}
