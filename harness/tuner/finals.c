#include "tuner/finals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "driver/interrupt.h"
#include "support/clock.h"
#include "support/memory.h"
#include "worker/order.h"

enum { LEADERS = 5, MAX_CHECKED_LEADERS = 20, MAX_RETAKES = 3 };

typedef struct entrant {
    tuned_case *owner;
    finalist *entered;
} entrant;

/* The cases of one point. */
typedef struct point_finals {
    tuning *owner;
    tuned_case *first;
    tuned_case *end;
    entrant *entrants;
    size_t count;
    bool ungated;
} point_finals;

static bool measure(const point_finals *self, entrant who, pass_kind pass, int round,
                    problem *error) {
    measurement wanted = {.at = who.owner->at,
                          .variant = who.owner->variant,
                          .pass = pass,
                          .round = round,
                          .ungated = self->ungated,
                          .timeout = self->owner->options.timeout};
    case_result *result = &who.entered->result;
    char *line =
        round > 0
            ? text_format("round %d of %d  %s", round, (int)self->owner->options.rounds, result->id)
            : text_format("checking leader %zu  %s", who.owner->finalist_count, result->id);
    progress_show_text(&self->owner->progress, line);
    free(line);
    bool ok = trial_worker_measure(&self->owner->worker, &wanted, result, error);
    if (case_failed(result)) {
        progress_say(&self->owner->progress, "%s%s%s: %s: %s", result->id,
                     result->parameters != NULL ? " with " : "",
                     result->parameters != NULL ? result->parameters : "",
                     STATUS_NAMES[result->status], result->note != NULL ? result->note : "");
    }
    trial *made = case_find_trial(who.owner, &who.entered->chosen);
    if (result->status > STATUS_OK && made != NULL) {
        made->status = result->status;
        made->time_ns = NAN;
        text_replace(&made->note, result->note);
        text_append(&made->note, "; ", "its trial had passed");
    }
    return ok;
}

/* ---- Choosing and checking --------------------------------------------------------------- */

static bool enter(const point_finals *self, tuned_case *each, const parameter_choice *chosen,
                  problem *error) {
    const trial *made = case_find_trial(each, chosen);
    bool works = each->search != NULL ? made != NULL && made->status == STATUS_OK
                                      : each->checked->status == STATUS_OK;
    if (!works || case_find_finalist(each, chosen) != NULL) {
        return true;
    }
    finalist *added = APPEND(each->finalists, each->finalist_count);
    added->chosen = *chosen;
    case_init(&added->result, each->checked->id);
    added->result.runs_on = each->checked->runs_on;
    added->result.parameters = configuration_text(each->parameters, chosen);
    return measure(self, (entrant){each, added}, PASS_CHECK, 0, error);
}

/* A leader that fails its check, or gets a warning that the default has not, makes room for the
 * next. */
static bool enter_leaders(const point_finals *self, tuned_case *each, problem *error) {
    size_t clean = 0;
    for (size_t rank = 0; rank < each->trial_count && rank < MAX_CHECKED_LEADERS && clean < LEADERS;
         rank++) {
        const parameter_choice *chosen = &each->trials[each->log.ranking[rank]].chosen;
        if (!enter(self, each, chosen, error)) {
            return false;
        }
        const finalist *entered = case_find_finalist(each, chosen);
        clean += entered != NULL && entered->result.status == STATUS_OK &&
                 (entered->result.warning == NULL || each->checked->warning != NULL);
    }
    return true;
}

static bool enter_case(const point_finals *self, tuned_case *each, problem *error) {
    bool ok = enter(self, each, &each->parameters->defaults, error);
    for (size_t i = 0; ok && i < each->shared.count; i++) {
        parameter_choice chosen =
            configuration_from(each->parameters, configuration_at(&each->shared, i));
        ok = enter(self, each, &chosen, error);
    }
    return ok && enter_leaders(self, each, error);
}

/* ---- Timing ------------------------------------------------------------------------------ */

/* A ratio must not mix methods, so if one finalist cannot be gated, none at its point is. Returns
 * whether that has just come about. */
static bool agree_on_gating(point_finals *self) {
    bool was_ungated = self->ungated;
    for (size_t i = 0; i < self->count; i++) {
        const case_result *each = &self->entrants[i].entered->result;
        self->ungated |=
            each->status == STATUS_OK && each->metric == METRIC_GPU && each->gated == GATED_NO;
    }
    return self->ungated != was_ungated;
}

static bool take_round(const point_finals *self, int round, problem *error) {
    trial_worker *worker = &self->owner->worker;
    trial_worker_stop(worker);
    worker->conditions = conditions_unknown();
    bool ok = true;
    for (size_t place = 0; ok && place < self->count; place++) {
        entrant who = self->entrants[balanced_order(self->count, round, place)];
        case_drop_round(&who.entered->result, round);
        ok = who.entered->result.status != STATUS_OK ||
             measure(self, who, PASS_SAMPLE, round, error);
    }
    return ok;
}

static bool take_rounds(point_finals *self, problem *error) {
    agree_on_gating(self);
    int retakes = 0;
    for (int round = 1; round <= self->owner->options.rounds && !interrupted(); round++) {
        if (!take_round(self, round, error)) {
            return false;
        }
        const char *disturbance = conditions_disturbance(&self->owner->worker.conditions);
        if (agree_on_gating(self)) {
            round = 0;
        } else if (disturbance != NULL && retakes++ < MAX_RETAKES) {
            progress_say(&self->owner->progress, "round %d is taken again: %s", round, disturbance);
            round--;
        } else if (disturbance != NULL) {
            for (tuned_case *each = self->first; each < self->end; each++) {
                each->disturbance = disturbance;
            }
        }
    }
    return true;
}

static void estimate_time(case_result *self, double gpu_tick) {
    size_t count = case_has_time(self) ? self->round_count : 0;
    double *medians = allocate(count, sizeof *medians);
    for (size_t i = 0; i < count; i++) {
        medians[i] = median_of(self->rounds[i].times, self->rounds[i].count);
    }
    self->estimate = estimate_from_rounds(
        medians, count, self->metric == METRIC_GPU && gpu_tick > 0 ? gpu_tick : 1);
    free(medians);
}

/* The default wins an exact tie, and otherwise the order of the values does. */
static int compare_finalists(const void *first, const void *second, void *defaults) {
    const finalist *a = first;
    const finalist *b = second;
    double x = fmin(a->result.estimate.time.value, INFINITY);
    double y = fmin(b->result.estimate.time.value, INFINITY);
    int by_default =
        configurations_equal(&b->chosen, defaults) - configurations_equal(&a->chosen, defaults);
    return x != y            ? (x > y) - (x < y)
           : by_default != 0 ? by_default
                             : strverscmp(a->result.parameters, b->result.parameters);
}

static bool time_point(point_finals *self, problem *error) {
    for (tuned_case *each = self->first; each < self->end; each++) {
        if (each->obstacle == NULL && !enter_case(self, each, error)) {
            return false;
        }
        for (size_t i = 0; i < each->finalist_count; i++) {
            *APPEND(self->entrants, self->count) = (entrant){each, &each->finalists[i]};
        }
    }
    bool ok = take_rounds(self, error);
    for (size_t i = 0; i < self->count; i++) {
        estimate_time(&self->entrants[i].entered->result, self->owner->checks.info.timer_tick_ns);
    }
    for (tuned_case *each = self->first; each < self->end; each++) {
        if (each->finalist_count > 1) {
            qsort_r(each->finalists, each->finalist_count, sizeof *each->finalists,
                    compare_finalists, (void *)&each->parameters->defaults);
        }
    }
    return ok;
}

static void say_points_timed(tuning *self, size_t timed, double seconds) {
    size_t left = self->points.count - timed;
    if (left > 0 && !interrupted()) {
        char *line = text_format("timed %zu of %zu points", timed, self->points.count);
        append_time_left(&line, seconds * (double)left / (double)timed);
        progress_say(&self->progress, "%s", line);
        free(line);
    }
}

bool time_finalists(tuning *self, problem *error) {
    if (!interrupted()) {
        progress_say(&self->progress, "timing the leaders again, at %zu point%s",
                     self->points.count, self->points.count == 1 ? "" : "s");
    }
    bool ok = true;
    double start = clock_seconds();
    size_t timed = 0;
    for (tuned_case *first = self->cases; ok && first < self->cases + self->count;) {
        point_finals finals = {self, first, first + first->at->variants.count,
                               .ungated = first->at->ungated};
        ok = time_point(&finals, error);
        free(finals.entrants);
        first = finals.end;
        if (ok) {
            say_points_timed(self, ++timed, clock_seconds() - start);
        }
    }
    trial_worker_stop(&self->worker);
    return ok;
}
