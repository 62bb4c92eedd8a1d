/* Progress on standard error: one changing line on a terminal, and plain lines elsewhere. */
#ifndef DRIVER_PROGRESS_H
#define DRIVER_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct progress {
    const char *label; /* where several runs share the terminal, which then gets plain lines */
    const char *pass;  /* the name of a pass that is neither the check nor a round */
    int rounds;
    int round;
    size_t total; /* cases in this pass */
    size_t done;
    double started;
    double round_seconds; /* how long the latest round took; 0 before there is one */
    double drawn;
    bool on_terminal;
} progress;

void progress_begin_pass(progress *self, int round, int rounds, size_t cases);
void progress_end_pass(progress *self);

/* Redraws the line, at most ten times per second. Off a terminal it prints one every 30 s. */
void progress_show(progress *self, const char *activity);

/* The same with another text. Off a terminal it prints a line every few seconds. */
void progress_show_text(progress *self, const char *text);

/* Such as ", about 9 s left". It adds nothing unless the time is known, and above 0. */
void append_time_left(char **line, double seconds);

/* A line that stays. */
void progress_say(progress *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
