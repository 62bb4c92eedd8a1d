/* Element-wise kernels, which DRAM bounds when they are written well. */
#include "common.cuh"

constexpr int QUADS = 1 << 22, BLOCKS = QUADS / THREADS;

/* a * x + y, computed in the type of a. */
template <typename Real>
__device__ float4 scale_add(Real a, float4 x, float4 y) {
    return make_float4(a * x.x + y.x, a * x.y + y.y, a * x.z + y.z, a * x.w + y.w);
}

__device__ inline float4 relu(float4 x) {
    return make_float4(fmaxf(x.x, 0), fmaxf(x.y, 0), fmaxf(x.z, 0), fmaxf(x.w, 0));
}

using binary_kernel = void(const float4 *, const float4 *, float4 *);

/* z is a function of x and y, element by element. */
struct two_vectors : wm::point {
    wm::buffer<float> x = uniform_input<float>("x", 4 * QUADS, -1, 1);
    wm::buffer<float> y = uniform_input<float>("y", 4 * QUADS, -1, 1);
    wm::buffer<float> z = make_output<float>("z", 4 * QUADS);
    two_vectors() {
        reference_variant("plain");
    }
    void launch(binary_kernel *kernel, int blocks = BLOCKS) {
        kernel<<<blocks, THREADS, 0, stream()>>>(as_float4(x), as_float4(y), as_float4(z));
    }
};

/* One thread per four elements. */
template <typename Real>
__global__ void axpy(const float4 *x, const float4 *y, float4 *z) {
    int i = thread_index();
    z[i] = scale_add(Real(0.3), x[i], y[i]);
}

/* The same code under another name. */
__global__ void axpy_renamed(const float4 *x, const float4 *y, float4 *z) {
    int i = thread_index();
    z[i] = scale_add(0.3f, x[i], y[i]);
}

/* Each thread loads four parts of both vectors before it stores any. */
__global__ void axpy_unrolled(const float4 *__restrict__ x, const float4 *__restrict__ y,
                              float4 *z) {
    int first = blockIdx.x * 4 * THREADS + threadIdx.x;
    float4 from_x[4], from_y[4];
    for (int k = 0; k < 4; k++) {
        from_x[k] = x[first + k * THREADS];
        from_y[k] = y[first + k * THREADS];
    }
    __syncwarp(); /* keeps the compiler from moving loads after stores */
    for (int k = 0; k < 4; k++) {
        z[first + k * THREADS] = scale_add(0.3f, from_x[k], from_y[k]);
    }
}

/* A grid-stride loop, for any number of blocks. */
__global__ void axpy_strided(const float4 *x, const float4 *y, float4 *z) {
    for (int i = thread_index(); i < QUADS; i += gridDim.x * blockDim.x) {
        z[i] = scale_add(0.3f, x[i], y[i]);
    }
}

/* Two copies of one kernel. */
auto axpy_copy_suite = wm::suite<two_vectors>("axpy_copy")
                           .variant("renamed", [](auto &p) { p.launch(axpy_renamed); })
                           .variant("plain", [](auto &p) { p.launch(axpy<float>); });

/* With the factor as a double and as a float. */
auto axpy_factor_suite = wm::suite<two_vectors>("axpy_factor")
                             .variant("precise", [](auto &p) { p.launch(axpy<double>); })
                             .variant("plain", [](auto &p) { p.launch(axpy<float>); });

/* With 16 and with 4 elements per thread. */
auto axpy_unroll_suite =
    wm::suite<two_vectors>("axpy_unroll")
        .variant("unrolled", [](auto &p) { p.launch(axpy_unrolled, BLOCKS / 4); })
        .variant("plain", [](auto &p) { p.launch(axpy<float>); });

/* With a number of blocks that suited a smaller GPU, and with one that follows from the size. */
auto axpy_stride_suite = wm::suite<two_vectors>("axpy_stride")
                             .variant("fixed_blocks", [](auto &p) { p.launch(axpy_strided, 40); })
                             .variant("plain", [](auto &p) { p.launch(axpy_strided); });

/* The activation alone. */
__global__ void activate(const float4 *in, float4 *out) {
    int i = thread_index();
    out[i] = relu(in[i]);
}

/* The skip connection alone. */
__global__ void add_skip(const float4 *x, const float4 *y, float4 *z) {
    int i = thread_index();
    z[i] = scale_add(1.0f, x[i], y[i]);
}

/* relu(relu(x) + y) in one pass. */
__global__ void residual_fused(const float4 *x, const float4 *y, float4 *z) {
    int i = thread_index();
    z[i] = relu(scale_add(1.0f, relu(x[i]), y[i]));
}

/* The end of a residual block of a neural network. */
struct residual : two_vectors {
    void in_three_passes(float4 *temporary) {
        activate<<<BLOCKS, THREADS, 0, stream()>>>(as_float4(x), temporary);
        add_skip<<<BLOCKS, THREADS, 0, stream()>>>(temporary, as_float4(y), temporary);
        activate<<<BLOCKS, THREADS, 0, stream()>>>(temporary, as_float4(z));
    }
    void with_own_temporary() {
        float4 *temporary = nullptr;
        cuda(cudaMalloc(&temporary, z.bytes()));
        in_three_passes(temporary);
        cuda(cudaFree(temporary));
    }
};

/* One kernel per operator, working in the output, and one kernel for all. */
auto residual_suite = wm::suite<residual>("residual")
                          .variant("operators", [](auto &p) { p.in_three_passes(as_float4(p.z)); })
                          .variant("plain", [](auto &p) { p.launch(residual_fused); });

/* The same, where the operators work in a tensor that each call creates. */
auto residual_eager_suite = wm::suite<residual>("residual_eager")
                                .metric(WM_METRIC_WALL)
                                .variant("operators", [](auto &p) { p.with_own_temporary(); })
                                .variant("plain", [](auto &p) { p.launch(residual_fused); });
