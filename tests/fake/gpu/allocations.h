/* What copies need to know about allocations. */
#ifndef FAKE_ALLOCATIONS_H
#define FAKE_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* Whether the bytes lie within one allocation of device memory. */
bool fake_is_on_device(const void *start, size_t bytes);

/* Likewise of pinned memory. */
bool fake_is_pinned(const void *start, size_t bytes);

#endif
