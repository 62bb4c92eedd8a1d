/* The runtime's functions that copy and fill. A copy's direction is taken from its addresses. */
#include <cupti.h>
#include <string.h>

#include "allocations.h"
#include "api.h"
#include "queue.h"

typedef struct span {
    void *target;
    const void *source;
    int byte;
    size_t bytes;
} span;

static void copy(const void *argument) {
    const span *self = argument;
    memmove(self->target, self->source, self->bytes);
}

static void fill(const void *argument) {
    const span *self = argument;
    memset(self->target, self->byte, self->bytes);
}

static bool overruns_device_memory(const void *start, size_t bytes) {
    return fake_is_on_device(start, 1) && !fake_is_on_device(start, bytes);
}

static bool stays_on_device(span self) {
    return fake_is_on_device(self.target, self.bytes) && fake_is_on_device(self.source, self.bytes);
}

static bool is_pageable(const void *start) {
    return !fake_is_on_device(start, 1) && !fake_is_pinned(start, 1);
}

static cudaError_t queue_copy(span self, cudaStream_t stream) {
    if (overruns_device_memory(self.target, self.bytes) ||
        overruns_device_memory(self.source, self.bytes)) {
        return cudaErrorInvalidValue;
    }
    fake_work work = {.kind = WORK_COPY,
                      .bytes = self.bytes,
                      .stays_on_device = stays_on_device(self),
                      .is_pageable = is_pageable(self.target) || is_pageable(self.source)};
    size_t rate = work.stays_on_device ? FAKE_COPY_BYTES / 2
                  : work.is_pageable   ? FAKE_PAGEABLE_BYTES
                                       : FAKE_TRANSFER_BYTES;
    work.kernel = (fake_kernel){.nanoseconds = self.bytes / rate, .run = copy, FAKE_ARGUMENT(self)};
    return self.bytes > 0 ? fake_queue(work, stream) : cudaSuccess;
}

static cudaError_t copy_and_wait(span self) {
    cudaError_t error = queue_copy(self, NULL);
    return error != cudaSuccess || stays_on_device(self) ? error : fake_wait_for_stream(NULL);
}

static cudaError_t queue_fill(span self, cudaStream_t stream) {
    if (self.bytes == 0) {
        return cudaSuccess;
    }
    fake_kernel effect = {
        .nanoseconds = self.bytes / FAKE_COPY_BYTES, .run = fill, FAKE_ARGUMENT(self)};
    return fake_is_on_device(self.target, self.bytes)
               ? fake_queue((fake_work){effect, .kind = WORK_FILL, .bytes = self.bytes}, stream)
               : cudaErrorInvalidValue;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind) {
    cudaMemcpy_v3020_params parameters = {dst, src, count, kind};
    fake_api_call call = {__func__, &parameters};
    return FAKE_CALL(&call, copy_and_wait((span){dst, src, .bytes = count}));
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, enum cudaMemcpyKind kind,
                            cudaStream_t stream) {
    (void)kind;
    RETURN_RUNTIME_CALL(queue_copy((span){dst, src, .bytes = count}, stream));
}

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
    RETURN_RUNTIME_CALL(queue_fill((span){devPtr, .byte = value, .bytes = count}, NULL));
}

static cudaError_t queue_rows(span row, size_t pitch, size_t rows, cudaStream_t stream) {
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; error == cudaSuccess && i < rows;
         i++, row.target = (char *)row.target + pitch) {
        error = queue_fill(row, stream);
    }
    return error;
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    RETURN_RUNTIME_CALL(
        queue_rows((span){devPtr, .byte = value, .bytes = width}, pitch, height, stream));
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
    RETURN_RUNTIME_CALL(queue_fill((span){devPtr, .byte = value, .bytes = count}, stream));
}
