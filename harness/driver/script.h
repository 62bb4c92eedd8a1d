/* The program as a Python script, whose interpreter has loaded the library. */
#ifndef DRIVER_SCRIPT_H
#define DRIVER_SCRIPT_H

#include "driver/program.h"

/* python/warpmark/_engine.py has the same layout. The lists end with NULL. */
typedef struct wm_script {
    const char *path; /* NULL where there is no file, as in a notebook */
    const char *interpreter;
    const char *const *command; /* starts it again, up to the name of a command */
    const char *const *options; /* its own, which are also in the command */
    const char *const *sources; /* it and the user's own modules */
    const char *frameworks;     /* with their versions */
    pid_t (*fork)(void);        /* the interpreter's own */
    void (*flush)(void);        /* its standard streams */
} wm_script;

/* Makes the script this_program. It must outlive the process's commands. */
void script_begin(const wm_script *script);

/* NULL for an executable. */
const wm_script *this_script(void);

/* "forked" or "fresh". The first call decides, and says why if workers cannot be forked. */
const char *script_workers(void);

/* Runs a command in a fork of this process, as if the script had been started anew with these words
 * after its name and its output on `output`. */
bool script_fork_command(const char *const *words, int output, pid_t *process, problem *error);

#endif
