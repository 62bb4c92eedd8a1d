/* The profiler's host API: the fake GPU's metrics and their values. Like a real GPU, it lacks some
 * that the harness asks for. */
#include "profiler.h"

#include <cupti_profiler_host.h>
#include <string.h>

#include "counter_data.h"
#include "support/memory.h"

static const struct base_metric {
    const char *name;
    CUpti_MetricType type;
    raw_counter counter;
    double factor;
    double peak; /* for each cycle */
} METRICS[] = {
    {"dram__bytes", CUPTI_METRIC_TYPE_COUNTER, RAW_COLD_SECTORS, 32},
    {"dram__bytes_read", CUPTI_METRIC_TYPE_COUNTER, RAW_COLD_SECTORS, 32},
    {"l1tex__data_pipe_lsu_wavefronts", CUPTI_METRIC_TYPE_COUNTER, RAW_WAVEFRONTS, 1, FAKE_SMS},
    {"l1tex__m_xbar2l1tex_read_sectors", CUPTI_METRIC_TYPE_COUNTER, RAW_SECTORS, 1},
    /* A difference of counters from two passes, which came out below zero. */
    {"lts__t_sectors_lookup_miss", CUPTI_METRIC_TYPE_COUNTER, RAW_BLOCKS, -1},
    {"sm__ctas_launched", CUPTI_METRIC_TYPE_COUNTER, RAW_BLOCKS, 1},
    {"sm__cycles_active", CUPTI_METRIC_TYPE_COUNTER, RAW_CYCLES, 1},
    {"sm__warps_active", CUPTI_METRIC_TYPE_COUNTER, RAW_CYCLES, 64, 64 * FAKE_SMS},
    {"smsp__inst_executed", CUPTI_METRIC_TYPE_COUNTER, RAW_INSTRUCTIONS, 1, 4 * FAKE_SMS},
    {"l1tex__t_sector_hit_rate", CUPTI_METRIC_TYPE_RATIO, RAW_BLOCKS},
    {"sm__throughput", CUPTI_METRIC_TYPE_THROUGHPUT, RAW_BLOCKS},
};

/* Each list ends with NULL. */
static const char *SUFFIXES[CUPTI_METRIC_TYPE__COUNT][8] = {
    [CUPTI_METRIC_TYPE_COUNTER] = {".avg", ".avg.peak_sustained", ".max", ".sum",
                                   ".sum.peak_sustained"},
    [CUPTI_METRIC_TYPE_RATIO] = {".pct", ".ratio"},
    [CUPTI_METRIC_TYPE_THROUGHPUT] = {".avg.pct_of_peak_sustained_elapsed"}};

static struct CUpti_Profiler_Host_Object {
    const char *listed[LENGTH(METRICS)]; /* lasts until the next list is asked for */
    size_t added_metrics;
} host;

static const struct base_metric *find_base(const char *name) {
    size_t length = strcspn(name, ".");
    for (const struct base_metric *each = METRICS; each < METRICS + LENGTH(METRICS); each++) {
        if (strlen(each->name) == length && strncmp(each->name, name, length) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool exists(const char *name) {
    const struct base_metric *base = find_base(name);
    bool found = false;
    for (size_t i = 0; base != NULL && SUFFIXES[base->type][i] != NULL; i++) {
        found |= strcmp(name + strlen(base->name), SUFFIXES[base->type][i]) == 0;
    }
    return found;
}

static double value_of(const char *name, const counter_data *data) {
    const struct base_metric *base = find_base(name);
    double sum = strstr(name, ".peak_sustained") != NULL
                     ? base->peak
                     : base->factor * data->values[base->counter];
    return strstr(name, ".sum") != NULL ? sum : sum / FAKE_SMS;
}

CUptiResult cuptiProfilerHostInitialize(CUpti_Profiler_Host_Initialize_Params *pParams) {
    REQUIRE(strcmp(pParams->pChipName, FAKE_CHIP) == 0 && *pParams->pCounterAvailabilityImage == 1);
    pParams->pHostObject = &host;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostGetBaseMetrics(CUpti_Profiler_Host_GetBaseMetrics_Params *pParams) {
    REQUIRE(pParams->pHostObject == &host);
    pParams->ppMetricNames = host.listed;
    pParams->numMetrics = 0;
    for (size_t i = 0; i < LENGTH(METRICS); i++) {
        if (METRICS[i].type == pParams->metricType) {
            host.listed[pParams->numMetrics++] = METRICS[i].name;
        }
    }
    return CUPTI_SUCCESS;
}

CUptiResult cuptiProfilerHostGetSubMetrics(CUpti_Profiler_Host_GetSubMetrics_Params *pParams) {
    const struct base_metric *base = find_base(pParams->pMetricName);
    REQUIRE(base != NULL && base->type == pParams->metricType);
    pParams->ppSubMetrics = SUFFIXES[pParams->metricType];
    pParams->numOfSubmetrics = 0;
    while (pParams->ppSubMetrics[pParams->numOfSubmetrics] != NULL) {
        pParams->numOfSubmetrics++;
    }
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiProfilerHostConfigAddMetrics(CUpti_Profiler_Host_ConfigAddMetrics_Params *pParams) {
    for (size_t i = 0; i < pParams->numMetrics; i++) {
        REQUIRE(exists(pParams->ppMetricNames[i]));
    }
    pParams->pHostObject->added_metrics += pParams->numMetrics;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiProfilerHostGetConfigImageSize(CUpti_Profiler_Host_GetConfigImageSize_Params *pParams) {
    REQUIRE(pParams->pHostObject->added_metrics > 0);
    pParams->configImageSize = 1;
    return CUPTI_SUCCESS;
}

/* The image is the number of passes. */
CUptiResult cuptiProfilerHostGetConfigImage(CUpti_Profiler_Host_GetConfigImage_Params *pParams) {
    REQUIRE(pParams->configImageSize == 1);
    *pParams->pConfigImage = FAKE_PROFILER_PASSES;
    return CUPTI_SUCCESS;
}

CUptiResult
cuptiProfilerHostEvaluateToGpuValues(CUpti_Profiler_Host_EvaluateToGpuValues_Params *pParams) {
    const counter_data *data = (const void *)pParams->pCounterDataImage;
    REQUIRE(data->is_decoded && pParams->numMetrics == pParams->pHostObject->added_metrics);
    for (size_t i = 0; i < pParams->numMetrics; i++) {
        pParams->pMetricValues[i] = value_of(pParams->ppMetricNames[i], data);
    }
    return CUPTI_SUCCESS;
}
