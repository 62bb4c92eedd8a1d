#include "worker/reference.h"

#include <stdlib.h>

#include "support/shared_cache.h"
#include "worker/calls.h"
#include "worker/guards.h"
#include "worker/inputs.h"
#include "worker/outputs.h"

static allocation *expected_copy(wm_case *c, buffer *output) {
    return buffer_allocate(c, output, &output->expected[c->input_set], HOST_MEMORY);
}

static void run_on_host(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        if (each->role != INPUT) {
            allocation *expected = expected_copy(c, each);
            case_cuda(c, each->role == OUTPUT
                             ? allocation_fill(expected, POISON)
                             : allocation_copy(expected, buffer_values(c, each, HOST_MEMORY)));
            allocation_set_guards(expected);
        }
    }
    case_run_step(c, WM_STEP_REFERENCE);
    guards_require_intact_reference(c);
}

static void keep_outputs(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        if (each->role != INPUT) {
            case_cuda(c, allocation_copy(expected_copy(c, each), buffer_in_use(c, each)));
        }
    }
}

static void run_on_device(wm_case *c) {
    c->space = DEVICE_MEMORY;
    inputs_prepare(c);
    guards_set(c);
    outputs_poison(c, POISON);
    call_wait(c);
    case_run_step(c, WM_STEP_REFERENCE);
    call_wait(c);
    guards_require_intact_reference(c);
    keep_outputs(c);
}

/* It is prepared afresh for each set of inputs, so that it can have nothing stale. */
static void run_variant_once(wm_case *c) {
    variant_open(c, c->reference_index);
    call_begin_variant(c);
    case_run_step(c, WM_STEP_PREPARE);
    call_wait(c);
    outputs_poison(c, POISON);
    call_prepare(c, false);
    call_launch(c);
    call_wait(c);
    keep_outputs(c);
    call_end_variant(c);
    variant_close(c);
}

static void run_any(wm_case *c) {
    inputs_update_host(c);
    if (c->reference_variant != NULL) {
        run_variant_once(c);
    } else if (c->reference_on_device) {
        run_on_device(c);
    } else {
        run_on_host(c);
    }
    for (EACH_BUFFER(each, c)) {
        if (case_checks_subset(c) && each->role == IN_PLACE && !case_has_step(c, WM_STEP_CHECK)) {
            case_fail(
                c, "a reference that skips items cannot judge the in-place buffer %s; add a check",
                each->name);
        }
    }
}

/* In a round it may be needed in the middle of a variant, which is set aside meanwhile. */
void reference_run(wm_case *c) {
    variant_run outer = c->variant;
    memory_space space = c->space;
    c->variant = (variant_run){0};
    c->references[c->input_set] = (struct reference_state){.done = true};
    c->latest_reference = c->input_set;
    bool ok = case_attempt(c, run_any);
    c->variant = outer;
    c->space = space;
    if (!ok && c->reference_variant != NULL) {
        char *reason =
            text_format("the reference, variant %s: %s", c->reference_variant->name, c->reason);
        free(c->reason);
        c->reason = reason;
    }
    if (!ok) {
        case_rethrow(c);
    }
}

/* ---- Sharing results between workers ------------------------------------------------------ */

/* A check step may need state that only running the reference leaves. A script's reference may use
 * values outside the buffers, such as a module's random weights, which differ between processes. */
static bool can_share(const wm_case *c) {
    return !case_has_step(c, WM_STEP_CHECK) && c->setup_variation == INPUTS_UNKNOWN &&
           !c->suite->declared->is_python;
}

/* Generated values follow from the seed. Those of setup may differ from process to process. */
static uint64_t key_of_inputs(wm_case *c) {
    uint64_t key = hash_at(c->worker->job->cache_key, case_seed(c, c->input_set));
    key = hash_text(hash_text(hash_at(key, c->variation), c->suite->name), c->at->path);
    for (EACH_BUFFER(each, c)) {
        if (each->role != OUTPUT &&
            (each->given_to_setup[HOST_MEMORY] || each->given_to_setup[DEVICE_MEMORY])) {
            const allocation *values = buffer_values(c, each, HOST_MEMORY);
            key = hash_at(key, checksum_of(values->data, values->bytes));
        }
    }
    return key;
}

static bool take_shared(wm_case *c, uint64_t key) {
    struct reference_state state;
    bool found = shared_cache_get(key, &state, sizeof state);
    for (EACH_BUFFER(each, c)) {
        if (found && each->role != INPUT) {
            allocation *expected = expected_copy(c, each);
            found = shared_cache_get(hash_text(key, each->name), expected->data, expected->bytes);
        }
    }
    if (found) {
        c->references[c->input_set] = state;
    }
    return found;
}

void reference_share(wm_case *c) {
    for (size_t set = 0; can_share(c) && c->worker->job->has_rounds && set < INPUT_SETS; set++) {
        struct reference_state *state = &c->references[set];
        if (!state->done || state->shared) {
            continue;
        }
        state->shared = true;
        for (EACH_BUFFER(each, c)) {
            shared_cache_put(hash_text(state->key, each->name), each->expected[set].data,
                             each->expected[set].bytes);
        }
        shared_cache_put(state->key, state, sizeof *state);
    }
}

void reference_require(wm_case *c) {
    if (!case_has_reference(c) || c->references[c->input_set].done) {
        return;
    }
    uint64_t key = can_share(c) ? key_of_inputs(c) : 0;
    if (!can_share(c) || !take_shared(c, key)) {
        reference_run(c);
        c->references[c->input_set].key = key;
    }
}

/* ---- The suite's side -------------------------------------------------------------------- */

void wm_reference_on_device(wm_case *c) {
    RETURN_ON_FAILURE(c, NOTHING);
    case_require_step(c, WM_STEP_SETUP, __func__);
    if (!case_has_step(c, WM_STEP_REFERENCE)) {
        case_fail(c, "%s needs the suite to have a reference", __func__);
    }
    c->reference_on_device = true;
}

void wm_reference_variant(wm_case *c, const char *variant) {
    RETURN_ON_FAILURE(c, NOTHING);
    case_require_step(c, WM_STEP_SETUP, __func__);
    c->reference_index =
        case_find_name(c, &(name_cache){0}, &c->suite->variant_names, "variant", variant);
    c->reference_variant = c->suite->declared->variants[c->reference_index];
}
