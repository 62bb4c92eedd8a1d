/* The driver's loading of PTX. A kernel's time follows from the instructions in its text, so a
 * ceiling comes out right only if the harness counts their flops rightly.
 *
 * It also loads the code of the fake NVRTC. That has one kernel, `run`, whose only argument is the
 * fake_kernel to launch. The macro EXTRA_NS is added to its time. */
#include <cuda.h>
#include <stdlib.h>
#include <string.h>

#include "context.h"
#include "device/flops_kernel.h"
#include "environment.h"

enum { DEFAULT_SHARED_BYTES = 48 << 10, MAX_SHARED_BYTES = 100 << 10 };

struct CUmod_st {
    uint64_t flops_per_thread; /* in one turn of the loop */
    uint64_t rate;             /* 0 in the code of the fake NVRTC */
    uint64_t extra_ns;
    unsigned shared_bytes;
};

/* The shape follows the instruction's name, as in ".m16n8k16". */
static uint64_t product_flops(const char *line) {
    char *next = strstr(line, "aligned.m") + strlen("aligned.");
    uint64_t flops = 2;
    for (int i = 0; i < 3; i++) {
        flops *= strtoul(next + 1, &next, 10);
    }
    return flops;
}

static bool starts_with(const char *line, const char *word) {
    return strncmp(line, word, strlen(word)) == 0;
}

static void add_instruction(CUmodule module, const char *line) {
    if (starts_with(line, "wgmma.mma_async")) {
        *module = (struct CUmod_st){module->flops_per_thread + product_flops(line) / 128,
                                    FAKE_WGMMA_FLOPS};
    } else if (starts_with(line, "mma.")) {
        *module =
            (struct CUmod_st){module->flops_per_thread + product_flops(line) / 32, FAKE_MMA_FLOPS};
    } else if (starts_with(line, "fma.rn.f64")) {
        *module = (struct CUmod_st){module->flops_per_thread + 2, FAKE_FLOPS / 2};
    } else if (starts_with(line, "fma.rn.f16x2")) {
        *module = (struct CUmod_st){module->flops_per_thread + 4, 2 * (uint64_t)FAKE_FLOPS};
    }
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    int error = fake_injected_error(__func__);
    if (error != 0) {
        return (CUresult)error;
    }
    *module = calloc(1, sizeof **module);
    for (const char *end = strchr(image, '\n'); end != NULL; end = strchr(end + 1, '\n')) {
        add_instruction(*module, end + 1);
    }
    static const char MACRO[] = "-DEXTRA_NS=";
    const char *definition = strstr(image, MACRO);
    (*module)->extra_ns = definition != NULL ? strtoull(definition + strlen(MACRO), NULL, 10) : 0;
    (*module)->shared_bytes = DEFAULT_SHARED_BYTES;
    return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *hfunc, CUmodule hmod, const char *name) {
    *hfunc = (CUfunction)hmod;
    const char *own_name = hmod->rate > 0 ? FLOPS_KERNEL_NAME : "run";
    return strcmp(name, own_name) == 0 ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND;
}

CUresult cuFuncSetAttribute(CUfunction hfunc, CUfunction_attribute attrib, int value) {
    if (attrib != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES || value > MAX_SHARED_BYTES) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    ((CUmodule)hfunc)->shared_bytes = (unsigned)value;
    return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                        unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                        unsigned sharedMemBytes, CUstream hStream, void **kernelParams,
                        void **extra) {
    (void)extra;
    const struct CUmod_st *module = (CUmodule)f;
    uint64_t threads = (uint64_t)gridDimX * gridDimY * gridDimZ * blockDimX * blockDimY * blockDimZ;
    if (threads == 0 || sharedMemBytes > module->shared_bytes) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    if (module->rate == 0) {
        fake_kernel kernel = *(const fake_kernel *)kernelParams[0];
        kernel.nanoseconds += module->extra_ns;
        return (CUresult)fake_launch(&kernel, hStream);
    }
    uint64_t flops = threads * module->flops_per_thread * *(const uint32_t *)kernelParams[1];
    return (CUresult)fake_launch(&(fake_kernel){FLOPS_KERNEL_NAME, flops / module->rate}, hStream);
}

CUresult cuModuleUnload(CUmodule hmod) {
    free(hmod);
    return CUDA_SUCCESS;
}
