/* Hardware counters of a whole call. The caller repeats the call for each pass, so that it can
 * reset buffers and evict the cache in between. */
#include "device/counting.h"
#include "device/cupti_profiler.h"

#include <cupti_range_profiler.h>
#include <stdlib.h>

#include "device/metric_names.h"
#include "support/memory.h"

#define FUNCTIONS(EACH)                                                                            \
    EACH(cuptiProfilerGetCounterAvailability)                                                      \
    EACH(cuptiProfilerHostInitialize)                                                              \
    EACH(cuptiProfilerHostConfigAddMetrics)                                                        \
    EACH(cuptiProfilerHostGetConfigImageSize)                                                      \
    EACH(cuptiProfilerHostGetConfigImage)                                                          \
    EACH(cuptiProfilerHostEvaluateToGpuValues)                                                     \
    EACH(cuptiRangeProfilerEnable)                                                                 \
    EACH(cuptiRangeProfilerGetCounterDataSize)                                                     \
    EACH(cuptiRangeProfilerCounterDataImageInitialize)                                             \
    EACH(cuptiRangeProfilerSetConfig)                                                              \
    EACH(cuptiRangeProfilerStart)                                                                  \
    EACH(cuptiRangeProfilerPushRange)                                                              \
    EACH(cuptiRangeProfilerPopRange) EACH(cuptiRangeProfilerStop) EACH(cuptiRangeProfilerDecodeData)

static struct { FUNCTIONS(CUPTI_MEMBER) } api;

typedef struct image {
    uint8_t *data;
    size_t bytes;
} image;

static struct {
    CUcontext context;
    CUpti_Profiler_Host_Object *host;
    CUpti_RangeProfiler_Object *target;
    text_list metrics;
    image availability;
    image config;
    image counters;
} profiler;

static image image_of(size_t bytes) {
    return (image){allocate(bytes, 1), bytes};
}

static bool open_host(const char *chip, problem *error) {
    CUpti_Profiler_GetCounterAvailability_Params available = {
        CUpti_Profiler_GetCounterAvailability_Params_STRUCT_SIZE, .ctx = profiler.context};
    if (!PROFILER_CALL(cuptiProfilerGetCounterAvailability, &available)) {
        return false;
    }
    profiler.availability = image_of(available.counterAvailabilityImageSize);
    available.pCounterAvailabilityImage = profiler.availability.data;
    CUpti_Profiler_Host_Initialize_Params host = {
        CUpti_Profiler_Host_Initialize_Params_STRUCT_SIZE,
        .profilerType = CUPTI_PROFILER_TYPE_RANGE_PROFILER, .pChipName = chip,
        .pCounterAvailabilityImage = profiler.availability.data};
    bool ok = PROFILER_CALL(cuptiProfilerGetCounterAvailability, &available) &&
              PROFILER_CALL(cuptiProfilerHostInitialize, &host);
    profiler.host = host.pHostObject;
    return ok;
}

/* Metrics that are added together share passes. */
static bool make_config(problem *error) {
    CUpti_Profiler_Host_ConfigAddMetrics_Params metrics = {
        CUpti_Profiler_Host_ConfigAddMetrics_Params_STRUCT_SIZE, NULL, profiler.host,
        (const char **)profiler.metrics.items, profiler.metrics.count};
    CUpti_Profiler_Host_GetConfigImageSize_Params size = {
        CUpti_Profiler_Host_GetConfigImageSize_Params_STRUCT_SIZE, NULL, profiler.host};
    if (!PROFILER_CALL(cuptiProfilerHostConfigAddMetrics, &metrics) ||
        !PROFILER_CALL(cuptiProfilerHostGetConfigImageSize, &size)) {
        return false;
    }
    profiler.config = image_of(size.configImageSize);
    CUpti_Profiler_Host_GetConfigImage_Params config = {
        CUpti_Profiler_Host_GetConfigImage_Params_STRUCT_SIZE, NULL, profiler.host,
        profiler.config.bytes, profiler.config.data};
    return PROFILER_CALL(cuptiProfilerHostGetConfigImage, &config);
}

static bool open_target(problem *error) {
    CUpti_RangeProfiler_Enable_Params enable = {CUpti_RangeProfiler_Enable_Params_STRUCT_SIZE,
                                                .ctx = profiler.context};
    if (!PROFILER_CALL(cuptiRangeProfilerEnable, &enable)) {
        return false;
    }
    profiler.target = enable.pRangeProfilerObject;
    CUpti_RangeProfiler_GetCounterDataSize_Params size = {
        CUpti_RangeProfiler_GetCounterDataSize_Params_STRUCT_SIZE,
        NULL,
        profiler.target,
        (const char **)profiler.metrics.items,
        profiler.metrics.count,
        .maxNumOfRanges = 1,
        .maxNumRangeTreeNodes = 1};
    bool ok = PROFILER_CALL(cuptiRangeProfilerGetCounterDataSize, &size);
    profiler.counters = image_of(size.counterDataSize);
    return ok;
}

bool range_profiler_open(const char **chip, problem *error) {
    if (!LOAD_FUNCTIONS(FUNCTIONS)) {
        return LACKING(error, "this CUPTI has no range profiler; set WARPMARK_CUPTI to one of CUDA "
                              "12.6 update 2 or later");
    }
    return profiler_find_context(&profiler.context, error) && profiler_initialize(chip, error) &&
           open_host(*chip, error);
}

bool range_profiler_start(const text_list *optional, const text_list *required, problem *error) {
    const char *chip = NULL;
    return range_profiler_open(&chip, error) &&
           metrics_choose(profiler.host, optional, required, &profiler.metrics, error) &&
           make_config(error) && open_target(error);
}

bool range_profiler_begin_case(problem *error) {
    CUpti_RangeProfiler_CounterDataImage_Initialize_Params clear = {
        CUpti_RangeProfiler_CounterDataImage_Initialize_Params_STRUCT_SIZE, NULL, profiler.target,
        profiler.counters.bytes, profiler.counters.data};
    CUpti_RangeProfiler_SetConfig_Params config = {CUpti_RangeProfiler_SetConfig_Params_STRUCT_SIZE,
                                                   NULL,
                                                   profiler.target,
                                                   profiler.config.bytes,
                                                   profiler.config.data,
                                                   profiler.counters.bytes,
                                                   profiler.counters.data,
                                                   CUPTI_UserRange,
                                                   CUPTI_UserReplay,
                                                   .maxRangesPerPass = 1,
                                                   .numNestingLevels = 1,
                                                   .minNestingLevel = 1,
                                                   .targetNestingLevel = 1};
    return PROFILER_CALL(cuptiRangeProfilerCounterDataImageInitialize, &clear) &&
           PROFILER_CALL(cuptiRangeProfilerSetConfig, &config);
}

bool range_profiler_begin_pass(problem *error) {
    CUpti_RangeProfiler_Start_Params start = {CUpti_RangeProfiler_Start_Params_STRUCT_SIZE, NULL,
                                              profiler.target};
    return PROFILER_CALL(cuptiRangeProfilerStart, &start);
}

bool range_profiler_begin_call(problem *error) {
    CUpti_RangeProfiler_PushRange_Params push = {CUpti_RangeProfiler_PushRange_Params_STRUCT_SIZE,
                                                 NULL, profiler.target, "call"};
    return PROFILER_CALL(cuptiRangeProfilerPushRange, &push);
}

static bool evaluate(case_counts *counts, problem *error) {
    double *values = allocate(profiler.metrics.count, sizeof *values);
    CUpti_RangeProfiler_DecodeData_Params decode = {
        CUpti_RangeProfiler_DecodeData_Params_STRUCT_SIZE, NULL, profiler.target};
    CUpti_Profiler_Host_EvaluateToGpuValues_Params evaluation = {
        CUpti_Profiler_Host_EvaluateToGpuValues_Params_STRUCT_SIZE,
        NULL,
        profiler.host,
        profiler.counters.data,
        profiler.counters.bytes,
        .ppMetricNames = (const char **)profiler.metrics.items,
        .numMetrics = profiler.metrics.count,
        .pMetricValues = values};
    bool ok = PROFILER_CALL(cuptiRangeProfilerDecodeData, &decode) &&
              PROFILER_CALL(cuptiProfilerHostEvaluateToGpuValues, &evaluation);
    for (size_t i = 0; ok && i < profiler.metrics.count; i++) {
        /* A metric that is a difference of counters from two passes can come out below zero. */
        counts_set_metric(counts, profiler.metrics.items[i], values[i] < 0 ? 0 : values[i]);
    }
    free(values);
    return ok;
}

bool range_profiler_end_pass(case_counts *counts, bool *done, problem *error) {
    CUpti_RangeProfiler_PopRange_Params pop = {CUpti_RangeProfiler_PopRange_Params_STRUCT_SIZE,
                                               NULL, profiler.target};
    CUpti_RangeProfiler_Stop_Params stop = {CUpti_RangeProfiler_Stop_Params_STRUCT_SIZE, NULL,
                                            profiler.target};
    bool ok = PROFILER_CALL(cuptiRangeProfilerPopRange, &pop) &&
              PROFILER_CALL(cuptiRangeProfilerStop, &stop);
    *done = stop.isAllPassSubmitted != 0;
    return ok && (!*done || evaluate(counts, error));
}
