#include "device/api_trace.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "device/cupti_library.h"
#include "device/kernel_handles.h"
#include "support/clock.h"
#include "support/memory.h"
#include "support/text.h"

/* The driver's functions that give device memory all start with these arguments, and those that
 * take it back start with the handle. */
typedef struct allocation_arguments {
    const uint64_t *handle;
    size_t bytes;
} allocation_arguments;

static const char *const GIVE_MEMORY[] = {"cuMemAlloc_v2", "cuMemAllocAsync",
                                          "cuMemAllocFromPoolAsync", "cuMemCreate", NULL};
static const char *const TAKE_MEMORY[] = {"cuMemFree_v2", "cuMemFreeAsync", "cuMemRelease", NULL};
static const char *const ALLOCATE[] = {"cudaMalloc",  "cudaHostAlloc",  "cudaHostRegister",
                                       "cuMemAlloc",  "cuMemHostAlloc", "cuMemHostRegister",
                                       "cuMemCreate", "cuArrayCreate",  NULL};
static const char *const LAUNCH[] = {"cudaLaunch", "cudaGraphLaunch", "cuLaunch", "cuGraphLaunch",
                                     NULL};
static const char *const COPY[] = {"cudaMemcpy", "cuMemcpy", NULL};
static const char *const FILL[] = {"cudaMemset", "cuMemset", NULL};
static const char *const FREE[] = {"cudaFree", "cuMemFree", NULL};
static const char *const PREFETCH[] = {"cudaMemPrefetch", "cuMemPrefetch",
                                       "cudaMemDiscardAndPrefetch", "cuMemDiscardAndPrefetch",
                                       NULL};
static const char *const QUEUE_HOST_FUNCTION[] = {
    "cudaLaunchHostFunc", "cuLaunchHostFunc", "cudaStreamAddCallback", "cuStreamAddCallback", NULL};

static struct {
    pthread_mutex_t lock;
    pthread_t step_thread;
    bool on;
    bool ignores_threads;
    api_use use;
    uint32_t *blocking_copies;
    size_t blocking_copy_count;
    size_t live_bytes;
    struct live_block {
        uint64_t handle;
        size_t bytes;
    } * blocks;
    size_t block_count;
} api = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* A runtime function calls driver functions, and only the outermost call is the user's. */
static _Thread_local int depth;
static _Thread_local int64_t entered_at;

static bool is_among(const char *function, const char *const *prefixes) {
    while (*prefixes != NULL && !text_starts_with(function, *prefixes)) {
        prefixes++;
    }
    return *prefixes != NULL;
}

static bool queues_work(const char *function) {
    return is_among(function, LAUNCH) || is_among(function, COPY) || is_among(function, FILL);
}

static void count_call(const CUpti_CallbackData *call, int result) {
    const char *function = call->functionName;
    bool allocates = is_among(function, ALLOCATE);
    bool may_block = strstr(function, "Async") == NULL;
    bool blocking_copy = may_block && is_among(function, COPY);
    api.use.calls++;
    int64_t nanoseconds = clock_nanoseconds() - entered_at;
    api.use.nanoseconds += nanoseconds;
    api.use.allocation_ns += allocates || is_among(function, FREE) ? nanoseconds : 0;
    api.use.launches += is_among(function, LAUNCH);
    api.use.allocations += allocates;
    api.use.blocking_allocations += allocates && may_block;
    api.use.synchronizations += blocking_copy || (may_block && is_among(function, FREE)) ||
                                strstr(function, "Synchronize") != NULL;
    api.use.host_functions += is_among(function, QUEUE_HOST_FUNCTION);
    api.use.prefetches += is_among(function, PREFETCH);
    if (blocking_copy) {
        *APPEND(api.blocking_copies, api.blocking_copy_count) = call->correlationId;
    }
    if (result != 0 && api.use.failure == 0 &&
        (allocates || is_among(call->functionName, LAUNCH))) {
        api.use.failure = result;
        api.use.failed_function = call->functionName;
    }
}

static void note_memory(const CUpti_CallbackData *call) {
    if (is_among(call->functionName, GIVE_MEMORY)) {
        const allocation_arguments *given = call->functionParams;
        *APPEND(api.blocks, api.block_count) = (struct live_block){*given->handle, given->bytes};
        api.live_bytes += given->bytes;
        if (api.live_bytes > api.use.peak_bytes) {
            api.use.peak_bytes = api.live_bytes;
        }
    } else if (is_among(call->functionName, TAKE_MEMORY)) {
        for (size_t i = api.block_count; i-- > 0;) {
            if (api.blocks[i].handle == *(const uint64_t *)call->functionParams) {
                api.live_bytes -= api.blocks[i].bytes;
                api.blocks[i] = api.blocks[--api.block_count];
                break;
            }
        }
    }
}

static void on_call(CUpti_CallbackDomain domain, const CUpti_CallbackData *call) {
    depth += call->callbackSite == CUPTI_API_ENTER ? 1 : -1;
    if (call->callbackSite == CUPTI_API_ENTER) {
        entered_at = depth == 1 ? clock_nanoseconds() : entered_at;
        return;
    }
    int result = call->functionReturnValue != NULL ? *(const int *)call->functionReturnValue : 0;
    pthread_mutex_lock(&api.lock);
    api.use.correlation = call->correlationId;
    if (api.on && depth == 0) {
        count_call(call, result);
    } else if (depth == 0 && !api.ignores_threads &&
               !pthread_equal(pthread_self(), api.step_thread)) {
        api.use.late_launches += queues_work(call->functionName);
    }
    if (domain == CUPTI_CB_DOMAIN_DRIVER_API && result == 0) {
        if (api.on) {
            note_memory(call);
        }
        bool launches = api.on && is_among(call->functionName, LAUNCH);
        kernel_handles_note_call(&(driver_call){call->functionName, call->functionParams,
                                                launches ? call->symbolName : NULL,
                                                call->correlationId});
    }
    pthread_mutex_unlock(&api.lock);
}

static void on_module_loaded(const CUpti_ResourceData *resource) {
    const CUpti_ModuleResourceData *module = resource->resourceDescriptor;
    if (module != NULL && module->pCubin != NULL) {
        kernel_handles_note_module(module->pCubin, module->cubinSize);
    }
}

/* CUPTI takes only one subscriber. */
static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data) {
    (void)unused;
    if (domain != CUPTI_CB_DOMAIN_RESOURCE) {
        on_call(domain, data);
    } else if (id == CUPTI_CBID_RESOURCE_MODULE_LOADED) {
        on_module_loaded(data);
    }
}

bool api_trace_start(problem *error) {
    api.step_thread = pthread_self();
    CUpti_SubscriberHandle self = NULL;
    if (!cupti_succeeded(cupti.cuptiSubscribe(&self, on_callback, NULL), error)) {
        return false;
    }
    /* If this is refused, only the kernels' hashes are missing. */
    cupti.cuptiEnableCallback(1, self, CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_MODULE_LOADED);
    return cupti_succeeded(cupti.cuptiEnableDomain(1, self, CUPTI_CB_DOMAIN_RUNTIME_API), error) &&
           cupti_succeeded(cupti.cuptiEnableDomain(1, self, CUPTI_CB_DOMAIN_DRIVER_API), error);
}

void api_trace_clear(void) {
    pthread_mutex_lock(&api.lock);
    api.use = (api_use){.correlation = api.use.correlation};
    api.live_bytes = 0;
    api.block_count = 0;
    api.blocking_copy_count = 0;
    kernel_handles_forget_launches();
    pthread_mutex_unlock(&api.lock);
}

bool api_trace_switch(bool on) {
    pthread_mutex_lock(&api.lock);
    bool was_on = api.on;
    api.on = on;
    pthread_mutex_unlock(&api.lock);
    return was_on;
}

void api_trace_ignore_threads(bool ignores) {
    pthread_mutex_lock(&api.lock);
    api.ignores_threads = ignores;
    pthread_mutex_unlock(&api.lock);
}

api_use api_trace_read(void) {
    pthread_mutex_lock(&api.lock);
    api_use use = api.use;
    pthread_mutex_unlock(&api.lock);
    return use;
}

bool api_trace_take_blocking_copy(uint32_t correlation) {
    bool found = false;
    pthread_mutex_lock(&api.lock);
    for (size_t i = api.blocking_copy_count; !found && i-- > 0;) {
        found = api.blocking_copies[i] == correlation;
        if (found) {
            api.blocking_copies[i] = api.blocking_copies[--api.blocking_copy_count];
        }
    }
    pthread_mutex_unlock(&api.lock);
    return found;
}
