/* What the commands that take a selection share. */
#ifndef CLI_CHOOSING_H
#define CLI_CHOOSING_H

#include "cli/command.h"

#define SELECTION_HELP                                                                             \
    "A case's id is suite/variant/axis=value/... A GLOB selects the ids that it matches, whole "   \
    "or\nup to a slash: knn, 'knn/tuned', '*/k=8'. Without one, every case is selected."

extern const option SELECTION_OPTIONS[];

/* For commands that take rounds. */
extern const option SAMPLING_OPTIONS[];

/* For commands that start workers. */
extern const option WORKER_OPTIONS[];

/* Fills an empty plan, and changes `options` by the preset and then by the flags. */
bool choose_cases(const catalog *suites, const request *asked, plan *cases, settings *options,
                  problem *error);

#endif
