/* `tune --replay`: a search of a table of times that were measured before. */
#ifndef CLI_TUNE_REPLAY_H
#define CLI_TUNE_REPLAY_H

#include "cli/command.h"

enum { AS_TABLE, AS_JSON, AS_CSV };

/* What a replay and a live search share. */
typedef struct tune_options {
    size_t format;
    int trials;
    int64_t seed;
} tune_options;

bool tune_replay(const request *asked, const tune_options *chosen, exit_status *status,
                 problem *error);

#endif
