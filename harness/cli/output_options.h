/* Options and output shared by the commands that display a run. */
#ifndef CLI_OUTPUT_OPTIONS_H
#define CLI_OUTPUT_OPTIONS_H

#include "cli/command.h"
#include "results/run.h"

extern const option OUTPUT_OPTIONS[];

/* For the commands that also save the run. */
extern const option SAVING_OPTIONS[];

bool asks_to_explain(const request *asked);

/* Applies --against to the run. */
bool choose_against(run *shown, const request *asked, problem *error);

/* Writes causes.csv if it is asked for, or if the folder has one that would otherwise be stale. */
bool save_causes(const run *shown, const request *asked, const char *folder, problem *error);

/* Prints the run's tables and draws its charts. The times are already saved, so a failure to draw
 * does not fail the command. */
void present_saved_run(const run *saved, const request *asked, const char *folder);

/* Prints "PURPOSE: PROGRAM WORDS FOLDER" on standard error. */
void suggest_command(const char *purpose, const request *asked, const char *words,
                     const char *folder);

#endif
