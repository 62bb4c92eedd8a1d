#include "profiler.h"

#include <cupti_profiler_target.h>
#include <cupti_target.h>
#include <stdlib.h>

#include "environment.h"
#include "support/memory.h"

static bool is_initialized;

CUptiResult fake_refusal(const char *function, bool is_valid) {
    CUptiResult injected = (CUptiResult)fake_injected_error(function);
    return injected != CUPTI_SUCCESS || is_valid ? injected : CUPTI_ERROR_INVALID_OPERATION;
}

bool fake_choose_counter(CUcontext context, void (*on_counted)(const fake_kernel *kernel)) {
    bool is_allowed = fake_context.has_nvperf && fake_context.on_counted == NULL &&
                      context == (CUcontext)&fake_context;
    fake_context.on_counted = on_counted;
    return is_allowed;
}

void fake_tally_add(fake_tally *self, const fake_kernel *kernel) {
    if (kernel->listing == NULL) {
        return;
    }
    size_t index = 0;
    while (index < self->count && self->items[index].kernel.name != kernel->name) {
        index++;
    }
    if (index == LENGTH(self->items)) {
        abort();
    }
    if (index == self->count) {
        self->items[self->count++] = (struct fake_tallied){*kernel};
    }
    self->items[index].launches++;
}

CUptiResult cuptiProfilerInitialize(CUpti_Profiler_Initialize_Params *pParams) {
    REQUIRE(pParams->structSize > 0 && fake_context.has_nvperf);
    is_initialized = true;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiDeviceGetChipName(CUpti_Device_GetChipName_Params *pParams) {
    REQUIRE(is_initialized && pParams->deviceIndex == (size_t)fake_context.device);
    pParams->pChipName = FAKE_CHIP;
    return CUPTI_SUCCESS;
}

/* Without an image it gives the size. */
CUptiResult
cuptiProfilerGetCounterAvailability(CUpti_Profiler_GetCounterAvailability_Params *pParams) {
    REQUIRE(is_initialized);
    pParams->counterAvailabilityImageSize = 1;
    if (pParams->pCounterAvailabilityImage != NULL) {
        *pParams->pCounterAvailabilityImage = 1;
    }
    return CUPTI_SUCCESS;
}
