#include "driver/supervise.h"

#include <math.h>
#include <stdlib.h>

#include "driver/interrupt.h"
#include "driver/running_step.h"
#include "driver/workers.h"
#include "results/fields.h"
#include "support/clock.h"
#include "worker/events.h"
#include "worker/worker.h"

static const double POLL_SECONDS = 0.2;

/* For opening the GPU. */
static const double GRACE_SECONDS = 120;

typedef struct supervisor {
    session *session;
    const job *task;
    child worker;
    const point *at; /* with `running`, the cases that a fault would cost; NULL at first */
    variant_set running;
    running_step step;
    char *activity;
    size_t results;
    bool has_gpu;
    bool done;
    bool any_failed;
    countdown deadline;
    double next_reading;
} supervisor;

static case_result *case_of(const supervisor *self, const point *at, size_t variant) {
    char *id = case_id(at, variant);
    case_result *found = run_find(self->session->results, id);
    free(id);
    return found;
}

static const point *point_of(const supervisor *self, const cJSON *message) {
    return &self->task->cases.points[(size_t)json_number(message, "point")];
}

static void read_conditions(supervisor *self) {
    session *owner = self->session;
    const char *uuid = owner->results->info.gpu.uuid;
    if (uuid == NULL) {
        return;
    }
    if (!owner->monitor_tried) {
        owner->monitor_tried = true;
        monitor_open(uuid);
        text_replace(&owner->results->info.driver.version, monitor_driver_version());
    }
    conditions_add(&owner->conditions, monitor_read(), self->has_gpu);
    self->next_reading = clock_seconds() + POLL_SECONDS;
}

static bool require_same_gpu(const run_info *info, const run_info *environment, problem *error) {
    const char *earlier = info->gpu.uuid;
    const char *now = environment->gpu.uuid;
    return text_equal(earlier, now) ||
           BAD_INPUT(error, "the run began on %s, and cannot go on with %s",
                     earlier != NULL ? earlier : "no GPU", now != NULL ? now : "no GPU");
}

static bool take_environment(supervisor *self, const run_info *environment, problem *error) {
    run_info *info = &self->session->results->info;
    self->has_gpu = environment->gpu.name != NULL;
    if (run_info_has_environment(info)) {
        bool looked_for_gpu = self->has_gpu || self->task->pass == PASS_CHECK;
        return !looked_for_gpu || require_same_gpu(info, environment, error);
    }
    run_info_clear(info, INFO_FROM_WORKER);
    run_info_adopt(info, environment, INFO_FROM_WORKER);
    return session_save(self->session, error);
}

static bool on_ready(supervisor *self, const cJSON *message, problem *error) {
    self->next_reading = 0;
    self->session->conditions.settled_sm_mhz = json_number(message, "settled_sm_mhz");
    run_info environment = {0};
    run_info_read(&environment, json_get(message, "environment"));
    bool ok = take_environment(self, &environment, error);
    record_free(&RUN_INFO, &environment);
    return ok;
}

static void on_ceiling(supervisor *self, const cJSON *message) {
    run_info environment = {0};
    run_info_read(&environment, json_get(message, "environment"));
    run_info_adopt(&self->session->results->info, &environment, INFO_FROM_WORKER);
    record_free(&RUN_INFO, &environment);
}

/* A result tells this too, but a case that crashes or hangs sends none. */
static void move_to_host(supervisor *self) {
    for (size_t i = 0; i < self->running.count; i++) {
        size_t variant = self->running.items[i];
        if (self->at->suite->declared->variants[variant]->follows_inputs) {
            case_result *each = case_of(self, self->at, variant);
            each->runs_on = ON_HOST;
            each->metric = METRIC_WALL;
        }
    }
}

static void on_begin(supervisor *self, const cJSON *message) {
    self->at = point_of(self, message);
    variant_set_free(&self->running);
    self->running = variant_set_from_json(json_get(message, "variants"));
    free(self->activity);
    self->activity = case_id(self->at, self->running.items[0]);
    if (json_true(message, "inputs_on_host")) {
        move_to_host(self);
    }
}

static void tell_if_failed(supervisor *self, const case_result *each) {
    if (case_failed(each) && self->task->pass != PASS_COUNT) {
        progress_say(&self->session->progress, "%s: %s: %s", each->id, STATUS_NAMES[each->status],
                     each->note != NULL ? each->note : "");
    }
}

static bool take_result(supervisor *self, case_result *each, const cJSON *message, problem *error) {
    gating gated = each->gated;
    double worst_error = each->worst_error;
    if (each->attempt != ATTEMPT_PLAIN) {
        text_replace(&each->note, NULL);
    }
    each->attempt = ATTEMPT_PLAIN;
    if (!result_merge_json(each, message, self->task->round, error)) {
        return false;
    }
    each->worst_error = fmax(each->worst_error, worst_error);
    each->gated = gated == GATED_NO ? GATED_NO : each->gated;
    if (gated == GATED_YES && each->gated == GATED_NO) {
        case_drop_samples(each);
    }
    if (case_failed(each) && each->warning != NULL) {
        text_append(&each->note, "; ", "earlier, %s", each->warning);
        text_replace(&each->warning, NULL);
    }
    self->session->progress.done++;
    tell_if_failed(self, each);
    return true;
}

static bool on_result(supervisor *self, const cJSON *message, problem *error) {
    case_result *each =
        case_of(self, point_of(self, message), (size_t)json_number(message, "variant"));
    case_result sent;
    case_init(&sent, "");
    bool ok = fields_from_json(&CASE_FIELDS, message, &sent, error);
    self->results++;
    self->any_failed |= case_failed(&sent);
    if (ok && (sent.status == STATUS_OK ||
               !running_step_retries(&self->step, each, sent.status, sent.note))) {
        ok = take_result(self, each, message, error);
    }
    case_free(&sent);
    if (!ok) {
        return false;
    }
    return clock_seconds() < self->session->next_save || session_save(self->session, error);
}

static bool on_message(supervisor *self, const cJSON *message, problem *error) {
    const settings *options = &self->task->options;
    self->deadline = countdown_start(options->timeout + options->budget);
    running_step_follow(&self->step, message);
    switch ((event_kind)json_number(message, "event")) {
    case EVENT_READY:
        return on_ready(self, message, error);
    case EVENT_CEILING:
        on_ceiling(self, message);
        break;
    case EVENT_REFUSED:
        problem_set(error, (exit_status)json_number(message, "status"), "%s",
                    json_text(message, "message"));
        return false;
    case EVENT_BEGIN:
        on_begin(self, message);
        break;
    case EVENT_RESULT:
        return on_result(self, message, error);
    case EVENT_DONE:
        self->done = true;
        break;
    default:
        break;
    }
    return true;
}

/* Returns when the worker is done, gone or late. A signal kills it, and what it had sent by then
 * is still read. */
static bool listen_to_worker(supervisor *self, problem *error) {
    while (!self->done) {
        bool killed = interrupted();
        if (killed) {
            child_kill(&self->worker);
        }
        cJSON *message = child_receive(&self->worker, killed ? 0 : POLL_SECONDS / 2);
        if (message == NULL &&
            (killed || self->worker.ended || countdown_is_over(&self->deadline))) {
            break;
        }
        bool ok = message == NULL || on_message(self, message, error);
        cJSON_Delete(message);
        if (!ok) {
            return false;
        }
        if (self->has_gpu && clock_seconds() > self->next_reading) {
            read_conditions(self);
        }
        progress_show(&self->session->progress, self->activity != NULL ? self->activity : "");
    }
    return true;
}

static bool charge_fault(supervisor *self, problem *error) {
    char *cause = NULL;
    case_status status =
        running_step_fault(&self->step, &self->worker, self->task->options.timeout, &cause);
    size_t charged = 0;
    for (size_t i = 0; i < self->running.count; i++) {
        case_result *each = case_of(self, self->at, self->running.items[i]);
        if (each->status <= STATUS_OK && running_step_retries(&self->step, each, status, cause)) {
            self->results++;
        } else if (each->status <= STATUS_OK) {
            each->status = status;
            text_replace(&each->note, cause);
            tell_if_failed(self, each);
            charged++;
        }
    }
    self->session->progress.done += charged;
    bool ok = charged + self->results > 0 || LACKING(error, "a worker %s before its first case",
                                                     self->worker.ended ? cause : "hung");
    free(cause);
    return ok;
}

typedef struct local_receiver {
    supervisor *self;
    problem *error;
    bool ok;
} local_receiver;

static void on_local_message(void *context, const cJSON *message) {
    local_receiver *line = context;
    line->ok = line->ok && on_message(line->self, message, line->error);
}

static bool work_here(supervisor *self, problem *error) {
    local_receiver line = {self, error, true};
    events_redirect(on_local_message, &line);
    bool sound = worker_do_job(self->task);
    events_redirect(NULL, NULL);
    if (line.ok && !sound) {
        problem_set(error, EXIT_BAD_CASE,
                    "stopped, since the failed case may have damaged this process");
    }
    return line.ok && sound;
}

static bool work_in_child(supervisor *self, problem *error) {
    /* One that is exiting would count as another process on the GPU. */
    if (!workers_are_exiting(self->session)) {
        read_conditions(self);
    }
    if (!workers_start(self->session, &self->worker, self->task, error)) {
        return false;
    }
    bool ok = listen_to_worker(self, error);
    workers_finish(self->session, &self->worker, self->done);
    return ok && (self->done || interrupted() || charge_fault(self, error));
}

bool supervise_job(session *owner, const job *task, bool *failed, problem *error) {
    supervisor self = {.session = owner, .task = task, .deadline = countdown_start(GRACE_SECONDS)};
    bool ok = owner->in_process ? work_here(&self, error) : work_in_child(&self, error);
    *failed = !self.done || self.any_failed;
    running_step_free(&self.step);
    variant_set_free(&self.running);
    free(self.activity);
    return ok;
}
