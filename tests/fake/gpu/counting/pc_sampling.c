/* PC sampling. A kernel gives the samples of its listing, whatever the period. They go into the
 * configured buffer, from which each cuptiPCSamplingGetData moves a few to the caller's. */
#include "profiler.h"

#include <cupti_pcsampling.h>
#include <stdio.h>
#include <string.h>

#include "cubin.h"
#include "support/memory.h"

enum { FIRST_INDEX = 10, MIN_PERIOD = 5, MAX_PERIOD = 31, RECORDS_PER_READ = 2 };

#define STALLED "smsp__pcsamp_warps_issue_stalled_"
#define REASON(name) STALLED name, STALLED name "_not_issued"

/* The first, and the second of each pair, count the same samples again. */
static const char *const NAMES[] = {"smsp__pcsamp_sample_count", REASON("imc_miss"),
                                    REASON("long_scoreboard"),   REASON("math_pipe_throttle"),
                                    REASON("no_instructions"),   REASON("not_selected"),
                                    REASON("selected"),          REASON("short_scoreboard")};

static struct {
    bool is_chosen[LENGTH(NAMES)];
    bool has_start_and_stop;
    CUpti_PCSamplingData *buffer;
} sampler;

static bool counts_stall(size_t reason, const char *stall) {
    return reason == 0 || strncmp(NAMES[reason] + strlen(STALLED), stall, strlen(stall)) == 0;
}

static void add_record(const fake_kernel *kernel, uint32_t index) {
    const fake_instruction *sampled = &kernel->listing->instructions[index];
    CUpti_PCSamplingPCData *record = &sampler.buffer->pPcData[sampler.buffer->totalNumPcs++];
    record->cubinCrc = fake_cubin_checksum(kernel);
    record->pcOffset = index * FAKE_INSTRUCTION_BYTES;
    record->functionName = (char *)kernel->name;
    record->stallReasonCount = 0;
    for (uint32_t reason = 0; reason < LENGTH(NAMES); reason++) {
        if (sampler.is_chosen[reason] && counts_stall(reason, sampled->stall)) {
            record->stallReason[record->stallReasonCount++] =
                (CUpti_PCSamplingStallReason){FIRST_INDEX + reason, sampled->samples};
        }
    }
}

static void sample_kernel(const fake_kernel *kernel) {
    for (uint32_t i = 0; i < fake_listing_length(kernel->listing); i++) {
        if (kernel->listing->instructions[i].samples > 0 &&
            sampler.buffer->totalNumPcs < sampler.buffer->collectNumPcs) {
            add_record(kernel, i);
        }
    }
}

static bool set_attribute(const CUpti_PCSamplingConfigurationInfo *attribute) {
    const __typeof__(attribute->attributeData) *data = &attribute->attributeData;
    switch (attribute->attributeType) {
    case CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_PERIOD:
        return data->samplingPeriodData.samplingPeriod >= MIN_PERIOD &&
               data->samplingPeriodData.samplingPeriod <= MAX_PERIOD;
    case CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_STALL_REASON:
        for (size_t i = 0; i < data->stallReasonData.stallReasonCount; i++) {
            sampler.is_chosen[data->stallReasonData.pStallReasonIndex[i] - FIRST_INDEX] = true;
        }
        return true;
    case CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_ENABLE_START_STOP_CONTROL:
        sampler.has_start_and_stop = data->enableStartStopControlData.enableStartStopControl != 0;
        return true;
    case CUPTI_PC_SAMPLING_CONFIGURATION_ATTR_TYPE_SAMPLING_DATA_BUFFER:
        sampler.buffer = data->samplingDataBufferData.samplingDataBuffer;
        return true;
    default:
        return true;
    }
}

static void move_record(const CUpti_PCSamplingPCData *from, CUpti_PCSamplingPCData *to) {
    CUpti_PCSamplingStallReason *reasons = to->stallReason;
    *to = *from;
    to->stallReason = memcpy(reasons, from->stallReason, from->stallReasonCount * sizeof *reasons);
}

CUptiResult cuptiPCSamplingEnable(CUpti_PCSamplingEnableParams *pParams) {
    REQUIRE(fake_choose_counter(pParams->ctx, sample_kernel));
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetNumStallReasons(CUpti_PCSamplingGetNumStallReasonsParams *pParams) {
    REQUIRE(fake_context.on_counted == sample_kernel);
    *pParams->numStallReasons = LENGTH(NAMES);
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetStallReasons(CUpti_PCSamplingGetStallReasonsParams *pParams) {
    REQUIRE(pParams->numStallReasons == LENGTH(NAMES));
    for (uint32_t i = 0; i < LENGTH(NAMES); i++) {
        pParams->stallReasonIndex[i] = FIRST_INDEX + i;
        snprintf(pParams->stallReasons[i], CUPTI_STALL_REASON_STRING_SIZE, "%s", NAMES[i]);
    }
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiPCSamplingSetConfigurationAttribute(CUpti_PCSamplingConfigurationInfoParams *pParams) {
    for (size_t i = 0; i < pParams->numAttributes; i++) {
        REQUIRE(fake_context.counting == FAKE_NOT_COUNTING &&
                set_attribute(&pParams->pPCSamplingConfigurationInfo[i]));
    }
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingStart(CUpti_PCSamplingStartParams *pParams) {
    REQUIRE(pParams->ctx != NULL && sampler.has_start_and_stop && sampler.buffer != NULL);
    fake_context.counting = FAKE_SAMPLING;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingStop(CUpti_PCSamplingStopParams *pParams) {
    REQUIRE(pParams->ctx != NULL && fake_context.counting == FAKE_SAMPLING);
    fake_context.counting = FAKE_NOT_COUNTING;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiPCSamplingGetData(CUpti_PCSamplingGetDataParams *pParams) {
    CUpti_PCSamplingData *from = sampler.buffer;
    CUpti_PCSamplingData *to = pParams->pcSamplingData;
    REQUIRE(to != from && to->collectNumPcs >= RECORDS_PER_READ);
    for (to->totalNumPcs = 0; to->totalNumPcs < RECORDS_PER_READ && from->totalNumPcs > 0;) {
        move_record(&from->pPcData[--from->totalNumPcs], &to->pPcData[to->totalNumPcs++]);
    }
    to->remainingNumPcs = from->totalNumPcs;
    return CUPTI_SUCCESS;
}
