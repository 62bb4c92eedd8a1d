/* NVTX ranges in the domain `warpmark`. They cost a few nanoseconds where no tool listens. */
#ifndef DEVICE_RANGES_H
#define DEVICE_RANGES_H

#include <stddef.h>
#include <stdint.h>

enum { NO_PAYLOAD = -1 };

#define RANGE_DOMAIN "warpmark"

/* Round what `profile` wants a tool to record. A fixed name needs no tool's escapes. */
#define CAPTURE_RANGE "capture"

/* `rgb` is 0xRRGGBB. */
void range_push(const char *name, uint32_t rgb, int64_t payload);

/* Ends open ranges until `depth` are left, so that a step that gave up leaves none behind. */
void range_pop_to(size_t depth);
size_t range_depth(void);

/* Names for the rows of a timeline. */
struct CUstream_st;
void range_name_thread(const char *name);
void range_name_stream(struct CUstream_st *stream, size_t index);

#endif
