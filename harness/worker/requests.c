#include "worker/requests.h"

#include <fcntl.h>
#include <stdlib.h>

#include "support/memory.h"
#include "worker/calls.h"
#include "worker/check.h"
#include "worker/events.h"
#include "worker/reference.h"
#include "worker/run_variant.h"

static void release_if_undamaged(wm_case *c) {
    check_no_damage(c);
    call_end_variant(c);
}

/* Many configurations cannot launch, and a new worker costs as much as dozens of trials. A fault on
 * the device is sticky, so it fails this test. */
static bool recovers(wm_case *c) {
    return c->worker->job->pass == PASS_TRIAL && c->variant.result.status == STATUS_ERROR &&
           c->variant.calls == 1 && c->step == WM_STEP_CALL &&
           case_attempt(c, release_if_undamaged);
}

static bool run_request(wm_case *c) {
    event_send(event_create(EVENT_BEGIN));
    run_variant(c, c->at->variants.items[0]);
    bool healthy = !case_failed(&c->variant.result) || recovers(c);
    cJSON *message = event_create(EVENT_RESULT);
    result_to_json(&c->variant.result, message);
    json_set_bool(message, "healthy", healthy);
    event_send(message);
    if (healthy) {
        variant_close(c);
    }
    return healthy;
}

/* The request stands in for the worker's own job meanwhile. */
static bool serve(wm_case *c, const cJSON *request) {
    const worker_state *own_worker = c->worker;
    const point *own_point = c->at;
    catalog one_suite = {.suites = (suite *)c->suite};
    text_list_add(&one_suite.suite_names, c->suite->name);
    job task;
    run earlier = {0};
    bool healthy = job_from_json(&one_suite, request, &task, &earlier, &(problem){0});
    if (healthy) {
        worker_state worker = *own_worker;
        worker.job = &task;
        c->worker = &worker;
        c->at = task.cases.points;
        healthy = run_request(c);
        c->worker = own_worker;
        c->at = own_point;
    }
    plan_free(&task.cases);
    run_free(&earlier);
    text_list_free(&one_suite.suite_names);
    return healthy;
}

bool requests_serve(wm_case *c) {
    /* The worker that follows a failed trial then need not run the reference. */
    reference_share(c);
    fcntl(c->worker->job->requests, F_SETFD, FD_CLOEXEC);
    FILE *stream = must_have(fdopen(c->worker->job->requests, "r"));
    char *line = NULL;
    size_t capacity = 0;
    bool healthy = true;
    while (healthy && getline(&line, &capacity, stream) > 1) {
        cJSON *request = must_have(cJSON_Parse(line));
        healthy = serve(c, request);
        cJSON_Delete(request);
    }
    free(line);
    fclose(stream);
    return healthy;
}
