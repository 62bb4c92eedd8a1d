/* Launching a kernel, and the driver's functions that describe one. */
#include <cuda.h>
#include <string.h>

#include "api.h"
#include "environment.h"
#include "queue.h"

enum { MAX_KERNELS = 256, MAX_THREADS = 1024 };

/* A CUkernel points at one of these. */
static fake_kernel loaded[MAX_KERNELS];
static size_t loaded_count;

static cudaError_t load_module(const fake_kernel *kernel) {
    if (fake_context.on_module != NULL) {
        fake_context.on_module(kernel);
    }
    return cudaSuccess;
}

/* Every module gets the same handle, as if the one before had been unloaded. */
static void load_by_driver(const fake_kernel *kernel, const fake_kernel *function) {
    void *module = loaded;
    fake_api_call call = {"cuModuleLoadData", (const void *[]){&module}, .of_driver = true};
    FAKE_CALL(&call, load_module(kernel));
    call = (fake_api_call){"cuModuleGetFunction", (const void *[]){&function, module},
                           .of_driver = true};
    FAKE_CALL(&call, cudaSuccess);
}

/* NULL if there are too many. */
static fake_kernel *load(const fake_kernel *kernel) {
    for (size_t i = 0; i < loaded_count; i++) {
        if (strcmp(loaded[i].name, kernel->name) == 0 && loaded[i].code == kernel->code) {
            return &loaded[i];
        }
    }
    if (loaded_count == MAX_KERNELS) {
        return NULL;
    }
    loaded[loaded_count] =
        (fake_kernel){kernel->name, .local_bytes = kernel->local_bytes, .code = kernel->code};
    if (kernel->by_driver) {
        load_by_driver(kernel, &loaded[loaded_count]);
    } else {
        load_module(kernel);
    }
    return &loaded[loaded_count++];
}

static cudaError_t queue_kernel(const fake_kernel *kernel, cudaStream_t stream) {
    fake_work work = {*kernel, .kind = WORK_KERNEL};
    work.kernel.blocks += kernel->blocks == 0;
    work.kernel.threads += kernel->threads == 0;
    cudaError_t error = kernel->threads > MAX_THREADS
                            ? cudaErrorInvalidConfiguration
                            : (cudaError_t)fake_injected_error(kernel->name);
    return error != cudaSuccess ? error : fake_queue(work, stream);
}

static cudaError_t launch_in_driver(const fake_kernel *kernel, cudaStream_t stream) {
    const fake_kernel *handle = load(kernel);
    fake_api_call call = {"cuLaunchKernel", &handle, kernel->name, .of_driver = true};
    return FAKE_CALL(&call, handle != NULL ? queue_kernel(kernel, stream) : cudaErrorUnknown);
}

cudaError_t fake_launch(const fake_kernel *kernel, cudaStream_t stream) {
    fake_api_call call = {"cudaLaunchKernel", .symbol = kernel->name};
    return FAKE_CALL(&call, launch_in_driver(kernel, stream));
}

/* The handles are kernels, which the query for functions refuses. */
CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
    (void)attrib;
    (void)hfunc;
    *pi = 0;
    return CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuKernelGetAttribute(int *pi, CUfunction_attribute attrib, CUkernel kernel, CUdevice dev) {
    if (attrib != CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES || dev != fake_context.device) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    *pi = ((const fake_kernel *)kernel)->local_bytes;
    return CUDA_SUCCESS;
}
