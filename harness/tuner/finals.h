/* Times each case's leaders and its default again, as a run would: a full check and then rounds, in
 * fresh workers. The fastest of many trials is partly the luckiest, so only these times are
 * reported. */
#ifndef TUNER_FINALS_H
#define TUNER_FINALS_H

#include "tuner/tuning.h"

/* A configuration that fails here also fails its trial. */
bool time_finalists(tuning *self, problem *error);

#endif
