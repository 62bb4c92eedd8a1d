#include "worker/buffers.h"

#include <stdio.h>
#include <stdlib.h>

#include "device/api_trace.h"
#include "device/device.h"
#include "support/memory.h"

static const char *const SPACE_NAMES[] = {"host", "device"};

buffer *buffer_find(wm_case *c, const char *name) {
    return &c->buffers[case_find_name(c, &c->buffer_cache, &c->buffer_names, "buffer", name)];
}

value_label value_name(const buffer *self, const buffer_member *member, size_t index) {
    size_t width = member->values.width;
    const char *format = member->name == NULL ? "%s[%zu]"
                         : width == 1         ? "%s[%zu].%s"
                                              : "%s[%zu].%s[%zu]";
    value_label name;
    snprintf(name.text, sizeof name.text, format, self->name, index / width, member->name,
             index % width);
    return name;
}

bool case_has_reference(const wm_case *c) {
    bool needs_gpu =
        c->reference_variant != NULL ? !c->reference_variant->host : c->reference_on_device;
    return (c->reference_variant != NULL || case_has_step(c, WM_STEP_REFERENCE)) &&
           (c->worker->has_gpu || !needs_gpu);
}

bool case_can_judge(const wm_case *c) {
    bool is_declared = c->reference_variant != NULL || case_has_step(c, WM_STEP_REFERENCE);
    return is_declared ? case_has_reference(c) : case_has_step(c, WM_STEP_CHECK);
}

double buffer_bytes(const buffer *self) {
    return (double)self->count * (double)self->element_bytes;
}

double buffers_written_bytes(const wm_case *c) {
    double bytes = 0;
    for (EACH_BUFFER(each, c)) {
        bytes += each->role == INPUT || each->is_scratch ? 0 : buffer_bytes(each);
    }
    return bytes;
}

double buffers_device_bytes(const wm_case *c) {
    double bytes = 0;
    for (EACH_BUFFER(each, c)) {
        bytes += each->kept_on_host ? 0 : buffer_bytes(each);
    }
    return bytes;
}

memory_space buffer_space(const wm_case *c, const buffer *self) {
    return self->kept_on_host ? HOST_MEMORY : c->space;
}

allocation *buffer_in_use(const wm_case *c, buffer *self) {
    return &self->working[buffer_space(c, self)];
}

/* Each buffer has its own weight, so that swapping two changes the sum. A sum on the
 * device is only queued. Returns whether it was. */
static bool add_checksum(wm_case *c, buffer *self, uint64_t *on_host) {
    const allocation *copy = buffer_in_use(c, self);
    uint64_t weight = hash_at(0, (uint64_t)(self - c->buffers)) | 1;
    if (copy->space == HOST_MEMORY) {
        *on_host += weight * checksum_of(copy->data, copy->bytes);
    } else {
        case_cuda(c, device_add_checksum(copy->data, copy->bytes, weight));
    }
    return copy->space == DEVICE_MEMORY;
}

static uint64_t finish_checksum(wm_case *c, uint64_t on_host, bool queued) {
    uint64_t on_device = 0;
    case_cuda(c, queued ? device_take_total(&on_device) : 0);
    return on_host + on_device;
}

uint64_t buffer_checksum(wm_case *c, buffer *self) {
    uint64_t on_host = 0;
    bool queued = add_checksum(c, self, &on_host);
    return finish_checksum(c, on_host, queued);
}

uint64_t buffers_checksum(wm_case *c, bool of_outputs) {
    uint64_t on_host = 0;
    bool queued = false;
    for (EACH_BUFFER(each, c)) {
        queued |= (each->role != INPUT) == of_outputs && !each->is_scratch &&
                  add_checksum(c, each, &on_host);
    }
    return finish_checksum(c, on_host, queued);
}

/* ---- Memory ------------------------------------------------------------------------------ */

static bool uses_space(const wm_case *c, memory_space where) {
    for (size_t i = 0; i < c->wanted.count; i++) {
        if (case_variant_is_host(c, c->wanted.items[i]) == (where == HOST_MEMORY)) {
            return true;
        }
    }
    return false;
}

/* How many copies of a buffer this worker will make on one side. */
static int copies_on(const wm_case *c, const buffer *self, memory_space where) {
    int working = self->role == IN_PLACE ? 2 : 1;
    if (where == DEVICE_MEMORY) {
        return uses_space(c, DEVICE_MEMORY) && !self->kept_on_host ? working : 0;
    }
    bool judged = case_is_checking(c) && case_can_judge(c);
    bool read_on_host = self->role != OUTPUT && (judged || !self->has_generator);
    int for_check = case_is_checking(c) && self->role != INPUT ? 1 + judged : 0;
    return (uses_space(c, HOST_MEMORY) || self->kept_on_host || read_on_host ? working : 0) +
           for_check;
}

static _Noreturn void skip_for_memory(wm_case *c, memory_space where, double needed,
                                      double available) {
    case_skip(c, "needs %.0f bytes (%s) of %s memory, and %s is free", needed,
              bytes_label(needed).text, SPACE_NAMES[where], bytes_label(available).text);
}

void buffers_require_memory(wm_case *c) {
    for (int where = DEVICE_MEMORY; c->buffers_that_fit < c->buffer_count && where >= 0; where--) {
        double needed = 0;
        for (EACH_BUFFER(each, c)) {
            needed += buffer_bytes(each) * copies_on(c, each, (memory_space)where);
        }
        if (needed > 0 && c->available[where] == 0) {
            c->available[where] = available_bytes((memory_space)where);
        }
        if (needed > c->available[where]) {
            skip_for_memory(c, (memory_space)where, needed, c->available[where]);
        }
    }
    c->buffers_that_fit = c->buffer_count;
}

static void move_saved_to_host(wm_case *c, allocation *saved) {
    allocation moved = {0};
    if (saved->data != NULL && saved->space == DEVICE_MEMORY) {
        allocation_allocate(&moved, HOST_MEMORY, saved->bytes);
    }
    if (moved.data != NULL) {
        allocation on_device = *saved;
        *saved = moved;
        int error = allocation_copy(saved, &on_device);
        allocation_free(&on_device);
        case_cuda(c, error);
    }
}

/* Frees the device memory that only saves time. */
static void make_room_on_device(wm_case *c) {
    buffers_free_expected_on_device(c);
    for (EACH_BUFFER(each, c)) {
        for (int set = 0; each->varies && set < INPUT_SETS; set++) {
            move_saved_to_host(c, &each->saved[set]);
        }
    }
}

/* The harness's own allocations are not the variant's. */
void allocate_or_skip(wm_case *c, allocation *copy, memory_space where, double bytes) {
    bool was_tracing = c->worker->tracing_api && api_trace_switch(false);
    size_t size = bytes < 0x1p62 ? (size_t)bytes : SIZE_MAX;
    case_cuda(c, allocation_allocate(copy, where, size));
    if (copy->data == NULL && where == DEVICE_MEMORY) {
        make_room_on_device(c);
        case_cuda(c, allocation_allocate(copy, where, size));
    }
    if (copy->data == NULL) {
        skip_for_memory(c, where, bytes, available_bytes(where));
    }
    if (was_tracing) {
        api_trace_switch(true);
    }
}

allocation *buffer_allocate(wm_case *c, const buffer *self, allocation *copy, memory_space where) {
    if (copy->data == NULL) {
        buffers_require_memory(c);
        allocate_or_skip(c, copy, where, buffer_bytes(self));
    }
    return copy;
}

bool buffer_goes_to_device(const wm_case *c, const buffer *self) {
    return copies_on(c, self, DEVICE_MEMORY) > 0;
}

bool buffers_fit_twice(const wm_case *c) {
    double needed = 0;
    for (EACH_BUFFER(each, c)) {
        int more = (each->role != OUTPUT ? INPUT_SETS : 0) + (each->role != INPUT);
        needed += buffer_bytes(each) * (copies_on(c, each, HOST_MEMORY) + more);
    }
    return needed <= c->available[HOST_MEMORY];
}

void buffers_free_expected_on_device(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        for (int i = 0; i < INPUT_SETS; i++) {
            allocation_free(&each->expected_on_device[i]);
        }
    }
}

void buffers_free(wm_case *c) {
    buffers_free_expected_on_device(c);
    for (EACH_BUFFER(each, c)) {
        for (int i = 0; i < SPACE_COUNT; i++) {
            allocation_free(&each->working[i]);
            allocation_free(&each->original[i]);
        }
        for (int i = 0; i < INPUT_SETS; i++) {
            allocation_free(&each->saved[i]);
            allocation_free(&each->expected[i]);
        }
        for (int i = 0; i < RESULT_COPIES; i++) {
            allocation_free(&each->results[i]);
        }
        for (EACH_BUFFER_MEMBER(member, each)) {
            free(member->name);
        }
        free(each->members);
    }
    free(c->buffers);
    text_list_free(&c->buffer_names);
}
