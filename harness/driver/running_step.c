#include "driver/running_step.h"

#include <stdlib.h>

#include "support/process.h"

void running_step_follow(running_step *self, const cJSON *message) {
    switch ((event_kind)json_number(message, "event")) {
    case EVENT_BEGIN:
        text_replace(&self->name, json_text(message, "step"));
        self->failing = STATUS_OK;
        self->retry = ATTEMPT_PLAIN;
        break;
    case EVENT_FAILING:
        self->failing = (case_status)json_number(message, "status");
        text_replace(&self->failure, json_text(message, "note"));
        break;
    case EVENT_RETRY:
        self->retry = (check_attempt)json_number(message, "attempt");
        self->inputs = (input_variation)json_number(message, "inputs");
        break;
    case EVENT_RESULT:
        self->failing = STATUS_OK;
        break;
    default:
        break;
    }
}

void running_step_free(running_step *self) {
    free(self->name);
    free(self->failure);
}

case_status running_step_fault(const running_step *self, const child *worker, double timeout,
                               char **cause) {
    *cause = worker->ended ? process_describe_end(worker->wait_status)
                           : text_format("ran past the timeout of %g s", timeout);
    if (self->name != NULL) {
        text_append(cause, " ", "in %s", self->name);
    }
    if (self->failing <= STATUS_OK) {
        return worker->ended ? STATUS_CRASHED : STATUS_TIMEOUT;
    }
    char *whole = NULL;
    text_replace(&whole, self->failure);
    text_append(&whole, "; ", "the step went on, and %s", *cause);
    free(*cause);
    *cause = whole;
    return self->failing;
}

bool running_step_retries(const running_step *self, case_result *failed, case_status status,
                          const char *reason) {
    if (self->retry == ATTEMPT_PLAIN) {
        return false;
    }
    if (failed->attempt == ATTEMPT_PLAIN) {
        failed->first_failure = status;
        text_replace(&failed->note, reason);
    }
    failed->attempt = self->retry;
    failed->inputs = self->inputs;
    return true;
}
