/* Times one function in the caller's own process, by a round's method, with nothing checked. */
#include <stdlib.h>

#include "device/trace.h"
#include "python/binding.h"
#include "support/clock.h"
#include "support/memory.h"
#include "worker/buffers.h"
#include "worker/calls.h"
#include "worker/events.h"
#include "worker/sample.h"

typedef struct bench {
    wm_case c; /* first, so that a step can find the rest */
    const wm_bench *asked;
    point at;
} bench;

/* The harness's own device memory is on the first GPU that it opens. */
static bool open_gpu(int device, bool *has_gpu, problem *error) {
    static int opened = -1;
    device_state state = opened < 0 ? device_open(device, error) : DEVICE_READY;
    *has_gpu = state == DEVICE_READY;
    opened = *has_gpu && opened < 0 ? device : opened;
    return state != DEVICE_REFUSED &&
           (!*has_gpu || opened == device ||
            BAD_INPUT(error, "this process has timed GPU %d, and cannot time another", opened));
}

static bool uses_gpu(wm_case *c) {
    case_cuda(c, trace_mark_begin());
    call_timed_on_host(c, UNTIMED);
    case_cuda(c, trace_mark_end());
    traced_call call;
    problem fault;
    if (!trace_collect(&call, 1, &fault)) {
        case_fail(c, "%s", fault.message);
    }
    return call.count > 0;
}

/* The first call may compile, so it is no part of the warm-up. */
static void measure(wm_case *c) {
    bench *self = (bench *)c;
    call_prepare(c, true);
    call_timed_on_host(c, UNTIMED);
    for (double end = clock_seconds() + self->asked->warm_up_seconds; clock_seconds() < end;) {
        call_prepare(c, true);
        call_timed_on_host(c, UNTIMED);
    }
    call_prepare(c, false);
    if (c->worker->tracing && !uses_gpu(c)) {
        c->variant.result.metric = METRIC_WALL;
        c->space = HOST_MEMORY;
    }
    self->at.ungated = c->variant.escapes_gate;
    if (!sample_for(c, self->asked->seconds)) {
        self->at.ungated = true;
        sample_for(c, self->asked->seconds);
    }
}

static void describe(const bench *self, cJSON *object) {
    const case_result *result = &self->c.variant.result;
    bool by_clock = result->metric == METRIC_WALL;
    json_set(object, "times_ns",
             cJSON_CreateDoubleArray(result->rounds->times, (int)result->rounds->count));
    json_set_text(object, "timer",
                  by_clock                  ? "clock"
                  : self->c.worker->tracing ? "cupti"
                                            : "events");
    json_set_bool(object, "gated", !by_clock && !self->at.ungated);
}

static void ignore_event(void *context, const cJSON *message) {
    (void)context;
    (void)message;
}

/* Tracing ends with it, so that a framework's profiler can have CUPTI. */
static bool run_case(const wm_bench *asked, const suite *only, bool has_gpu, cJSON *object,
                     problem *error) {
    run nothing = {0};
    const job task = {
        .options = DEFAULT_SETTINGS, .pass = PASS_SAMPLE, .round = 1, .earlier = &nothing};
    problem unused;
    worker_state worker = {&task, has_gpu, .tracing = has_gpu && trace_start(&unused)};
    bench *self = allocate(1, sizeof *self);
    self->asked = asked;
    self->at = (point){only, (char[]){""}, {(size_t[]){0}, 1}};
    events_redirect(ignore_event, NULL);
    case_open(&self->c, &worker, &self->at);
    variant_open(&self->c, 0);
    bool ok = case_attempt(&self->c, measure) || BAD_INPUT(error, "%s", self->c.reason);
    if (ok) {
        describe(self, object);
    }
    if (worker.tracing) {
        trace_switch(false, &unused);
        trace_collect(NULL, 0, &unused);
    }
    variant_close(&self->c);
    case_close(&self->c);
    events_redirect(NULL, NULL);
    free(self);
    return ok;
}

const char *wm_script_bench(const wm_bench *asked) {
    locale_t earlier = use_c_locale();
    wm_builder *declared = builder_create("do_bench", NULL);
    declared->is_python = true;
    wm_variant_builder *variant = wm_builder_add_variant(declared, "fn", asked->call, NULL);
    wm_variant_set_step(variant, WM_STEP_RESET, asked->reset, NULL);
    cJSON *object = must_have(cJSON_CreateObject());
    problem error;
    suite only = {0};
    bool has_gpu = false;
    bool ok = open_gpu(asked->device, &has_gpu, &error);
    variant->host = !has_gpu;
    ok = ok && suite_from_declaration(declared, &only, &error) &&
         run_case(asked, &only, has_gpu, object, &error);
    suite_free(&only);
    builder_free(declared);
    const char *answer = binding_answer(object, ok ? NULL : &error);
    uselocale(earlier);
    return answer;
}
