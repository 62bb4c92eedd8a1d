/* The range profiler, with one range that the caller repeats for each pass. It counts every kernel
 * in the range, the harness's own too. */
#include "profiler.h"

#include <cupti_range_profiler.h>
#include <string.h>

#include "counter_data.h"
#include "environment.h"

typedef enum profiler_state { IDLE, CONFIGURED, STARTED, IN_RANGE, SUBMITTED } profiler_state;

static struct CUpti_RangeProfiler_Object {
    profiler_state state;
    long pass;
    long passes;
    counter_data *data;
} profiler;

static void add(raw_counter counter, uint64_t amount) {
    if (counter % profiler.passes == profiler.pass) {
        profiler.data->values[counter] += (double)amount;
    }
}

static void count_kernel(const fake_kernel *kernel) {
    add(RAW_BLOCKS, (uint64_t)kernel->blocks);
    add(RAW_CYCLES, kernel->nanoseconds * FAKE_SMS * FAKE_SM_MHZ / 1000);
    for (uint32_t i = 0; i < fake_listing_length(kernel->listing); i++) {
        const fake_instruction *each = &kernel->listing->instructions[i];
        uint64_t warps = kernel->listing->warps;
        add(RAW_INSTRUCTIONS, warps);
        add(RAW_SECTORS, warps * each->sectors);
        add(RAW_COLD_SECTORS, fake_context.evicted ? warps * each->sectors : 0);
        add(RAW_WAVEFRONTS, warps * each->wavefronts);
    }
}

static bool is_in(const CUpti_RangeProfiler_Object *object, profiler_state state) {
    return object == &profiler && profiler.state == state;
}

static CUptiResult enter(profiler_state state) {
    profiler.state = state;
    fake_context.counting = state == IN_RANGE ? FAKE_IN_RANGE : FAKE_NOT_COUNTING;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerEnable(CUpti_RangeProfiler_Enable_Params *pParams) {
    REQUIRE(fake_choose_counter(pParams->ctx, count_kernel));
    pParams->pRangeProfilerObject = &profiler;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiRangeProfilerGetCounterDataSize(CUpti_RangeProfiler_GetCounterDataSize_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, IDLE) && pParams->numMetrics > 0);
    pParams->counterDataSize = sizeof(counter_data);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerCounterDataImageInitialize(
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params *pParams) {
    REQUIRE(pParams->counterDataSize == sizeof(counter_data));
    memset(pParams->pCounterData, 0, sizeof(counter_data));
    return CUPTI_SUCCESS;
}

CUptiResult cuptiRangeProfilerSetConfig(CUpti_RangeProfiler_SetConfig_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, IDLE) && pParams->range == CUPTI_UserRange &&
            pParams->replayMode == CUPTI_UserReplay);
    profiler.pass = 0;
    profiler.passes = fake_number("FAKE_CUPTI_PASSES", 0, *pParams->pConfig);
    profiler.data = (void *)pParams->pCounterDataImage;
    return enter(CONFIGURED);
}

/* Starting a pass undoes an eviction. */
CUptiResult cuptiRangeProfilerStart(CUpti_RangeProfiler_Start_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, CONFIGURED));
    fake_context.evicted = false;
    return enter(STARTED);
}

CUptiResult cuptiRangeProfilerPushRange(CUpti_RangeProfiler_PushRange_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, STARTED));
    return enter(IN_RANGE);
}

CUptiResult cuptiRangeProfilerPopRange(CUpti_RangeProfiler_PopRange_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, IN_RANGE));
    return enter(STARTED);
}

CUptiResult cuptiRangeProfilerStop(CUpti_RangeProfiler_Stop_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, STARTED));
    pParams->isAllPassSubmitted = ++profiler.pass == profiler.passes;
    return enter(pParams->isAllPassSubmitted != 0 ? SUBMITTED : CONFIGURED);
}

CUptiResult cuptiRangeProfilerDecodeData(CUpti_RangeProfiler_DecodeData_Params *pParams) {
    REQUIRE(is_in(pParams->pRangeProfilerObject, SUBMITTED));
    profiler.data->is_decoded = true;
    return enter(IDLE);
}
