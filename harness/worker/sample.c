#include "worker/sample.h"

#include "device/gate.h"
#include "device/ranges.h"
#include "support/clock.h"
#include "worker/calls.h"
#include "worker/gpu_call.h"
#include "worker/guards.h"
#include "worker/inputs.h"
#include "worker/outputs.h"
#include "worker/verify.h"

enum { WARM_UP_CALLS = 3, MIN_SAMPLES = 3, FIRST_BATCH = 10, MAX_BATCH = 100 };

/* A round ends early once its median is known to this fraction. */
static const double STABLE_FRACTION = 0.005;

/* Rounds differ by more than further samples could tell, so a fast call stops at this many for each
 * second of its budget. */
static const double MAX_SAMPLES_PER_SECOND = 1500;

/* The inputs change before every sample if a call is shorter than this, and that copies no more
 * than this. Otherwise they change before each batch. */
static const double SHORT_CALL_NS = 1e6;
static const double SMALL_CHANGE_BYTES = 16384;

/* What verifying does to the L2 cache is worth under 1% of a longer call. */
static const double CACHE_BOUND_CALL_NS = 5e6;

/* A cache takes about this many calls to recover: L2 from verification, and a CPU's last level from
 * a change of inputs. */
enum { RECOVERY_CALLS = 8 };

/* The most to spend on warming the CPU's caches before a batch. There is no threshold on the call's
 * time, because the warm-up's calls find those caches cold, and can take several times as long. */
static const double HOST_RECOVERY_NS = 2e7;

/* After one warming call, the L2 misses from a checksum still add about 0.1 µs. That matters only
 * to a call shorter than this. */
static const double TINY_CALL_NS = 1e5;

typedef struct sampler {
    wm_case *c;
    gpu_caller gpu;
    int64_t calls; /* that were timed */
    bool changes_inputs;
    bool changes_every_sample;
    int warming_calls; /* untimed, before each sample, or on the host before each batch */
} sampler;

static void call_untimed(sampler *self) {
    call_prepare(self->c, false);
    if (self->c->variant.result.metric == METRIC_GPU) {
        call_on_gpu(&self->gpu, UNTIMED, false, NULL);
    } else {
        call_timed_on_host(self->c, UNTIMED);
    }
}

static void call_and_verify(sampler *self, size_t set) {
    inputs_load(self->c, set);
    outputs_poison(self->c, POISON);
    call_untimed(self);
    verify_call(self->c);
}

/* Calls on the other inputs are not timed, since a time may depend on the values. They leave
 * everything that a later call could wrongly reuse holding something else. */
static void begin_sample(sampler *self, bool first_of_batch) {
    wm_case *c = self->c;
    bool changes =
        self->changes_inputs && (self->changes_every_sample || (first_of_batch && self->calls > 0));
    int warming_calls = c->space == DEVICE_MEMORY || first_of_batch ? self->warming_calls : 0;
    if (changes) {
        call_and_verify(self, OTHER_INPUTS);
        inputs_load(c, OWN_INPUTS);
    }
    if (changes && warming_calls > 0) {
        call_and_verify(self, OWN_INPUTS);
    }
    for (int i = 0; i < warming_calls; i++) {
        call_untimed(self);
    }
    if (changes && warming_calls == 0) {
        outputs_poison(c, POISON);
    } else if (case_can_judge(c)) {
        outputs_poison_for_sample(c);
    }
    call_prepare(c, true);
}

static void keep(sampler *self, double nanoseconds) {
    case_add_sample(&self->c->variant.result, self->c->worker->job->round, fmax(nanoseconds, 1));
}

static void require_work(wm_case *c, traced_call call) {
    if (call.count == 0 && c->buffer_count > 0 && buffers_written_bytes(c) == 0) {
        case_skip(c, "the outputs are empty, so there is no GPU work to time");
    }
    if (call.count == 0) {
        case_fail(c, "the call did no work on the GPU; mark the variant %s, or use the wall metric",
                  c->suite->declared->is_python ? "host=True" : ".host");
    }
}

static void sample_by_trace(sampler *self, size_t count) {
    wm_case *c = self->c;
    bool held[MAX_BATCH];
    size_t taken = 0;
    for (; taken < count && !gate_has_failed(&self->gpu); taken++) {
        begin_sample(self, taken == 0);
        case_cuda(c, trace_mark_begin());
        held[taken] = call_on_gpu(&self->gpu, self->calls++, false, NULL);
        case_cuda(c, trace_mark_end());
        verify_call(c);
    }
    traced_call calls[MAX_BATCH];
    problem fault;
    if (!trace_collect(calls, taken, &fault)) {
        case_fail(c, "%s", fault.message);
    }
    for (size_t i = 0; i < taken; i++) {
        if (held[i]) {
            require_work(c, calls[i]);
            keep(self, span_of(calls[i]));
        }
    }
}

static void sample_by_events(sampler *self, size_t count) {
    for (size_t i = 0; i < count && !gate_has_failed(&self->gpu); i++) {
        begin_sample(self, i == 0);
        if (call_on_gpu(&self->gpu, self->calls++, true, NULL)) {
            double nanoseconds = 0;
            case_cuda(self->c, event_timer_read(&nanoseconds));
            keep(self, nanoseconds);
        }
        verify_call(self->c);
    }
}

static void sample_by_clock(sampler *self, size_t count) {
    for (size_t i = 0; i < count; i++) {
        begin_sample(self, i == 0);
        keep(self, call_timed_on_host(self->c, self->calls++));
        verify_call(self->c);
    }
}

static void sample_batch(sampler *self, size_t count) {
    if (self->c->variant.result.metric == METRIC_WALL) {
        sample_by_clock(self, count);
    } else if (self->c->worker->tracing && self->c->variant.earlier->timer != TIMED_BY_EVENTS) {
        sample_by_trace(self, count);
    } else {
        sample_by_events(self, count);
    }
}

/* Noise only adds to a time, so one sample under the cutoff keeps a trial going. */
static bool is_clear_loser(const wm_case *c, const round_samples *samples) {
    bool loses = c->worker->job->cutoff_ns > 0;
    for (size_t i = 0; loses && i < samples->count; i++) {
        loses = samples->times[i] > c->worker->job->cutoff_ns;
    }
    return loses;
}

/* The size of the next batch, or 0 when the round has enough. */
static size_t next_batch(const sampler *self, double seconds) {
    const wm_case *c = self->c;
    const round_samples *samples = case_find_round(&c->variant.result, c->worker->job->round);
    size_t count = samples != NULL ? samples->count : 0;
    if (count < MIN_SAMPLES) {
        return MIN_SAMPLES - count;
    }
    if (is_clear_loser(c, samples)) {
        return 0;
    }
    double tick = c->variant.result.metric == METRIC_GPU ? c->worker->tick_ns : 1;
    if (count >= FIRST_BATCH && median_is_stable(samples->times, count, STABLE_FRACTION, tick)) {
        return 0;
    }
    double affordable =
        (c->worker->job->options.budget - seconds) / (seconds / (double)self->calls);
    double wanted = count < FIRST_BATCH ? (double)(FIRST_BATCH - count) : (double)count / 2;
    double allowed = fmax(FIRST_BATCH, MAX_SAMPLES_PER_SECOND * c->worker->job->options.budget);
    double max = fmin(MAX_BATCH, allowed - (double)count);
    return (size_t)fmax(0, fmin(fmin(wanted, affordable), max));
}

static bool keeps_buffer_on_host(const wm_case *c) {
    bool any = false;
    for (EACH_BUFFER(each, c)) {
        any |= each->kept_on_host;
    }
    return any;
}

static bool has_hot_cache(const wm_case *c) {
    return c->space == DEVICE_MEMORY && c->worker->job->options.cache == CACHE_HOT;
}

/* The CPU's caches are never emptied, and slow down a transfer to lines that they hold. */
static bool is_transfer(const wm_case *c) {
    return c->space == DEVICE_MEMORY && keeps_buffer_on_host(c);
}

static bool is_small_change(const wm_case *c) {
    return inputs_copied_bytes(c) <= SMALL_CHANGE_BYTES;
}

static int count_warming_calls(const wm_case *c, double call_ns) {
    if (c->space == HOST_MEMORY && c->variant.changes_inputs && !is_small_change(c)) {
        return (int)fmin(RECOVERY_CALLS, HOST_RECOVERY_NS / fmax(call_ns, 1));
    }
    if (call_ns >= CACHE_BOUND_CALL_NS) {
        return 0;
    }
    bool copies_results = c->suite->declared->is_python;
    if (has_hot_cache(c) && call_ns < (copies_results ? SHORT_CALL_NS : TINY_CALL_NS)) {
        return RECOVERY_CALLS;
    }
    return has_hot_cache(c) || is_transfer(c) ? 1 : 0;
}

/* Under a profiler, untimed calls would be mistaken for timed ones. */
static sampler sampler_for(wm_case *c, double call_ns) {
    bool adds_calls = case_can_judge(c) && !c->worker->profiled;
    return (sampler){.c = c,
                     .gpu = {c, .gated = c->variant.result.metric == METRIC_GPU && !c->at->ungated},
                     .changes_inputs = adds_calls && c->variant.changes_inputs,
                     .changes_every_sample = !has_hot_cache(c) && !is_transfer(c) &&
                                             call_ns < SHORT_CALL_NS && is_small_change(c),
                     .warming_calls = adds_calls ? count_warming_calls(c, call_ns) : 0};
}

static void measure(wm_case *c, double call_ns) {
    sampler self = sampler_for(c, call_ns);
    double start = clock_seconds();
    for (size_t batch = MIN_SAMPLES; batch > 0 && !gate_has_failed(&self.gpu);) {
        sample_batch(&self, batch);
        batch = next_batch(&self, clock_seconds() - start);
    }
    if (gate_has_failed(&self.gpu)) {
        case_drop_samples(&c->variant.result);
        c->variant.result.gated = GATED_NO;
    }
}

bool sample_for(wm_case *c, double seconds) {
    sampler self = sampler_for(c, 0);
    double start = clock_seconds();
    for (double batch = MIN_SAMPLES; batch >= 1 && !gate_has_failed(&self.gpu);) {
        sample_batch(&self, (size_t)batch);
        batch = fmin((double)self.calls * (seconds / (clock_seconds() - start) - 1), MAX_BATCH);
    }
    if (gate_has_failed(&self.gpu)) {
        case_drop_samples(&c->variant.result);
    }
    return c->variant.result.round_count > 0;
}

/* A first call may compile or load code, and so outlast the budget however short the others are. */
static bool needs_second_call(const wm_case *c) {
    bool is_known_long = c->variant.earlier->events_ns >= CACHE_BOUND_CALL_NS;
    return c->variant.calls < 2 && c->space == DEVICE_MEMORY && !is_known_long;
}

/* Never behind the gate: a first launch loads its module, which waits for the device. */
double warm_up(wm_case *c) {
    size_t depth = range_depth();
    range_push("warm-up", c->variant.rgb, NO_PAYLOAD);
    double end = clock_seconds() + c->worker->job->options.budget;
    double call_ns = INFINITY;
    for (size_t calls = 0;
         calls == 0 || needs_second_call(c) || (calls < WARM_UP_CALLS && clock_seconds() < end);
         calls++) {
        inputs_load(c, c->variant.changes_inputs ? calls % INPUT_SETS : OWN_INPUTS);
        outputs_poison(c, POISON);
        call_prepare(c, true);
        call_ns = fmin(call_ns, call_timed_on_host(c, (int64_t)calls));
        verify_call(c);
    }
    inputs_load(c, OWN_INPUTS);
    range_pop_to(depth);
    return call_ns;
}

void sample_variant(wm_case *c) {
    guards_set(c);
    double call_ns = warm_up(c);
    range_push("measure", c->variant.rgb, NO_PAYLOAD);
    measure(c, call_ns);
    c->variant.judged_call = 0;
    guards_require_intact(c);
}
