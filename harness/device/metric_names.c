/* A metric's name is a base, such as dram__bytes, and a suffix, such as .sum.per_second. */
#include "device/metric_names.h"

#include <stdlib.h>
#include <string.h>

#include "support/memory.h"

#define FUNCTIONS(EACH) EACH(cuptiProfilerHostGetBaseMetrics) EACH(cuptiProfilerHostGetSubMetrics)

static struct { FUNCTIONS(CUPTI_MEMBER) } api;

typedef struct metric_catalog {
    CUpti_Profiler_Host_Object *host;
    text_list bases;
    size_t ends[CUPTI_METRIC_TYPE__COUNT]; /* of each type's bases */
} metric_catalog;

static bool list_bases(metric_catalog *self, problem *error) {
    for (int type = 0; type < CUPTI_METRIC_TYPE__COUNT; type++) {
        CUpti_Profiler_Host_GetBaseMetrics_Params list = {
            CUpti_Profiler_Host_GetBaseMetrics_Params_STRUCT_SIZE, NULL, self->host,
            (CUpti_MetricType)type};
        if (!PROFILER_CALL(cuptiProfilerHostGetBaseMetrics, &list)) {
            return false;
        }
        for (size_t i = 0; i < list.numMetrics; i++) {
            text_list_add(&self->bases, list.ppMetricNames[i]);
        }
        self->ends[type] = self->bases.count;
    }
    return true;
}

/* The whole names that have a base, with the sum first if there is one. */
static text_list names_with_base(const metric_catalog *self, size_t base) {
    int type = 0;
    while (base >= self->ends[type]) {
        type++;
    }
    CUpti_Profiler_Host_GetSubMetrics_Params list = {
        CUpti_Profiler_Host_GetSubMetrics_Params_STRUCT_SIZE, NULL, self->host,
        (CUpti_MetricType)type, self->bases.items[base]};
    api.cuptiProfilerHostGetSubMetrics(&list);
    text_list names = {0};
    if (type == CUPTI_METRIC_TYPE_COUNTER) {
        text_list_take(&names, text_format("%s.sum", list.pMetricName));
    }
    for (size_t i = 0; i < list.numOfSubmetrics; i++) {
        text_list_take(&names, text_format("%s%s", list.pMetricName, list.ppSubMetrics[i]));
    }
    return names;
}

/* The name itself if it exists. The caller frees it. */
static char *nearest_metric(const metric_catalog *self, const char *name) {
    char *base = must_have(strndup(name, strcspn(name, ".")));
    size_t nearest = name_nearest(&self->bases, base);
    text_list names = names_with_base(self, nearest);
    char *nearest_name = text_format("%s%s", self->bases.items[nearest], name + strlen(base));
    if (names.count > 0) {
        text_replace(&nearest_name, names.items[name_nearest(&names, nearest_name)]);
    }
    text_list_free(&names);
    free(base);
    return nearest_name;
}

bool metrics_choose(CUpti_Profiler_Host_Object *host, const text_list *optional,
                    const text_list *required, text_list *chosen, problem *error) {
    metric_catalog self = {host};
    bool ok = LOAD_FUNCTIONS(FUNCTIONS) && list_bases(&self, error) &&
              (self.bases.count > 0 || LACKING(error, "CUPTI has no metrics for this GPU"));
    for (size_t i = 0; ok && i < optional->count + required->count; i++) {
        const char *name =
            i < optional->count ? optional->items[i] : required->items[i - optional->count];
        char *nearest = nearest_metric(&self, name);
        if (text_equal(nearest, name)) {
            text_list_add_once(chosen, name);
        } else if (i >= optional->count) {
            ok = BAD_INPUT(error, "unknown counter '%.200s'; the nearest is '%s'", name, nearest);
        }
        free(nearest);
    }
    text_list_free(&self.bases);
    return ok;
}
