#include "worker/allocation.h"

#include <string.h>

#include "device/device.h"
#include "device/profiler.h"
#include "support/text.h"
#include "worker/host_memory.h"

enum { GUARD_BYTES = 4096, FIRST_GUARD = 0xE0, GUARD_CHOICES = 31 };

static const size_t MAX_ALLOCATION_BYTES = (size_t)1 << 60;

static size_t whole_size(const allocation *self) {
    return self->bytes + 2 * self->guard_bytes;
}

/* Guards would hide a stray read from compute-sanitizer, which also names the line at fault. */
static size_t guard_bytes_for(memory_space where, size_t bytes) {
    bool sanitized = where == DEVICE_MEMORY && text_equal(profiler_name(), SANITIZER_NAME);
    return sanitized && bytes > 0 ? 0 : GUARD_BYTES;
}

int allocation_allocate(allocation *self, memory_space where, size_t bytes) {
    *self =
        (allocation){.bytes = bytes, .guard_bytes = guard_bytes_for(where, bytes), .space = where};
    void *memory = NULL;
    int error = 0;
    if (bytes <= MAX_ALLOCATION_BYTES && where == HOST_MEMORY) {
        self->mapped_bytes = whole_size(self);
        memory = host_memory_allocate(&self->mapped_bytes);
    } else if (bytes <= MAX_ALLOCATION_BYTES) {
        error = device_allocate(&memory, whole_size(self));
    }
    if (error == 0 && memory != NULL) {
        self->data = (char *)memory + self->guard_bytes;
    }
    return error != 0 && device_error_is_out_of_memory(error) ? 0 : error;
}

void allocation_free(allocation *self) {
    if (self->data != NULL && self->space == HOST_MEMORY) {
        host_memory_free(self->data - self->guard_bytes, self->mapped_bytes);
    } else if (self->data != NULL) {
        device_free(self->data - self->guard_bytes);
    }
    *self = (allocation){0};
}

double available_bytes(memory_space where) {
    return where == HOST_MEMORY ? host_memory_available() : (double)device_free_bytes();
}

static int fill(memory_space where, char *start, unsigned char byte, size_t bytes,
                struct CUstream_st *stream) {
    if (where == DEVICE_MEMORY) {
        return device_fill(start, byte, bytes, stream);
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

int allocation_fill(allocation *self, unsigned char byte) {
    return fill(self->space, self->data, byte, self->bytes, NULL);
}

int allocation_copy(allocation *target, const allocation *source) {
    bool on_host = target->space == HOST_MEMORY && source->space == HOST_MEMORY;
    return copy(on_host, target->data, source->data, source->bytes);
}

int allocations_differ(const allocation *a, const allocation *b, bool *differ) {
    if (a->space == HOST_MEMORY) {
        *differ = memcmp(a->data, b->data, a->bytes) != 0;
        return 0;
    }
    uint64_t difference = 0;
    int error = device_add_checksum(a->data, a->bytes, 1);
    error = error != 0 ? error : device_add_checksum(b->data, b->bytes, (uint64_t)-1);
    error = error != 0 ? error : device_take_total(&difference);
    *differ = difference != 0;
    return error;
}

int allocation_fill_sparsely(allocation *self, unsigned char byte, struct CUstream_st *stream) {
    enum { SECTOR = 32, ROWS = 64, MAX_PITCH = 1 << 30 };
    if (self->bytes < (size_t)2 * SECTOR * ROWS) {
        return fill(self->space, self->data, byte, self->bytes, stream);
    }
    /* An odd number of sectors apart, so that they do not all fall in one column of a matrix. */
    size_t pitch = SECTOR * (((self->bytes - SECTOR) / SECTOR / (ROWS - 1) - 1) | 1);
    pitch = pitch < MAX_PITCH ? pitch : MAX_PITCH;
    if (self->space == DEVICE_MEMORY) {
        return device_fill_rows(self->data, byte, SECTOR, pitch, ROWS, stream);
    }
    for (size_t row = 0; row < ROWS; row++) {
        memset(self->data + row * pitch, byte, SECTOR);
    }
    return 0;
}

int allocation_fill_guards(allocation *self, unsigned char byte) {
    if (self->data == NULL) {
        return 0;
    }
    self->has_guards = true;
    self->guard = byte;
    int error = fill(self->space, self->data - self->guard_bytes, byte, self->guard_bytes, NULL);
    return error != 0 ? error
                      : fill(self->space, self->data + self->bytes, byte, self->guard_bytes, NULL);
}

int allocation_set_guards(allocation *self) {
    static unsigned count;
    unsigned char byte = self->guard;
    while (byte == self->guard) {
        byte = (unsigned char)(FIRST_GUARD + count++ % GUARD_CHOICES);
    }
    return allocation_fill_guards(self, byte);
}

int allocation_check_guards(const allocation *self, ptrdiff_t *distance) {
    *distance = 0;
    if (!self->has_guards) {
        return 0;
    }
    unsigned char before[GUARD_BYTES];
    unsigned char after[GUARD_BYTES];
    size_t length = self->guard_bytes;
    bool on_host = self->space == HOST_MEMORY;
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
