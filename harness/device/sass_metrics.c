/* Exact counts for each instruction, from kernels that CUPTI patches at their first launch. */
#include "device/context.h"
#include "device/counting.h"
#include "device/cupti_profiler.h"

#include <cupti_sass_metrics.h>
#include <stdlib.h>

#include "support/memory.h"

#define FUNCTIONS(EACH)                                                                            \
    EACH(cuptiSassMetricsGetProperties)                                                            \
    EACH(cuptiSassMetricsSetConfig)                                                                \
    EACH(cuptiSassMetricsEnable)                                                                   \
    EACH(cuptiSassMetricsGetDataProperties) EACH(cuptiSassMetricsFlushData)

static struct { FUNCTIONS(CUPTI_MEMBER) } api;

static struct {
    const char *name;
    line_count which;
    uint64_t id;
} metrics[] = {
    {"smsp__sass_inst_executed", LINE_INSTRUCTIONS},
    {"smsp__sass_thread_inst_executed_pred_on", LINE_THREAD_INSTRUCTIONS},
    {"smsp__sass_sectors_mem_global", LINE_SECTORS},
    {"smsp__sass_sectors_mem_global_ideal", LINE_IDEAL_SECTORS},
    {"smsp__sass_l1tex_tags_mem_global", LINE_TAG_LOOKUPS},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared", LINE_WAVEFRONTS},
    {"smsp__sass_l1tex_pipe_lsu_wavefronts_mem_shared_ideal", LINE_IDEAL_WAVEFRONTS},
    {"smsp__sass_sectors_mem_local", LINE_LOCAL_SECTORS},
};

static CUcontext gpu_context;

bool sass_metrics_start(problem *error) {
    const char *chip = NULL;
    bool ok = LOAD_FUNCTIONS(FUNCTIONS) && profiler_find_context(&gpu_context, error) &&
              range_profiler_open(&chip, error);
    CUpti_SassMetrics_Config configs[LENGTH(metrics)] = {0};
    for (size_t i = 0; ok && i < LENGTH(metrics); i++) {
        CUpti_SassMetrics_GetProperties_Params properties = {
            CUpti_SassMetrics_GetProperties_Params_STRUCT_SIZE, NULL, chip, metrics[i].name};
        ok = PROFILER_CALL(cuptiSassMetricsGetProperties, &properties);
        metrics[i].id = properties.metric.metricId;
        configs[i] =
            (CUpti_SassMetrics_Config){metrics[i].id, CUPTI_SASS_METRICS_OUTPUT_GRANULARITY_GPU};
    }
    CUpti_SassMetricsSetConfig_Params config = {CUpti_SassMetricsSetConfig_Params_STRUCT_SIZE, NULL,
                                                LENGTH(configs), configs, (uint32_t)gpu.index};
    CUpti_SassMetricsEnable_Params enable = {CUpti_SassMetricsEnable_Params_STRUCT_SIZE, NULL,
                                             gpu_context, .enableLazyPatching = 1};
    return ok && PROFILER_CALL(cuptiSassMetricsSetConfig, &config) &&
           PROFILER_CALL(cuptiSassMetricsEnable, &enable);
}

static void visit_record(const CUpti_SassMetrics_Data *record, size_t instances,
                         count_visitor *visit, void *context) {
    for (size_t i = 0; i < instances; i++) {
        const CUpti_SassMetrics_InstanceValue *value = &record->pInstanceValues[i];
        for (size_t m = 0; m < LENGTH(metrics); m++) {
            if (metrics[m].id == value->metricId && value->value > 0 &&
                record->functionName != NULL) {
                visit(&(instruction_count){record->functionName, record->cubinCrc, record->pcOffset,
                                           metrics[m].which, (double)value->value},
                      context);
            }
        }
    }
}

bool sass_metrics_read(count_visitor *visit, void *context, problem *error) {
    CUpti_SassMetricsGetDataProperties_Params size = {
        CUpti_SassMetricsGetDataProperties_Params_STRUCT_SIZE, NULL, gpu_context};
    if (!PROFILER_CALL(cuptiSassMetricsGetDataProperties, &size)) {
        return false;
    }
    size_t count = size.numOfPatchedInstructionRecords;
    CUpti_SassMetrics_Data *records = allocate(count, sizeof *records);
    CUpti_SassMetrics_InstanceValue *values = allocate(count * size.numOfInstances, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        records[i] = (CUpti_SassMetrics_Data){sizeof *records,
                                              .pInstanceValues = values + i * size.numOfInstances};
    }
    CUpti_SassMetricsFlushData_Params flush = {CUpti_SassMetricsFlushData_Params_STRUCT_SIZE,
                                               NULL,
                                               gpu_context,
                                               count,
                                               size.numOfInstances,
                                               records};
    bool ok = count == 0 || PROFILER_CALL(cuptiSassMetricsFlushData, &flush);
    for (size_t i = 0; ok && visit != NULL && i < count; i++) {
        visit_record(&records[i], size.numOfInstances, visit, context);
    }
    free(values);
    free(records);
    return ok;
}
