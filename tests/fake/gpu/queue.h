/* The device's queue of work, and the simulated time.
 *
 * Work is done as soon as nothing holds it up, and gets the start and end that its stream's order
 * gives it, which may lie ahead of the host's clock. Streams overlap without slowing each other.
 * Only a spinning kernel holds work up. */
#ifndef FAKE_QUEUE_H
#define FAKE_QUEUE_H

#include "context.h"

enum { MAX_ARGUMENT_BYTES = 256 };

struct CUstream_st {
    bool non_blocking;
    bool held;
    uint64_t idle_at;
    cudaStreamAttrValue window;
    struct CUstream_st *next;
};

struct CUevent_st {
    uint64_t queued; /* how often it was recorded */
    uint64_t reached;
    uint64_t time;
};

typedef enum work_kind { WORK_KERNEL, WORK_COPY, WORK_FILL, WORK_RECORD, WORK_WAIT } work_kind;

typedef struct fake_work {
    fake_kernel kernel; /* also the time and the effect of a copy or a fill */
    cudaEvent_t event;  /* to record, or to wait for */
    work_kind kind;
    size_t bytes;         /* of a copy or a fill */
    bool stays_on_device; /* these two are of a copy */
    bool is_pageable;

    /* fake_queue fills these in. */
    uint32_t correlation;
    cudaStream_t stream;
    uint64_t queued_at;
    uint64_t awaited_record;
    _Alignas(uint64_t) unsigned char argument[MAX_ARGUMENT_BYTES];
} fake_work;

cudaStream_t fake_add_stream(bool non_blocking);

/* Here and below, NULL and cudaStreamLegacy are the legacy default stream. */
cudaStream_t fake_stream(cudaStream_t stream);
cudaError_t fake_queue(fake_work work, cudaStream_t stream);

bool fake_stream_is_idle(cudaStream_t stream);

/* Each moves the host's clock on until the work is done, and returns any kernel's fault. */
cudaError_t fake_wait_for_stream(cudaStream_t stream);
cudaError_t fake_wait_for_device(void);

#endif
