#include "worker/variation.h"

#include <string.h>

#include "worker/inputs.h"

/* Of the free device memory, for both sets of the values that setup writes there. */
static const double MAX_DEVICE_SHARE = 1.0 / 64;

static bool is_of_setup(const buffer *self) {
    return self->role != OUTPUT && !self->is_constant && self->count > 0 &&
           (self->given_to_setup[HOST_MEMORY] || self->given_to_setup[DEVICE_MEMORY]);
}

bool variation_needs_setup(const wm_case *c, bool generated) {
    bool any = false;
    for (EACH_BUFFER(each, c)) {
        any |= is_of_setup(each) && (each->has_generator || !generated);
    }
    return any;
}

static memory_space space_of_values(const buffer *self) {
    return self->working[HOST_MEMORY].data != NULL ? HOST_MEMORY : DEVICE_MEMORY;
}

static allocation *save(wm_case *c, buffer *self, size_t set, memory_space where) {
    allocation *saved = buffer_allocate(c, self, &self->saved[set], where);
    case_cuda(c, allocation_copy(saved, &self->working[space_of_values(self)]));
    return saved;
}

/* Saves the own values beside the other ones. If they are the same, it keeps neither. */
static bool vary_if_different(wm_case *c, buffer *self) {
    const allocation *other = &self->saved[OTHER_INPUTS];
    const allocation *own = save(c, self, OWN_INPUTS, other->space);
    case_cuda(c, allocations_differ(own, other, &self->varies));
    for (size_t set = 0; !self->varies && set < INPUT_SETS; set++) {
        allocation_free(&self->saved[set]);
    }
    return self->varies;
}

/* ---- From another setup ------------------------------------------------------------------ */

/* Otherwise each change of the values is an upload, which takes far longer than most calls. */
static bool has_room_on_device(const wm_case *c) {
    double bytes = 0;
    for (EACH_BUFFER(each, c)) {
        bytes += is_of_setup(each) ? INPUT_SETS * buffer_bytes(each) : 0;
    }
    return bytes <= MAX_DEVICE_SHARE * c->available[DEVICE_MEMORY];
}

void variation_keep_values(wm_case *other) {
    bool has_room = has_room_on_device(other);
    for (EACH_BUFFER(each, other)) {
        if (is_of_setup(each)) {
            save(other, each, OTHER_INPUTS, has_room ? space_of_values(each) : HOST_MEMORY);
        }
    }
}

/* Two setups get different addresses. A pair of 32-bit numbers seldom looks like one. */
static bool may_be_address(uint64_t word) {
    return word >> 40 != 0 && word >> 48 == 0 && word % 4 == 0;
}

/* State that follows from the inputs, such as the longest row, would not fit the other values. */
static bool have_same_state(const user_state *a, const user_state *b) {
    bool same = a->bytes == b->bytes;
    for (size_t at = 0; same && at < a->bytes; at += sizeof(uint64_t)) {
        uint64_t words[2] = {0};
        size_t length = a->bytes - at < sizeof *words ? a->bytes - at : sizeof *words;
        memcpy(&words[0], (const char *)a->data + at, length);
        memcpy(&words[1], (const char *)b->data + at, length);
        same = words[0] == words[1] || (may_be_address(words[0]) && may_be_address(words[1]));
    }
    return same;
}

static bool are_declared_alike(const buffer *a, const buffer *b) {
    bool alike = text_equal(a->name, b->name) && a->role == b->role && a->count == b->count &&
                 a->element_bytes == b->element_bytes && a->member_count == b->member_count &&
                 is_of_setup(a) == is_of_setup(b);
    for (size_t i = 0; alike && i < a->member_count; i++) {
        const buffer_member *mine = &a->members[i];
        const buffer_member *theirs = &b->members[i];
        alike =
            mine->relative == theirs->relative && !islessgreater(mine->absolute, theirs->absolute);
    }
    return alike;
}

bool variation_adopt(wm_case *c, wm_case *other) {
    bool alike = c->buffer_count == other->buffer_count &&
                 have_same_state(&c->state, &other->state) &&
                 memcmp(&c->work, &other->work, sizeof c->work) == 0;
    for (size_t i = 0; alike && i < c->buffer_count; i++) {
        alike = are_declared_alike(&c->buffers[i], &other->buffers[i]);
    }
    bool any = false;
    for (size_t i = 0; alike && i < c->buffer_count; i++) {
        if (is_of_setup(&c->buffers[i])) {
            c->buffers[i].saved[OTHER_INPUTS] = other->buffers[i].saved[OTHER_INPUTS];
            other->buffers[i].saved[OTHER_INPUTS] = (allocation){0};
            any |= vary_if_different(c, &c->buffers[i]);
        }
    }
    c->variation = any ? other->setup_variation : c->variation;
    return any;
}

/* ---- By altering the values -------------------------------------------------------------- */

/* Halving is exact, and keeps order, signs, zeros and ranges such as 0 to 1. */
static void halve(wm_type type, void *data, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (type == WM_F32) {
            ((float *)data)[i] /= 2;
        } else if (type == WM_F64) {
            ((double *)data)[i] /= 2;
        } else if (element_type_of(type)->size == 1) {
            ((uint8_t *)data)[i] =
                (uint8_t)half_from_double(type, half_to_double(type, ((uint8_t *)data)[i]) / 2);
        } else {
            ((uint16_t *)data)[i] =
                half_from_double(type, half_to_double(type, ((uint16_t *)data)[i]) / 2);
        }
    }
}

/* Sorted values may be offsets or keys to search. Integers that range about as far as the buffer is
 * long may be links, which a kernel could follow for ever. */
static bool may_be_structure(const value_layout *values, const void *data) {
    bool sorted = true;
    double previous = -INFINITY;
    double largest = 0;
    for (size_t i = 0; i < values->count; i++) {
        double value = bits_to_double(values->type, value_bits(values, data, i));
        sorted &= value >= previous;
        previous = value;
        largest = fmax(largest, value);
    }
    double count = (double)values->count;
    bool may_link = values->size > 1 && !element_type_of(values->type)->is_real;
    return sorted || (may_link && largest <= count && largest >= count / 4);
}

/* Rotating keeps the values that occur, so an index stays in its range. It changes results that
 * halving does not, such as a normalized vector. Reals move by half the buffer, which keeps rows
 * and interleaved coordinates whole. */
static bool alter(wm_case *c, buffer *self) {
    const value_layout *values = &self->members->values;
    bool is_real = element_type_of(values->type)->is_real;
    const char *own = save(c, self, OWN_INPUTS, HOST_MEMORY)->data;
    char *other = save(c, self, OTHER_INPUTS, HOST_MEMORY)->data;
    if (!may_be_structure(values, own)) {
        size_t bytes = self->count * values->size;
        size_t shift = is_real && self->count % 2 == 0 ? bytes / 2 : values->size;
        memcpy(other, own + shift, bytes - shift);
        memcpy(other + bytes - shift, own, shift);
    }
    if (is_real) {
        halve(values->type, other, self->count);
    }
    return vary_if_different(c, self);
}

void variation_finish(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        if (buffer_is_generated(each) && !each->is_constant && each->count > 0) {
            each->varies = true;
            c->variation = c->variation == INPUTS_FIXED ? INPUTS_GENERATED : c->variation;
        }
    }
    bool must_alter = c->variation == INPUTS_FIXED;
    for (EACH_BUFFER(each, c)) {
        if (must_alter && is_of_setup(each) && !each->is_struct && alter(c, each)) {
            c->variation = INPUTS_ALTERED;
        }
    }
}
