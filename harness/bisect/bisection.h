/* The state of `bisect`: what to search, and what was found. */
#ifndef BISECT_BISECTION_H
#define BISECT_BISECTION_H

#include "ab/race.h"
#include "bisect/worktrees.h"

/* The race of GOOD against BAD, within a bisection's folder. */
#define ENDS_FOLDER "steps/ends"

/* A commit at which one case got slower, confirmed by fresh pairs of rounds. With a ratio below 1,
 * it is one that made the case faster again. */
typedef struct culprit {
    const match *slowed; /* from GOOD to BAD */
    /* The commits that it may be, oldest first. All but the last could not be measured. */
    text_list candidates;
    char *parent;             /* the commit before those, which it was measured against */
    char *merged_by;          /* the merge commit that brought it in, or NULL */
    bool is_merge_of_culprit; /* the search went on in the branch that it merges */
    interval ratio;
    double base_ns;
    double next_ns;
    text_list causes;
    cJSON *ranked_causes; /* an object with the members that json_set_ranked_causes gives */
    char *race;           /* the folder of its rounds */
} culprit;

typedef struct bisection {
    char *good;
    char *bad;
    char *folder; /* an absolute path */
    worktrees builds;
    ab_race model; /* the selection and the options for every race */
    const rules *allowed;

    ab_race ends; /* GOOD against BAD */
    comparison verdicts;
    culprit *culprits; /* oldest first within a case */
    size_t culprit_count;
    text_list skipped;   /* commits that could not be measured */
    text_list reasons;   /* one for each of those */
    int attempt;         /* a later search takes rounds of its own */
    size_t commit_count; /* after GOOD, up to BAD */
} bisection;

/* Compares the ends, and then finds the culprits of each case that got slower. Rounds that are
 * already in the folder are not taken again. */
bool bisection_run(bisection *self, problem *error);

bool match_needs_culprit(const match *self);

static inline const char *culprit_commit(const culprit *self) {
    return self->candidates.items[self->candidates.count - 1];
}

void bisection_free(bisection *self);

#endif
