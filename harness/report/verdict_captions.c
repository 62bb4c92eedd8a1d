#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/causes.h"
#include "compare/code_change.h"
#include "compare/differences.h"
#include "report/captions.h"
#include "report/verdicts.h"
#include "support/memory.h"

enum { MAX_DIFFERENCES = 8, FULL_COMMIT = 40, SHORT_COMMIT = 12 };

static const char *const CODE_NOTES[] = {[CODE_SAME] = "the same machine code and launch",
                                         [LAUNCH_CHANGED] = "its launch changed",
                                         [CODE_CHANGED] = "its code changed"};

char *verdicts_summary(const comparison *self) {
    size_t counts[VERDICT_COUNT] = {0};
    size_t accepted = 0;
    for (size_t i = 0; i < self->count; i++) {
        counts[self->matches[i].test.outcome]++;
        accepted += self->matches[i].accepted;
    }
    char *text = text_format("%s: %zu case%s", comparison_failures(self) > 0 ? "FAIL" : "PASS",
                             self->count, self->count == 1 ? "" : "s");
    const char *separator = ": ";
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (counts[i] > 0) {
            text_append(&text, separator, "%zu %s", counts[i], VERDICT_NAMES[i]);
            separator = ", ";
        }
    }
    text_append(&text, "", "%s", self->count == 0 ? " timed" : "");
    if (self->left_out.count > 0) {
        text_append(&text, "; ", "%zu build%s left out", self->left_out.count,
                    self->left_out.count == 1 ? "" : "s");
    }
    if (self->side_count > 0 && side_is_incomplete(self->sides)) {
        text_append(&text, "; ", "the base is incomplete");
    }
    if (accepted > 0) {
        text_append(&text, "; ", "the rules accept %zu", accepted);
    }
    return text;
}

static const char *gpu_caption(const comparison *self) {
    const run_info *info = &self->sides[self->sides[1].results.cases.count > 0].results.info;
    return info->gpu.name != NULL ? info->gpu.name
           : info->no_gpu != NULL ? "CPU only"
                                  : "no GPU recorded";
}

static void add_side_remarks(text_list *remarks, const comparison *self, const side *of) {
    char *which = self->side_count > 2 ? text_format(" of %s", side_label(of)) : text_copy("");
    double mean = comparison_geometric_mean(self, of);
    if (!isnan(mean)) {
        text_list_take(remarks, text_format("Geometric mean of the ratios%s: %.4g (%s).", which,
                                            mean, change_label(mean).text));
    }
    text_list changes = environment_changes(&self->sides->results, &of->results);
    char *joined = text_list_join(&changes, "; ");
    bool recorded = self->sides->results.info.recorded && of->results.info.recorded;
    text_list_take(remarks, text_format("Environment%s: %s.", which,
                                        changes.count > 0 ? joined
                                        : recorded        ? "nothing visible differs"
                                                          : "not recorded"));
    free(joined);
    text_list_free(&changes);
    free(which);
}

char *verdicts_subjects(const comparison *self) {
    char *text = NULL;
    for (const side *each = self->sides; each < self->sides + self->side_count; each++) {
        const char *commit = each->results.info.commit;
        const char *dirty = commit != NULL && text_ends_with(commit, "-dirty") ? "-dirty" : "";
        int length = commit != NULL && strspn(commit, "0123456789abcdef") >= FULL_COMMIT
                         ? SHORT_COMMIT
                         : INT_MAX;
        text_append(&text, "; ", "%s %s", each == self->sides ? "Base:" : "new:", side_label(each));
        if (commit != NULL) {
            text_append(&text, " at commit ", "%.*s%s", length, commit,
                        length == SHORT_COMMIT ? dirty : "");
        }
    }
    text_append(&text, "; ", "%s.", gpu_caption(self));
    return text;
}

static bool all_have(const text_list *lists, size_t count, const char *text) {
    bool all = true;
    for (size_t i = 0; i < count; i++) {
        all &= text_list_find(&lists[i], text) >= 0;
    }
    return all;
}

/* A caution that applies to every side is listed once. */
static void add_cautions(text_list *remarks, const comparison *self) {
    text_list *cautions = allocate(self->side_count, sizeof *cautions);
    for (size_t i = 0; i < self->side_count; i++) {
        cautions[i] = run_cautions(&self->sides[i].results);
    }
    for (size_t i = 0; i < self->side_count; i++) {
        for (size_t c = 0; c < cautions[i].count; c++) {
            const char *text = cautions[i].items[c];
            bool shared = all_have(cautions, self->side_count, text);
            if (!shared || i == 0) {
                text_list_take(
                    remarks, text_format("In %s: %s",
                                         shared ? "every run" : side_label(&self->sides[i]), text));
            }
        }
    }
    for (size_t i = 0; i < self->side_count; i++) {
        text_list_free(&cautions[i]);
    }
    free(cautions);
}

/* `ab` counts by itself, and a run that could not count says why. */
static void suggest_counting(text_list *remarks, const comparison *self) {
    bool would_help = false;
    for (const match *each = self->matches; each < self->matches + self->count; each++) {
        would_help |= match_lacks_counts(each) && each->of->results.info.counting_note == NULL;
    }
    if (would_help && !self->paired) {
        text_list_add(remarks, "For causes from hardware counters, with their source lines, make "
                               "both runs with --explain.");
    }
}

text_list verdicts_remarks(const comparison *self) {
    text_list remarks = {0};
    for (size_t i = 0; i < self->left_out.count; i++) {
        text_list_take(&remarks, text_format("Left out %s.", self->left_out.items[i]));
    }
    for (size_t i = 1; i < self->side_count; i++) {
        add_side_remarks(&remarks, self, &self->sides[i]);
    }
    add_cautions(&remarks, self);
    suggest_counting(&remarks, self);
    if (self->untimed > 0) {
        text_list_take(&remarks,
                       text_format("%zu more case%s no verdict, since neither side timed %s.",
                                   self->untimed, self->untimed == 1 ? " has" : "s have",
                                   self->untimed == 1 ? "it" : "them"));
    }
    text_list_add_all(&remarks, &self->notes);
    return remarks;
}

char *verdicts_caption(const comparison *self, const char *legend, size_t shown, size_t count) {
    char *caption = text_format("%s; %s", gpu_caption(self), legend);
    if (shown < count) {
        text_append(&caption, "; ", "the %zu largest changes of %zu", shown, count);
    }
    return caption;
}

label match_label(const match *self) {
    label result;
    snprintf(result.text, sizeof result.text, "%s%s%.30s", VERDICT_NAMES[self->test.outcome],
             match_has_times(self) ? " " : "", change_label(self->test.ratio.value).text);
    return result;
}

char *match_name(const comparison *whole, const match *self) {
    return whole->side_count > 2 ? text_format("%s in %s", self->id, side_label(self->of))
                                 : text_copy(self->id);
}

char *match_heading(const comparison *whole, const match *self) {
    char *heading = match_name(whole, self);
    text_append(&heading, ": ", "%s", match_label(self).text);
    return heading;
}

double match_interest(const match *self) {
    double size = match_has_times(self) ? fabs(self->test.seen.value) : 0;
    return size + (self->fails ? 2000 : match_is_notable(self) ? 1000 : 0);
}

static bool gained_host_work(const match *self) {
    return match_has_times(self) && case_gained_host_work(self->base, self->next);
}

char *match_note(const match *self) {
    char *note = self->accepted ? text_copy("accepted") : NULL;
    const case_result *next = self->next;
    if (next == NULL) {
        text_append(&note, "; ", "not in the new run");
    } else if (!case_has_time(next)) {
        text_append(&note, "; ", "%s",
                    case_failed(next)                ? STATUS_NAMES[next->status]
                    : next->status == STATUS_SKIPPED ? "now skipped"
                                                     : "unfinished");
        text_append(&note, next->note != NULL ? ": " : "", "%s",
                    next->note != NULL ? next->note : "");
    } else if (self->test.outcome == VERDICT_INCONCLUSIVE) {
        text_append(&note, "; ", "cannot show less than %s",
                    change_label(1 + self->test.detectable).text);
    } else if (self->base != NULL && self->base->status == STATUS_UNFINISHED) {
        text_append(&note, "; ", "the base is incomplete, and has not timed it");
    }
    if (self->method_moved) {
        text_append(&note, "; ",
                    "from the screening, since the fresh pairs were timed another way");
    }
    code_change code = match_code_change(self);
    if (code != CODE_UNKNOWN) {
        text_append(&note, "; ", "%s", CODE_NOTES[code]);
    }
    if (next != NULL && self->base != NULL && !text_equal(self->base->id, next->id)) {
        text_append(&note, "; ", "was %s", self->base->id);
    }
    if (gained_host_work(self)) {
        text_append(&note, "; ", "a new allocation or synchronization");
    }
    return note != NULL ? note : text_copy("");
}

bool match_is_notable(const match *self) {
    verdict outcome = self->test.outcome;
    return (self->fails && outcome != VERDICT_MISSING) || outcome == VERDICT_SLOWER ||
           outcome == VERDICT_FASTER || gained_host_work(self);
}

text_list match_causes(const match *self) {
    text_list causes = {0};
    if (!match_has_times(self)) {
        return causes;
    }
    causes = match_cause_texts(self);
    bool has_cause = causes.count > 0;
    char *unexplained = match_unexplained_text(self);
    if (unexplained != NULL) {
        text_list_take(&causes, unexplained);
    }
    text_list changes = match_changes(self);
    for (size_t i = 0; i < changes.count && i < MAX_DIFFERENCES; i++) {
        text_list_add(&causes, changes.items[i]);
    }
    if (changes.count > MAX_DIFFERENCES) {
        text_list_take(&causes,
                       text_format("and %zu more differences", changes.count - MAX_DIFFERENCES));
    } else if (!has_cause && changes.count == 0 && match_code_change(self) == CODE_SAME) {
        text_list_add(
            &causes, "the same machine code and launch: look at its arguments, data and host code");
    } else if (causes.count == 0) {
        bool inspected = case_was_inspected(self->base) && case_was_inspected(self->next);
        text_list_add(
            &causes, inspected
                         ? "nothing visible differs in its kernels, allocations or synchronizations"
                         : "nothing visible differs: no kernels of it are recorded");
    }
    text_list_free(&changes);
    return causes;
}
