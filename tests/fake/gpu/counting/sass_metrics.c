/* SASS metrics. A kernel is patched at its first launch, and from then on has a record for each
 * instruction. A flush sets the counts back to 0. */
#include "profiler.h"

#include <cupti_sass_metrics.h>
#include <string.h>

#include "cubin.h"
#include "support/memory.h"

enum { FIRST_ID = 100 };

/* In the order of the values in value_of. */
static const char *const NAMES[] = {"smsp__sass_sectors_mem_global",
                                    "smsp__sass_sectors_mem_global_ideal",
                                    "smsp__sass_l1tex_tags_mem_global",
                                    "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared",
                                    "smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal",
                                    "smsp__sass_sectors_mem_local",
                                    "smsp__sass_inst_executed",
                                    "smsp__sass_thread_inst_executed_pred_on"};

static struct {
    uint64_t ids[LENGTH(NAMES)];
    size_t id_count;
    fake_tally patched;
} metrics;

/* A cache line has four sectors. */
static uint64_t value_of(const fake_instruction *each, uint64_t id) {
    const uint64_t values[] = {each->sectors,
                               each->ideal_sectors,
                               (each->sectors + 3) / 4,
                               each->wavefronts,
                               each->ideal_wavefronts,
                               each->local_sectors,
                               1,
                               32};
    return values[id - FIRST_ID];
}

static void count_kernel(const fake_kernel *kernel) {
    fake_tally_add(&metrics.patched, kernel);
}

static size_t count_records(void) {
    size_t count = 0;
    for (size_t i = 0; i < metrics.patched.count; i++) {
        count += fake_listing_length(metrics.patched.items[i].kernel.listing);
    }
    return count;
}

static void fill_record(const struct fake_tallied *from, uint32_t index,
                        CUpti_SassMetrics_Data *record) {
    const fake_listing *listing = from->kernel.listing;
    record->cubinCrc = (uint32_t)fake_cubin_checksum(&from->kernel);
    record->functionName = from->kernel.name;
    record->pcOffset = index * FAKE_INSTRUCTION_BYTES;
    for (size_t i = 0; i < metrics.id_count; i++) {
        uint64_t each = value_of(&listing->instructions[index], metrics.ids[i]);
        record->pInstanceValues[i] = (CUpti_SassMetrics_InstanceValue){
            metrics.ids[i], from->launches * listing->warps * each};
    }
}

CUptiResult cuptiSassMetricsGetProperties(CUpti_SassMetrics_GetProperties_Params *pParams) {
    size_t index = 0;
    while (index < LENGTH(NAMES) && strcmp(NAMES[index], pParams->pMetricName) != 0) {
        index++;
    }
    REQUIRE(index < LENGTH(NAMES) && strcmp(pParams->pChipName, FAKE_CHIP) == 0);
    pParams->metric.metricId = FIRST_ID + index;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsSetConfig(CUpti_SassMetricsSetConfig_Params *pParams) {
    REQUIRE(pParams->numOfMetricConfig <= LENGTH(NAMES) &&
            pParams->deviceIndex == (uint32_t)fake_context.device);
    metrics.id_count = pParams->numOfMetricConfig;
    for (size_t i = 0; i < metrics.id_count; i++) {
        metrics.ids[i] = pParams->pConfigs[i].metricId;
    }
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsEnable(CUpti_SassMetricsEnable_Params *pParams) {
    REQUIRE(metrics.id_count > 0 && fake_choose_counter(pParams->ctx, count_kernel));
    fake_context.counting = FAKE_PATCHING;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsGetDataProperties(CUpti_SassMetricsGetDataProperties_Params *pParams) {
    REQUIRE(fake_context.counting == FAKE_PATCHING);
    pParams->numOfPatchedInstructionRecords = count_records();
    pParams->numOfInstances = metrics.id_count;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiSassMetricsFlushData(CUpti_SassMetricsFlushData_Params *pParams) {
    REQUIRE(count_records() > 0 && pParams->numOfPatchedInstructionRecords == count_records() &&
            pParams->numOfInstances == metrics.id_count);
    CUpti_SassMetrics_Data *record = pParams->pMetricsData;
    for (size_t i = 0; i < metrics.patched.count; i++) {
        struct fake_tallied *each = &metrics.patched.items[i];
        for (uint32_t index = 0; index < fake_listing_length(each->kernel.listing); index++) {
            fill_record(each, index, record++);
        }
        each->launches = 0;
    }
    return CUPTI_SUCCESS;
}
