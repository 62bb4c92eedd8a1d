/* Runs another program to completion, captures its output, and reports how it ended. */
#ifndef SUPPORT_SUBPROCESS_H
#define SUPPORT_SUBPROCESS_H

#include "support/text.h"

/* Every member is optional. */
typedef struct subprocess_options {
    const char *folder; /* the working directory */
    const char *log;    /* a file that its output is appended to */
    double timeout;     /* seconds after which it is killed */
    bool hide_errors;   /* discard its standard error */
    bool whole_output;  /* keep all that it prints, not only the tail */
    /* It and all that it starts are killed when it ends, or when this process does, even by
     * SIGKILL. It gets no signals from the terminal. */
    bool own_group;
    /* The program, if it is running already. Then only `log` and `whole_output` apply. */
    const struct fork_server *server;
} subprocess_options;

typedef struct subprocess_result {
    int wait_status;
    bool timed_out;
    char *printed; /* the tail of its output */
} subprocess_result;

/* Takes ownership of the words. The caller frees `printed`, even on failure. */
bool subprocess_run(text_list words, subprocess_options how, subprocess_result *end,
                    problem *error);

/* The exit status, or -1 after a signal. */
int subprocess_status(const subprocess_result *self);

const char *subprocess_last_line(subprocess_result *self);

/* Reports how `program` ended as a problem. */
void subprocess_explain(subprocess_result *self, const char *program, const char *log,
                        exit_status status, problem *error);

#endif
