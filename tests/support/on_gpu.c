#include "on_gpu.h"

#include <stdio.h>

const size_t EDGE_SIZES[14] = {0, 1, 2, 31, 32, 33, 255, 256, 257, 1021, 2047, 2048, 2049, 10007};

static void **blocks;
static size_t block_count;

void require_gpu(void) {
    cmocka_set_skip_filter(getenv("WARPMARK_SKIP_TESTS"));
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess || count == 0) {
        puts("skipped: there is no GPU");
        exit(getenv("WARPMARK_REQUIRE_GPU") != NULL ? EXIT_FAILURE : EXIT_SKIPPED);
    }
}

void *on_device(size_t bytes) {
    void **block = APPEND(blocks, block_count);
    assert_cuda(bytes > 0 ? cudaMalloc(block, bytes) : 0);
    return *block;
}

void *upload(const void *host, size_t bytes) {
    void *device = on_device(host != NULL ? bytes : 0);
    assert_cuda(device != NULL ? cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice) : 0);
    return device;
}

void free_device_memory(void) {
    while (block_count > 0) {
        assert_cuda(cudaFree(blocks[--block_count]));
    }
}

const cudaStream_t *lasting_streams(size_t count) {
    static cudaStream_t streams[4];
    assert_true(count <= LENGTH(streams));
    for (size_t i = 0; i < count; i++) {
        assert_cuda(streams[i] == NULL ? cudaStreamCreate(&streams[i]) : 0);
    }
    return streams;
}

void *download(const void *device, size_t bytes) {
    void *host = for_this_test(allocate(bytes, 1));
    assert_cuda(cudaDeviceSynchronize());
    assert_cuda(bytes > 0 ? cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost) : 0);
    return host;
}

float *random_floats(size_t count, double low, double high) {
    float *values = for_this_test(allocate(count, sizeof *values));
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(low + (high - low) * random_fraction());
    }
    return values;
}

void assert_floats(const char *what, const float *values, const float *expected, size_t count,
                   double relative, double absolute) {
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        double wanted = expected[i];
        bool near = isfinite(wanted) && fabs(value - wanted) <= relative * fabs(wanted) + absolute;
        if (!near && value != wanted && !(isnan(value) && isnan(wanted))) {
            fail_msg("%s[%zu] of %zu is %.9g, expected %.9g", what, i, count, value, wanted);
        }
    }
}
