#include <stdbool.h> /* which CUPTI 13.2's headers need, and do not include */

#include <cupti_pcsampling.h>
#include <cupti_profiler_target.h>
#include <cupti_target.h>
#include <dlfcn.h>

#include "device/context.h"
#include "device/counting.h"
#include "device/cupti_profiler.h"
#include "device/modules.h"

#define FUNCTIONS(EACH)                                                                            \
    EACH(cuptiGetCubinCrc) EACH(cuptiProfilerInitialize) EACH(cuptiDeviceGetChipName)

static struct { FUNCTIONS(CUPTI_MEMBER) } api;

bool profiler_succeeded(CUptiResult result, problem *error) {
    if (result == CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
        return LACKING(error, "the driver refuses this user its performance counters; run as root "
                              "(in a container, with "
                              "--cap-add SYS_ADMIN), or load the nvidia module with "
                              "NVreg_RestrictProfilingToAdminUsers=0");
    }
    if (result == CUPTI_ERROR_HARDWARE_BUSY) {
        return LACKING(error,
                       "another program holds the performance counters; end any profiler, or "
                       "pause DCGM with `dcgmi profile --pause`");
    }
    return cupti_succeeded(result, error);
}

static void CUPTIAPI on_module_loaded(void *unused, CUpti_CallbackDomain domain,
                                      CUpti_CallbackId id, const void *data) {
    (void)unused;
    (void)domain;
    (void)id;
    const CUpti_ModuleResourceData *module = ((const CUpti_ResourceData *)data)->resourceDescriptor;
    if (module != NULL && module->pCubin != NULL) {
        CUpti_GetCubinCrcParams crc = {CUpti_GetCubinCrcParamsSize, module->cubinSize,
                                       module->pCubin};
        api.cuptiGetCubinCrc(&crc);
        modules_add(module->pCubin, module->cubinSize, (uint32_t)crc.cubinCrc);
    }
}

bool counting_load(problem *error) {
    CUpti_SubscriberHandle self = NULL;
    return cupti_load(error) && LOAD_FUNCTIONS(FUNCTIONS) &&
           cupti_load_companion("libnvperf_host.so", error) &&
           cupti_succeeded(cupti.cuptiSubscribe(&self, on_module_loaded, NULL), error) &&
           cupti_succeeded(cupti.cuptiEnableCallback(1, self, CUPTI_CB_DOMAIN_RESOURCE,
                                                     CUPTI_CBID_RESOURCE_MODULE_LOADED),
                           error);
}

bool profiler_find_context(CUcontext *context, problem *error) {
    __typeof__(cuCtxGetCurrent) *current = NULL;
    *(void **)&current = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuCtxGetCurrent");
    return (current != NULL && current(context) == CUDA_SUCCESS) ||
           LACKING(error, "the driver gives no context");
}

bool profiler_initialize(const char **chip, problem *error) {
    CUpti_Profiler_Initialize_Params start = {CUpti_Profiler_Initialize_Params_STRUCT_SIZE};
    CUpti_Device_GetChipName_Params name = {CUpti_Device_GetChipName_Params_STRUCT_SIZE,
                                            .deviceIndex = (size_t)gpu.index};
    bool ok = PROFILER_CALL(cuptiProfilerInitialize, &start) &&
              PROFILER_CALL(cuptiDeviceGetChipName, &name);
    *chip = name.pChipName;
    return ok;
}
