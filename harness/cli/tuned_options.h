/* --tuned: gives the cases of a run the configurations in a table that `tune` wrote. */
#ifndef CLI_TUNED_OPTIONS_H
#define CLI_TUNED_OPTIONS_H

#include "cli/command.h"
#include "results/run.h"

/* In place of a table, for a program of `ab` that keeps its defaults. */
#define NO_TABLE "default"

extern const option TUNED_OPTIONS[];

/* For a run that has just begun. Does nothing without the option. */
bool apply_tuned_table(const catalog *suites, const request *asked, run *begun, problem *error);

/* For a run that resumes: fails if the option would give a case other parameters than it has. */
bool require_same_parameters(const catalog *suites, const request *asked, const run *stored,
                             problem *error);

#endif
