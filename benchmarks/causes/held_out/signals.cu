/* Held-out pairs on short series of samples. */
#include "../common.cuh"

namespace held_out {

constexpr int SERIES_LENGTH = 32;
constexpr int SERIES_PER_BLOCK = 128;

/* Copies the block's series into rows of `tile` that are `pitch` apart. */
__device__ inline void load_series(const float *__restrict__ x, float *tile, int pitch) {
    const float *start = x + blockIdx.x * SERIES_PER_BLOCK * SERIES_LENGTH;
#pragma unroll
    for (int step = 0; step < SERIES_LENGTH; step++) {
        unsigned i = step * SERIES_PER_BLOCK + threadIdx.x;
        tile[i / SERIES_LENGTH * pitch + i % SERIES_LENGTH] = start[i];
    }
    __syncthreads();
}

__global__ void scan_series(const float *x, float *y, int pitch) {
    extern __shared__ float tile[];
    load_series(x, tile, pitch);
    float *series = tile + threadIdx.x * pitch, sum = 0;
    for (int i = 0; i < SERIES_LENGTH; i++) {
        sum += series[i];
        series[i] = sum;
    }
    __syncthreads();
    float *start = y + blockIdx.x * SERIES_PER_BLOCK * SERIES_LENGTH;
    for (int step = 0; step < SERIES_LENGTH; step++) {
        unsigned i = step * SERIES_PER_BLOCK + threadIdx.x;
        start[i] = tile[i / SERIES_LENGTH * pitch + i % SERIES_LENGTH];
    }
}

/* The running sums of many short series, with a thread per series. */
struct segmented_scan : wm::point {
    static constexpr int SERIES = 1 << 19;
    wm::buffer<float> x = uniform_input<float>("x", SERIES *SERIES_LENGTH, 0, 1);
    wm::buffer<float> y = make_output<float>("y", SERIES *SERIES_LENGTH);
    segmented_scan() {
        reference_variant("dense_rows");
    }
    void run(int pitch) {
        size_t bytes = SERIES_PER_BLOCK * pitch * sizeof(float);
        scan_series<<<SERIES / SERIES_PER_BLOCK, SERIES_PER_BLOCK, bytes, stream()>>>(
            x.data(), y.data(), pitch);
    }
};

auto segmented_scan_suite = wm::suite<segmented_scan>("segmented_scan")
                                .variant("dense_rows", [](auto &p) { p.run(SERIES_LENGTH); })
                                .variant("spaced_rows", [](auto &p) { p.run(SERIES_LENGTH + 1); });

constexpr int COEFFICIENTS = 13;

__device__ inline float cosine_basis(int k, int band) {
    return cospif(k * (band + 0.5f) / SERIES_LENGTH);
}

__global__ void transform_directly(const float *x, float *y, int bands) {
    extern __shared__ float tile[]; // NOLINT(readability-redundant-declaration)
    load_series(x, tile, bands);
    for (int k = 0; k < COEFFICIENTS; k++) {
        float sum = 0;
        for (int band = 0; band < bands; band++) {
            float energy = tile[threadIdx.x * bands + band];
            sum += energy * cosine_basis(k, band);
        }
        y[k * gridDim.x * blockDim.x + thread_index()] = sum;
    }
}

__global__ void transform_by_table(const float *x, float *y, int bands) {
    extern __shared__ float tile[]; // NOLINT(readability-redundant-declaration)
    __shared__ float basis[COEFFICIENTS * SERIES_LENGTH];
    for (int i = threadIdx.x; i < COEFFICIENTS * SERIES_LENGTH; i += SERIES_PER_BLOCK) {
        basis[i] = cosine_basis(i / SERIES_LENGTH, i % SERIES_LENGTH);
    }
    load_series(x, tile, bands + 1);
    for (int k = 0; k < COEFFICIENTS; k++) {
        float sum = 0;
        for (int band = 0; band < bands; band++) {
            sum += tile[threadIdx.x * (bands + 1) + band] * basis[k * SERIES_LENGTH + band];
        }
        y[k * gridDim.x * blockDim.x + thread_index()] = sum;
    }
}

/* The first cosine coefficients of the band energies of each frame of speech. */
struct cepstrum : wm::point {
    static constexpr int FRAMES = 1 << 18;
    wm::buffer<float> x = uniform_input<float>("x", FRAMES *SERIES_LENGTH, -1, 1);
    wm::buffer<float> y = make_output<float>("y", FRAMES *COEFFICIENTS).tolerance(1e-4, 1e-4);
    cepstrum() {
        reference_variant("direct");
    }
    void run(decltype(transform_directly) kernel) {
        size_t bytes = SERIES_PER_BLOCK * (SERIES_LENGTH + 1) * sizeof(float);
        kernel<<<FRAMES / SERIES_PER_BLOCK, SERIES_PER_BLOCK, bytes, stream()>>>(x.data(), y.data(),
                                                                                 SERIES_LENGTH);
    }
};

auto cepstrum_suite = wm::suite<cepstrum>("cepstrum")
                          .variant("direct", [](auto &p) { p.run(transform_directly); })
                          .variant("tabulated", [](auto &p) { p.run(transform_by_table); });

__global__ void density_by_exp(const float *samples, const float *points, float *density) {
    __shared__ float staged[THREADS];
    staged[threadIdx.x] = samples[threadIdx.x];
    __syncthreads();
    float point = points[thread_index()], sum = 0;
    for (float sample : staged) {
        float distance = point - sample;
        sum += exp(-0.5 * distance * distance);
    }
    density[thread_index()] = sum / THREADS;
}

__global__ void density_by_expf(const float *samples, const float *points, float *density) {
    __shared__ float staged[THREADS];
    staged[threadIdx.x] = samples[threadIdx.x];
    __syncthreads();
    float point = points[thread_index()], sum = 0;
    for (float sample : staged) {
        float distance = point - sample;
        sum += expf(-0.5f * distance * distance);
    }
    density[thread_index()] = sum / THREADS;
}

/* An unnormalized Gaussian estimate of the density of some samples, at many points. */
struct density_estimate : wm::point {
    static constexpr int POINTS = 1 << 19;
    wm::buffer<float> samples = uniform_input<float>("samples", THREADS, -3, 3);
    wm::buffer<float> points = uniform_input<float>("points", POINTS, -4, 4);
    wm::buffer<float> density = make_output<float>("density", POINTS).tolerance(1e-4, 1e-6);
    density_estimate() {
        reference_variant("exp");
    }
    void run(decltype(density_by_exp) kernel) {
        kernel<<<POINTS / THREADS, THREADS, 0, stream()>>>(samples.data(), points.data(),
                                                           density.data());
    }
};

auto density_estimate_suite = wm::suite<density_estimate>("density_estimate")
                                  .variant("exp", [](auto &p) { p.run(density_by_exp); })
                                  .variant("expf", [](auto &p) { p.run(density_by_expf); });

template <typename Index>
__global__ void fade(const float4 *from, const float4 *to, float4 *mixed, Index count) {
    Index i = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < count) {
        float4 a = from[i], b = to[i];
        float share = static_cast<float>(i) / static_cast<float>(count);
        mixed[i] = {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y), a.z + share * (b.z - a.z),
                    a.w + share * (b.w - a.w)};
    }
}

/* Fades from one four-channel recording to another. */
struct crossfade : wm::point {
    static constexpr int FRAMES = 1 << 22;
    wm::buffer<float> from = uniform_input<float>("from", 4 * FRAMES, -1, 1);
    wm::buffer<float> to = uniform_input<float>("to", 4 * FRAMES, -1, 1);
    wm::buffer<float> mixed = make_output<float>("mixed", 4 * FRAMES);
    crossfade() {
        reference_variant("narrow_index");
    }
    template <typename Index>
    void run(Index count) {
        fade<<<FRAMES / THREADS, THREADS, 0, stream()>>>(as_float4(from), as_float4(to),
                                                         as_float4(mixed), count);
    }
};

auto crossfade_suite =
    wm::suite<crossfade>("crossfade")
        .variant("wide_index", [](auto &p) { p.run(size_t{crossfade::FRAMES}); })
        .variant("narrow_index", [](auto &p) { p.run(unsigned{crossfade::FRAMES}); });

} // namespace held_out
