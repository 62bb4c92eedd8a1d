/* Built as libcupti.so: activity records of the fake GPU's work, and callbacks around its API. */
#include <cupti.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "counting/cubin.h"
#include "environment.h"
#include "queue.h"

typedef union any_record {
    CUpti_Activity common;
    CUpti_ActivityKernel9 kernel;
    CUpti_ActivityMemcpy5 copy;
    CUpti_ActivityMemset4 fill;
} any_record;

static struct {
    CUpti_BuffersCallbackRequestFunc request;
    CUpti_BuffersCallbackCompleteFunc complete;
    bool enabled[CUPTI_ACTIVITY_KIND_COUNT];
    uint8_t *buffer;
    size_t bytes;
    size_t used;
    long since_flush;
    size_t dropped;
} activity;

static struct {
    CUpti_CallbackFunc callback;
    void *data;
    bool enabled[CUPTI_CB_DOMAIN_SIZE];
} subscriber;

static CUptiResult result_of(const char *function) {
    return (CUptiResult)fake_injected_error(function);
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **str) {
    if (result != CUPTI_ERROR_INSUFFICIENT_PRIVILEGES) {
        return CUPTI_ERROR_INVALID_PARAMETER;
    }
    *str = "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES";
    return CUPTI_SUCCESS;
}

/* ---- Activity ---------------------------------------------------------------------------- */

#define TIMES(work, from, to) .start = (from), .end = (to), .correlationId = (work)->correlation

static any_record record_of(const fake_work *work, uint64_t start, uint64_t end) {
    const fake_kernel *kernel = &work->kernel;
    switch (work->kind) {
    case WORK_KERNEL:
        return (any_record){.kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                       TIMES(work, start, end),
                                       .name = kernel->name,
                                       .gridX = kernel->blocks,
                                       .gridY = 1,
                                       .gridZ = 1,
                                       .blockX = kernel->threads,
                                       .blockY = 1,
                                       .blockZ = 1,
                                       .registersPerThread = (uint16_t)kernel->registers,
                                       .staticSharedMemory = kernel->shared_bytes}};
    case WORK_COPY:
        return (any_record){
            .copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                     TIMES(work, start, end),
                     .bytes = work->bytes,
                     .srcKind = work->is_pageable ? CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE
                                                  : CUPTI_ACTIVITY_MEMORY_KIND_DEVICE,
                     .copyKind = work->stays_on_device ? CUPTI_ACTIVITY_MEMCPY_KIND_DTOD
                                                       : CUPTI_ACTIVITY_MEMCPY_KIND_HTOD}};
    case WORK_FILL:
        return (any_record){.fill = {.kind = CUPTI_ACTIVITY_KIND_MEMSET,
                                     TIMES(work, start, end),
                                     .bytes = work->bytes}};
    default:
        return (any_record){.common = {CUPTI_ACTIVITY_KIND_INVALID}};
    }
}

static void hand_over_buffer(void) {
    if (activity.buffer != NULL) {
        activity.complete(NULL, 0, activity.buffer, activity.bytes, activity.used);
    }
    activity.buffer = NULL;
    activity.bytes = 0;
    activity.used = 0;
}

static bool is_omitted(const fake_kernel *kernel) {
    const char *omitted = getenv("FAKE_CUPTI_OMITS");
    return kernel->untraced ||
           (omitted != NULL && kernel->name != NULL && strcmp(kernel->name, omitted) == 0);
}

static void on_work(const fake_work *work, uint64_t start, uint64_t end) {
    any_record record = record_of(work, start, end);
    if (!activity.enabled[record.common.kind] || is_omitted(&work->kernel)) {
        return;
    }
    if (activity.used + sizeof record > activity.bytes) {
        hand_over_buffer();
        activity.request(&activity.buffer, &activity.bytes, &(size_t){0});
    }
    if (activity.since_flush++ >= fake_number("FAKE_CUPTI_CAPACITY", 0, INT32_MAX)) {
        activity.dropped++;
        return;
    }
    memcpy(activity.buffer + activity.used, &record, sizeof record);
    activity.used += sizeof record;
}

/* The records are already on the host's simulated clock. */
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc funcTimestamp) {
    (void)funcTimestamp;
    return result_of(__func__);
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc funcBufferRequested,
                                           CUpti_BuffersCallbackCompleteFunc funcBufferCompleted) {
    activity.request = funcBufferRequested;
    activity.complete = funcBufferCompleted;
    return result_of(__func__);
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
    CUptiResult result = result_of(__func__);
    if (result == CUPTI_SUCCESS) {
        activity.enabled[kind] = true;
        fake_context.on_work = on_work;
    }
    return result;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
    activity.enabled[kind] = false;
    fake_context.on_work = NULL;
    return result_of(__func__);
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
    (void)flag;
    hand_over_buffer();
    activity.since_flush = 0;
    return result_of(__func__);
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t validBufferSizeBytes,
                                       CUpti_Activity **record) {
    uint8_t *next = *record == NULL ? buffer : (uint8_t *)*record + sizeof(any_record);
    if (next >= buffer + validBufferSizeBytes) {
        return CUPTI_ERROR_MAX_LIMIT_REACHED;
    }
    *record = (void *)next;
    return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t streamId,
                                              size_t *dropped) {
    (void)context;
    (void)streamId;
    *dropped = activity.dropped;
    activity.dropped = 0;
    return CUPTI_SUCCESS;
}

/* ---- Callbacks --------------------------------------------------------------------------- */

static void on_call(const fake_api_call *call, bool entering) {
    CUpti_CallbackDomain domain =
        call->of_driver ? CUPTI_CB_DOMAIN_DRIVER_API : CUPTI_CB_DOMAIN_RUNTIME_API;
    cudaError_t result = call->result;
    CUpti_CallbackData data = {.callbackSite = entering ? CUPTI_API_ENTER : CUPTI_API_EXIT,
                               .functionName = call->function,
                               .functionParams = call->parameters,
                               .functionReturnValue = &result,
                               .symbolName = call->symbol,
                               .correlationId = fake_context.correlation};
    if (subscriber.enabled[domain]) {
        subscriber.callback(subscriber.data, domain, 0, &data);
    }
}

static void on_module(const fake_kernel *kernel) {
    fake_cubin cubin;
    fake_cubin_make(kernel, &cubin);
    CUpti_ModuleResourceData module = {.cubinSize = sizeof cubin, .pCubin = (const char *)&cubin};
    subscriber.callback(subscriber.data, CUPTI_CB_DOMAIN_RESOURCE,
                        CUPTI_CBID_RESOURCE_MODULE_LOADED,
                        &(CUpti_ResourceData){.resourceDescriptor = &module});
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId cbid) {
    (void)handle;
    CUptiResult result = result_of(__func__);
    if (result == CUPTI_SUCCESS && domain == CUPTI_CB_DOMAIN_RESOURCE &&
        cbid == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
        fake_context.on_module = enable != 0 ? on_module : NULL;
    }
    return result;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                           void *userdata) {
    *handle = (void *)&subscriber;
    subscriber.callback = callback;
    subscriber.data = userdata;
    fake_context.on_call = on_call;
    return result_of(__func__);
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle,
                              CUpti_CallbackDomain domain) {
    (void)handle;
    CUptiResult result = result_of(__func__);
    subscriber.enabled[domain] = enable != 0 && result == CUPTI_SUCCESS;
    return result;
}
