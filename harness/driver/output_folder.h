/* The folder that a run goes to: never one that holds another run, or that another is using. */
#ifndef DRIVER_OUTPUT_FOLDER_H
#define DRIVER_OUTPUT_FOLDER_H

#include "results/run.h"

typedef struct output_folder {
    char *path;
    int lock;
    bool created;
} output_folder;

/* With no path, makes a new folder under results/local. Call output_folder_close afterwards,
 * whether or not this succeeds. */
bool output_folder_open(output_folder *self, const char *path, bool resume, problem *error);

/* The same, but the folder may hold a tuning, which this file marks. */
#define JOURNAL_FILE "journal.jsonl"
bool output_folder_open_for_tuning(output_folder *self, const char *path, problem *error);

/* Removes a folder that was made for a run and stayed empty. */
void output_folder_close(output_folder *self);

/* Checks that `stored` is what `wanted` would become: the same program and, where
 * `compare_cases`, the same cases; and the same settings, but for more rounds. */
bool run_can_resume(const run *stored, const run *wanted, bool compare_cases, problem *error);

#endif
