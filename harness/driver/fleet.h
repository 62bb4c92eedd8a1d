/* One run on several GPUs of one model. Each gets a share of the points and a driver of its own,
 * which keeps a run in FOLDER/device-N. Those runs are then joined. */
#ifndef DRIVER_FLEET_H
#define DRIVER_FLEET_H

#include "driver/session.h"

/* Whether the value of --device is "all" or a list. */
bool names_several_devices(const char *value);

/* Reads such a value into a JSON array of numbers, which the caller frees. */
bool fleet_choose(const char *value, cJSON **devices, problem *error);

/* In place of session_run, for a run that lists its "devices". */
bool fleet_run(session *whole, problem *error);

#endif
