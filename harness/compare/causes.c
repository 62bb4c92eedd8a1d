#include "compare/causes.h"

#include <stdlib.h>

bool match_has_gpu_change(const match *self) {
    return (self->test.outcome == VERDICT_SLOWER || self->test.outcome == VERDICT_FASTER) &&
           match_has_times(self) && self->base->runs_on == ON_GPU && self->next->runs_on == ON_GPU;
}

static timed_case base_of(const match *self) {
    return (timed_case){self->base, &self->against->results.info, self->base_ns};
}

/* The verdict's ratio is from paired rounds, and so is better than that of the two times. */
static timed_case next_of(const match *self) {
    return (timed_case){self->next, &self->of->results.info,
                        self->base_ns * self->test.ratio.value};
}

/* A change of method moves the time by itself, and no cause in the code must get that time. */
static bool is_explainable(const match *self) {
    return match_has_gpu_change(self) && !match_changes_timer(self);
}

cause_list match_find_causes(const match *self) {
    if (!is_explainable(self)) {
        return (cause_list){0};
    }
    return self->test.outcome == VERDICT_SLOWER ? find_causes(next_of(self), base_of(self))
                                                : find_causes(base_of(self), next_of(self));
}

text_list match_cause_texts(const match *self) {
    cause_list causes = match_find_causes(self);
    text_list lines = {0};
    for (size_t i = 0; i < causes.count; i++) {
        bool is_slower = self->test.outcome == VERDICT_SLOWER;
        char *text = is_slower ? cause_text(&causes.items[i]) : cause_evidence(&causes.items[i]);
        text_list_take(&lines, text_format("%s%s", is_slower ? "" : "the base had ", text));
        free(text);
    }
    return lines;
}

bool match_lacks_counts(const match *self) {
    return match_has_gpu_change(self) &&
           (self->base->counts.counter_count == 0 || self->next->counts.counter_count == 0);
}

char *match_unexplained_text(const match *self) {
    if (!is_explainable(self) || self->test.outcome != VERDICT_SLOWER || match_lacks_counts(self)) {
        return NULL;
    }
    cause_list causes = match_find_causes(self);
    return unexplained_text(next_of(self), base_of(self), &causes);
}
