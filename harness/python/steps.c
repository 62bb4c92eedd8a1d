/* What a Python suite's steps need beyond the public headers. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "device/device.h"
#include "python/binding.h"
#include "support/memory.h"
#include "support/shared_cache.h"
#include "worker/buffers.h"

void wm_script_set_results(wm_builder *builder, wm_callback *collect, wm_callback *discard,
                           void *user) {
    builder->is_python = true;
    builder->collect = (bound_callback){collect, user};
    builder->discard = (bound_callback){discard, user};
}

void wm_script_follow_inputs(wm_variant_builder *variant) {
    variant->follows_inputs = true;
}

int wm_script_device(const wm_case *c) {
    return c->worker->has_gpu ? (int)c->worker->job->options.device : -1;
}

void wm_script_place_inputs(wm_case *c, bool on_host) {
    c->inputs_on_host = on_host;
    c->space = on_host ? HOST_MEMORY : DEVICE_MEMORY;
}

bool wm_script_is_host(const wm_case *c) {
    return c->space == HOST_MEMORY;
}

void wm_script_ungate(wm_case *c) {
    c->variant.escapes_gate = true;
}

/* Only members are compared. */
void wm_script_scratch(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, NOTHING);
    buffer *found = buffer_find(c, name);
    found->is_scratch = true;
    found->may_be_constant = true;
    found->member_count = 0;
}

void wm_script_tolerance(wm_case *c, const char *name, double relative, double absolute) {
    RETURN_ON_FAILURE(c, NOTHING);
    buffer_member *whole = buffer_find(c, name)->members;
    if (element_type_of(whole->values.type)->is_real) {
        whole->relative = isnan(relative) ? whole->relative : relative;
        whole->absolute = absolute;
    }
}

uint64_t wm_script_checksum(wm_case *c, const char *name) {
    RETURN_ON_FAILURE(c, 0);
    return buffer_checksum(c, buffer_find(c, name));
}

static void wait_if_on_gpu(wm_case *c) {
    case_cuda(c, c->worker->has_gpu ? device_wait() : 0);
}

void wm_script_wait(wm_case *c) {
    RETURN_ON_FAILURE(c, NOTHING);
    wait_if_on_gpu(c);
}

uint64_t wm_script_checksum_memory(wm_case *c, const char *data, size_t bytes, bool on_device) {
    RETURN_ON_FAILURE(c, 0);
    size_t lead = (uintptr_t)data % sizeof(uint64_t);
    if (!on_device) {
        return checksum_of(data - lead, lead + bytes);
    }
    uint64_t sum = 0;
    case_cuda(c, device_wait());
    case_cuda(c, device_add_checksum(data - lead, lead + bytes, 1));
    case_cuda(c, device_take_total(&sum));
    return sum;
}

/* A framework's own streams need not wait for the default one, nor it for them. */
void wm_script_copy(wm_case *c, void *target, const void *source, size_t bytes, bool on_device) {
    RETURN_ON_FAILURE(c, NOTHING);
    if (on_device && !c->worker->has_gpu) {
        case_fail(
            c,
            "a result is on the GPU, which a host variant does not wait for; mark it host=False");
    }
    if (bytes > 0 && on_device) {
        wait_if_on_gpu(c);
        case_cuda(c, device_copy(target, source, bytes));
        wait_if_on_gpu(c);
    } else if (bytes > 0) {
        memmove(target, source, bytes);
    }
}

static bool overlaps(const allocation *a, const allocation *b) {
    uintptr_t first = (uintptr_t)a->data;
    uintptr_t second = (uintptr_t)b->data;
    return b->data != NULL && first < second + b->bytes && second < first + a->bytes;
}

void wm_script_poison(wm_case *c, void *data, size_t bytes, bool on_device) {
    RETURN_ON_FAILURE(c, NOTHING);
    allocation block = {data, bytes, .space = on_device ? DEVICE_MEMORY : HOST_MEMORY};
    bool is_ours = bytes == 0 || (on_device && !c->worker->has_gpu);
    for (EACH_BUFFER(each, c)) {
        bool is_unwritten = c->step == WM_STEP_SETUP && each->role == OUTPUT;
        is_ours |= !is_unwritten && overlaps(&block, &each->working[block.space]);
        for (int set = 0; set < INPUT_SETS; set++) {
            is_ours |= overlaps(&block, &each->expected[set]);
        }
    }
    if (!is_ours) {
        bool is_sparse = on_device && c->variant.keeps_cache;
        case_cuda(c, is_sparse ? allocation_fill_sparsely(&block, POISON, NULL)
                               : allocation_fill(&block, POISON));
        wait_if_on_gpu(c);
    }
}

static uint64_t key_of_setup(const wm_case *c) {
    uint64_t seed = case_seed(c, c->setup_variation == INPUTS_SETUP ? OTHER_INPUTS : OWN_INPUTS);
    uint64_t key = hash_text(hash_at(c->worker->job->cache_key, seed), "outputs");
    return hash_text(hash_text(key, c->suite->name), c->at->path);
}

void wm_script_remember(wm_case *c, const char *text) {
    size_t bytes = strlen(text) + 1;
    shared_cache_put(key_of_setup(c) + 1, text, bytes);
    shared_cache_put(key_of_setup(c), &bytes, sizeof bytes);
}

const char *wm_script_recall(wm_case *c) {
    static char *text;
    size_t bytes = 0;
    if (!shared_cache_get(key_of_setup(c), &bytes, sizeof bytes)) {
        return NULL;
    }
    free(text);
    text = allocate(bytes, 1);
    return shared_cache_get(key_of_setup(c) + 1, text, bytes) ? text : NULL;
}
