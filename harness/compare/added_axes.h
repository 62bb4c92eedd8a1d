/* What an older case is called once its suite has gained axes. */
#ifndef COMPARE_ADDED_AXES_H
#define COMPARE_ADDED_AXES_H

#include "support/json.h"

/* The id with those axes at their former values, or else as it is. `suites` are described as in
 * run.json, and may be NULL. The caller frees the id. */
char *with_added_axes(const char *id, const cJSON *suites);

#endif
