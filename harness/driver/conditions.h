/* The state of the GPU over one round, and whether it disturbed the round. */
#ifndef DRIVER_CONDITIONS_H
#define DRIVER_CONDITIONS_H

#include "device/monitor.h"
#include "support/json.h"

/* NaN where nothing could be read. */
typedef struct conditions {
    double settled_sm_mhz; /* as the worker measured it */
    double min_sm_mhz;
    double max_sm_mhz;
    double min_memory_mhz;
    double max_temperature_c;
    double other_processes;
    bool throttle_known;
    uint64_t throttle;
    double graphics_processes;
    double max_graphics_percent;
    bool used_gpu; /* false in a round of host variants */
} conditions;

conditions conditions_unknown(void);

/* Takes in a reading. `measuring` says that our own worker has the GPU, with its clock settled. */
void conditions_add(conditions *self, gpu_state state, bool measuring);

/* Why the round's times are suspect, or NULL. */
const char *conditions_disturbance(const conditions *self);

void conditions_write(const conditions *self, cJSON *object);

#endif
