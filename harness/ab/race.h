/* The state behind a race, the folder of `ab` or `toolkits`: what to run, and the results. Its
 * race.json holds what is needed, besides the runs, to judge them again. */
#ifndef AB_RACE_H
#define AB_RACE_H

#include "ab/program.h"
#include "compare/comparison.h"
#include "results/store.h"

typedef struct ab_race {
    text_list programs; /* the first is the base */
    text_list folders;  /* their working directories, or empty */
    text_list globs;
    text_list options;           /* passed to the programs as the user gave them */
    text_list own_options;       /* options of `run` */
    text_list selection_options; /* --preset and --axis, for the screening */
    text_list tables;            /* for --tuned: none, or one per program, "" for its defaults */
    text_list interpreters;      /* for scripts: one for all, or one per program */
    double timeout;              /* 0 unless own_options has --timeout */
    int rounds;
    int confirming_rounds;

    /* For the report. */
    text_list labels; /* one per program, or empty */
    text_list notes;
    text_list left_out; /* this and `compiled` are as in struct comparison */
    cJSON *compiled;
    text_list repeated; /* as in struct comparison */

    /* Internal state. */
    text_list suspects;      /* each is "PROGRAM_INDEX CASE_ID" */
    text_list without_cases; /* the indices of the programs that have no selected case */
    ab_program *targets;     /* these three arrays have one element per program */
    side *screened;
    run *confirmed;
} ab_race;

/* These write and read FOLDER/race.json. race_load expects a zeroed struct. */
bool race_save(const ab_race *self, const char *folder, problem *error);
bool race_load(ab_race *self, const char *folder, problem *error);

/* A race with no programs yet, and the selection and options of `model`. */
ab_race race_like(const ab_race *model);

void race_free(ab_race *self);

#endif
