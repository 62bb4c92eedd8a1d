#include "device/ptx_module.h"

#include "device/context.h"
#include "device/driver_launch.h"

int ptx_module_load(ptx_module *self, const char *ptx, const char *kernel_name) {
    RETURN_ON_ERROR(module_load(ptx, &self->module));
    return module_find_kernel(self->module, kernel_name, &self->kernel);
}

int ptx_module_launch(const ptx_module *self, int blocks, int threads, void **arguments) {
    wm_launch_config config = {{(unsigned)blocks, 1, 1}, {(unsigned)threads, 1, 1}};
    return module_launch(self->kernel, &config, NULL, arguments);
}

void ptx_module_unload(ptx_module *self) {
    if (self->module != NULL) {
        module_unload(self->module);
    }
    *self = (ptx_module){0};
}
