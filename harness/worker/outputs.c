#include "worker/outputs.h"

#include "device/device.h"
#include "worker/buffers.h"

void outputs_poison(wm_case *c, unsigned char byte) {
    for (EACH_BUFFER(each, c)) {
        case_cuda(c, each->role == OUTPUT ? allocation_fill(buffer_in_use(c, each), byte) : 0);
    }
}

void outputs_poison_for_sample(wm_case *c) {
    bool is_cold = c->worker->job->options.cache == CACHE_COLD;
    c->variant.keeps_cache = !is_cold;
    /* Work on the default stream slows the next launch on each of the variant's streams, which a
     * wall time would include. */
    struct CUstream_st *stream = NULL;
    if (!is_cold && c->space == DEVICE_MEMORY && c->variant.result.metric == METRIC_WALL) {
        case_cuda(c, device_nonblocking_stream(&stream));
    }
    for (EACH_BUFFER(each, c)) {
        allocation *copy = buffer_in_use(c, each);
        bool is_evicted = is_cold && copy->space == DEVICE_MEMORY;
        if (each->role == OUTPUT) {
            case_cuda(c, is_evicted ? allocation_fill(copy, POISON)
                                    : allocation_fill_sparsely(copy, POISON, stream));
        }
    }
}

void outputs_download(wm_case *c, size_t copy) {
    for (EACH_BUFFER(each, c)) {
        if (each->role != INPUT) {
            allocation *target = buffer_allocate(c, each, &each->results[copy], HOST_MEMORY);
            case_cuda(c, allocation_copy(target, buffer_in_use(c, each)));
        }
    }
}

/* A value can equal one poison by chance, but not both. */
static void require_written(wm_case *c, const buffer *output, const buffer_member *member) {
    const value_layout *values = &member->values;
    size_t first = 0;
    size_t unwritten = 0;
    for (size_t i = 0; i < values->count; i++) {
        if (bits_are_filled(values, value_bits(values, output->results[0].data, i), FIRST_POISON) &&
            bits_are_filled(values, value_bits(values, output->results[1].data, i), POISON)) {
            first = unwritten++ == 0 ? i : first;
        }
    }
    if (unwritten > 0) {
        case_wrong(c, "left %s unwritten (%zu of %zu elements)",
                   value_name(output, member, first).text, unwritten, (size_t)values->count);
    }
}

void outputs_require_written(wm_case *c) {
    for (EACH_BUFFER(each, c)) {
        for (EACH_BUFFER_MEMBER(member, each)) {
            if (each->role == OUTPUT && !each->is_partial) {
                require_written(c, each, member);
            }
        }
    }
}
