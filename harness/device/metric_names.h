/* Which of CUPTI's metrics a GPU has. Only builds with the range profiler have this. */
#ifndef DEVICE_METRIC_NAMES_H
#define DEVICE_METRIC_NAMES_H

#include "device/cupti_profiler.h"
#include "support/text.h"

#include <cupti_profiler_host.h>

/* Adds to `chosen` those of `optional` that exist, and all of `required`, or else names the nearest
 * to the first of those that does not. */
bool metrics_choose(CUpti_Profiler_Host_Object *host, const text_list *optional,
                    const text_list *required, text_list *chosen, problem *error);

#endif
