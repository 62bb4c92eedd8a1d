#include "worker/inspect.h"

#include <stdlib.h>
#include <string.h>

#include "device/api_trace.h"
#include "device/kernel_handles.h"
#include "device/modules.h"
#include "device/trace.h"
#include "support/memory.h"
#include "worker/buffers.h"
#include "worker/calls.h"
#include "worker/outputs.h"
#include "worker/source_lines.h"
#include "worker/verify.h"

static double if_declared(uint64_t amount) {
    return amount > 0 ? (double)amount : NAN;
}

static void record_work(wm_case *c) {
    case_result *result = &c->variant.result;
    result->items = if_declared(c->variant.work.items);
    result->bytes = if_declared(c->variant.work.bytes);
    result->flops = if_declared(c->variant.work.flops);
    result->flops_kind = c->variant.flops_kind;
    result->transfer_bytes = if_declared(c->variant.work.transfer_bytes);
    result->output_bytes = buffers_written_bytes(c);
}

static void add_phase_time(case_result *result, const char *name, double nanoseconds) {
    for (size_t i = 0; i < result->phase_count; i++) {
        if (text_equal(result->phases[i].name, name)) {
            result->phases[i].time_ns += nanoseconds;
            return;
        }
    }
    *APPEND(result->phases, result->phase_count) = (phase_time){text_copy(name), nanoseconds};
}

static void record_host_phases(wm_case *c) {
    const phase_mark *marks = c->variant.marks;
    for (size_t i = 0; i + 1 < c->variant.mark_count; i++) {
        add_phase_time(&c->variant.result, marks[i].name,
                       (double)(marks[i + 1].clock - marks[i].clock));
    }
}

/* NULL where the call names no phases. */
static const char *phase_of(const wm_case *c, const activity *work) {
    const char *name = c->variant.mark_count > 1 ? "other" : NULL;
    for (size_t i = 0; i + 1 < c->variant.mark_count; i++) {
        name =
            c->variant.marks[i].correlation < work->correlation ? c->variant.marks[i].name : name;
    }
    return name;
}

static bool is_same_launch(const kernel_summary *known, const activity *launch) {
    bool same = true;
    for (size_t i = 0; i < 3; i++) {
        same &= known->grid[i] == launch->grid[i] && known->block[i] == launch->block[i];
    }
    return same;
}

static kernel_summary *find_kernel(case_result *result, const activity *launch, uint32_t module,
                                   const char *phase) {
    char *name = trace_kernel_name(launch);
    char *code_hash = code_hash_of(launch->symbol, module);
    for (size_t i = 0; i < result->kernel_count; i++) {
        kernel_summary *known = &result->kernels[i];
        if (is_same_launch(known, launch) && text_equal(known->name, name) &&
            text_equal(known->phase, phase) && text_equal(known->code_hash, code_hash)) {
            free(name);
            free(code_hash);
            return known;
        }
    }
    double barriers = barriers_of(launch->symbol, module);
    kernel_summary *added = APPEND(result->kernels, result->kernel_count);
    *added = (kernel_summary){
        .name = name,
        .phase = phase != NULL ? text_copy(phase) : NULL,
        .code_hash = code_hash,
        .grid = {launch->grid[0], launch->grid[1], launch->grid[2]},
        .block = {launch->block[0], launch->block[1], launch->block[2]},
        .registers = launch->registers,
        .local_bytes = launch_local_bytes(launch->symbol, launch->correlation),
        .shared_bytes = launch->static_shared_bytes + launch->dynamic_shared_bytes,
        .barriers = barriers,
        .occupancy = trace_occupancy(launch, barriers),
        .stack_bytes = NAN,
        .spill_store_bytes = NAN,
        .spill_load_bytes = NAN,
    };
    return added;
}

static double busy_time(traced_call call) {
    uint64_t busy = 0;
    uint64_t reached = 0;
    for (const activity *work = call.items; work < call.items + call.count; work++) {
        uint64_t start = work->start > reached ? work->start : reached;
        reached = work->end > start ? work->end : start;
        busy += reached - start;
    }
    return (double)busy;
}

static void record_transfer(case_result *result, const activity *copy) {
    result->copies++;
    result->copy_ns += (double)(copy->end - copy->start);
    result->copied_bytes += (double)copy->bytes;
    result->pageable_bytes += copy->is_pageable ? (double)copy->bytes : 0;
    result->synchronizations -=
        copy->stays_on_device && api_trace_take_blocking_copy(copy->correlation);
}

static void record_activities(wm_case *c, traced_call call) {
    case_result *result = &c->variant.result;
    result->launches = 0;
    result->copies = 0;
    result->copy_ns = 0;
    result->copied_bytes = 0;
    result->pageable_bytes = 0;
    result->busy_ns = busy_time(call);
    line_counter lines = {&result->counts};
    for (const activity *work = call.items; work < call.items + call.count; work++) {
        double nanoseconds = (double)(work->end - work->start);
        const char *phase = phase_of(c, work);
        if (phase != NULL) {
            add_phase_time(result, phase, nanoseconds);
        }
        if (work->symbol == NULL) {
            record_transfer(result, work);
            continue;
        }
        uint32_t module = launch_module(work->symbol, work->correlation);
        kernel_summary *kernel = find_kernel(result, work, module, phase);
        kernel->launches++;
        kernel->time_ns += nanoseconds;
        result->launches++;
        line_counter_add_code(&lines, work->symbol, module);
    }
    line_counter_free(&lines);
}

static void record_api_use(wm_case *c, api_use before, api_use after) {
    case_result *result = &c->variant.result;
    result->allocations = (double)(after.allocations - before.allocations);
    result->synchronizations = (double)(after.synchronizations - before.synchronizations);
    result->launch_calls = (double)(after.launches - before.launches);
    result->allocation_ns = (double)(after.allocation_ns - before.allocation_ns);
    result->scratch_bytes = (double)after.peak_bytes;
    for (size_t i = 0; i < c->variant.scratch_count; i++) {
        result->scratch_bytes += (double)c->variant.scratch[i].bytes;
    }
    result->peak_device_bytes = buffers_device_bytes(c) + result->scratch_bytes;
}

/* Returns whether the call waits for the device. */
static bool trace_one_call(wm_case *c) {
    outputs_poison(c, POISON);
    call_prepare(c, true);
    case_cuda(c, trace_mark_begin());
    api_use before = api_trace_read();
    call_observed(c);
    api_use after = api_trace_read();
    record_api_use(c, before, after);
    case_cuda(c, trace_mark_end());
    traced_call call;
    problem fault;
    if (!trace_collect(&call, 1, &fault)) {
        case_fail(c, "%s", fault.message);
    }
    record_activities(c, call);
    verify_call(c);
    return after.blocking_allocations > before.blocking_allocations ||
           c->variant.result.synchronizations > 0;
}

bool inspect_variant(wm_case *c) {
    record_work(c);
    if (c->space == HOST_MEMORY) {
        record_host_phases(c);
        return false;
    }
    return (c->worker->tracing_api && trace_one_call(c)) || c->variant.escapes_gate;
}
