#include "worker/source_kernels.h"

#include <stdlib.h>

#include "device/driver_launch.h"
#include "support/memory.h"
#include "tune/kernel_source.h"
#include "worker/step.h"

/* One trial after another needs the same source, whose headers may take long to read. */
static const kernel_source *source_of(wm_case *c) {
    static const wm_variant_builder *owner;
    static kernel_source latest;
    if (owner != c->variant.declared) {
        owner = NULL;
        kernel_source_free(&latest);
        problem unreadable;
        if (!kernel_source_read(&c->variant.declared->source, &latest, &unreadable)) {
            case_fail(c, "%s", unreadable.message);
        }
        owner = c->variant.declared;
    }
    return &latest;
}

void source_kernels_load(wm_case *c) {
    if (!variant_has_source(c->variant.declared)) {
        return;
    }
    compilation wanted = {source_of(c), &c->suite->parameters[c->variant.index], c->variant.chosen,
                          module_architecture()};
    cubin_image code;
    problem failure;
    if (!compilation_run(&wanted, &code, &failure)) {
        case_fail(c, "%s", failure.message);
    }
    int error = module_load(code.data, &c->variant.kernels.module);
    free(code.data);
    case_cuda(c, error);
}

static loaded_kernel *find_kernel(wm_case *c, const char *name) {
    source_kernels *self = &c->variant.kernels;
    if (self->module == NULL) {
        case_fail(c, "only a variant with a source has kernels to find by name");
    }
    if (name == NULL) {
        case_fail(c, "a kernel needs a name");
    }
    ssize_t index = text_list_find(&self->names, name);
    if (index >= 0) {
        return &self->items[index];
    }
    loaded_kernel found = {0};
    if (module_find_kernel(self->module, name, &found.function) != 0) {
        case_fail(c, "the source has no kernel %s; it must be declared extern \"C\"", name);
    }
    text_list_add(&self->names, name);
    *APPEND(self->items, self->count) = found;
    return &self->items[self->count - 1];
}

struct CUfunc_st *wm_kernel(wm_case *c, const char *kernel) {
    RETURN_ON_FAILURE(c, NULL);
    return find_kernel(c, kernel)->function;
}

static _Noreturn void fail_launch(wm_case *c, const char *kernel, const wm_launch_config *config,
                                  int error) {
    char *cause = device_error_text(error);
    problem failure;
    problem_set(&failure, EXIT_BAD_CASE,
                "cannot launch %s: %s, for a grid of %ux%ux%u, a block of %ux%ux%u and %u bytes of "
                "dynamic shared memory",
                kernel, cause, config->grid[0], config->grid[1], config->grid[2], config->block[0],
                config->block[1], config->block[2], config->shared_bytes);
    free(cause);
    case_fail(c, "%s", failure.message);
}

void wm_launch(wm_case *c, const char *kernel, wm_launch_config config, void **arguments) {
    struct CUstream_st *stream = wm_stream(c);
    RETURN_ON_FAILURE(c, NOTHING);
    loaded_kernel *found = find_kernel(c, kernel);
    for (size_t i = 1; i < LENGTH(config.grid); i++) {
        config.grid[i] += config.grid[i] == 0;
        config.block[i] += config.block[i] == 0;
    }
    int error = 0;
    if (config.shared_bytes > found->shared_bytes) {
        error = module_allow_shared_bytes(found->function, config.shared_bytes);
        found->shared_bytes = config.shared_bytes;
    }
    error = error != 0 ? error : module_launch(found->function, &config, stream, arguments);
    if (error != 0) {
        fail_launch(c, kernel, &config, error);
    }
}
