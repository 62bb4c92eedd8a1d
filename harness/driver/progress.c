#include "driver/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "support/clock.h"
#include "support/text.h"

static const char CLEAR_LINE[] = "\r\033[K";

/* Before a round has been timed, the current pass stands in for one. NaN until a case is done. */
static double seconds_left(const progress *self) {
    double elapsed = clock_seconds() - self->started;
    double this_pass = self->done > 0 ? elapsed * (double)self->total / (double)self->done : NAN;
    double a_round = self->round_seconds > 0 ? self->round_seconds : this_pass;
    double rest_of_pass = self->round_seconds > 0 ? a_round - elapsed : this_pass - elapsed;
    return (rest_of_pass < 0 ? 0 : rest_of_pass) + a_round * (self->rounds - self->round);
}

static char *pass_name(const progress *self) {
    return self->pass != NULL ? text_copy(self->pass)
           : self->round == 0 ? text_copy("check")
                              : text_format("round %d of %d", self->round, self->rounds);
}

void append_time_left(char **line, double seconds) {
    if (isfinite(seconds) && seconds >= 120) {
        text_append(line, ", ", "about %.0f min left", seconds / 60);
    } else if (isfinite(seconds) && seconds > 0) {
        text_append(line, ", ", "about %.0f s left", ceil(seconds));
    }
}

void progress_begin_pass(progress *self, int round, int rounds, size_t cases) {
    *self = (progress){.label = self->label,
                       .pass = self->pass,
                       .rounds = rounds,
                       .round = round,
                       .total = cases,
                       .started = clock_seconds(),
                       .round_seconds = self->round_seconds,
                       .on_terminal = self->label == NULL && isatty(STDERR_FILENO) &&
                                      !text_equal(getenv("TERM"), "dumb")};
    if (!self->on_terminal) {
        char *line = pass_name(self);
        text_append(&line, ": ", "%zu case%s", cases, cases == 1 ? "" : "s");
        append_time_left(&line, seconds_left(self));
        progress_say(self, "%s", line);
        free(line);
    }
}

void progress_end_pass(progress *self) {
    self->round_seconds = self->round > 0 ? clock_seconds() - self->started : 0;
    fputs(self->on_terminal ? CLEAR_LINE : "", stderr);
}

static void draw(const char *line) {
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "%s%.*s", CLEAR_LINE, (window.ws_col > 0 ? window.ws_col : 80) - 1, line);
}

static bool is_due(const progress *self, double seconds_in_log) {
    return clock_seconds() >=
           fmax(self->drawn, self->started) + (self->on_terminal ? 0.1 : seconds_in_log);
}

static void show(progress *self, const char *text) {
    self->drawn = clock_seconds();
    if (self->on_terminal) {
        draw(text);
    } else {
        progress_say(self, "%s", text);
    }
}

void progress_show(progress *self, const char *activity) {
    if (self->total == 0 || !is_due(self, 30)) {
        return;
    }
    char *line = pass_name(self);
    text_append(&line, ": ", "%zu of %zu", self->done, self->total);
    append_time_left(&line, seconds_left(self));
    text_append(&line, "  ", "%s", activity);
    show(self, line);
    free(line);
}

void progress_show_text(progress *self, const char *text) {
    if (is_due(self, 5)) {
        show(self, text);
    }
}

void progress_say(progress *self, const char *format, ...) {
    FORMAT_ARGUMENTS(line, format);
    fprintf(stderr, "%s%s%s\n",
            self->label != NULL ? self->label
            : self->on_terminal ? CLEAR_LINE
                                : "",
            self->label != NULL ? ": " : "", line);
    free(line);
}
