/* What a suite asks about its point, and tells about it. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/hash.h"
#include "support/memory.h"
#include "worker/step.h"

/* The operations that a reference may spend before it turns to a subset. */
static const double CHECK_BUDGET = 2e8;
static const double MIN_CHECKED_ITEMS = 32;

static size_t find_axis(wm_case *c, const char *name) {
    return case_find_name(c, &c->axis_cache, &c->suite->axis_names, "axis", name);
}

static const struct axis_value *number_axis(wm_case *c, const char *name, value_type widest) {
    size_t index = find_axis(c, name);
    value_type type = c->suite->axes[index].type;
    if (type > widest) {
        case_fail(c, "axis %s has %s values; read it with wm_axis_%s", name, VALUE_TYPE_NAMES[type],
                  VALUE_TYPE_NAMES[type]);
    }
    return &c->values[index];
}

int64_t wm_axis_int(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, 0);
    return number_axis(c, name, VALUE_INTEGER)->integer;
}

size_t wm_axis_size(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, 0);
    int64_t value = number_axis(c, name, VALUE_INTEGER)->integer;
    if (value < 0) {
        case_fail(c, "axis %s is %" PRId64 ", which is no size", name, value);
    }
    return (size_t)value;
}

double wm_axis_real(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, 0);
    return number_axis(c, name, VALUE_REAL)->real;
}

const char *wm_axis_text(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, "");
    return c->values[find_axis(c, name)].text;
}

const char *wm_variant_name(const wm_case *c) {
    return c->variant.declared != NULL ? c->variant.declared->name : NULL;
}

static void *allocate_state(size_t bytes) {
    /* What a TMA descriptor needs. */
    enum { ALIGNMENT = 128 };
    void *data = NULL;
    bool ok = posix_memalign(&data, ALIGNMENT, bytes > 0 ? bytes : 1) == 0;
    return memset(must_have(ok ? data : NULL), 0, bytes);
}

static void *state_data(wm_case *c, user_state *state, size_t bytes) {
    if (state->data == NULL) {
        *state = (user_state){allocate_state(bytes), bytes};
    }
    if (bytes > state->bytes) {
        case_fail(c, "asked for %zu bytes of state, but first for %zu", bytes, state->bytes);
    }
    return state->data;
}

void *wm_point_state(wm_case *c, size_t bytes) {
    RETURN_ON_FAILURE(c, NULL);
    return state_data(c, &c->state, bytes);
}

void *wm_variant_state(wm_case *c, size_t bytes) {
    RETURN_ON_FAILURE(c, NULL);
    if (c->variant.declared == NULL) {
        case_fail(c, "no variant runs in this step; use wm_point_state");
    }
    return state_data(c, &c->variant.state, bytes);
}

void wm_work(wm_case *c, wm_cost cost) {
    RETURN_ON_FAILURE(c, NOTHING);
    if (c->step == WM_STEP_PREPARE) {
        c->variant.work = cost;
        return;
    }
    case_require_step(c, WM_STEP_SETUP, __func__);
    c->work = cost;
}

void wm_flops_kind(wm_case *c, wm_arithmetic kind) {
    _Static_assert(FLOPS_KIND_COUNT - FLOPS_FP32 == WM_FLOPS_TENSOR_INT8 + 1, "one for each");
    RETURN_ON_FAILURE(c, NOTHING);
    if ((unsigned)kind > WM_FLOPS_TENSOR_INT8) {
        case_fail(c, "wm_flops_kind takes a WM_FLOPS_ constant, not %d", (int)kind);
    }
    flops_kind declared = (flops_kind)(FLOPS_FP32 + (int)kind);
    if (c->step == WM_STEP_PREPARE) {
        c->variant.flops_kind = declared;
        return;
    }
    case_require_step(c, WM_STEP_SETUP, __func__);
    c->flops_kind = declared;
}

void wm_skip_variant(wm_case *c, const char *variant, const char *reason, ...) {
    RETURN_ON_FAILURE(c, NOTHING);
    case_require_step(c, WM_STEP_SETUP, __func__);
    size_t index =
        case_find_name(c, &(name_cache){0}, &c->suite->variant_names, "variant", variant);
    if (!variant_set_has(&c->wanted, index)) {
        return;
    }
    FORMAT_ARGUMENTS(text, reason);
    c->skip_reasons[index] = text;
    variant_set_remove(&c->wanted, index);
    if (c->wanted.count == 0) {
        case_skip(c, "%s", text);
    }
}

double wm_random(const wm_case *c, uint32_t sequence, uint64_t index) {
    bool other = c->setup_variation == INPUTS_SETUP ||
                 (c->variation == INPUTS_SETUP && c->input_set % INPUT_SETS == OTHER_INPUTS);
    return hash_fraction(hash_at(case_seed(c, other ? OTHER_INPUTS : OWN_INPUTS), sequence), index);
}

/* A stride that changes from step to step cannot fall in with a period of the data. */
size_t wm_next_checked(wm_case *c, size_t item, size_t count, uint64_t operations) {
    double work = (double)count * (double)operations;
    bool judging = c->step == WM_STEP_REFERENCE || c->step == WM_STEP_CHECK;
    if (!judging || work <= 2 * CHECK_BUDGET) {
        return item + 1;
    }
    /* The other inputs are there to expose stale results, for which a thinner subset will do. */
    double mean_stride = work / CHECK_BUDGET * (c->input_set == OWN_INPUTS ? 1 : 8);
    mean_stride = fmin(mean_stride, (double)count / MIN_CHECKED_ITEMS);
    double draw = hash_fraction(hash_at(case_seed(c, c->input_set), UINT32_MAX), item);
    size_t next = item + 1 + (size_t)(draw * fmax(0, 2 * mean_stride - 1));
    next = item + 1 >= count ? item + 1 : next < count ? next : count - 1;
    c->references[c->input_set].visited++;
    c->references[c->input_set].covered += (double)(next - item);
    return next;
}
