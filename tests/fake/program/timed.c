/* Suites of right variants whose times are known. */
#include "scale.h"

static void launch_untimed(wm_case *c) {
    launch_delay(LONG_NS, wm_stream(c));
}

static void with_untraced_work(wm_case *c) {
    launch_scale(c);
    fake_launch(&(fake_kernel){"untraced", LONG_NS, .untraced = true}, wm_stream(c));
}

/* Its times spread too widely for a median ever to be known to 0.5%. */
static void noisy(wm_case *c) {
    uint64_t *calls = wm_variant_state(c, sizeof *calls);
    launch_delay(++*calls / 2 % 2 * SCALE_NS, wm_stream(c));
    launch_scale(c);
}

static void slow(wm_case *c) {
    launch_delay(1000000000, wm_stream(c));
    launch_scale(c);
}

WM_SUITE(timed, SCALE_STEPS,
         .variants = {{"plain", launch_scale},
                      {"pair", launch_pair},
                      {"prepared", launch_scale, launch_untimed, launch_untimed, launch_untimed},
                      {"untraced", with_untraced_work},
                      {"noisy", noisy},
                      {"slow", slow}});

/* In each process, the call that the axis names takes the host longer than the default budget. A
 * call's time tells its number. */
static void delayed_once(wm_case *c) {
    enum { DELAY_NS = 30000000 };
    size_t *calls = wm_variant_state(c, sizeof *calls);
    fake_host_work(++*calls == wm_axis_size(c, "call") ? DELAY_NS : 0);
    launch_delay(*calls * SHORT_NS, wm_stream(c));
    launch_scale(c);
}

static void medium_and_delayed_once(wm_case *c) {
    launch_delay(LONG_NS, wm_stream(c));
    delayed_once(c);
}

static void long_and_delayed_once(wm_case *c) {
    launch_delay(VERY_LONG_NS, wm_stream(c));
    delayed_once(c);
}

WM_SUITE(delayed, .axes = {{"call", "0:3"}}, SCALE_STEPS,
         .variants = {{"short", delayed_once},
                      {"medium", medium_and_delayed_once},
                      {"long", long_and_delayed_once}});

static void on_host(wm_case *c) {
    scale_reference(c);
    fake_host_work(LONG_NS);
}

WM_SUITE(waited, .metric = WM_METRIC_WALL, SCALE_STEPS,
         .variants = {{"plain", launch_scale}, {"host", on_host, .host = true}});

static void setup_with_table(wm_case *c) {
    scale_setup(c);
    wm_input_uniform(c, "table", WM_F32, 8 * (size_t)COUNT, 1, 2);
}

/* As if its inputs came back into the CPU's caches over the first calls after each change. */
static void on_host_with_cache(wm_case *c) {
    struct cache {
        float first;
        int calls;
    } *cache = wm_variant_state(c, sizeof *cache);
    float first = *(const float *)wm_host(c, "table");
    *cache = (struct cache){first, first == cache->first ? cache->calls + 1 : 0};
    size_t miss_ns = wm_axis_size(c, "miss_ns");
    fake_host_work(cache->calls < wm_axis_int(c, "calls") ? miss_ns : 0);
    on_host(c);
}

WM_SUITE(cached, .metric = WM_METRIC_WALL, .axes = {{"calls", "8"}, {"miss_ns", "100000"}},
         .setup = setup_with_table, .reference = scale_reference,
         .variants = {{"plain", launch_scale}, {"host", on_host_with_cache, .host = true}});

typedef struct side_stream {
    cudaStream_t stream;
    cudaEvent_t forked;
    cudaEvent_t joined;
} side_stream;

static side_stream *side_of(wm_case *c) {
    return wm_variant_state(c, sizeof(side_stream));
}

static void open_side_stream(wm_case *c) {
    side_stream *side = side_of(c);
    wm_cuda(c, (int)cudaStreamCreateWithFlags(&side->stream, cudaStreamNonBlocking));
    wm_cuda(c, (int)cudaEventCreate(&side->forked));
    wm_cuda(c, (int)cudaEventCreate(&side->joined));
}

static void on_own_stream(wm_case *c) {
    launch_delay(LONG_NS, side_of(c)->stream);
    launch_scale(c);
}

static void forks_and_joins(wm_case *c) {
    side_stream *side = side_of(c);
    cudaEventRecord(side->forked, wm_stream(c));
    cudaStreamWaitEvent(side->stream, side->forked, 0);
    launch_delay(LONG_NS, side->stream);
    cudaEventRecord(side->joined, side->stream);
    cudaStreamWaitEvent(wm_stream(c), side->joined, 0);
    launch_scale(c);
}

static void on_default_stream(wm_case *c) {
    launch_delay(LONG_NS, NULL);
    launch_scale(c);
}

static void on_third_stream(wm_case *c) {
    launch_delay(LONG_NS, wm_stream_at(c, 2));
    launch_scale(c);
}

WM_SUITE(streams, SCALE_STEPS,
         .variants = {{"own", on_own_stream, open_side_stream},
                      {"joined", forks_and_joins, open_side_stream},
                      {"default", on_default_stream},
                      {"third", on_third_stream}});

/* Declares a quarter of what one ceiling allows in the kernel's time, or far more than all. */
static void declare_work(wm_case *c) {
    const uint64_t quarter = SCALE_NS / 4;
    const wm_cost costs[] = {{.bytes = quarter * FAKE_READ_BYTES},
                             {.flops = quarter * FAKE_FLOPS},
                             {.transfer_bytes = quarter * FAKE_TRANSFER_BYTES},
                             {.bytes = 100 * quarter * FAKE_READ_BYTES}};
    scale_setup(c);
    wm_work(c, costs[wm_axis_size(c, "cost")]);
}

WM_SUITE(bounded, .axes = {{"cost", "0:3", "0:3"}}, .setup = declare_work,
         .reference = scale_reference, .variants = {{"plain", launch_scale}});
