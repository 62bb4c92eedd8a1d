/* A benchmark program for the tests of `ab`. What it does depends on the name that it is copied to,
 * and it logs that name to the file `order` in each round. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <warpmark/warpmark.h>

static bool is_named(const char *part) {
    return strstr(program_invocation_short_name, part) != NULL;
}

/* The check pass makes two calls, and a round more. */
static void log_round(wm_case *c) {
    int *calls = wm_variant_state(c, sizeof *calls);
    FILE *order = ++*calls == 3 ? fopen("order", "a") : NULL;
    if (order != NULL) {
        fprintf(order, "%s ", program_invocation_short_name);
        fclose(order);
    }
}

static void steady(wm_case *c) {
    log_round(c);
    usleep(500);
}

static void changing(wm_case *c) {
    if (is_named("broken")) {
        wm_wrong(c, "broken on purpose");
    }
    if (is_named("declining")) {
        wm_skip(c, "declined on purpose");
    }
    usleep(is_named("slow") ? 100000 : 500);
}

WM_SUITE(paced, .axes = {{"n", "1"}},
         .variants = {{"steady", steady, .host = true}, {"changing", changing, .host = true}});
