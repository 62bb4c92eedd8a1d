#include "tuner/live_search.h"

#include <math.h>
#include <stdlib.h>

#include "driver/interrupt.h"
#include "support/clock.h"
#include "support/number.h"
#include "tune/neighbours.h"
#include "tuner/compile_pool.h"
#include "tuner/journal.h"

/* A trial is dropped if its first few samples all take this many times as long as the best. */
static const double CUTOFF_RATIO = 1.25;

/* Unless the user sets a timeout, a trial gets this long, and this many times as long as the
 * longest one that worked. */
static const double MIN_TIMEOUT_SECONDS = 10;
static const double TIMEOUT_RATIO = 20;

/* The last part of a budget, in which missing neighbours of the best come first. */
static const double NEIGHBOUR_SHARE = 0.05;

enum { TRIAL_ROUND = 1 };

typedef struct trial_loop {
    tuning *owner;
    tuned_case *subject;
    const configuration_set *listed; /* to try in place of the search's choices, or NULL */
    size_t next_listed;
    double allowed_seconds;
    double last_trial_ended;
    bool has_started_worker;
    compile_pool pool;
    const parameter_choice *running; /* out of the pool, but not yet a trial; or NULL */
} trial_loop;

/* ---- Choosing ---------------------------------------------------------------------------- */

static configuration_set pending_of(const trial_loop *self) {
    configuration_set pending = {.width = self->subject->parameters->names.count};
    for (size_t i = 0; i < self->pool.count; i++) {
        configuration_add(&pending, self->pool.tasks[i].chosen.at);
    }
    if (self->running != NULL) {
        configuration_add(&pending, self->running->at);
    }
    return pending;
}

static bool is_untried(const trial_loop *self, const parameter_choice *chosen) {
    return case_find_trial(self->subject, chosen) == NULL &&
           space_allows(&self->subject->space.space, chosen->at);
}

static bool next_listed(trial_loop *self, parameter_choice *chosen) {
    while (self->next_listed < self->listed->count) {
        *chosen = configuration_from(self->subject->parameters,
                                     configuration_at(self->listed, self->next_listed++));
        if (is_untried(self, chosen)) {
            return true;
        }
    }
    return false;
}

/* The end of a budget goes to the trials that show what each parameter is worth, if the search has
 * not made them. */
static bool next_neighbour(const trial_loop *self, const configuration_set *pending,
                           parameter_choice *chosen) {
    const tuned_case *subject = self->subject;
    size_t allowed = (size_t)self->owner->budget.trials;
    size_t left = allowed > 0 ? allowed - subject->searched - pending->count : SIZE_MAX;
    bool has_little_time = subject->seconds > (1 - NEIGHBOUR_SHARE) * self->allowed_seconds;
    if (!has_little_time && (double)left > NEIGHBOUR_SHARE * (double)allowed) {
        return false;
    }
    configuration_set missing = missing_neighbours(&subject->space.space, &subject->log, pending);
    bool found = missing.count > 0;
    if (found) {
        *chosen = configuration_from(subject->parameters, configuration_at(&missing, 0));
    }
    configuration_set_free(&missing);
    return found;
}

/* The default comes first. */
static bool next_searched(const trial_loop *self, parameter_choice *chosen) {
    size_t allowed = (size_t)self->owner->budget.trials;
    configuration_set pending = pending_of(self);
    *chosen = self->subject->parameters->defaults;
    bool has_budget = allowed == 0 || self->subject->searched + pending.count < allowed;
    bool found =
        has_budget && ((is_untried(self, chosen) && configuration_find(&pending, chosen->at) < 0) ||
                       next_neighbour(self, &pending, chosen) ||
                       tuning_search_ask(self->subject->search, &pending, chosen->at));
    self->subject->found_no_more =
        has_budget && !found && isnan(tuning_search_size(self->subject->search));
    configuration_set_free(&pending);
    return found;
}

/* With nothing to compile, each choice can wait for the time of the one before. */
static bool fill_pool(trial_loop *self, problem *error) {
    size_t size = self->pool.model.source != NULL ? (size_t)self->owner->compile_jobs : 1;
    parameter_choice chosen;
    bool ok = true;
    while (ok && self->pool.count < size &&
           (self->listed != NULL ? next_listed(self, &chosen) : next_searched(self, &chosen))) {
        ok = compile_pool_add(&self->pool, &chosen, error);
    }
    return ok;
}

/* ---- Measuring --------------------------------------------------------------------------- */

static measurement measurement_for(const trial_loop *self) {
    const tuned_case *subject = self->subject;
    double timeout = self->owner->options.timeout;
    if (!self->owner->has_own_timeout && subject->longest_trial_seconds > 0) {
        timeout = fmin(timeout, fmax(MIN_TIMEOUT_SECONDS,
                                     ceil(TIMEOUT_RATIO * subject->longest_trial_seconds)));
    }
    return (measurement){.at = subject->at,
                         .variant = subject->variant,
                         .pass = PASS_TRIAL,
                         .round = TRIAL_ROUND,
                         .ungated = subject->at->ungated || subject->checked->gated == GATED_NO,
                         .cutoff_ns = fmax(0, CUTOFF_RATIO * case_least_trial_ns(subject)),
                         .timeout = timeout};
}

static void take_outcome(trial *made, const case_result *outcome, double cutoff_ns) {
    made->status = outcome->status;
    if (!case_has_time(outcome)) {
        text_replace(&made->note, outcome->note);
        return;
    }
    const round_samples *samples = &outcome->rounds[0];
    made->time_ns = median_of(samples->times, samples->count);
    made->dropped = cutoff_ns > 0;
    for (size_t i = 0; i < samples->count; i++) {
        made->dropped &= samples->times[i] > cutoff_ns;
    }
}

/* A trial that comes back right but with no samples could not be gated. */
static bool measure(trial_loop *self, trial *made, problem *error) {
    tuned_case *subject = self->subject;
    trial_worker *worker = &self->owner->worker;
    case_result outcome;
    case_init(&outcome, subject->checked->id);
    case_copy_steering(&outcome, subject->checked);
    free(outcome.parameters);
    outcome.parameters = configuration_text(subject->parameters, &made->chosen);
    measurement wanted = measurement_for(self);
    double start = clock_seconds();
    bool ok = trial_worker_measure(worker, &wanted, &outcome, error);
    /* The point's first setup and reference are not counted, since they can outlast a budget. */
    if (!self->has_started_worker) {
        self->last_trial_ended += clock_seconds() - start - worker->seconds;
        self->has_started_worker = true;
    }
    if (ok && outcome.status == STATUS_OK && !case_has_time(&outcome)) {
        wanted.ungated = true;
        ok = trial_worker_measure(worker, &wanted, &outcome, error);
    }
    if (ok && !interrupted() && !worker->reached_variant) {
        text_replace(&subject->obstacle, outcome.note != NULL ? outcome.note : "its setup failed");
        subject->obstacle_is_failure = case_failed(&outcome);
    } else if (case_has_time(&outcome)) {
        subject->longest_trial_seconds = fmax(subject->longest_trial_seconds, worker->seconds);
    }
    take_outcome(made, &outcome, wanted.cutoff_ns);
    case_free(&outcome);
    return ok;
}

/* A default that failed its check is not run again: it may have hung. Then nothing shows whether
 * the point's setup works, until the next trial. */
static bool try_configuration(trial_loop *self, compile_task compiled, problem *error) {
    tuned_case *subject = self->subject;
    trial made = {compiled.chosen, STATUS_ERROR, NAN, compiled.failure};
    bool ok = true;
    if (made.note == NULL && case_failed(subject->checked) &&
        configurations_equal(&made.chosen, &subject->parameters->defaults)) {
        take_outcome(&made, subject->checked, 0);
    } else if (made.note == NULL) {
        ok = measure(self, &made, error);
    }
    if (!ok || interrupted() || subject->obstacle != NULL) {
        free(made.note);
        return ok;
    }
    made.seconds = clock_seconds() - self->last_trial_ended;
    self->last_trial_ended += made.seconds;
    bool by_search = self->listed == NULL;
    ok = !by_search || journal_add(self->owner, subject, &made, error);
    case_add_trial(subject, made, by_search);
    return ok;
}

/* ---- The loop ---------------------------------------------------------------------------- */

static void show_progress(const trial_loop *self) {
    const tuned_case *subject = self->subject;
    double planned = fmin(self->owner->budget.trials > 0 ? (double)self->owner->budget.trials : NAN,
                          tuning_search_size(subject->search));
    double done = (double)subject->searched;
    /* The first trial also waits for a whole compilation, and loads the kernels. */
    double trial_seconds =
        done > 1 ? (subject->seconds - subject->trials[0].seconds) / (done - 1) : NAN;
    double left = fmin((planned - done) * trial_seconds, self->allowed_seconds - subject->seconds);
    char *line = text_format("trial %zu", subject->trial_count);
    if (self->listed == NULL && !isnan(planned)) {
        text_append(&line, " ", "of %.0f", planned);
    }
    text_append(&line, ", ", "%zu failed", subject->log.failures);
    if (!isnan(case_least_trial_ns(subject))) {
        text_append(&line, ", ", "best %s", time_label(case_least_trial_ns(subject)).text);
    }
    append_time_left(&line, self->listed == NULL ? left : NAN);
    text_append(&line, "  ", "%s", subject->checked->id);
    progress_show_text(&self->owner->progress, line);
    free(line);
}

/* However few the seconds, a search makes one trial. */
static bool may_go_on(const trial_loop *self) {
    const tuned_case *subject = self->subject;
    return !interrupted() && subject->obstacle == NULL &&
           (subject->searched == 0 || subject->seconds < self->allowed_seconds);
}

/* The place of a configuration that has compiled is filled before the GPU times it. */
static bool take_turn(trial_loop *self, bool *more, problem *error) {
    if (!fill_pool(self, error)) {
        return false;
    }
    compile_task compiled;
    *more = compile_pool_take(&self->pool, &compiled);
    if (!*more) {
        return true;
    }
    self->running = &compiled.chosen;
    bool ok = self->pool.model.source == NULL || fill_pool(self, error);
    self->running = NULL;
    if (!ok) {
        free(compiled.failure);
    }
    return ok && try_configuration(self, compiled, error);
}

static bool run_loop(trial_loop self, problem *error) {
    tuned_case *subject = self.subject;
    const char *capability = self.owner->checks.info.gpu.compute_capability;
    self.pool = (compile_pool){
        .model = {subject->source.text != NULL ? &subject->source : NULL, subject->parameters,
                  .architecture =
                      capability != NULL ? (int)round(10 * strtod(capability, NULL)) : 0},
        .timeout = self.owner->options.timeout};
    self.last_trial_ended = clock_seconds();
    self.owner->worker.conditions = conditions_unknown();
    bool ok = true;
    for (bool more = true; ok && more && may_go_on(&self);) {
        ok = take_turn(&self, &more, error);
        show_progress(&self);
    }
    compile_pool_free(&self.pool);
    trial_worker_stop(&self.owner->worker);
    const char *disturbance = conditions_disturbance(&self.owner->worker.conditions);
    subject->disturbance = disturbance != NULL ? disturbance : subject->disturbance;
    return ok;
}

static void say_outcome(tuning *self, const tuned_case *each) {
    if (each->obstacle != NULL) {
        progress_say(&self->progress, "%s cannot run: %s", each->checked->id, each->obstacle);
    } else if (!interrupted()) {
        progress_say(&self->progress, "%s: %zu trial%s in %s s, %zu failed", each->checked->id,
                     each->searched, each->searched == 1 ? "" : "s",
                     number_label(each->seconds).text, each->log.failures);
    }
}

/* Seconds that one case leaves go to those after it. */
bool search_cases(tuning *self, problem *error) {
    size_t cases_left = 0;
    for (EACH_TUNED_CASE(each, self)) {
        cases_left += case_is_tunable(each);
    }
    double seconds_left = self->budget.seconds > 0 ? self->budget.seconds : INFINITY;
    for (EACH_TUNED_CASE(each, self)) {
        if (!case_is_tunable(each) || interrupted()) {
            continue;
        }
        if (!run_loop(
                (trial_loop){self, each, .allowed_seconds = seconds_left / (double)cases_left--},
                error)) {
            return false;
        }
        seconds_left -= each->seconds;
        say_outcome(self, each);
    }
    return true;
}

bool make_extra_trials(tuning *self, tuned_case *each, const configuration_set *wanted,
                       problem *error) {
    return run_loop((trial_loop){self, each, wanted, .allowed_seconds = INFINITY}, error);
}
