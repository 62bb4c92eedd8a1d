/* One kernel, for this suite and for scale.py, which compiles the same file with NVRTC. */
extern "C" __global__ void twice(const float4 *x, float4 *y) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 value = x[i];
    y[i] = {2 * value.x, 2 * value.y, 2 * value.z, 2 * value.w};
}

#ifndef __CUDACC_RTC__
#include <memory>
#include <warpmark/warpmark.hpp>

using device_memory = std::unique_ptr<void, decltype(&cudaFree)>;

struct scale : wm::point {
    device_memory pad(size_t bytes) {
        void *memory = nullptr;
        cuda(cudaMalloc(&memory, bytes));
        return {memory, cudaFree};
    }
    size_t n = axis("n");
    /* A short kernel's time depends on where its buffers are, which these move. */
    size_t placement = axis("placement");
    device_memory small_padding = pad(placement << 12);
    device_memory large_padding = pad(placement << 21);
    wm::buffer<float> x = uniform_input<float>("x", n, 0, 1);
    wm::buffer<float> y = make_output<float>("y", n);
    void reference() {
        for (size_t i = 0; i < n; i++) {
            y[i] = 2 * x[i];
        }
    }
    void run() {
        twice<<<n / 1024, 256, 0, stream()>>>(reinterpret_cast<float4 *>(x.data()),
                                              reinterpret_cast<float4 *>(y.data()));
    }
};

static auto suite = wm::suite<scale>("scale")
                        .axis("n", "2^10:2^26:x16")
                        .axis("placement", "1:8")
                        .variant("twice", [](scale &p) { p.run(); });
#endif
