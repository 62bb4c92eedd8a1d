/* One run on several GPUs of one model. Each gets a share of the points and a driver of its own,
 * which keeps a run in FOLDER/device-N. Those runs are then joined. */
#ifndef DRIVER_MULTI_GPU_H
#define DRIVER_MULTI_GPU_H

#include "driver/session.h"

/* Whether the value of --device is "all" or a list. */
bool names_several_devices(const char *value);

/* The name of each GPU, without touching CUDA in this process. */
bool device_list_models(text_list *models, problem *error);

/* Reads such a value into a JSON array of numbers, which the caller frees. */
bool device_list_parse(const char *value, cJSON **devices, problem *error);

/* In place of session_run, for a run that lists its "devices". */
bool multi_gpu_run(session *whole, problem *error);

#endif
