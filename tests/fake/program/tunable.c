/* Variants with parameters, whose simulated times follow from those. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <warpmark/parameters.h>

#include "scale.h"

static void launch_for(wm_case *c, int64_t nanoseconds) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.nanoseconds = (uint64_t)nanoseconds;
    fake_launch(&kernel, wm_stream(c));
}

static int64_t distance_from(wm_case *c, const char *parameter, int64_t best) {
    return llabs(wm_parameter_int(c, parameter) - best);
}

/* Fastest where `tile` is the axis and `depth` is 3. `unused` changes nothing. */
static void sloped(wm_case *c) {
    launch_for(c, 10000 + 1000 * distance_from(c, "tile", wm_axis_int(c, "size")) +
                      4000 * distance_from(c, "depth", 3));
}

/* Faster than the default of `sloped`, and slower than its best. */
static void fixed(wm_case *c) {
    launch_for(c, 12000);
}

WM_SUITE(tunable, .axes = {{"size", "2,8"}}, SCALE_STEPS,
         .variants = {{"sloped", sloped}, {"fixed", fixed}});
WM_TUNING("tunable", "sloped",
          .parameters = {{"tile", "1:9"}, {"depth", "1:3"}, {"unused", "a,b"}});

/* The two points' optima are far apart, and the best compromise is halfway between them. */
static void bowl(wm_case *c) {
    const char *const names[] = {"a", "b", "c", "d"};
    const int64_t optima[][4] = {{7, 2, 5, 9}, {1, 8, 5, 3}};
    int64_t nanoseconds = 10000;
    for (size_t i = 0; i < 4; i++) {
        int64_t distance = distance_from(c, names[i], optima[wm_axis_int(c, "mirrored")][i]);
        nanoseconds += 100 * distance * distance;
    }
    launch_for(c, nanoseconds);
}

WM_SUITE(tune_wide, .axes = {{"mirrored", "0", "0,1"}}, SCALE_STEPS, .variants = {{"bowl", bowl}});
WM_TUNING("tune_wide", "bowl",
          .parameters = {{"a", "0:9"}, {"b", "0:9"}, {"c", "0:9"}, {"d", "0:9"}});

/* ---- Configurations that mislead or fail --------------------------------------------------- */

static bool is(wm_case *c, const char *kind) {
    return strcmp(wm_parameter_text(c, "kind"), kind) == 0;
}

typedef struct counts {
    long runs_before; /* of this configuration, in any process */
    long calls;
} counts;

static counts *counts_of(wm_case *c) {
    return wm_variant_state(c, sizeof(counts));
}

/* KIND.runs gets a byte for each prepare, and KIND.calls a line with each run's calls and process.
 */
static FILE *open_log(wm_case *c, const char *extension) {
    char path[128];
    snprintf(path, sizeof path, "%s.%s", wm_parameter_text(c, "kind"), extension);
    FILE *stream = fopen(path, "a");
    if (stream == NULL) {
        wm_fail(c, "cannot open %s", path);
    }
    return stream;
}

static void count_run(wm_case *c) {
    FILE *stream = open_log(c, "runs");
    fputc('.', stream);
    counts_of(c)->runs_before = ftell(stream) - 1;
    fclose(stream);
}

static void log_calls(wm_case *c) {
    FILE *stream = open_log(c, "calls");
    fprintf(stream, "%ld %d\n", counts_of(c)->calls, (int)getpid());
    fclose(stream);
}

static void by_kind(wm_case *c) {
    bool is_trial = counts_of(c)->runs_before == 0;
    counts_of(c)->calls++;
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    kernel.nanoseconds = is(c, "plain")                ? 10000
                         : is(c, "good")               ? 8000
                         : is(c, "slow")               ? 90000
                         : is(c, "lucky") && !is_trial ? 11000
                                                       : 7000;
    arguments.factor +=
        is(c, "wrong") || (is(c, "wrong_in_round") && counts_of(c)->runs_before == 3);
    kernel.threads = is(c, "too_many_threads") ? 2048 : kernel.threads;
    kernel.fault = is(c, "illegal") ? cudaErrorIllegalAddress : cudaSuccess;
    if (is(c, "busy_cpu")) {
        fake_host_work(1000000);
    }
    fake_launch(&kernel, wm_stream(c));
    if (is(c, "blocks")) {
        cudaStreamSynchronize(wm_stream(c));
    }
}

#define KIND(name)                                                                                 \
    { name, by_kind, count_run, .release = log_calls }

WM_SUITE(tune_kinds, SCALE_STEPS,
         .variants = {KIND("misleading"), KIND("failing"), KIND("unlaunched"), KIND("blocking")});
WM_TUNING("tune_kinds", "misleading", .parameters = {{"kind", "plain,good,slow,lucky,busy_cpu"}});
WM_TUNING("tune_kinds", "failing",
          .parameters = {{"kind", "plain,good,wrong,illegal,wrong_in_round"}});
WM_TUNING("tune_kinds", "unlaunched", .parameters = {{"kind", "plain,too_many_threads,good,slow"}});
WM_TUNING("tune_kinds", "blocking", .parameters = {{"kind", "plain,blocks"}});

/* Scales in prepare, and only copies in the call. */
static void scale_early(wm_case *c) {
    scaling arguments = scale_arguments(c);
    arguments.y = *(float **)wm_variant_state(c, sizeof(float *)) = wm_scratch(c, BUFFER_BYTES);
    launch_scale_with(c, arguments);
}

static void copy_late(wm_case *c) {
    launch_scale_with(
        c, (scaling){*(float **)wm_variant_state(c, sizeof(float *)), wm_device(c, "y"), COUNT, 1});
}

WM_SUITE(tune_precomputed, SCALE_STEPS, .variants = {{"early", copy_late, scale_early}});
WM_TUNING("tune_precomputed", "early", .parameters = {{"any", "1,2"}});

/* ---- Through the fake NVRTC ---------------------------------------------------------------- */

static void launch_compiled(wm_case *c) {
    scaling arguments = scale_arguments(c);
    fake_kernel kernel = scale_kernel(&arguments);
    const char *name = strcmp(wm_variant_name(c), "misnamed") == 0 ? "walk" : "run";
    wm_kernel(c, name);
    unsigned bytes = (unsigned)wm_parameter_int(c, "SHARED");
    wm_launch(c, name, (wm_launch_config){{4}, {256}, bytes}, (void *[]){&kernel});
}

WM_SUITE(tune_compiled, SCALE_STEPS,
         .variants = {{"file", launch_compiled}, {"misnamed", launch_compiled}});
WM_TUNING("tune_compiled", "file",
          .parameters = {{"EXTRA_NS", "1000:6000:+1000", "4000"},
                         {"SHARED", "60000,200000"},
                         {"SCALE", "2.0"}},
          .source = {"kernel.cu", .options = " --use_fast_math  -I headers", .declared_in = "."});
WM_TUNING("tune_compiled", "misnamed", .parameters = {{"SHARED", "0"}},
          .source = {.text = "nothing"});
