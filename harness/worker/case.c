#include "worker/case.h"

#include <stdlib.h>

#include "device/driver_launch.h"
#include "support/hash.h"
#include "support/memory.h"
#include "support/number.h"
#include "support/palette.h"

void case_open(wm_case *c, const worker_state *worker, const point *at) {
    *c = (wm_case){.worker = worker,
                   .at = at,
                   .suite = at->suite,
                   .wanted = variant_set_copy(&at->variants),
                   .skip_reasons = allocate(at->suite->variant_names.count, sizeof(char *))};
    for (size_t i = 0; !worker->has_gpu && i < at->variants.count; i++) {
        const wm_variant_builder *declared = at->suite->declared->variants[at->variants.items[i]];
        if (!declared->host && !declared->follows_inputs) {
            variant_set_remove(&c->wanted, at->variants.items[i]);
        }
    }
    text_list words = text_split(at->path, "/=");
    for (size_t i = 0; 2 * i + 2 < words.count; i++) {
        struct axis_value *value = &c->values[i];
        value->text = text_copy(words.items[2 * i + 2]);
        integer_parse(value->text, &value->integer);
        number_parse(value->text, &value->real);
    }
    text_list_free(&words);
}

void case_close(wm_case *c) {
    for (size_t i = 0; i < WM_MAX_AXES; i++) {
        free(c->values[i].text);
    }
    for (size_t i = 0; i < c->suite->variant_names.count; i++) {
        free(c->skip_reasons[i]);
    }
    free(c->skip_reasons);
    variant_set_free(&c->wanted);
    free(c->state.data);
    free(c->reason);
    free(c->cache_before);
}

void variant_open(wm_case *c, size_t variant) {
    c->variant = (variant_run){.declared = c->suite->declared->variants[variant],
                               .index = variant,
                               .rgb = palette_rgb(c->suite->colors[variant]),
                               .chosen = c->suite->parameters[variant].defaults,
                               .work = c->work,
                               .flops_kind = c->flops_kind,
                               .earlier = job_earlier_result(c->worker->job, c->at, variant)};
    c->space = case_variant_is_host(c, variant) ? HOST_MEMORY : DEVICE_MEMORY;
    char *id = case_id(c->at, variant);
    case_init(&c->variant.result, id);
    free(id);
    c->variant.result.runs_on = c->space == HOST_MEMORY ? ON_HOST : ON_GPU;
    c->variant.result.metric = c->space == HOST_MEMORY
                                   ? METRIC_WALL
                                   : metric_of(&c->worker->job->options, c->suite, variant);
}

bool case_variant_is_host(const wm_case *c, size_t variant) {
    const wm_variant_builder *declared = c->suite->declared->variants[variant];
    return declared->host || (declared->follows_inputs && c->inputs_on_host);
}

const char *case_api_prefix(const wm_case *c) {
    return c->suite->declared->is_python ? "warpmark." : "wm_";
}

void variant_drop_marks(wm_case *c) {
    for (size_t i = 0; i < c->variant.mark_count; i++) {
        free(c->variant.marks[i].name);
    }
    c->variant.mark_count = 0;
}

void variant_close(wm_case *c) {
    for (size_t i = 0; i < c->variant.scratch_count; i++) {
        allocation_free(&c->variant.scratch[i]);
    }
    if (c->variant.kernels.module != NULL) {
        module_unload(c->variant.kernels.module);
    }
    text_list_free(&c->variant.kernels.names);
    free(c->variant.kernels.items);
    variant_drop_marks(c);
    free(c->variant.marks);
    free(c->variant.cache_before);
    free(c->variant.scratch);
    free(c->variant.state.data);
    case_free(&c->variant.result);
    c->variant = (variant_run){0};
}

bool case_is_checking(const wm_case *c) {
    return c->worker->job->pass == PASS_CHECK;
}

uint64_t case_seed(const wm_case *c, size_t set) {
    uint64_t seed = (uint64_t)c->worker->job->options.seed;
    return set == OWN_INPUTS ? seed : hash_at(~seed, set);
}

bool case_checks_subset(const wm_case *c) {
    const struct reference_state *reference = &c->references[c->input_set % INPUT_SETS];
    return reference->visited < reference->covered;
}
