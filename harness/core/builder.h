/* A suite as its program declared it, before validation. */
#ifndef CORE_BUILDER_H
#define CORE_BUILDER_H

#include <warpmark/parameters.h>

#include "support/text.h"

enum { STEP_COUNT = WM_STEP_RELEASE + 1 };

extern const char *const STEP_NAMES[STEP_COUNT];

typedef struct bound_callback {
    wm_callback *callback; /* NULL where there is no such step */
    void *user;
} bound_callback;

struct wm_variant_builder {
    wm_builder *suite;
    char *name;
    bool host;
    bool follows_inputs; /* it is a host variant wherever setup puts the inputs on the host */
    bound_callback steps[STEP_COUNT]; /* only the variant steps are set */
    wm_parameter *parameters;         /* these and `source` have their strings in suite->texts */
    size_t parameter_count;
    text_list constraints;
    wm_source source;
};

struct wm_builder {
    char *name;
    char *description;
    wm_axis *axes; /* their strings are stored in `texts` */
    size_t axis_count;
    text_list texts;
    text_list points;
    wm_metric metric;
    bound_callback steps[STEP_COUNT]; /* only the suite steps are set */
    wm_variant_builder **variants;
    size_t variant_count;
    bool leaves_by_longjmp; /* its steps cannot return a failure */

    /* A Python call returns its outputs; see python/binding.h. */
    bool is_python;
    bound_callback collect;
    bound_callback discard;
    char *mistake; /* the first misuse of the builder's functions */
};

static inline bool step_is_of_variant(wm_step_kind kind) {
    return kind >= WM_STEP_PREPARE;
}

static inline bool variant_has_source(const wm_variant_builder *variant) {
    return variant->source.file != NULL || variant->source.text != NULL;
}

/* Like wm_builder_create, but does not register the suite with the program. */
wm_builder *builder_create(const char *name, const char *description);
void builder_free(wm_builder *self);

/* A builder for a suite declared with WM_SUITE. The declaration must outlive the builder. */
wm_builder *builder_from_struct(const char *name, const wm_suite *declared);

/* Adds what WM_TUNING declared. */
void builder_add_tuning(wm_variant_builder *variant, const wm_tuning *declared,
                        const char *declared_in);

#endif
