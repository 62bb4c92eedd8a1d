#include "ab/confirmation.h"

#include <math.h>
#include <stdlib.h>

#include "ab/rounds.h"
#include "ab/verdicts.h"
#include "support/file.h"
#include "support/memory.h"

/* Forks keep their interpreter's memory layout, and with it a speed of its own on the host. Two
 * imports of one script are taken to differ by less than this ratio; see docs/verdicts.md. */
static const double MAX_IMPORT_RATIO = 1.3;

/* Both sides are measured again as in the screening: without the gate, if either was. */
static void add_suspect(run *wanted, const match *each, const case_result *own) {
    case_result *added = run_find(wanted, own->id);
    added = added != NULL ? added : run_add(wanted, own->id);
    added->gated = match_is_ungated(each) ? GATED_NO : added->gated;
}

static bool select_suspects(ab_race *self, const comparison *screening, invocation *invocations,
                            problem *error) {
    size_t count = self->programs.count;
    run *wanted = allocate(count, sizeof *wanted);
    for (const match *each = screening->matches; each < screening->matches + screening->count;
         each++) {
        if (match_is_suspect(each)) {
            add_suspect(wanted, each, each->base);
            add_suspect(&wanted[each->of - self->screened], each, each->next);
            text_list_take(&self->suspects, race_suspect_key(self, each));
        }
    }
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ok = ok && invocation_select_cases(&invocations[i], self, i, &wanted[i],
                                           &self->screened[i].results.info, error);
        run_free(&wanted[i]);
    }
    free(wanted);
    return ok;
}

static bool was_forked(const side *each) {
    return text_equal(each->results.info.workers, "forked");
}

static bool may_come_from_imports(const match *each) {
    verdict outcome = each->test.outcome;
    return each->confirmed && (outcome == VERDICT_SLOWER || outcome == VERDICT_FASTER) &&
           match_depends_on_host(each) && (was_forked(each->against) || was_forked(each->of)) &&
           fabs(log(each->test.ratio.value)) < log(MAX_IMPORT_RATIO) + log1p(each->test.threshold);
}

/* Judges a copy of the screening. The race keeps the confirming runs that this loads. */
static bool find_doubt(ab_race *self, const char *folder, const comparison *screening,
                       bool *has_doubt, problem *error) {
    comparison judged = *screening;
    judged.notes = (text_list){0};
    judged.matches = allocate(judged.count, sizeof *judged.matches);
    for (size_t i = 0; i < judged.count; i++) {
        judged.matches[i] = screening->matches[i];
    }
    bool ok = race_judge_suspects(self, folder, &judged, error);
    for (size_t i = 0; ok && i < judged.count; i++) {
        *has_doubt |= may_come_from_imports(&judged.matches[i]);
    }
    comparison_free(&judged);
    return ok;
}

static bool repeat_with_imports(ab_race *self, invocation *invocations, problem *error) {
    static const char REASON[] = "Each of the fresh pairs imported the scripts anew, since one "
                                 "import alone can cause a small change in the host's time.";
    fputs("One import alone can cause a change this small; confirming again\n", stderr);
    text_list_add(&self->notes, REASON);
    bool ok = true;
    for (size_t i = 0; ok && i < self->programs.count; i++) {
        invocations[i].imports_each_round = true;
        run_free(&self->confirmed[i]);
        ok = path_remove(invocations[i].folder, error);
    }
    return ok && rounds_take(self, invocations, self->confirming_rounds, "confirming", error);
}

bool confirmation_run(ab_race *self, const char *folder, const comparison *screening,
                      problem *error) {
    invocation *invocations = invocations_create(self, folder, CONFIRMING);
    bool ok = select_suspects(self, screening, invocations, error);
    size_t suspects = self->suspects.count;
    const char *plural = suspects == 1 ? "" : "s";
    int rounds = suspects > 0 ? self->confirming_rounds : 0;
    fprintf(stderr, "%zu suspect%s\n", suspects, plural);
    text_list_take(
        &self->notes,
        text_format("%d pairs screened every case, and %d fresh pairs judged %zu suspect%s.",
                    self->rounds, rounds, suspects, plural));
    bool has_doubt = false;
    ok = ok && rounds_take(self, invocations, rounds, "confirming", error) &&
         find_doubt(self, folder, screening, &has_doubt, error) &&
         (!has_doubt || repeat_with_imports(self, invocations, error));
    invocations_free(self, invocations);
    return ok;
}
