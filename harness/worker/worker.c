#include "worker/worker.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "device/profiler.h"
#include "device/ranges.h"
#include "device/trace.h"
#include "device/watch.h"
#include "support/memory.h"
#include "support/number.h"
#include "support/palette.h"
#include "worker/outbox.h"
#include "worker/race.h"

static bool has_variant(const job *self, const point *at,
                        bool (*test)(const job *, const point *, size_t)) {
    for (size_t i = 0; i < at->suite->variant_names.count; i++) {
        if ((at->variants & variant_bit(i)) != 0 && test(self, at, i)) {
            return true;
        }
    }
    return false;
}

static bool runs_on_gpu(const job *self, const point *at, size_t variant) {
    (void)self;
    return !at->suite->declared->variants[variant].host;
}

static bool has_gpu_metric(const job *self, const point *at, size_t variant) {
    return metric_of(&self->options, at->suite, variant) == METRIC_GPU;
}

static bool needs_gpu(const job *self) {
    bool needed = false;
    for (size_t i = 0; i < self->cases.count; i++) {
        needed |= has_variant(self, &self->cases.points[i], runs_on_gpu);
    }
    return needed;
}

/* The check pass always looks for the GPU, to record it. A round has GPU variants only if that
 * found one, so there it must not be missing. */
static bool open_gpu(workshop *shop, problem *reason) {
    const job *task = shop->job;
    bool checking = task->round == CHECK_PASS;
    if (!checking && !needs_gpu(task)) {
        return true;
    }
    device_state state = device_open((int)task->options.device, reason);
    shop->has_gpu = state == DEVICE_READY;
    return shop->has_gpu || (state == DEVICE_ABSENT && checking && !task->require_gpu);
}

static bool start_cupti(workshop *shop, problem *error) {
    if (shop->profiled) {
        return LACKING(error, "CUPTI is in use by %s", profiler_name());
    }
    shop->tracing = trace_start(error);
    shop->watching = shop->tracing && shop->job->round == CHECK_PASS && watch_start(error);
    return shop->tracing;
}

static bool choose_timer(workshop *shop, cJSON *environment, problem *error) {
    int64_t wanted = shop->job->options.timer;
    if (wanted != TIMER_EVENTS && !start_cupti(shop, error)) {
        json_set_text(environment, "timer_note", error->message);
    }
    json_set_text(environment, "timer", shop->tracing ? "cupti" : "events");
    return shop->tracing || wanted != TIMER_CUPTI;
}

static bool describe_gpu(workshop *shop, cJSON *environment, problem *error) {
    device_describe(environment);
    double megahertz = NAN;
    int fault = shop->profiled ? 0 : device_settle_clock(&megahertz, &shop->tick_ns);
    if (fault != 0) {
        char *text = device_error_text(fault);
        problem_set(error, EXIT_LACKING, "the GPU is unusable: %s", text);
        free(text);
        return false;
    }
    json_set_number(environment, "settled_sm_mhz", round(megahertz));
    json_set_number(environment, "timer_tick_ns", shop->profiled ? NAN : shop->tick_ns);
    if (shop->job->measure_ceilings && !shop->profiled && needs_gpu(shop->job)) {
        json_set(environment, "ceilings", device_measure_ceilings());
    }
    return shop->job->round != CHECK_PASS || choose_timer(shop, environment, error);
}

static bool get_ready(workshop *shop, problem *reason) {
    cJSON *message = outbox_message(EVENT_READY);
    cJSON *environment = cJSON_AddObjectToObject(message, "environment");
    if (!open_gpu(shop, reason) || (shop->has_gpu && !describe_gpu(shop, environment, reason))) {
        cJSON_Delete(message);
        return false;
    }
    json_set_text(environment, "no_gpu", shop->has_gpu ? NULL : reason->message);
    outbox_send(message);
    return true;
}

/* CUPTI slows the host's side of every launch for the rest of the process, so a round takes its
 * wall times first. */
static bool run_points(workshop *shop, bool traced_ones, problem *reason) {
    const job *task = shop->job;
    const suite *in_range = NULL;
    for (size_t i = 0; !shop->damaged && i < task->cases.count; i++) {
        const point *at = &task->cases.points[i];
        bool traced = task->round != CHECK_PASS && has_variant(task, at, has_gpu_metric);
        if (traced != traced_ones) {
            continue;
        }
        if (traced && task->options.timer == TIMER_CUPTI && !shop->tracing &&
            !start_cupti(shop, reason)) {
            return false;
        }
        if (at->suite != in_range) {
            in_range = at->suite;
            range_pop_to(0);
            range_push(in_range->name, palette_rgb(HOST_COLOR), task->round);
        }
        shop->damaged = !race_point(shop, i, reason->message);
    }
    range_pop_to(0);
    return true;
}

bool worker_do_job(const job *task) {
    char *name = task->round == CHECK_PASS ? text_copy("warpmark check")
                                           : text_format("warpmark round %d", task->round);
    range_name_thread(name);
    free(name);
    workshop shop = {.job = task, .profiled = profiler_name() != NULL};
    problem reason = {0};
    if (get_ready(&shop, &reason) && run_points(&shop, false, &reason) &&
        run_points(&shop, true, &reason)) {
        outbox_send(outbox_message(EVENT_DONE));
        return !shop.damaged;
    }
    cJSON *message = outbox_message(EVENT_REFUSED);
    json_set_number(message, "status", reason.status);
    json_set_text(message, "message", reason.message);
    outbox_send(message);
    return true;
}

bool worker_main(const catalog *suites, int count, char **arguments, problem *error) {
    /* If the driver died before this line, the first message finds the pipe closed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_IGN);
    int64_t descriptor = 0;
    if (count != 2 || !integer_parse(arguments[1], &descriptor) || !outbox_open((int)descriptor)) {
        return BAD_INPUT(error, "`%s` is for warpmark's own use", WORKER_COMMAND);
    }
    char *path = text_format("/proc/self/fd/%s", arguments[0]);
    cJSON *object = NULL;
    job task = {0};
    bool ok = json_read(path, &object, error) && job_from_json(suites, object, &task, error);
    cJSON_Delete(object);
    free(path);
    if (ok && !worker_do_job(&task)) {
        fflush(NULL);
        _exit(EXIT_BAD_CASE);
    }
    plan_free(&task.cases);
    return ok;
}
