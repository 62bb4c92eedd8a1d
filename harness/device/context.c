/* Finding, opening and describing the GPU. */
#include "device/context.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "device/ranges.h"
#include "support/number.h"
#include "support/text.h"

/* cudaMalloc packs smaller allocations into blocks of this size. One that outlives a case keeps its
 * block alive, and the addresses that later cases get then depend on that case. */
enum { OWN_BLOCK_BYTES = 2 << 20 };

device_context gpu;

static label version_label(int version) {
    label result;
    snprintf(result.text, sizeof result.text, "%d.%d", version / 1000, version % 1000 / 10);
    return result;
}

static int driver_version(void) {
    int version = 0;
    cudaDriverGetVersion(&version);
    return version;
}

static device_state refuse(int error, problem *reason) {
    char *text = device_error_text(error);
    if (error == cudaErrorInsufficientDriver && driver_version() > 0) {
        problem_set(reason, EXIT_LACKING,
                    "the NVIDIA driver supports CUDA %s, and this program was built with CUDA %s; "
                    "update the driver, or build with an older toolkit",
                    version_label(driver_version()).text, version_label(CUDART_VERSION).text);
    } else if (error == cudaErrorNoKernelImageForDevice) {
        problem_set(reason, EXIT_LACKING,
                    "this program has no code for the %s; build it with "
                    "-DCMAKE_CUDA_ARCHITECTURES=%d%d",
                    gpu.properties.name, gpu.properties.major, gpu.properties.minor);
    } else {
        problem_set(reason, EXIT_LACKING, "an NVIDIA driver is present but unusable: %s", text);
    }
    free(text);
    return DEVICE_REFUSED;
}

static int start_context(int index) {
    gpu.index = index;
    RETURN_ON_ERROR(cudaSetDevice(index));
    RETURN_ON_ERROR(cudaGetDeviceProperties(&gpu.properties, index));
    RETURN_ON_ERROR(cudaHostAlloc((void **)&gpu.flags, sizeof *gpu.flags, cudaHostAllocMapped));
    *gpu.flags = (host_flags){0};
    RETURN_ON_ERROR(cudaMalloc(&gpu.total, OWN_BLOCK_BYTES));
    RETURN_ON_ERROR(wm_launch_marker(false, NULL));
    return device_wait();
}

void device_initialize(void) {
    cudaGetDeviceCount(&(int){0});
}

device_state device_open(int index, problem *reason) {
    /* The runtime gives one error for a missing driver and for an old one. */
    if (dlopen("libcuda.so.1", RTLD_LAZY) == NULL) {
        problem_set(reason, EXIT_LACKING, "no GPU: there is no NVIDIA driver");
        return DEVICE_ABSENT;
    }
    int count = 0;
    int error = (int)cudaGetDeviceCount(&count);
    if (error == cudaErrorNoDevice) {
        problem_set(reason, EXIT_LACKING, "no GPU: the NVIDIA driver sees no device");
        return DEVICE_ABSENT;
    }
    if (error == 0 && index >= count) {
        problem_set(reason, EXIT_BAD_INPUT, "there is no device %d; the last one is %d", index,
                    count - 1);
        return DEVICE_REFUSED;
    }
    error = error != 0 ? error : start_context(index);
    return error != 0 ? refuse(error, reason) : DEVICE_READY;
}

text_list device_models(void) {
    text_list models = {0};
    struct cudaDeviceProp properties;
    while (cudaGetDeviceProperties(&properties, (int)models.count) == cudaSuccess) {
        text_list_add(&models, properties.name);
    }
    return models;
}

char *device_error_text(int error) {
    return text_format("%s (%s)", cudaGetErrorName((cudaError_t)error),
                       cudaGetErrorString((cudaError_t)error));
}

/* As nvidia-smi prints it. The caller frees it. */
static char *uuid_text(void) {
    char *text = text_copy("GPU");
    for (int i = 0; i < 16; i++) {
        bool starts_group = i == 0 || (i >= 4 && i <= 10 && i % 2 == 0);
        text_append(&text, starts_group ? "-" : "", "%02x",
                    (unsigned char)gpu.properties.uuid.bytes[i]);
    }
    return text;
}

static double megahertz_of(enum cudaDeviceAttr attribute) {
    int kilohertz = 0;
    return cudaDeviceGetAttribute(&kilohertz, attribute, gpu.index) == 0 ? kilohertz / 1e3 : NAN;
}

void device_describe(run_info *environment) {
    const struct cudaDeviceProp *properties = &gpu.properties;
    environment->gpu = (gpu_info){
        .name = text_copy(properties->name),
        .uuid = uuid_text(),
        .compute_capability =
            text_copy(version_label(1000 * properties->major + 10 * properties->minor).text),
        .multiprocessors = properties->multiProcessorCount,
        .memory_bytes = (double)properties->totalGlobalMem,
        .l2_bytes = properties->l2CacheSize,
        .max_sm_mhz = megahertz_of(cudaDevAttrClockRate),
        .max_memory_mhz = megahertz_of(cudaDevAttrMemoryClockRate),
    };
    environment->driver.cuda = text_copy(version_label(driver_version()).text);
}

int device_stream(size_t index, struct CUstream_st **stream) {
    cudaStream_t *streams = gpu.streams;
    if (streams[index] == NULL) {
        RETURN_ON_ERROR(cudaStreamCreate(&streams[index]));
        range_name_stream(streams[index], index);
    }
    *stream = streams[index];
    return 0;
}

int device_nonblocking_stream(struct CUstream_st **stream) {
    if (gpu.nonblocking_stream == NULL) {
        RETURN_ON_ERROR(cudaStreamCreateWithFlags(&gpu.nonblocking_stream, cudaStreamNonBlocking));
    }
    *stream = gpu.nonblocking_stream;
    return 0;
}

int device_wait(void) {
    cudaError_t waited = cudaDeviceSynchronize();
    cudaError_t earlier = cudaGetLastError();
    return (int)(waited != cudaSuccess ? waited : earlier);
}

int device_measure_tick(double *tick_ns) {
    enum { WINDOW_NS = 100000 };
    RETURN_ON_ERROR(wm_launch_clock_probe(gpu.flags, WINDOW_NS));
    RETURN_ON_ERROR(device_wait());
    *tick_ns = (double)gpu.flags->tick;
    return 0;
}

int device_settle_clock(double *megahertz) {
    enum { WINDOW_NS = 2000000, STEADY_WINDOWS = 3, MAX_WINDOWS = 250 };
    *megahertz = 0;
    for (int window = 0, steady = 0; steady < STEADY_WINDOWS && window < MAX_WINDOWS; window++) {
        RETURN_ON_ERROR(wm_launch_clock_probe(gpu.flags, WINDOW_NS));
        RETURN_ON_ERROR(device_wait());
        double now = 1e3 * (double)gpu.flags->cycles / (double)gpu.flags->nanoseconds;
        steady = fabs(now - *megahertz) < 0.005 * now ? steady + 1 : 0;
        *megahertz = now;
    }
    return 0;
}
