/* A point's named buffers, and the memory for their copies. Each copy is made when something first
 * needs it. */
#ifndef WORKER_BUFFERS_H
#define WORKER_BUFFERS_H

#include "worker/element.h"
#include "worker/step.h"

/* How many copies of the outputs can be judged together: those of the first two calls. */
enum { RESULT_COPIES = 2 };

/* What outputs hold before the first call, and scratch at first: a NaN in every real type. */
enum { FIRST_POISON = 0xFF };

typedef enum buffer_role { INPUT, OUTPUT, IN_PLACE } buffer_role;

/* The whole of a plain buffer, or a member of a struct. */
typedef struct buffer_member {
    char *name; /* NULL for a plain buffer */
    value_layout values;
    double relative;
    double absolute;               /* NaN for the default, which follows from `magnitudes` */
    double magnitudes[INPUT_SETS]; /* the median of the expected values; NaN until it is needed */
    bool allow_nan;
} buffer_member;

typedef struct buffer {
    const char *name;
    buffer_role role;
    size_t count;
    size_t element_bytes;
    bool is_struct;
    buffer_member *members;
    size_t member_count;
    bool kept_on_host;
    bool is_constant;
    bool is_partial;
    bool is_scratch; /* calls may leave anything in it */
    bool may_be_constant;
    bool has_generator;
    generator_spec generator;

    /* Whether a step may hold a pointer to the working copy, which must then follow every change of
     * the inputs. */
    bool given_to_setup[SPACE_COUNT];
    bool given_to_variant[SPACE_COUNT];
    bool varies;
    size_t loaded_set[SPACE_COUNT];
    bool was_compared;
    uint64_t checksum; /* of an input, before a call of the check pass */

    allocation working[SPACE_COUNT];  /* what calls use */
    allocation original[SPACE_COUNT]; /* to restore an in-place buffer from */
    allocation saved[INPUT_SETS];     /* an input's values, on either side */
    allocation expected[INPUT_SETS];
    allocation expected_on_device[INPUT_SETS];
    allocation results[RESULT_COPIES];
} buffer;

#define EACH_BUFFER(each, c)                                                                       \
    buffer *each = (c)->buffers;                                                                   \
    each != NULL &&each < (c)->buffers + (c)->buffer_count;                                        \
    each++

#define EACH_BUFFER_MEMBER(each, owner)                                                            \
    buffer_member *each = (owner)->members;                                                        \
    each != NULL &&each < (owner)->members + (owner)->member_count;                                \
    each++

buffer *buffer_find(wm_case *c, const char *name);
double buffer_bytes(const buffer *self);

/* Such as "y[3]" or "pairs[3].key". */
typedef struct value_label {
    char text[192];
} value_label;
value_label value_name(const buffer *self, const buffer_member *member, size_t index);

/* Where the current variant has the buffer, and its copy there. */
memory_space buffer_space(const wm_case *c, const buffer *self);
allocation *buffer_in_use(const wm_case *c, buffer *self);

/* Allocates a copy of the buffer's size, unless that is done. */
allocation *buffer_allocate(wm_case *c, const buffer *self, allocation *copy, memory_space where);
void allocate_or_skip(wm_case *c, allocation *copy, memory_space where, double bytes);

/* Whether any variant that is to run will have the buffer on the device. */
bool buffer_goes_to_device(const wm_case *c, const buffer *self);

/* Skips a point whose buffers do not fit. */
void buffers_require_memory(wm_case *c);

/* Whether the host has memory for a second set of input values, and for its reference. */
bool buffers_fit_twice(const wm_case *c);

/* Of the inputs that calls only read, or of everything that they write, where the variant has them.
 */
uint64_t buffers_checksum(wm_case *c, bool of_outputs);

/* One buffer's part of that sum. */
uint64_t buffer_checksum(wm_case *c, buffer *self);

/* The declared sizes of the buffers that calls write, and of those that are on the device. */
double buffers_written_bytes(const wm_case *c);
double buffers_device_bytes(const wm_case *c);

/* Whether the suite has a reference of any kind; and whether it has that or a check step. */
bool case_has_reference(const wm_case *c);
bool case_can_judge(const wm_case *c);

void buffers_free_expected_on_device(wm_case *c);
void buffers_free(wm_case *c);

#endif
