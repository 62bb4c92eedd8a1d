/* Samples of each SM's warps: the instruction that one is at, and why it does not issue. */
#include <cupti_pcsampling.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/context.h"
#include "device/counting.h"
#include "device/cupti_profiler.h"
#include "support/memory.h"

#define FUNCTIONS(EACH)                                                                            \
    EACH(cuptiPCSamplingEnable)                                                                    \
    EACH(cuptiPCSamplingGetNumStallReasons)                                                        \
    EACH(cuptiPCSamplingGetStallReasons)                                                           \
    EACH(cuptiPCSamplingSetConfigurationAttribute)                                                 \
    EACH(cuptiPCSamplingStart) EACH(cuptiPCSamplingStop) EACH(cuptiPCSamplingGetData)

static struct { FUNCTIONS(CUPTI_MEMBER) } api;

/* The interval is 2 to the power of the period, in cycles. Changing it takes about 80 ms, so it
 * stays while a call gets enough samples, and no more than can be decoded in less time. */
enum { MIN_SAMPLES = 1000, WANTED_SAMPLES = 30000, MAX_SAMPLES = 1000000 };
enum { FIRST_PERIOD = 9, MIN_PERIOD = 5, MAX_PERIOD = 31 };
enum { RECORDS = 4096, HARDWARE_BUFFER_BYTES = 32 << 20, SLEEP_MS = 5 };

static const char STALL_PREFIX[] = "smsp__pcsamp_warps_issue_stalled_";

static struct {
    CUcontext context;
    uint32_t *indices;
    stall_reason *reasons; /* for each of the indices */
    size_t count;
    uint32_t period;
    CUpti_PCSamplingData collected; /* CUPTI moves records from this one to the other */
    CUpti_PCSamplingData read;
} sampler;

/* The other names count the same samples again. */
static void add_reason(uint32_t index, const char *name) {
    if (!text_starts_with(name, STALL_PREFIX) || text_ends_with(name, "_not_issued")) {
        return;
    }
    stall_reason reason = STALL_SELECTED;
    while (reason < STALL_OTHER &&
           !text_starts_with(name + strlen(STALL_PREFIX), stall_name(reason))) {
        reason++;
    }
    sampler.indices[sampler.count] = index;
    sampler.reasons[sampler.count++] = reason;
}

static bool find_reasons(problem *error) {
    size_t count = 0;
    CUpti_PCSamplingGetNumStallReasonsParams number = {CUpti_PCSamplingGetNumStallReasonsParamsSize,
                                                       NULL, sampler.context, &count};
    if (!PROFILER_CALL(cuptiPCSamplingGetNumStallReasons, &number)) {
        return false;
    }
    sampler.indices = allocate(count, sizeof *sampler.indices);
    sampler.reasons = allocate(count, sizeof *sampler.reasons);
    text_list names = {0};
    for (size_t i = 0; i < count; i++) {
        text_list_take(&names, allocate(CUPTI_STALL_REASON_STRING_SIZE, 1));
    }
    CUpti_PCSamplingGetStallReasonsParams list = {CUpti_PCSamplingGetStallReasonsParamsSize,
                                                  NULL,
                                                  sampler.context,
                                                  count,
                                                  sampler.indices,
                                                  names.items};
    bool ok = PROFILER_CALL(cuptiPCSamplingGetStallReasons, &list);
    for (size_t i = 0; ok && i < count; i++) {
        add_reason(sampler.indices[i], names.items[i]);
    }
    text_list_free(&names);
    return ok && (sampler.count > 0 || LACKING(error, "CUPTI gives no stall reasons for this GPU"));
}

static CUpti_PCSamplingData make_buffer(void) {
    CUpti_PCSamplingData buffer = {sizeof buffer, RECORDS};
    buffer.pPcData = allocate(RECORDS, sizeof *buffer.pPcData);
    CUpti_PCSamplingStallReason *reasons = allocate(RECORDS * sampler.count, sizeof *reasons);
    for (size_t i = 0; i < RECORDS; i++) {
        buffer.pPcData[i] =
            (CUpti_PCSamplingPCData){sizeof *buffer.pPcData, .stallReasonCount = sampler.count,
                                     .stallReason = reasons + i * sampler.count};
    }
    return buffer;
}

static bool configure(CUpti_PCSamplingConfigurationInfo *attributes, size_t count, problem *error) {
    CUpti_PCSamplingConfigurationInfoParams parameters = {
        CUpti_PCSamplingConfigurationInfoParamsSize, NULL, sampler.context, count, attributes};
    return PROFILER_CALL(cuptiPCSamplingSetConfigurationAttribute, &parameters);
}

#define ATTRIBUTE(type, member, ...)                                                               \
    {                                                                                              \
        CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_##type, .attributeData.member = { __VA_ARGS__ }  \
    }

bool pc_sampling_start(problem *error) {
    if (!LOAD_FUNCTIONS(FUNCTIONS) || !profiler_find_context(&sampler.context, error)) {
        return false;
    }
    CUpti_PCSamplingEnableParams enable = {CUpti_PCSamplingEnableParamsSize, NULL, sampler.context};
    if (!PROFILER_CALL(cuptiPCSamplingEnable, &enable) || !find_reasons(error)) {
        return false;
    }
    sampler.collected = make_buffer();
    sampler.read = make_buffer();
    sampler.period = FIRST_PERIOD;
    CUpti_PCSamplingConfigurationInfo attributes[] = {
        ATTRIBUTE(SAMPLING_PERIOD, samplingPeriodData, sampler.period),
        ATTRIBUTE(STALL_REASON, stallReasonData, sampler.count, sampler.indices),
        ATTRIBUTE(HARDWARE_BUFFER_SIZE, hardwareBufferSizeData, HARDWARE_BUFFER_BYTES),
        ATTRIBUTE(COLLECTION_MODE, collectionModeData,
                  CUPTI_PC_SAMPLING_COLLECTION_MODE_CONTINUOUS),
        ATTRIBUTE(ENABLE_START_STOP_CONTROL, enableStartStopControlData, 1),
        ATTRIBUTE(SAMPLING_DATA_BUFFER, samplingDataBufferData, &sampler.collected),
        ATTRIBUTE(WORKER_THREAD_PERIODIC_SLEEP_SPAN, workerThreadPeriodicSleepSpanData, SLEEP_MS),
    };
    return configure(attributes, LENGTH(attributes), error);
}

static uint32_t period_for(double nanoseconds) {
    const double cycles_per_ns = 2;
    double cycles = nanoseconds * cycles_per_ns * gpu.properties.multiProcessorCount;
    double samples = cycles / exp2(sampler.period);
    return samples >= MIN_SAMPLES && samples <= MAX_SAMPLES
               ? sampler.period
               : (uint32_t)fmin(fmax(ceil(log2(cycles / WANTED_SAMPLES)), MIN_PERIOD), MAX_PERIOD);
}

bool pc_sampling_begin_call(double nanoseconds, problem *error) {
    uint32_t period = period_for(nanoseconds);
    CUpti_PCSamplingConfigurationInfo attribute =
        ATTRIBUTE(SAMPLING_PERIOD, samplingPeriodData, period);
    CUpti_PCSamplingStartParams start = {CUpti_PCSamplingStartParamsSize, NULL, sampler.context};
    bool ok = period == sampler.period || configure(&attribute, 1, error);
    sampler.period = period;
    return ok && PROFILER_CALL(cuptiPCSamplingStart, &start);
}

static void visit_record(const CUpti_PCSamplingPCData *record, count_visitor *visit,
                         void *context) {
    for (size_t i = 0; record->functionName != NULL && i < record->stallReasonCount; i++) {
        CUpti_PCSamplingStallReason stall = record->stallReason[i];
        for (size_t known = 0; known < sampler.count; known++) {
            if (sampler.indices[known] == stall.pcSamplingStallReasonIndex && stall.samples > 0) {
                visit(&(instruction_count){record->functionName, (uint32_t)record->cubinCrc,
                                           record->pcOffset, stall_count(sampler.reasons[known]),
                                           stall.samples},
                      context);
            }
        }
    }
}

bool pc_sampling_end_call(count_visitor *visit, void *context, problem *error) {
    CUpti_PCSamplingStopParams stop = {CUpti_PCSamplingStopParamsSize, NULL, sampler.context};
    CUpti_PCSamplingGetDataParams get = {CUpti_PCSamplingGetDataParamsSize, NULL, sampler.context,
                                         &sampler.read};
    bool ok = PROFILER_CALL(cuptiPCSamplingStop, &stop);
    for (bool more = ok; more;) {
        sampler.read.totalNumPcs = 0;
        ok = PROFILER_CALL(cuptiPCSamplingGetData, &get);
        for (size_t i = 0; ok && i < sampler.read.totalNumPcs; i++) {
            visit_record(&sampler.read.pPcData[i], visit, context);
            sampler.read.pPcData[i].stallReasonCount = sampler.count;
        }
        more = ok && sampler.read.totalNumPcs > 0;
    }
    return ok;
}
