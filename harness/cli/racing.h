/* What the commands that race programs share. */
#ifndef CLI_RACING_H
#define CLI_RACING_H

#include "cli/command.h"
#include "external/duel.h"

extern const option RACING_OPTIONS[];

/* Gives an empty duel its rounds, and the options for its programs. */
bool choose_duel(const request *asked, duel *contest, problem *error);

#endif
