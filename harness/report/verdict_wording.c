#include <math.h>
#include <stdlib.h>

#include "compare/causes.h"
#include "report/verdicts.h"
#include "report/wording.h"
#include "support/memory.h"

enum { MOST_CAUSES = 8 };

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
    if (accepted > 0) {
        text_append(&text, "; ", "the rules accept %zu", accepted);
    }
    return text;
}

static void add_side_remarks(text_list *remarks, const comparison *self, const side *of) {
    char *which = self->side_count > 2 ? text_format(" of %s", of->name) : text_copy("");
    double mean = comparison_geometric_mean(self, of);
    if (!isnan(mean)) {
        text_list_take(remarks, text_format("Geometric mean of the ratios%s: %.4g (%s).", which,
                                            mean, change_label(mean).text));
    }
    text_list changes = environment_changes(&self->sides->results, &of->results);
    char *joined = text_list_join(&changes, "; ");
    bool recorded = self->sides->results.info != NULL && of->results.info != NULL;
    text_list_take(remarks, text_format("Environment%s: %s.", which,
                                        changes.count > 0 ? joined
                                        : recorded        ? "nothing visible differs"
                                                          : "not recorded"));
    free(joined);
    text_list_free(&changes);
    free(which);
}

text_list verdicts_remarks(const comparison *self) {
    text_list remarks = {0};
    for (size_t i = 1; i < self->side_count; i++) {
        add_side_remarks(&remarks, self, &self->sides[i]);
    }
    for (const side *each = self->sides; each < self->sides + self->side_count; each++) {
        text_list cautions = run_cautions(&each->results);
        for (size_t i = 0; i < cautions.count; i++) {
            text_list_take(&remarks, text_format("In %s: %s", each->name, cautions.items[i]));
        }
        text_list_free(&cautions);
    }
    if (self->untimed > 0) {
        text_list_take(&remarks,
                       text_format("%zu more case%s no verdict, since neither side timed %s.",
                                   self->untimed, self->untimed == 1 ? " has" : "s have",
                                   self->untimed == 1 ? "it" : "them"));
    }
    text_list_add_all(&remarks, &self->notes);
    return remarks;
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
    text_list changes = case_changes(self->base, self->next);
    for (size_t i = 0; i < changes.count && i < MOST_CAUSES; i++) {
        text_list_add(&causes, changes.items[i]);
    }
    if (changes.count > MOST_CAUSES) {
        text_list_take(&causes,
                       text_format("and %zu more differences", changes.count - MOST_CAUSES));
    } else if (changes.count == 0) {
        bool inspected = case_was_inspected(self->base) && case_was_inspected(self->next);
        text_list_add(
            &causes, inspected
                         ? "nothing visible differs in its kernels, allocations or synchronizations"
                         : "nothing visible differs: no kernels of it are recorded");
    }
    text_list_free(&changes);
    return causes;
}

static void add_word(char **command, const char *word) {
    char *quoted = text_for_shell(word);
    text_append(command, " ", "%s", quoted);
    free(quoted);
}

static void add_settings(char **command, const cJSON *info) {
    static const char *const USUAL[][2] = {
        {"cache", "cold"}, {"metric", "suite"}, {"timer", "cupti"}, {"seed", "1"}, {"device", "0"}};
    for (size_t i = 0; i < LENGTH(USUAL); i++) {
        char *value = json_scalar_text(json_get(info, USUAL[i][0]));
        if (value != NULL && !text_equal(value, USUAL[i][1])) {
            text_append(command, " ", "--%s", USUAL[i][0]);
            add_word(command, value);
        }
        free(value);
    }
}

static void add_pattern(char **command, const char *id) {
    char *glob = text_escape(id, GLOB_CHARACTERS);
    char *safe = text_format("%s%s", *glob == '-' ? "\\" : "", glob);
    add_word(command, safe);
    free(safe);
    free(glob);
}

char *match_command(const comparison *whole, const match *self) {
    const cJSON *info = self->of->results.info;
    const char *source = json_text(info, "source");
    const char *program = cJSON_GetStringValue(cJSON_GetArrayItem(json_get(info, "command"), 0));
    const case_result *subject = self->next != NULL ? self->next : self->base;
    bool by_nvbench = text_equal(source, SOURCE_NVBENCH);
    char *command = NULL;
    if (whole->paired) {
        add_word(&command, whole->program);
        add_word(&command, "ab");
        add_word(&command, whole->sides->name);
        add_word(&command, self->of->name);
        add_pattern(&command, by_nvbench ? subject->suite : subject->id);
    } else if (source == NULL) {
        add_word(&command, program != NULL ? program : whole->program);
        add_word(&command, "run");
        add_pattern(&command, subject->id);
    } else {
        char *name = text_escape(subject->id, REGEX_CHARACTERS);
        char *filter = text_format("--benchmark_filter=^%s$", name);
        add_word(&command, program != NULL ? program : "PROGRAM");
        add_word(&command, by_nvbench ? "--benchmark" : filter);
        if (by_nvbench) {
            add_word(&command, subject->suite);
        }
        free(filter);
        free(name);
    }
    if (source == NULL) {
        add_settings(&command, info);
    }
    return command;
}
