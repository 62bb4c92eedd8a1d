#include "device/trace.h"

#include <cuda_occupancy.h>
#include <pthread.h>
#include <stdlib.h>

#include "device/context.h"
#include "device/cupti_library.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/text.h"

enum { BUFFER_BYTES = 1 << 20 };

typedef struct activity_list {
    activity *items;
    size_t count;
    size_t dropped;
    size_t unfinished; /* when they were asked for */
} activity_list;

/* CUPTI may hand over a full buffer on a thread of its own. */
static pthread_mutex_t received_lock = PTHREAD_MUTEX_INITIALIZER;
static activity_list received;
static activity_list collected;
static bool has_marks;

/* Later versions of these records only add members, so one layout reads them all. */
static activity read_record(const CUpti_Activity *record) {
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
        const CUpti_ActivityKernel9 *kernel = (const void *)record;
        return (activity){kernel->start,
                          kernel->end,
                          kernel->correlationId,
                          kernel->name != NULL ? kernel->name : "unnamed",
                          {kernel->gridX, kernel->gridY, kernel->gridZ},
                          {kernel->blockX, kernel->blockY, kernel->blockZ},
                          kernel->registersPerThread,
                          kernel->staticSharedMemory,
                          kernel->dynamicSharedMemory};
    }
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
        const CUpti_ActivityMemcpy5 *copy = (const void *)record;
        return (activity){.start = copy->start,
                          .end = copy->end,
                          .correlation = copy->correlationId,
                          .bytes = copy->bytes,
                          .stays_on_device = copy->copyKind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOD,
                          .is_pageable = copy->srcKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE ||
                                         copy->dstKind == CUPTI_ACTIVITY_MEMORY_KIND_PAGEABLE};
    }
    if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
        const CUpti_ActivityMemcpyPtoP4 *copy = (const void *)record;
        return (activity){.start = copy->start,
                          .end = copy->end,
                          .correlation = copy->correlationId,
                          .bytes = copy->bytes,
                          .stays_on_device = true};
    }
    const CUpti_ActivityMemset4 *fill = (const void *)record;
    return (activity){.start = fill->start,
                      .end = fill->end,
                      .correlation = fill->correlationId,
                      .bytes = fill->bytes};
}

static void CUPTIAPI give_buffer(uint8_t **buffer, size_t *bytes, size_t *max_records) {
    *buffer = allocate(BUFFER_BYTES, 1);
    *bytes = BUFFER_BYTES;
    *max_records = 0;
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                                 size_t used) {
    (void)bytes;
    size_t dropped = 0;
    cupti.cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    pthread_mutex_lock(&received_lock);
    received.dropped += dropped;
    CUpti_Activity *record = NULL;
    while (cupti.cuptiActivityGetNextRecord(buffer, used, &record) == CUPTI_SUCCESS) {
        activity seen = read_record(record);
        received.unfinished += seen.start == 0 || seen.end < seen.start;
        *APPEND(received.items, received.count) = seen;
    }
    pthread_mutex_unlock(&received_lock);
    free(buffer);
}

/* CUPTI scales the GPU's timestamps to a host clock. Its own choice is the date, which can jump. */
static uint64_t CUPTIAPI steady_time(void) {
    return (uint64_t)clock_nanoseconds();
}

bool trace_switch(bool on, problem *error) {
    static const CUpti_ActivityKind kinds[] = {
        CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
        CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
    bool ok = true;
    for (size_t i = 0; ok && i < LENGTH(kinds); i++) {
        ok = cupti_succeeded(
            (on ? cupti.cuptiActivityEnable : cupti.cuptiActivityDisable)(kinds[i]), error);
    }
    return ok;
}

bool trace_start(problem *error) {
    return cupti_load(error) &&
           cupti_succeeded(cupti.cuptiActivityRegisterTimestampCallback(steady_time), error) &&
           cupti_succeeded(cupti.cuptiActivityRegisterCallbacks(give_buffer, take_buffer), error) &&
           trace_switch(true, error);
}

int trace_mark_begin(void) {
    has_marks = true;
    RETURN_ON_ERROR(wm_launch_marker(true, NULL));
    return device_wait();
}

int trace_mark_end(void) {
    RETURN_ON_ERROR(wm_launch_marker(false, NULL));
    return device_wait();
}

static int by_start(const void *a, const void *b) {
    uint64_t left = ((const activity *)a)->start;
    uint64_t right = ((const activity *)b)->start;
    return (left > right) - (left < right);
}

/* Packs each call's activities together, in place, and returns the number of calls. */
static size_t split_calls(traced_call *calls, size_t max) {
    size_t found = 0;
    activity *first = NULL;
    activity *kept = collected.items;
    for (size_t i = 0; i < collected.count; i++) {
        const char *symbol = collected.items[i].symbol;
        if (symbol == NULL || !text_starts_with(symbol, HARNESS_KERNEL_PREFIX)) {
            *kept++ = collected.items[i];
        } else if (text_equal(symbol, BEGIN_MARKER_NAME)) {
            first = kept;
        } else if (text_equal(symbol, END_MARKER_NAME) && first != NULL) {
            if (found < max) {
                calls[found] = (traced_call){first, (size_t)(kept - first)};
            }
            found++;
            first = NULL;
        }
    }
    return found;
}

bool trace_collect(traced_call *calls, size_t count, problem *error) {
    if (!cupti_succeeded(cupti.cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED), error)) {
        return false;
    }
    free(collected.items);
    pthread_mutex_lock(&received_lock);
    collected = received;
    received = (activity_list){0};
    pthread_mutex_unlock(&received_lock);
    has_marks = false;
    if (collected.dropped > 0) {
        return LACKING(error, "CUPTI dropped %zu records; try --timer events", collected.dropped);
    }
    if (collected.unfinished > 0) {
        return LACKING(error, "GPU work arrived after the call returned, and was still running "
                              "when the device had been idle; another thread may launch it");
    }
    if (collected.count > 0) {
        qsort(collected.items, collected.count, sizeof *collected.items, by_start);
    }
    size_t found = split_calls(calls, count);
    return found == count ||
           LACKING(error, "CUPTI recorded %zu of %zu calls; try --timer events", found, count);
}

void trace_discard(void) {
    problem unused;
    if (has_marks) {
        trace_collect(NULL, 0, &unused);
    }
}

char *trace_kernel_name(const activity *kernel) {
    return text_demangled(kernel->symbol);
}

double trace_occupancy(const activity *kernel, double barriers) {
    const struct cudaDeviceProp *card = &gpu.properties;
    cudaOccDeviceProp limits = {
        .computeMajor = card->major,
        .computeMinor = card->minor,
        .maxThreadsPerBlock = card->maxThreadsPerBlock,
        .maxThreadsPerMultiprocessor = card->maxThreadsPerMultiProcessor,
        .regsPerBlock = card->regsPerBlock,
        .regsPerMultiprocessor = card->regsPerMultiprocessor,
        .warpSize = card->warpSize,
        .sharedMemPerBlock = card->sharedMemPerBlock,
        .sharedMemPerMultiprocessor = card->sharedMemPerMultiprocessor,
        .numSms = card->multiProcessorCount,
        .sharedMemPerBlockOptin = card->sharedMemPerBlockOptin,
        .reservedSharedMemPerBlock = card->reservedSharedMemPerBlock,
    };
    cudaOccFuncAttributes needs = {
        .maxThreadsPerBlock = card->maxThreadsPerBlock,
        .numRegs = kernel->registers,
        .sharedSizeBytes = (size_t)kernel->static_shared_bytes,
        .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
        .maxDynamicSharedSizeBytes = (size_t)kernel->dynamic_shared_bytes,
        .numBlockBarriers = (int)fmax(barriers, 0),
    };
    cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    cudaOccResult result = {0};
    int threads = kernel->block[0] * kernel->block[1] * kernel->block[2];
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &limits, &needs, &state, threads,
                                                needs.maxDynamicSharedSizeBytes) != 0) {
        return NAN;
    }
    int warps = (threads + card->warpSize - 1) / card->warpSize;
    return (double)(result.activeBlocksPerMultiprocessor * warps * card->warpSize) /
           card->maxThreadsPerMultiProcessor;
}
