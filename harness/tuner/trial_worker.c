#include "tuner/trial_worker.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver/interrupt.h"
#include "driver/running_step.h"
#include "support/clock.h"
#include "support/memory.h"

static const double POLL_SECONDS = 0.1;
static const double READING_SECONDS = 0.2;
static const double START_SECONDS = 120;
static const double EXIT_SECONDS = 2;

/* So many errors in a row may come from the worker's state, such as memory that has leaked. */
enum { MAX_ERRORS_IN_A_ROW = 8 };

/* One request, and what has come back. */
typedef struct exchange {
    const measurement *wanted;
    countdown deadline;
    double timeout;
    bool is_first; /* that this worker gets */
    bool is_ready;
    double began; /* when the worker reached the variant, or 0 */
    running_step step;
    cJSON *result;
} exchange;

void case_copy_steering(case_result *target, const case_result *source) {
    target->inputs = source->inputs;
    target->runs_on = source->runs_on;
    target->timer = source->timer;
    text_replace(&target->checksums, source->checksums);
    text_replace(&target->parameters, source->parameters);
}

/* ---- The process ------------------------------------------------------------------------- */

static void finish(trial_worker *self, double seconds) {
    close(self->requests);
    child_finish(&self->process, seconds);
    text_replace(&self->purpose, NULL);
}

void trial_worker_stop(trial_worker *self) {
    if (self->purpose == NULL) {
        return;
    }
    dprintf(self->requests, "\n");
    countdown deadline = countdown_start(self->options.timeout);
    bool done = false;
    while (!done && !self->process.ended && !interrupted() && !countdown_is_over(&deadline)) {
        cJSON *message = child_receive(&self->process, POLL_SECONDS);
        done = json_number(message, "event") == EVENT_DONE;
        cJSON_Delete(message);
    }
    finish(self, done ? EXIT_SECONDS : 0);
}

static bool start(trial_worker *self, job task, problem *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return LACKING(error, "cannot start a worker: %s", strerror(errno));
    }
    /* This copy is the one that the worker inherits. */
    task.requests = fcntl(ends[0], F_DUPFD, STDERR_FILENO + 1);
    close(ends[0]);
    bool ok = (task.requests > 0 || LACKING(error, "cannot start a worker: %s", strerror(errno))) &&
              child_start(&self->process, &task, error);
    if (task.requests > 0) {
        close(task.requests);
    }
    if (!ok) {
        close(ends[1]);
    }
    self->requests = ends[1];
    self->has_gpu = false;
    self->errors_in_a_row = 0;
    return ok;
}

/* All that a worker settles when it starts and sets its point up. */
static char *purpose_of(const measurement *wanted, const case_result *known) {
    const suite *owner = wanted->at->suite;
    return text_format("%s%s %d %d %d %d %d", owner->name, wanted->at->path, wanted->pass,
                       wanted->round, owner->declared->variants[wanted->variant]->host,
                       known->inputs, known->timer);
}

/* A check has a worker to itself, so that it cannot pass on what another configuration left. */
static bool send_job(trial_worker *self, const job *task, const case_result *known, exchange *talk,
                     problem *error) {
    char *purpose = purpose_of(talk->wanted, known);
    talk->is_first = task->pass == PASS_CHECK || !text_equal(purpose, self->purpose);
    if (talk->is_first) {
        trial_worker_stop(self);
    }
    bool ok = !talk->is_first || start(self, *task, error);
    if (ok) {
        text_replace(&self->purpose, purpose);
        cJSON *request = job_to_json(task);
        char *line = json_compact(request);
        /* A worker that has died is noticed while listening. */
        dprintf(self->requests, "%s\n", line);
        free(line);
        cJSON_Delete(request);
    }
    free(purpose);
    return ok;
}

static bool send_request(trial_worker *self, const case_result *known, exchange *talk,
                         problem *error) {
    const measurement *wanted = talk->wanted;
    run earlier = {0};
    case_result *copy = run_add(&earlier, known->id);
    case_copy_steering(copy, known);
    copy->attempt = known->attempt;
    copy->first_failure = known->first_failure;
    text_replace(&copy->note, known->note);
    point at = {
        wanted->at->suite, wanted->at->path, {&(size_t){wanted->variant}, 1}, wanted->ungated};
    job task = {.options = self->options,
                .pass = wanted->pass,
                .round = wanted->round,
                .has_rounds = true,
                .cache_key = self->cache_key,
                .cutoff_ns = wanted->cutoff_ns,
                .cases = {&at, 1},
                .earlier = &earlier};
    bool ok = send_job(self, &task, known, talk, error);
    run_free(&earlier);
    return ok;
}

/* ---- Its messages ------------------------------------------------------------------------ */

static bool on_message(trial_worker *self, exchange *talk, const cJSON *message, problem *error) {
    running_step_follow(&talk->step, message);
    switch ((event_kind)json_number(message, "event")) {
    case EVENT_READY:
        talk->is_ready = true;
        self->has_gpu =
            json_text(json_get(json_get(message, "environment"), "gpu"), "name") != NULL;
        self->conditions.settled_sm_mhz = json_number(message, "settled_sm_mhz");
        self->next_reading = 0;
        break;
    case EVENT_REFUSED:
        problem_set(error, (exit_status)json_number(message, "status"), "%s",
                    json_text(message, "message"));
        return false;
    case EVENT_BEGIN:
        if (talk->step.name == NULL) {
            talk->began = clock_seconds();
            talk->timeout = talk->wanted->timeout;
        }
        break;
    case EVENT_RESULT:
        talk->result = must_have(cJSON_Duplicate(message, true));
        break;
    default:
        break;
    }
    talk->deadline = countdown_start(talk->timeout + self->options.budget);
    return true;
}

/* Returns when there is a result or a signal, or the worker is gone or late. */
static bool listen_to_worker(trial_worker *self, exchange *talk, problem *error) {
    bool ok = true;
    while (ok && talk->result == NULL && !interrupted()) {
        cJSON *message = child_receive(&self->process, POLL_SECONDS);
        if (message == NULL && (self->process.ended || countdown_is_over(&talk->deadline))) {
            break;
        }
        ok = message == NULL || on_message(self, talk, message, error);
        cJSON_Delete(message);
        if (self->has_gpu && clock_seconds() > self->next_reading) {
            conditions_add(&self->conditions, monitor_read(), true);
            self->next_reading = clock_seconds() + READING_SECONDS;
        }
    }
    return ok;
}

/* Makes a result of the worker's death, or of its silence. */
static bool charge_fault(const trial_worker *self, exchange *talk, problem *error) {
    char *cause = NULL;
    case_status status = running_step_fault(&talk->step, &self->process, talk->timeout, &cause);
    talk->result = must_have(cJSON_CreateObject());
    json_set_text(talk->result, "status", STATUS_NAMES[status]);
    json_set_text(talk->result, "note", cause);
    bool ok = talk->is_ready || !talk->is_first ||
              LACKING(error, "a worker %s before its first trial", cause);
    free(cause);
    return ok;
}

static case_status status_of(const exchange *talk) {
    size_t status = STATUS_OK;
    name_find_in(STATUS_NAMES, "status", json_text(talk->result, "status"), &status, &(problem){0});
    return (case_status)status;
}

/* A check tries again after a failure that an untimed step may explain, as in a run. */
static bool try_again(const exchange *talk, case_result *known) {
    return talk->wanted->pass == PASS_CHECK && status_of(talk) != STATUS_OK &&
           running_step_retries(&talk->step, known, status_of(talk),
                                json_text(talk->result, "note"));
}

static bool take_result(const exchange *talk, case_result *known, problem *error) {
    if (known->attempt != ATTEMPT_PLAIN) {
        text_replace(&known->note, NULL);
    }
    known->attempt = ATTEMPT_PLAIN;
    return result_merge_json(known, talk->result, talk->wanted->round, error);
}

/* Sets *again if the request must be sent to a fresh worker. One that fails between two requests
 * does so through no fault of the second. */
static bool conclude(trial_worker *self, exchange *talk, case_result *known, bool *again,
                     problem *error) {
    bool answered = talk->result != NULL;
    bool ok = answered || charge_fault(self, talk, error);
    self->errors_in_a_row = status_of(talk) == STATUS_ERROR ? self->errors_in_a_row + 1 : 0;
    if (!answered) {
        finish(self, 0);
    } else if (!json_true(talk->result, "healthy") ||
               self->errors_in_a_row == MAX_ERRORS_IN_A_ROW) {
        trial_worker_stop(self);
    }
    self->reached_variant = talk->began > 0;
    self->seconds = self->reached_variant ? clock_seconds() - talk->began : 0;
    *again = (!talk->is_first && !self->reached_variant) || try_again(talk, known);
    return *again || (ok && take_result(talk, known, error));
}

bool trial_worker_measure(trial_worker *self, const measurement *wanted, case_result *known,
                          problem *error) {
    bool ok = true;
    for (bool again = true; ok && again && !interrupted();) {
        exchange talk = {.wanted = wanted, .timeout = self->options.timeout};
        ok = send_request(self, known, &talk, error);
        talk.deadline = countdown_start(talk.is_first ? START_SECONDS : talk.timeout);
        ok = ok && listen_to_worker(self, &talk, error) &&
             (interrupted() || conclude(self, &talk, known, &again, error));
        cJSON_Delete(talk.result);
        running_step_free(&talk.step);
    }
    return ok;
}
