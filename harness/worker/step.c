#include "worker/step.h"

#include <locale.h>
#include <stdlib.h>

#include "device/api_trace.h"
#include "device/device.h"
#include "device/ranges.h"
#include "support/memory.h"
#include "worker/events.h"
#include "worker/exceptions.h"

static const case_status STATUS_OF[] = {[WM_OK] = STATUS_OK,
                                        [WM_SKIPPED] = STATUS_SKIPPED,
                                        [WM_WRONG] = STATUS_WRONG,
                                        [WM_ERROR] = STATUS_ERROR};

static case_status status_of(wm_status status) {
    return (unsigned)status < LENGTH(STATUS_OF) ? STATUS_OF[status] : STATUS_ERROR;
}

/* Takes over the reason. The first failure stands. A callback goes on after it, and may crash on
 * the NULL that it was given, so the driver learns the cause at once. */
static void record_failure(wm_case *c, case_status outcome, char *reason) {
    if (c->outcome != STATUS_OK || outcome == STATUS_OK) {
        free(reason);
        return;
    }
    free(c->reason);
    c->reason = reason;
    c->outcome = outcome;
    if (c->in_callback) {
        cJSON *message = event_create(EVENT_FAILING);
        json_set_number(message, "status", outcome);
        json_set_text(message, "note", reason);
        event_send(message);
    }
}

static _Noreturn void leave(wm_case *c, case_status outcome, char *reason) {
    record_failure(c, outcome, reason);
    longjmp(c->in_callback ? c->api_exit : *c->attempt_exit, 1);
}

bool case_attempt(wm_case *c, wm_step *action) {
    size_t depth = range_depth();
    jmp_buf *outer = c->attempt_exit;
    jmp_buf own;
    c->attempt_exit = &own;
    c->outcome = STATUS_OK;
    if (setjmp(own) == 0) {
        action(c);
    }
    c->attempt_exit = outer;
    range_pop_to(depth);
    return c->outcome == STATUS_OK;
}

void case_recover(wm_case *c) {
    c->outcome = STATUS_OK;
}

void case_rethrow(wm_case *c) {
    longjmp(*c->attempt_exit, 1);
}

void case_retry_on_failure(const wm_case *c, check_attempt next) {
    cJSON *message = event_create(EVENT_RETRY);
    json_set_number(message, "attempt", next);
    json_set_number(message, "inputs", c->variation);
    event_send(message);
}

static const bound_callback *find_step(const wm_case *c, wm_step_kind kind) {
    return step_is_of_variant(kind) ? &c->variant.declared->steps[kind]
                                    : &c->suite->declared->steps[kind];
}

bool case_has_step(const wm_case *c, wm_step_kind kind) {
    return find_step(c, kind)->callback != NULL;
}

static void record_exception(wm_case *c, const char *type, const char *what) {
    char *name = type != NULL ? text_demangled_type(type) : text_copy("an exception");
    char *reason = text_format("%s threw %s", STEP_NAMES[c->step], name);
    if (what != NULL) {
        text_append(&reason, ": ", "%s", what);
    }
    record_failure(c, STATUS_ERROR, reason);
    free(name);
}

void case_run_step(wm_case *c, wm_step_kind kind) {
    c->step = kind;
    case_run_callback(c, find_step(c, kind));
}

/* JAX and autograd launch from their own threads. In these steps that is not the variant's work. */
static void ignore_framework_threads(const wm_case *c, bool ignores) {
    bool is_judging = c->step == WM_STEP_REFERENCE || c->step == WM_STEP_CHECK;
    if (c->worker->tracing_api && c->suite->declared->is_python) {
        api_trace_ignore_threads(ignores && is_judging);
    }
}

/* Python takes the encoding of its files from the thread's locale. */
void case_run_callback(wm_case *c, const bound_callback *found) {
    if (found->callback == NULL) {
        return;
    }
    locale_t own = c->suite->declared->is_python ? uselocale(LC_GLOBAL_LOCALE) : (locale_t)0;
    c->in_callback = !c->suite->declared->leaves_by_longjmp;
    ignore_framework_threads(c, true);
    wm_status returned = callback_run(found->callback, c, found->user, record_exception);
    ignore_framework_threads(c, false);
    if (own != (locale_t)0) {
        uselocale(own);
    }
    c->in_callback = false;
    if (returned != WM_OK || c->outcome != STATUS_OK) {
        leave(c, status_of(returned), text_format("%s gave no reason", STEP_NAMES[c->step]));
    }
}

void case_require_step(wm_case *c, wm_step_kind kind, const char *function) {
    if (c->step != kind) {
        case_fail(c, "%s belongs in %s, not in %s", function, STEP_NAMES[kind],
                  STEP_NAMES[c->step]);
    }
}

size_t case_find_name(wm_case *c, name_cache *cache, const text_list *names, const char *kind,
                      const char *name) {
    ssize_t index = name_cache_find(cache, names, name);
    if (index < 0) {
        problem unknown;
        name_find(names, kind, name != NULL ? name : "(null)", &(size_t){0}, &unknown);
        case_fail(c, "%s", unknown.message);
    }
    return (size_t)index;
}

void case_skip(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave(c, STATUS_SKIPPED, text);
}

void case_wrong(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave(c, STATUS_WRONG, text);
}

void case_fail(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave(c, STATUS_ERROR, text);
}

void case_cuda(wm_case *c, int error) {
    if (error != 0) {
        leave(c, STATUS_ERROR, device_error_text(error));
    }
}

/* ---- The suite's side -------------------------------------------------------------------- */

static _Noreturn void leave_step(wm_case *c, case_status outcome, char *reason) {
    c->in_callback = false;
    leave(c, outcome, reason);
}

void wm_skip(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave_step(c, STATUS_SKIPPED, text);
}

void wm_wrong(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave_step(c, STATUS_WRONG, text);
}

void wm_fail(wm_case *c, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    leave_step(c, STATUS_ERROR, text);
}

void wm_cuda(wm_case *c, int error) {
    RETURN_ON_FAILURE(c, NOTHING);
    case_cuda(c, error);
}

wm_status wm_report(wm_case *c, wm_status status, const char *reason, ...) {
    FORMAT_ARGUMENTS(text, reason);
    record_failure(c, status_of(status), text);
    return wm_case_status(c);
}

wm_status wm_case_status(const wm_case *c) {
    wm_status status = WM_OK;
    while (status < WM_ERROR && STATUS_OF[status] != c->outcome) {
        status++;
    }
    return status;
}

const char *wm_case_reason(const wm_case *c) {
    return c->outcome != STATUS_OK ? c->reason : NULL;
}
