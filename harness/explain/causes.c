#include "explain/causes.h"

#include <math.h>
#include <stdlib.h>

#include "explain/pair.h"

/* Of the difference in time. */
static const double MIN_CAUSE_SHARE = 0.15;
static const double MIN_EXPLAINED_SHARE = 0.5;

static int by_time(const void *a, const void *b) {
    const cause *left = a;
    const cause *right = b;
    int order = (left->nanoseconds < right->nanoseconds) - (left->nanoseconds > right->nanoseconds);
    return order != 0 ? order : (int)left->kind - (int)right->kind;
}

static double total_time(const cause_list *self, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += self->items[i].nanoseconds;
    }
    return total;
}

/* The rules for work overlap, so together they get no more than the time that is left. */
static void add_kernel_causes(case_pair *pair, cause_list *causes) {
    double before = pair->slow_ns;
    add_parallelism_causes(pair, causes);
    if (!(pair->slow_ns > pair->fast_ns)) {
        return;
    }
    cause_list work = {0};
    add_work_causes(pair, &work);
    double left =
        (before - pair->fast_ns) * log(pair->slow_ns / pair->fast_ns) / log(before / pair->fast_ns);
    double scale = left / fmax(total_time(&work, CAUSE_KINDS), pair->slow_ns - pair->fast_ns);
    for (cause *each = work.items; each < work.items + CAUSE_KINDS; each++) {
        each->nanoseconds *= scale;
        cause_add(causes, *each, "%s", each->evidence);
    }
}

static case_pair pair_of(timed_case slower, timed_case faster) {
    return (case_pair){workload_of(slower.result, slower.info, slower.time_ns),
                       workload_of(faster.result, faster.info, faster.time_ns)};
}

static void pair_free(case_pair *self) {
    workload_free(&self->slow);
    workload_free(&self->fast);
}

static bool can_explain(timed_case slower, timed_case faster) {
    return slower.time_ns > faster.time_ns &&
           !isnan(slower.result->launches + faster.result->launches);
}

cause_list find_causes(timed_case slower, timed_case faster) {
    cause_list causes = {0};
    if (!can_explain(slower, faster)) {
        return causes;
    }
    case_pair pair = pair_of(slower, faster);
    add_host_causes(&pair, &causes);
    add_block_launch_cause(&pair, &causes);
    if (pair.slow.counted && pair.fast.counted) {
        add_kernel_causes(&pair, &causes);
    } else {
        add_guessed_causes(&pair, &causes);
    }
    pair_free(&pair);
    qsort(causes.items, CAUSE_KINDS, sizeof *causes.items, by_time);
    double lost = slower.time_ns - faster.time_ns;
    double scale = fmin(lost / total_time(&causes, CAUSE_KINDS), 1);
    while (causes.count < CAUSE_KINDS &&
           causes.items[causes.count].nanoseconds >= MIN_CAUSE_SHARE * lost) {
        causes.items[causes.count++].nanoseconds *= scale;
    }
    return causes;
}

static double summed_time(const case_result *self) {
    double total = self->copy_ns;
    for (size_t i = 0; i < self->kernel_count; i++) {
        total += self->kernels[i].time_ns;
    }
    return total;
}

static void append_hint(char **text, const case_pair *pair, double lost) {
    const case_result *slow = pair->slow.result;
    const case_result *fast = pair->fast.result;
    const source_line *row = most_sampled_line(&slow->counts);
    double overlap = (summed_time(fast) - fast->busy_ns) - (summed_time(slow) - slow->busy_ns);
    if (overlap > lost / 2) {
        text_append(text, "; ", "its kernels and copies overlap %s less", time_label(overlap).text);
    } else if (pair->slow.idle_ns - pair->fast.idle_ns > lost / 2) {
        text_append(text, "; ", "the GPU is idle for %s longer, so look at the host code",
                    time_label(pair->slow.idle_ns - pair->fast.idle_ns).text);
    } else if (!pair->slow.counted || !pair->fast.counted) {
        text_append(text, "; ", "the kernels were not counted");
    } else if (row != NULL) {
        char *place = if_located(row) != NULL ? line_text(row) : text_copy(row->kernel);
        text_append(text, "; ", "%.0f%% of its stall samples are at %s, mostly %s",
                    100 * line_samples(row) / counts_samples(&slow->counts), place,
                    stall_name(line_main_stall(row)));
        free(place);
    }
}

char *unexplained_text(timed_case slower, timed_case faster, const cause_list *found) {
    double lost = slower.time_ns - faster.time_ns;
    double left = lost - total_time(found, found->count);
    if (!can_explain(slower, faster) || left < (1 - MIN_EXPLAINED_SHARE) * lost ||
        (found->count > 0 && found->items->is_guess)) {
        return NULL;
    }
    char *text = text_format("nothing that was measured accounts for %s%s",
                             found->count > 0 ? "the other " : "the ", time_label(left).text);
    case_pair pair = pair_of(slower, faster);
    append_hint(&text, &pair, left);
    pair_free(&pair);
    text_append(&text, "", ".");
    return text;
}
