/* What the inputs hold: the seed's own values or other ones, always at the same addresses. */
#ifndef WORKER_INPUTS_H
#define WORKER_INPUTS_H

#include "worker/buffers.h"

/* The working copy in one space, with the values that are loaded. */
allocation *buffer_working(wm_case *c, buffer *self, memory_space where);

/* The same values where no call can have changed them. */
const allocation *buffer_values(wm_case *c, buffer *self, memory_space where);

/* Whether the harness alone makes its values, so that it can make others. */
bool buffer_is_generated(const buffer *self);

/* After setup: skips a point that is too large, and brings what setup wrote to the device. */
void inputs_commit(wm_case *c);

/* Before a variant or a reference: makes every buffer ready in its space. */
void inputs_prepare(wm_case *c);

/* Changes the values in every copy that the variant can reach. An in-place buffer gets them when
 * it is next restored. */
void inputs_load(wm_case *c, size_t set);

/* Before a reference or a check, which may hold pointers to any copy on the host. */
void inputs_update_host(wm_case *c);

/* Gives in-place buffers their first content again. */
void inputs_restore(wm_case *c);

/* The bytes that one change of the values copies. Those that the device generates are not copied.
 */
double inputs_copied_bytes(const wm_case *c);

/* Whether the point has any input with an element. */
bool inputs_exist(const wm_case *c);

#endif
