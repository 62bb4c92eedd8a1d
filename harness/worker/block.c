#include "worker/block.h"

#include <string.h>

#include "device/device.h"
#include "device/profiler.h"
#include "support/text.h"
#include "worker/host_memory.h"

enum { GUARD_BYTES = 4096, FIRST_GUARD = 0xE0, GUARD_CHOICES = 31 };

static const size_t LARGEST_BLOCK = (size_t)1 << 60;

static size_t whole_size(const block *self) {
    return self->bytes + 2 * self->guard_bytes;
}

/* Guards would hide a stray read from compute-sanitizer, which also names the line at fault. */
static size_t guard_bytes_for(side where, size_t bytes) {
    bool sanitized = where == DEVICE_SIDE && text_equal(profiler_name(), SANITIZER_NAME);
    return sanitized && bytes > 0 ? 0 : GUARD_BYTES;
}

int block_allocate(block *self, side where, size_t bytes) {
    *self = (block){.bytes = bytes, .guard_bytes = guard_bytes_for(where, bytes), .side = where};
    void *memory = NULL;
    int error = 0;
    if (bytes <= LARGEST_BLOCK && where == HOST_SIDE) {
        self->mapped_bytes = whole_size(self);
        memory = host_memory_take(&self->mapped_bytes);
    } else if (bytes <= LARGEST_BLOCK) {
        error = device_allocate(&memory, whole_size(self));
    }
    if (error == 0 && memory != NULL) {
        self->data = (char *)memory + self->guard_bytes;
    }
    return error != 0 && device_error_is_out_of_memory(error) ? 0 : error;
}

void block_free(block *self) {
    if (self->data != NULL && self->side == HOST_SIDE) {
        host_memory_give_back(self->data - self->guard_bytes, self->mapped_bytes);
    } else if (self->data != NULL) {
        device_free(self->data - self->guard_bytes);
    }
    *self = (block){0};
}

double side_room(side where) {
    return where == HOST_SIDE ? host_memory_room() : (double)device_free_bytes();
}

static int fill(side where, char *start, unsigned char byte, size_t bytes) {
    if (where == DEVICE_SIDE) {
        return device_fill(start, byte, bytes);
    }
    memset(start, byte, bytes);
    return 0;
}

static int copy(bool on_host, void *target, const void *source, size_t bytes) {
    if (!on_host) {
        return device_copy(target, source, bytes);
    }
    memcpy(target, source, bytes);
    return 0;
}

int block_fill(block *self, unsigned char byte) {
    return fill(self->side, self->data, byte, self->bytes);
}

int block_copy(block *target, const block *source) {
    bool on_host = target->side == HOST_SIDE && source->side == HOST_SIDE;
    return copy(on_host, target->data, source->data, source->bytes);
}

int block_checksum(const block *self, uint64_t *sum) {
    if (self->side == DEVICE_SIDE) {
        return device_checksum(self->data, self->bytes, sum);
    }
    *sum = checksum_of(self->data, self->bytes);
    return 0;
}

int block_arm(block *self) {
    static unsigned turn;
    if (self->data == NULL) {
        return 0;
    }
    unsigned char earlier = self->guard;
    while (self->guard == earlier) {
        self->guard = (unsigned char)(FIRST_GUARD + turn++ % GUARD_CHOICES);
    }
    int error = fill(self->side, self->data - self->guard_bytes, self->guard, self->guard_bytes);
    return error != 0 ? error
                      : fill(self->side, self->data + self->bytes, self->guard, self->guard_bytes);
}

int block_find_damage(const block *self, ptrdiff_t *distance) {
    *distance = 0;
    if (self->guard == 0) {
        return 0;
    }
    unsigned char before[GUARD_BYTES];
    unsigned char after[GUARD_BYTES];
    size_t length = self->guard_bytes;
    bool on_host = self->side == HOST_SIDE;
    int error = copy(on_host, before, self->data - length, length);
    error = error != 0 ? error : copy(on_host, after, self->data + self->bytes, length);
    for (size_t i = 1; error == 0 && *distance == 0 && i <= length; i++) {
        if (after[i - 1] != self->guard) {
            *distance = (ptrdiff_t)i;
        } else if (before[length - i] != self->guard) {
            *distance = -(ptrdiff_t)i;
        }
    }
    return error;
}
