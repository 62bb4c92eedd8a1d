#include "driver/one_pass.h"

#include <stdlib.h>

#include "driver/interrupt.h"
#include "driver/supervise.h"
#include "support/hash.h"
#include "support/memory.h"

enum { POINTS_AFTER_FAILURE = 16, JOB_GROWTH = 64 };

/* The part of a pass that the next worker gets. */
typedef struct job_window {
    case_span rest; /* no earlier case lacks the round */
    size_t max_points;
} job_window;

static bool is_timed_on_gpu(const case_result *each) {
    return each->metric == METRIC_GPU && each->status <= STATUS_OK;
}

/* A speed-up must not mix methods, so if one variant cannot be gated, none at its point is.
 * Returns whether that is so. */
static bool agree_on_gating(case_span cases) {
    bool ungated = false;
    for (size_t i = 0; i < cases.count; i++) {
        ungated |= is_timed_on_gpu(cases.items[i]) && cases.items[i]->gated == GATED_NO;
    }
    for (size_t i = 0; ungated && i < cases.count; i++) {
        case_result *each = cases.items[i];
        if (is_timed_on_gpu(each) && each->gated == GATED_YES) {
            each->gated = GATED_NO;
            case_drop_samples(each);
        }
    }
    return ungated;
}

static bool by_events_alone(const run_info *info, const case_result *each) {
    return each->timer == TIMED_BY_EVENTS && !text_equal(info->timer, "events");
}

/* Cases that need a worker in another state get a point of their own in the job. */
static bool can_share_point(const run_info *info, const case_result *a, const case_result *b) {
    return a->attempt == b->attempt && (by_events_alone(info, a) == by_events_alone(info, b));
}

static bool add_lacking(const session *self, case_span cases, job *task, problem *error) {
    point wanted = {.ungated = agree_on_gating(cases)};
    if (!catalog_find(self->suites, cases.items[0]->suite, &wanted.suite, error)) {
        return false;
    }
    size_t first = task->cases.count;
    for (size_t i = 0; i < cases.count; i++) {
        const case_result *each = cases.items[i];
        size_t variant = 0;
        if (!case_lacks_round(each, task->round)) {
            continue;
        }
        if (!name_find(&wanted.suite->variant_names, "variant", each->variant, &variant, error)) {
            return false;
        }
        point *at = task->cases.points + first;
        while (at < task->cases.points + task->cases.count &&
               !can_share_point(&self->results->info, each,
                                job_earlier_result(task, at, at->variants.items[0]))) {
            at++;
        }
        if (at == task->cases.points + task->cases.count) {
            wanted.path = text_copy(each->path);
            at = APPEND(task->cases.points, task->cases.count);
            *at = wanted;
        }
        variant_set_add(&at->variants, variant);
    }
    return true;
}

static bool make_job(const session *self, int round, job_window *window, job *task,
                     problem *error) {
    const run_info *info = &self->results->info;
    *task = (job){.options = self->options,
                  .pass = round == CHECK_PASS               ? PASS_CHECK
                          : self->counting != COUNT_NOTHING ? PASS_COUNT
                          : self->captured_calls > 0        ? PASS_CAPTURE
                                                            : PASS_SAMPLE,
                  .counting = self->counting,
                  .counters = self->counters,
                  .round = round,
                  .require_gpu = self->require_gpu,
                  .fixed_inputs = self->in_process,
                  .earlier = self->results,
                  .cache_key = hash_text(0, info->program_fingerprint),
                  .has_rounds = self->options.rounds > 0,
                  .captured_calls = self->captured_calls};
    task->options.rounds = 1;
    task->measure_ceilings =
        round == CHECK_PASS && self->options.rounds > 0 && !run_info_has_environment(info);
    task->measure_sustained = self->options.rounds > 1;
    /* Once the first worker has chosen the timer, every other must use the same. */
    const char *timer = info->timer;
    bool ok = timer == NULL || settings_set(&task->options, "timer", timer, error);
    for (case_span rest = window->rest, cases;
         ok && task->cases.count < window->max_points && span_take_point(&rest, &cases);) {
        ok = add_lacking(self, cases, task, error);
        window->rest = task->cases.count == 0 ? rest : window->rest;
    }
    return ok;
}

/* A worker ends at its first failed case, so this starts as many as it takes. The job after a
 * failure is short, or a run in which most cases fail would take time quadratic in their number. */
bool session_run_pass(session *self, int round, problem *error) {
    progress_begin_pass(&self->progress, round, (int)self->options.rounds,
                        session_count_lacking(self, round));
    self->conditions = conditions_unknown();
    bool ok = true;
    job_window window = {self->results->cases, SIZE_MAX};
    for (bool more = true; ok && more;) {
        job task;
        ok = make_job(self, round, &window, &task, error);
        more = task.cases.count > 0 && !interrupted();
        bool failed = false;
        ok = ok && (!more || supervise_job(self, &task, &failed, error));
        window.max_points = failed ? POINTS_AFTER_FAILURE : JOB_GROWTH * task.cases.count;
        plan_free(&task.cases);
    }
    progress_end_pass(&self->progress);
    return ok;
}
