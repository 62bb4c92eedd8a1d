/* Host variants with parameters. Their times mean nothing: tests/fake has those that do. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <warpmark/parameters.h>

static void setup(wm_case *c) {
    if (wm_axis_int(c, "n") == 13) {
        wm_fail(c, "an unlucky size");
    }
    wm_input_uniform(c, "x", WM_F32, wm_axis_size(c, "n"), 1, 2);
    wm_output(c, "y", WM_F32, wm_axis_size(c, "n"));
}

static void twice(wm_case *c) {
    const float *x = wm_host(c, "x");
    float *y = wm_host(c, "y");
    for (size_t i = 0; i < wm_count(c, "y"); i++) {
        y[i] = 2 * x[i];
    }
}

/* Appends a line to the file that TUNABLE_LOG names, and sends the driver the signal in
 * TUNABLE_SIGNAL at the fifth line. */
static void note_run(wm_case *c) {
    const char *path = getenv("TUNABLE_LOG");
    FILE *log = path != NULL ? fopen(path, "a") : NULL;
    if (log == NULL) {
        return;
    }
    int length = fprintf(log, "n=%03d tile=%02d mode=%.3s\n", (int)wm_axis_int(c, "n"),
                         (int)wm_parameter_int(c, "tile"), wm_parameter_text(c, "mode"));
    const char *signal_number = getenv("TUNABLE_SIGNAL");
    bool stops = ftell(log) == 5L * length && signal_number != NULL;
    fclose(log);
    if (stops) {
        kill(getppid(), (int)strtol(signal_number, NULL, 10));
        pause();
    }
}

WM_SUITE(plain, .axes = {{"n", "8,64"}}, .setup = setup, .reference = twice,
         .variants = {{"tiled", twice, note_run, .host = true}, {"fixed", twice, .host = true}});
WM_TUNING("plain", "tiled", .parameters = {{"tile", "1:16:x2", "2"}, {"mode", "row,column"}},
          .constraints = {"tile <= n", "mode == 'row' || tile > 1"});

static void slow_setup(wm_case *c) {
    usleep(500000);
    setup(c);
}

WM_SUITE(slow_setup, .axes = {{"n", "8"}}, .setup = slow_setup, .reference = twice,
         .variants = {{"tiled", twice, .host = true}});
WM_TUNING("slow_setup", "tiled", .parameters = {{"tile", "1,2"}});

static bool fault_is(wm_case *c, const char *name) {
    return strcmp(wm_parameter_text(c, "fault"), name) == 0;
}

static void prepare_faulty(wm_case *c) {
    if (fault_is(c, "skips")) {
        wm_skip(c, "not for this shape");
    }
}

static void faulty(wm_case *c) {
    float *y = wm_host(c, "y");
    int *calls = wm_variant_state(c, sizeof(int));
    if (fault_is(c, "fails")) {
        wm_fail(c, "=cannot, \"really\"");
    }
    if (fault_is(c, "crashes")) {
        abort();
    }
    while (fault_is(c, "hangs")) {
        sleep(1);
    }
    if (!fault_is(c, "idles")) {
        twice(c);
    }
    y[0] += fault_is(c, "wrong") || (++*calls == 6 && fault_is(c, "wrong_later")) ? 1.0F : 0.0F;
    if (fault_is(c, "overruns")) {
        y[wm_count(c, "y")] = 0;
    }
    if (fault_is(c, "spoils") || fault_is(c, "spoils_and_fails")) {
        ((float *)wm_host(c, "x"))[1] = 7;
    }
    if (fault_is(c, "spoils_and_fails")) {
        wm_fail(c, "gave up");
    }
}

#define FAULTS "wrong,wrong_later,idles,overruns,spoils,spoils_and_fails,fails,crashes,hangs,skips"

WM_SUITE(faults, .axes = {{"n", "8"}}, .setup = setup, .reference = twice,
         .variants = {{"some", faulty, prepare_faulty, .host = true},
                      {"bad_default", faulty, prepare_faulty, .host = true},
                      {"all", faulty, prepare_faulty, .host = true}});
WM_TUNING("faults", "some", .parameters = {{"fault", "none," FAULTS}, {"copy", "1,2"}},
          .constraints = {"fault != 'hangs' || copy == 1"});
WM_TUNING("faults", "bad_default", .parameters = {{"fault", "crashes,none"}});
WM_TUNING("faults", "all", .parameters = {{"fault", "wrong,fails"}});

/* `borrows` is right only in a process in which `none` has run. */
static void borrowing(wm_case *c) {
    static bool is_ready;
    is_ready |= fault_is(c, "none");
    if (is_ready) {
        twice(c);
    }
}

/* After its third configuration, a process can run no other. */
static void leaking(wm_case *c) {
    static int configurations;
    bool *is_counted = wm_variant_state(c, sizeof(bool));
    configurations += !*is_counted;
    *is_counted = true;
    if (configurations > 3) {
        wm_fail(c, "out of memory");
    }
    twice(c);
}

/* Each prepare of `rare` adds a byte to a file. It is wrong after the second, which is its check.
 */
static void count_prepares(wm_case *c) {
    FILE *counter = fault_is(c, "rare") ? fopen("prepares", "a") : NULL;
    if (counter != NULL) {
        fputc('.', counter);
        *(long *)wm_variant_state(c, sizeof(long)) = ftell(counter);
        fclose(counter);
    }
}

static void wrong_once(wm_case *c) {
    if (*(long *)wm_variant_state(c, sizeof(long)) != 2) {
        twice(c);
    }
}

WM_SUITE(state, .axes = {{"n", "8"}}, .setup = setup, .reference = twice,
         .variants = {{"borrowing", borrowing, .host = true},
                      {"leaking", leaking, .host = true},
                      {"wrong_once", wrong_once, count_prepares, .host = true}});
WM_TUNING("state", "borrowing", .parameters = {{"fault", "none,borrows"}});
WM_TUNING("state", "leaking", .parameters = {{"any", "1:22"}});
WM_TUNING("state", "wrong_once", .parameters = {{"fault", "none,rare"}});

/* A billion combinations, and names and values that generated code must take care with. */
WM_SUITE(large, .axes = {{"n", "8"}, {"a.b", "0.5"}, {"T", "f32,f64"}}, .setup = setup,
         .reference = twice, .variants = {{"x-y", twice, .host = true}});
WM_TUNING("large", "x-y",
          .parameters = {{"a", "1:1000"},
                         {"b", "1:1000"},
                         {"register", "1:1000"},
                         {"rate", "1.0,0.5"},
                         {"word", "-x,1e5,BLOCK_LOAD_WARP_TRANSPOSE"}},
          .constraints = {"a <= b"});

WM_SUITE(names, .axes = {{"n", "8"}}, .setup = setup, .reference = twice,
         .variants = {{"reserved", twice, .host = true}});
WM_TUNING("names", "reserved", .parameters = {{"int", "1"}, {"int_", "2"}, {"errno", "3"}});

/* 1024 is a product of three factors in 66 ways. `opaque` has one valid configuration, and a
 * constraint that ranges tell nothing about. */
WM_SUITE(sparse, .axes = {{"n", "8"}}, .setup = setup, .reference = twice,
         .variants = {{"factors", twice, .host = true}, {"opaque", twice, .host = true}});
WM_TUNING("sparse", "factors",
          .parameters = {{"any", "x,y"}, {"a", "1:1024"}, {"b", "1:1024"}, {"c", "1:1024"}},
          .constraints = {"a * b * c == 1024 * (n > 0)"});
WM_TUNING("sparse", "opaque", .parameters = {{"a", "1:1024"}, {"b", "1:1024"}, {"c", "1:1024"}},
          .constraints = {"(a | b | c) == 1"});

static void read_in_setup(wm_case *c) {
    wm_parameter_int(c, "tile");
}

static void misuse(wm_case *c) {
    if (fault_is(c, "misspelled")) {
        wm_parameter_int(c, "falt");
    } else if (fault_is(c, "as_number")) {
        wm_parameter_real(c, "fault");
    } else if (fault_is(c, "no_source")) {
        wm_launch(c, "kernel", (wm_launch_config){{1}, {1}}, NULL);
    }
}

WM_SUITE(early, .setup = read_in_setup, .variants = {{"plain", twice, .host = true}});
WM_SUITE(unchecked, .variants = {{"misuse", misuse, .host = true}, {"gpu", misuse}});
WM_TUNING("unchecked", "misuse", .parameters = {{"fault", "none,misspelled,as_number,no_source"}});
WM_TUNING("unchecked", "gpu", .parameters = {{"fault", "none"}});

__attribute__((constructor)) static void misspell_on_request(void) {
    static const wm_tuning ANY = {{{"a", "1"}}};
    if (getenv("TUNABLE_TYPO") != NULL) {
        wm_add_tuning("plain", "tield", &ANY, __FILE__);
    }
}
