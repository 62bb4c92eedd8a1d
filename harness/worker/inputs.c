#include "worker/inputs.h"

#include "device/api_trace.h"
#include "device/device.h"

bool buffer_is_generated(const buffer *self) {
    return self->has_generator && !self->given_to_setup[HOST_MEMORY] &&
           !self->given_to_setup[DEVICE_MEMORY];
}

static bool is_reachable(const buffer *self, memory_space where) {
    return self->given_to_setup[where] || self->given_to_variant[where];
}

static size_t wanted_set(const wm_case *c, const buffer *self) {
    return self->varies ? c->input_set : OWN_INPUTS;
}

static allocation *unchanged_copy(buffer *self, memory_space where) {
    return self->original[where].data != NULL ? &self->original[where] : &self->working[where];
}

/* Returns false if the device has no room, or the buffer is too small to gain by it. */
static bool generate_and_download(wm_case *c, allocation *target, size_t count,
                                  const generator_spec *spec) {
    enum { MIN_BYTES = 1 << 20, MAX_BYTES = 256 << 20 };
    if (!c->worker->has_gpu || target->bytes < MIN_BYTES || target->bytes > MAX_BYTES) {
        return false;
    }
    bool was_tracing = c->worker->tracing_api && api_trace_switch(false);
    allocation staging;
    int error = allocation_allocate(&staging, DEVICE_MEMORY, target->bytes);
    bool fits = staging.data != NULL;
    if (fits) {
        error = device_generate(staging.data, count, spec);
        error = error != 0 ? error : allocation_copy(target, &staging);
    }
    allocation_free(&staging);
    case_cuda(c, error);
    if (was_tracing) {
        api_trace_switch(true);
    }
    return fits;
}

static void generate(wm_case *c, buffer *self, memory_space where) {
    size_t set = wanted_set(c, self);
    generator_spec spec = self->generator;
    spec.key = set == OWN_INPUTS ? spec.key : hash_text(case_seed(c, set), self->name);
    allocation *target = unchanged_copy(self, where);
    if (where == DEVICE_MEMORY) {
        case_cuda(c, device_generate(target->data, self->count, &spec));
    } else if (!generate_and_download(c, target, self->count, &spec)) {
        generator_fill(spec, target->data, self->count);
    }
    self->loaded_set[where] = set;
}

/* Generating on the device and downloading is ten times as fast as generating on the host. Values
 * that will be needed again are saved. */
static void generate_for_host(wm_case *c, buffer *self) {
    size_t set = wanted_set(c, self);
    allocation *target = unchanged_copy(self, HOST_MEMORY);
    if (set < INPUT_SETS && self->saved[set].data != NULL) {
        case_cuda(c, allocation_copy(target, &self->saved[set]));
        return;
    }
    if (self->working[DEVICE_MEMORY].data == NULL) {
        generate(c, self, HOST_MEMORY);
    } else {
        if (self->loaded_set[DEVICE_MEMORY] != set) {
            generate(c, self, DEVICE_MEMORY);
        }
        case_cuda(c, allocation_copy(target, unchanged_copy(self, DEVICE_MEMORY)));
    }
    if (self->varies && set < INPUT_SETS && is_reachable(self, HOST_MEMORY)) {
        case_cuda(
            c, allocation_copy(buffer_allocate(c, self, &self->saved[set], HOST_MEMORY), target));
    }
}

/* Setup gave only two sets of values. A later set is one of those with its first real value a few
 * steps nearer to zero, which is enough to change a hash of them. */
static int make_new(const buffer *self, allocation *target, size_t set) {
    const value_layout *values = self->is_struct ? NULL : &self->members->values;
    if (values == NULL || set < INPUT_SETS || !element_type_of(values->type)->is_real) {
        return 0;
    }
    uint64_t bits = 0;
    allocation first = {(char *)&bits, values->size, .space = HOST_MEMORY};
    int error =
        allocation_copy(&first, &(allocation){target->data, first.bytes, .space = target->space});
    uint64_t magnitude = bits & ((UINT64_C(1) << (8 * values->size - 1)) - 1);
    bits = magnitude > set ? bits - set : bits + set;
    return error != 0 ? error : allocation_copy(target, &first);
}

static void fill(wm_case *c, buffer *self, memory_space where) {
    allocation *target = unchanged_copy(self, where);
    const allocation *other =
        unchanged_copy(self, where == HOST_MEMORY ? DEVICE_MEMORY : HOST_MEMORY);
    if (buffer_is_generated(self) && where == HOST_MEMORY) {
        generate_for_host(c, self);
    } else if (buffer_is_generated(self)) {
        generate(c, self, where);
    } else if (self->varies) {
        case_cuda(c, allocation_copy(target, &self->saved[c->input_set % INPUT_SETS]));
        case_cuda(c, make_new(self, target, c->input_set));
    } else {
        case_cuda(c, other->data != NULL ? allocation_copy(target, other)
                                         : allocation_fill(target, 0));
    }
    self->loaded_set[where] = wanted_set(c, self);
}

static void update(wm_case *c, buffer *self, memory_space where) {
    bool is_new = self->working[where].data == NULL;
    buffer_allocate(c, self, &self->working[where], where);
    if (self->role != OUTPUT && (is_new || self->loaded_set[where] != wanted_set(c, self))) {
        fill(c, self, where);
    }
}

allocation *buffer_working(wm_case *c, buffer *self, memory_space where) {
    if (self->working[where].data == NULL && self->has_generator &&
        buffer_goes_to_device(c, self)) {
        update(c, self, DEVICE_MEMORY);
    }
    update(c, self, where);
    return &self->working[where];
}

const allocation *buffer_values(wm_case *c, buffer *self, memory_space where) {
    buffer_working(c, self, where);
    return unchanged_copy(self, where);
}

void inputs_commit(wm_case *c) {
    buffers_require_memory(c);
    for (EACH_BUFFER(each, c)) {
        bool on_host = each->working[HOST_MEMORY].data != NULL;
        bool on_device = each->working[DEVICE_MEMORY].data != NULL;
        if (each->role == INPUT && !each->has_generator && each->count > 0 && !on_host &&
            !on_device) {
            case_fail(c, "setup never filled the input %s, and zeros hide faults", each->name);
        }
        if (each->role != INPUT && each->member_count == 0 && !each->is_scratch &&
            !case_has_step(c, WM_STEP_CHECK)) {
            case_fail(c, "the structs of %s have no member to compare; declare them with wm_member",
                      each->name);
        }
        if (each->role != OUTPUT && on_host && on_device) {
            case_cuda(c,
                      allocation_copy(&each->working[DEVICE_MEMORY], &each->working[HOST_MEMORY]));
        }
    }
}

void inputs_prepare(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        memory_space where = buffer_space(c, each);
        each->given_to_variant[where] = true;
        allocation *working = buffer_working(c, each, where);
        if (each->role == IN_PLACE && each->original[where].data == NULL) {
            case_cuda(c, allocation_copy(buffer_allocate(c, each, &each->original[where], where),
                                         working));
        }
    }
    inputs_restore(c);
}

void inputs_load(wm_case *c, size_t set) {
    c->input_set = set;
    for (EACH_BUFFER(each, c)) {
        for (int where = DEVICE_MEMORY; where >= HOST_MEMORY; where--) {
            if (is_reachable(each, (memory_space)where)) {
                update(c, each, (memory_space)where);
            }
        }
    }
}

void inputs_update_host(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        if (each->working[HOST_MEMORY].data != NULL) {
            update(c, each, HOST_MEMORY);
        }
    }
}

void inputs_restore(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        if (each->role == IN_PLACE) {
            memory_space where = buffer_space(c, each);
            case_cuda(c, allocation_copy(&each->working[where], &each->original[where]));
        }
    }
}

double inputs_copied_bytes(const wm_case *c) {
    double bytes = 0;
    for (EACH_BUFFER(each, c)) {
        bool is_copied = is_reachable(each, HOST_MEMORY) || !buffer_is_generated(each);
        bytes += each->varies && is_copied ? buffer_bytes(each) : 0;
    }
    return bytes;
}

bool inputs_exist(const wm_case *c) {
    bool any = false;
    for (EACH_BUFFER(each, c)) {
        bool has_values = each->has_generator || each->given_to_setup[HOST_MEMORY] ||
                          each->given_to_setup[DEVICE_MEMORY];
        any |= each->role != OUTPUT && each->count > 0 && has_values;
    }
    return any;
}
