#include "worker/worker.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "device/api_trace.h"
#include "device/profiler.h"
#include "device/ranges.h"
#include "device/trace.h"
#include "support/memory.h"
#include "support/number.h"
#include "support/palette.h"
#include "worker/count.h"
#include "worker/events.h"
#include "worker/run_point.h"

static bool has_variant(const job *self, const point *at,
                        bool (*test)(const job *, const point *, size_t)) {
    for (size_t i = 0; i < at->variants.count; i++) {
        if (test(self, at, at->variants.items[i])) {
            return true;
        }
    }
    return false;
}

static bool runs_on_gpu(const job *self, const point *at, size_t variant) {
    const wm_variant_builder *declared = at->suite->declared->variants[variant];
    return !declared->host &&
           !(declared->follows_inputs && job_earlier_result(self, at, variant)->runs_on == ON_HOST);
}

/* A script's inputs may be on the GPU even for a variant that says it is a host variant. */
static bool may_use_gpu(const job *self, const point *at, size_t variant) {
    return runs_on_gpu(self, at, variant) ||
           (at->suite->declared->is_python && at->suite->declared->variants[variant]->host);
}

static bool is_timed_by_cupti(const job *self, const point *at, size_t variant) {
    return runs_on_gpu(self, at, variant) &&
           metric_of(&self->options, at->suite, variant) == METRIC_GPU &&
           job_earlier_result(self, at, variant)->timer != TIMED_BY_EVENTS;
}

static bool has_case(const job *self, bool (*test)(const job *, const point *, size_t)) {
    bool found = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        found |= has_variant(self, &self->cases.points[i], test);
    }
    return found;
}

/* The check pass always looks for the GPU, to record it. A round has GPU variants only if that
 * found one, so there it must not be missing. */
static bool open_gpu(worker_state *worker, problem *reason) {
    const job *task = worker->job;
    bool checking = task->pass == PASS_CHECK;
    if (task->pass == PASS_COUNT) {
        worker->has_gpu = count_open(task, reason);
        return worker->has_gpu;
    }
    if (!checking && !has_case(task, may_use_gpu)) {
        return true;
    }
    device_state state = device_open((int)task->options.device, reason);
    worker->has_gpu = state == DEVICE_READY;
    return worker->has_gpu || (state == DEVICE_ABSENT &&
                               (checking ? !task->require_gpu : !has_case(task, runs_on_gpu)));
}

static bool start_cupti(worker_state *worker, problem *error) {
    if (worker->profiled) {
        return LACKING(error, "CUPTI is in use by %s", profiler_name());
    }
    worker->tracing = trace_start(error);
    problem no_callbacks;
    bool wants_api = worker->tracing && worker->job->pass == PASS_CHECK;
    worker->tracing_api = wants_api && api_trace_start(&no_callbacks);
    if (wants_api && !worker->tracing_api) {
        fprintf(stderr, "calls are not inspected: %s\n", no_callbacks.message);
    }
    /* On GPUs before Hopper, starting CUPTI makes the timer finer. */
    if (worker->tracing) {
        device_measure_tick(&worker->tick_ns);
    }
    return worker->tracing;
}

static bool choose_timer(worker_state *worker, run_info *environment, problem *error) {
    int64_t wanted = worker->job->options.timer;
    if (wanted != TIMER_EVENTS && !start_cupti(worker, error)) {
        text_replace(&environment->timer_note, error->message);
    }
    text_replace(&environment->timer, worker->tracing ? "cupti" : "events");
    return worker->tracing || wanted != TIMER_CUPTI;
}

static bool describe_gpu(worker_state *worker, run_info *environment, problem *error) {
    device_describe(environment);

    int fault = worker->profiled ? 0 : device_settle_clock(&worker->megahertz);
    fault = fault != 0 || worker->profiled ? fault : device_measure_tick(&worker->tick_ns);
    if (fault != 0) {
        char *text = device_error_text(fault);
        problem_set(error, EXIT_LACKING, "the GPU is unusable: %s", text);
        free(text);
        return false;
    }

    if (worker->job->measure_ceilings && !worker->profiled && has_case(worker->job, runs_on_gpu)) {
        device_measure_ceilings(&environment->ceilings);
    }
    bool ok = worker->job->pass != PASS_CHECK || choose_timer(worker, environment, error);
    environment->timer_tick_ns = worker->profiled ? NAN : worker->tick_ns;
    return ok;
}

static bool get_ready(worker_state *worker, problem *reason) {
    run_info environment = run_info_create();
    bool ok = open_gpu(worker, reason) &&
              (!worker->has_gpu || describe_gpu(worker, &environment, reason));
    if (ok) {
        text_replace(&environment.no_gpu, worker->has_gpu ? NULL : reason->message);
        cJSON *message = event_create(EVENT_READY);
        json_set(message, "environment", run_info_to_json(&environment));
        json_set_number(message, "settled_sm_mhz", round(worker->megahertz));
        event_send(message);
    }
    record_free(&RUN_INFO, &environment);
    return ok;
}

/* CUPTI slows the host's side of every launch for the rest of the process, so a round takes its
 * wall times, and those by events, first. */
static bool run_points(worker_state *worker, bool traced_ones, problem *reason) {
    const job *task = worker->job;
    const suite *in_range = NULL;
    for (size_t i = 0; !worker->damaged && i < task->cases.count; i++) {
        const point *at = &task->cases.points[i];
        bool traced = task->pass != PASS_CHECK && task->pass != PASS_COUNT &&
                      has_variant(task, at, is_timed_by_cupti);
        if (traced != traced_ones) {
            continue;
        }
        if (traced && task->options.timer == TIMER_CUPTI && !worker->tracing &&
            !start_cupti(worker, reason)) {
            return false;
        }
        if (at->suite != in_range) {
            in_range = at->suite;
            range_pop_to(0);
            range_push(in_range->name, palette_rgb(HOST_COLOR), task->round);
        }
        worker->damaged = !run_point(worker, i, reason->message);
    }
    range_pop_to(0);
    return true;
}

static void wait_for_start(const job *task) {
    if (has_case(task, may_use_gpu)) {
        device_initialize();
    }
    while (eventfd_read(task->start_event, &(eventfd_t){0}) != 0 && errno == EINTR) {
    }
    close(task->start_event);
}

bool worker_do_job(const job *task) {
    if (task->start_event != 0) {
        wait_for_start(task);
    }
    char *name = task->pass == PASS_CHECK ? text_copy("warpmark check")
                                          : text_format("warpmark round %d", task->round);
    range_name_thread(name);
    free(name);
    worker_state worker = {.job = task, .profiled = profiler_name() != NULL, .megahertz = NAN};
    problem reason = {0};
    if (get_ready(&worker, &reason) && run_points(&worker, false, &reason) &&
        run_points(&worker, true, &reason)) {
        event_send(event_create(EVENT_DONE));
        return !worker.damaged;
    }
    cJSON *message = event_create(EVENT_REFUSED);
    json_set_number(message, "status", reason.status);
    json_set_text(message, "message", reason.message);
    event_send(message);
    return true;
}

static pthread_t main_thread;
static pid_t forking_process;

static void before_fork(void) {
    forking_process = getpid();
}

/* A process that a step forked would hold the GPU and the terminal after the worker has gone. The
 * signal comes when the forking thread ends, so only children of the main thread ask for it. */
static void end_with_parent(void) {
    if (pthread_equal(pthread_self(), main_thread) &&
        (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != forking_process)) {
        _exit(EXIT_FINE);
    }
}

bool worker_main(const catalog *suites, int count, char **arguments, problem *error) {
    /* If the driver died before this line, the first message finds the pipe closed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    main_thread = pthread_self();
    pthread_atfork(before_fork, NULL, end_with_parent);
    int64_t descriptor = 0;
    if (count != 2 || !integer_parse(arguments[1], &descriptor) || !events_open((int)descriptor)) {
        return BAD_INPUT(error, "`%s` is for warpmark's own use", WORKER_COMMAND);
    }
    char *path = text_format("/proc/self/fd/%s", arguments[0]);
    cJSON *object = NULL;
    job task = {0};
    run earlier = {0};
    bool ok =
        json_read(path, &object, error) && job_from_json(suites, object, &task, &earlier, error);
    free(path);
    if (ok && !worker_do_job(&task)) {
        fflush(NULL);
        _exit(EXIT_BAD_CASE);
    }
    plan_free(&task.cases);
    run_free(&earlier);
    cJSON_Delete(object);
    return ok;
}
