/* A benchmark program that `ab` runs. Only its public commands and files are used, so it may be
 * built on another version of libwarpmark, on Google Benchmark, or on nvbench. */
#ifndef AB_PROGRAM_H
#define AB_PROGRAM_H

#include "results/run.h"
#include "support/fork_server.h"

typedef enum framework { BY_WARPMARK, BY_GBENCH, BY_NVBENCH } framework;

typedef struct ab_program {
    char *path;
    framework built_on;
    bool is_base;
    const char *folder;      /* its working directory, or NULL */
    const char *interpreter; /* if it is a script */
    fork_server *server;     /* of a script, which then imports its frameworks once */
} ab_program;

/* How to run the rounds of one program that together make one run. */
typedef struct invocation {
    char *folder;            /* the program's output goes to FOLDER.log */
    text_list options;       /* for the program */
    text_list selection;     /* its last arguments; an empty list selects every case */
    bool has_no_cases;       /* the program has none of the selected cases, and is not run */
    double timeout;          /* seconds per round, or 0 for no limit */
    bool imports_each_round; /* a script's server starts again for each */
} invocation;

/* Detects the framework that the program is built on. Call ab_program_free afterwards. */
bool ab_program_identify(ab_program *self, const char *path, problem *error);
void ab_program_free(ab_program *self);

/* Runs the program with these arguments, which it frees. Returns all that it printed, which the
 * caller frees, or NULL if it did not succeed. */
char *ab_program_query(const ab_program *self, text_list arguments);

/* Whether a warpmark program's `list` takes this selection. */
bool ab_program_accepts(const ab_program *self, const text_list *selection);

/* Runs the next round, numbered from 1, and adds it to the invocation's folder. */
bool invocation_take_round(const invocation *self, const ab_program *program, int round,
                           problem *error);

void invocation_free(invocation *self);

#endif
