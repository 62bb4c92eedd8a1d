/* The runtime's functions that allocate and free device memory and pinned memory. */
#include "allocations.h"

#include <stdlib.h>

#include "api.h"
#include "queue.h"

enum { ALIGNMENT = 256 };

typedef struct block {
    void *start;
    size_t bytes;
    struct block *next;
} block;

static block *blocks;
static block *pinned_blocks;
static size_t free_bytes = FAKE_MEMORY_BYTES;

static bool lies_in(const block *list, const void *start, size_t bytes) {
    for (const block *each = list; each != NULL; each = each->next) {
        size_t offset = (uintptr_t)start - (uintptr_t)each->start;
        if (offset <= each->bytes && bytes <= each->bytes - offset) {
            return true;
        }
    }
    return false;
}

bool fake_is_on_device(const void *start, size_t bytes) {
    return lies_in(blocks, start, bytes);
}

bool fake_is_pinned(const void *start, size_t bytes) {
    return lies_in(pinned_blocks, start, bytes);
}

static cudaError_t add_to(block **list, void **memory, size_t bytes) {
    block *added = malloc(sizeof *added);
    if (added == NULL || posix_memalign(memory, ALIGNMENT, bytes) != 0) {
        free(added);
        return cudaErrorMemoryAllocation;
    }
    *added = (block){*memory, bytes, *list};
    *list = added;
    return cudaSuccess;
}

/* Adds the block's size to *freed. */
static cudaError_t remove_from(block **list, const void *memory, size_t *freed) {
    for (block **link = list; *link != NULL; link = &(*link)->next) {
        block *found = *link;
        if (found->start == memory) {
            *link = found->next;
            *freed += found->bytes;
            free(found->start);
            free(found);
            return cudaSuccess;
        }
    }
    return cudaErrorInvalidValue;
}

static cudaError_t add_block(void **memory, size_t bytes) {
    cudaError_t error =
        bytes <= free_bytes ? add_to(&blocks, memory, bytes) : cudaErrorMemoryAllocation;
    free_bytes -= error == cudaSuccess ? bytes : 0;
    return error;
}

static cudaError_t remove_block(const void *memory) {
    return remove_from(&blocks, memory, &free_bytes);
}

static cudaError_t wait_and_remove_block(const void *memory) {
    cudaError_t fault = fake_wait_for_device();
    cudaError_t error = remove_block(memory);
    return error != cudaSuccess ? error : fault;
}

static cudaError_t allocate_in_driver(const char *function, void **memory, size_t bytes) {
    const struct {
        void **memory;
        size_t bytes;
    } parameters = {memory, bytes};
    fake_api_call call = {function, &parameters, .of_driver = true};
    return FAKE_CALL(&call, add_block(memory, bytes));
}

static cudaError_t free_in_driver(void *memory) {
    fake_api_call call = {"cuMemFree_v2", &memory, .of_driver = true};
    return FAKE_CALL(&call, wait_and_remove_block(memory));
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    RETURN_RUNTIME_CALL(allocate_in_driver("cuMemAlloc_v2", devPtr, size));
}

cudaError_t cudaFree(void *devPtr) {
    RETURN_RUNTIME_CALL(devPtr != NULL ? free_in_driver(devPtr) : cudaSuccess);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    (void)hStream;
    RETURN_RUNTIME_CALL(allocate_in_driver("cuMemAllocAsync", devPtr, size));
}

static void remove_queued_block(const void *argument) {
    remove_block(*(void *const *)argument);
}

static cudaError_t queue_free_in_driver(void *memory, cudaStream_t stream) {
    fake_kernel effect = {.run = remove_queued_block, FAKE_ARGUMENT(memory), .untraced = true};
    fake_api_call call = {"cuMemFreeAsync", &memory, .of_driver = true};
    return FAKE_CALL(&call, fake_queue((fake_work){effect, .kind = WORK_KERNEL}, stream));
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    RETURN_RUNTIME_CALL(queue_free_in_driver(devPtr, hStream));
}

static cudaError_t measure_memory(size_t *available, size_t *total) {
    *available = free_bytes;
    *total = FAKE_MEMORY_BYTES;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
    RETURN_RUNTIME_CALL(measure_memory(available, total));
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    (void)flags;
    RETURN_RUNTIME_CALL(add_to(&pinned_blocks, pHost, size));
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    RETURN_RUNTIME_CALL(add_to(&pinned_blocks, ptr, size));
}

static cudaError_t free_on_host(void *memory) {
    cudaError_t error = fake_wait_for_device();
    remove_from(&pinned_blocks, memory, &(size_t){0});
    return error;
}

cudaError_t cudaFreeHost(void *ptr) {
    RETURN_RUNTIME_CALL(free_on_host(ptr));
}
