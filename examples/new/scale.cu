#include <warpmark/warpmark.hpp>

__global__ void scale_each(const float *x, float *y, size_t n) {
    size_t step = size_t{gridDim.x} * blockDim.x;
    for (size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step) {
        y[i] = 2 * x[i];
    }
}

struct scale : wm::point {
    size_t n = axis("n");
    wm::buffer<float> x = uniform_input<float>("x", n, -1, 1), y = make_output<float>("y", n);

    scale() {
        work(n, 8 * n, n); /* items, bytes, flops */
    }

    void reference() {
        for (size_t i = 0; i < n; i++) {
            y[i] = 2 * x[i];
        }
    }
};

static void thread_each(scale &p) {
    scale_each<<<p.n / 256 + 1, 256, 0, p.stream()>>>(p.x.data(), p.y.data(), p.n);
}

/* `bench tune` searches for the fastest values of its two parameters. */
static void strided(scale &p) {
    int blocks = wm::parameter(p, "blocks");
    int threads = wm::parameter(p, "threads");
    scale_each<<<blocks, threads, 0, p.stream()>>>(p.x.data(), p.y.data(), p.n);
}

static auto scale_suite = wm::suite<scale>("scale")
                              .axis("n", "2^10:2^22:x4")
                              .variant("thread_each", thread_each)
                              .variant("strided", strided)
                              .parameter("blocks", "64:8192:x2", "1024")
                              .parameter("threads", "64:1024:x2", "256")
                              .host_variant("host", [](scale &p) { p.reference(); });
