#include "driver/conditions.h"

#include <math.h>

#include "support/memory.h"

/* A desktop that is left alone still redraws a cursor, a clock and our progress line. */
static const double BUSY_GRAPHICS_PERCENT = 20;

static const struct {
    uint64_t bit;
    const char *name;
} THROTTLES[] = {
    {THROTTLE_POWER_CAP, "power_cap"},     {THROTTLE_HARDWARE, "hardware_slowdown"},
    {THROTTLE_THERMAL, "thermal"},         {THROTTLE_HARDWARE_THERMAL, "hardware_thermal"},
    {THROTTLE_POWER_BRAKE, "power_brake"},
};

conditions conditions_unknown(void) {
    return (conditions){NAN, NAN, NAN, NAN, NAN, NAN, false, 0, NAN, NAN, false};
}

/* Containers hide process ids from NVML, so processes are counted, not named. */
void conditions_add(conditions *self, gpu_state state, bool measuring) {
    double ours = measuring && state.processes > 0 ? 1 : 0;
    self->other_processes = fmax(self->other_processes, state.processes - ours);
    self->graphics_processes = fmax(self->graphics_processes, state.graphics_processes);
    self->max_temperature_c = fmax(self->max_temperature_c, state.temperature_c);
    if (measuring) {
        self->used_gpu = true;
        self->min_sm_mhz = fmin(self->min_sm_mhz, state.sm_mhz);
        self->max_sm_mhz = fmax(self->max_sm_mhz, state.sm_mhz);
        self->min_memory_mhz = fmin(self->min_memory_mhz, state.memory_mhz);
        self->max_graphics_percent = fmax(self->max_graphics_percent, state.graphics_percent);
        self->throttle_known |= state.throttle_known;
        self->throttle |= state.throttle;
    }
}

/* Heavy kernels touch the power cap as a matter of course. It counts once it costs 5% of the
 * clock. */
const char *conditions_disturbance(const conditions *self) {
    if (!self->used_gpu) {
        return NULL;
    }
    if (self->other_processes > 0) {
        return "another process used the GPU";
    }
    if (self->max_graphics_percent >= BUSY_GRAPHICS_PERCENT) {
        return "a graphics process kept the GPU busy";
    }
    if ((self->throttle & (THROTTLE_THERMAL | THROTTLE_HARDWARE_THERMAL)) != 0) {
        return "the GPU slowed down for heat";
    }
    if ((self->throttle & (THROTTLE_HARDWARE | THROTTLE_POWER_BRAKE)) != 0) {
        return "the GPU's hardware lowered its clock";
    }
    double usual = fmax(self->max_sm_mhz, self->settled_sm_mhz);
    if ((self->throttle & THROTTLE_POWER_CAP) != 0 && self->min_sm_mhz < 0.95 * usual) {
        return "the power cap lowered the GPU's clock";
    }
    return NULL;
}

void conditions_write(const conditions *self, cJSON *object) {
    json_set_number(object, "settled_sm_mhz", self->settled_sm_mhz);
    json_set_number(object, "least_sm_mhz", self->min_sm_mhz);
    json_set_number(object, "least_memory_mhz", self->min_memory_mhz);
    json_set_number(object, "most_temperature_c", self->max_temperature_c);
    json_set_number(object, "other_processes", self->other_processes);
    json_set_number(object, "graphics_processes", self->graphics_processes);
    json_set_number(object, "most_graphics_percent", self->max_graphics_percent);
    cJSON *reasons = self->throttle_known ? cJSON_CreateArray() : cJSON_CreateNull();
    for (size_t i = 0; self->throttle_known && i < LENGTH(THROTTLES); i++) {
        if ((self->throttle & THROTTLES[i].bit) != 0) {
            cJSON_AddItemToArray(reasons, cJSON_CreateString(THROTTLES[i].name));
        }
    }
    json_set(object, "throttle_reasons", reasons);
    json_set_text(object, "disturbed", conditions_disturbance(self));
}
