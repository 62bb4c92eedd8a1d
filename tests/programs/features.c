/* A benchmark program that uses each part of the public header on the host. It has a main() of its
 * own, and names that the library also uses inside. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <warpmark/warpmark.h>

int allocate;
int run_free;

int main(int argc, char **argv) {
    return wm_main(argc, argv);
}

/* ---- The order of steps, logged where WARPMARK_TEST_LOG names a file ----------------------- */

static void log_step(wm_case *c, const char *step) {
    const char *path = getenv("WARPMARK_TEST_LOG");
    FILE *log = path != NULL ? fopen(path, "a") : NULL;
    if (log != NULL) {
        fprintf(log, "%s%s ", step, wm_variant_name(c) != NULL ? wm_variant_name(c) : "");
        fclose(log);
    }
}

#define LOGGED(name, mark)                                                                         \
    static void name(wm_case *c) {                                                                 \
        log_step(c, mark);                                                                         \
    }

LOGGED(logged_setup, "setup")
LOGGED(logged_teardown, "teardown")
LOGGED(logged_reference, "reference")
LOGGED(logged_prepare, "prepare-")
LOGGED(logged_reset, "reset-")
LOGGED(logged_call, "call-")
LOGGED(logged_release, "release-")

WM_SUITE(order, .setup = logged_setup, .teardown = logged_teardown, .reference = logged_reference,
         .variants = {{"a", logged_call, logged_prepare, logged_reset, logged_release, true},
                      {"b", logged_call, logged_prepare, .host = true}});

/* ---- Axes of each type, and seeded inputs -------------------------------------------------- */

static void log_values(wm_case *c) {
    wm_input_uniform(c, "x", WM_I32, 4, 0, 1e9);
    const int32_t *x = wm_host(c, "x");
    char text[200];
    snprintf(text, sizeof text, "[%lld %g %s] {%d %.6f}", (long long)wm_axis_int(c, "offset"),
             wm_axis_real(c, "rate"), wm_axis_text(c, "mode"), x[3], wm_random(c, 7, 9));
    log_step(c, text);
}

static void nothing(wm_case *c) {
    (void)c;
}

WM_SUITE(axes, .description = "<b>`touch owned`</b> 100% \"text\"",
         .axes = {{"offset", "-1,1"}, {"rate", "0.5"}, {"mode", "-plain", "*", "-plain"}},
         .setup = log_values, .variants = {{"a", nothing, .host = true}});

/* ---- In place, in half precision, with phases ---------------------------------------------- */

static void setup_in_place(wm_case *c) {
    wm_input_uniform(c, "x", WM_F16, 1000, 1, 2);
    wm_in_place(c, "x");
}

static void triple(wm_case *c) {
    uint16_t *x = wm_host(c, "x");
    for (size_t i = 0; i < 1000; i++) {
        if (i % 500 == 0) {
            wm_phase(c, i == 0 ? "front" : "back <`id`>");
        }
        if (wm_from_half(WM_F16, x[i]) > 2) {
            wm_fail(c, "the input was not restored");
        }
        x[i] = wm_to_half(WM_F16, 3 * wm_from_half(WM_F16, x[i]));
    }
}

WM_SUITE(in_place, .setup = setup_in_place, .reference = triple,
         .variants = {{"triple", triple, .host = true}, {"idle", nothing, .host = true}});

/* ---- A subset of the outputs --------------------------------------------------------------- */

enum { MANY = 100000 };

static void setup_subset(wm_case *c) {
    wm_output(c, "y", WM_I64, MANY);
}

static void count_up(wm_case *c) {
    int64_t *y = wm_host(c, "y");
    for (size_t i = 0; i < MANY; i = wm_next_checked(c, i, MANY, 1000000)) {
        y[i] = INT64_MAX - (int64_t)i;
    }
}

static void wrong_last(wm_case *c) {
    count_up(c);
    ((int64_t *)wm_host(c, "y"))[MANY - 1]++;
}

static void leaves_hole(wm_case *c) {
    int64_t *y = wm_host(c, "y");
    int64_t poison = y[1];
    count_up(c);
    y[1] = poison;
}

WM_SUITE(subset, .setup = setup_subset, .reference = count_up,
         .variants = {{"right", count_up, .host = true},
                      {"wrong_last", wrong_last, .host = true},
                      {"leaves_hole", leaves_hole, .host = true}});

/* ---- Zeros, also in memory that an earlier point used -------------------------------------- */

static void setup_zeros(wm_case *c) {
    wm_input(c, "x", WM_U8, wm_axis_size(c, "n"));
    uint8_t *x = wm_host(c, "x");
    for (size_t i = 0; i < wm_count(c, "x"); i++) {
        if (x[i]++ != 0) {
            wm_fail(c, "x[%zu] did not start as zero", i);
        }
    }
}

WM_SUITE(zeros, .axes = {{"n", "3000000,2000000,5000000"}}, .setup = setup_zeros,
         .variants = {{"a", nothing, .host = true}});

/* ---- Tolerances and NaN -------------------------------------------------------------------- */

static void setup_lenient(wm_case *c) {
    wm_output(c, "y", WM_F32, 3);
    if (strcmp(wm_axis_text(c, "rule"), "strict") != 0) {
        wm_allow_nan(c, "y");
    }
    if (strcmp(wm_axis_text(c, "rule"), "loose") == 0) {
        wm_tolerance(c, "y", 0.1, 0);
    }
}

static void exact(wm_case *c) {
    memcpy(wm_host(c, "y"), (float[]){1, NAN, INFINITY}, 3 * sizeof(float));
}

static void rough(wm_case *c) {
    memcpy(wm_host(c, "y"), (float[]){1.05F, NAN, INFINITY}, 3 * sizeof(float));
}

static void finite_only(wm_case *c) {
    memcpy(wm_host(c, "y"), (float[]){1, NAN, 3e38F}, 3 * sizeof(float));
}

WM_SUITE(lenient, .axes = {{"rule", "strict,nan,loose"}}, .setup = setup_lenient,
         .reference = exact,
         .variants = {{"exact", exact, .host = true},
                      {"rough", rough, .host = true},
                      {"finite", finite_only, .host = true}});

WM_PRESET(tiny, "{\"rounds\": 2, \"select\": [{\"suite\": \"order\", \"variants\": \"b\"}]}");
