/* Held-out pairs from image processing. */
#include "../common.cuh"

#include <cuda_fp16.h>
#include <mma.h>

namespace held_out {

constexpr int SIDE = 4096;

/* The edges wrap around. */
__device__ inline float pixel_at(const float *image, int row, int column) {
    return image[(row & (SIDE - 1)) * SIDE + (column & (SIDE - 1))];
}

template <bool X_IS_ROW>
__global__ void sobel(const float *image, float *edges) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int row = X_IS_ROW ? x : y, column = X_IS_ROW ? y : x;
    float across = 0, down = 0;
    for (int i = -1; i <= 1; i++) {
        for (int j = -1; j <= 1; j++) {
            if (i != 0 || j != 0) {
                float value = pixel_at(image, row + i, column + j);
                across += j * (2 - i * i) * value;
                down += i * (2 - j * j) * value;
            }
        }
    }
    edges[row * SIDE + column] = fabsf(across) + fabsf(down);
}

/* The strength of the gradient at each pixel. */
struct sobel_edges : wm::point {
    wm::buffer<float> image = uniform_input<float>("image", SIDE *SIDE, 0, 1);
    wm::buffer<float> edges = make_output<float>("edges", SIDE *SIDE);
    sobel_edges() {
        reference_variant("x_is_column");
    }
    void run(void (*kernel)(const float *, float *)) {
        kernel<<<dim3(SIDE / 32, SIDE / 8), dim3(32, 8), 0, stream()>>>(image.data(), edges.data());
    }
};

auto sobel_edges_suite = wm::suite<sobel_edges>("sobel_edges")
                             .variant("x_is_row", [](auto &p) { p.run(sobel<true>); })
                             .variant("x_is_column", [](auto &p) { p.run(sobel<false>); });

constexpr int KNOTS = 16;

struct curve {
    float knots[KNOTS];
};

__device__ inline float interpolate(const float *knots, float value) {
    float position = value * (KNOTS - 1);
    int left = min(static_cast<int>(position), KNOTS - 2);
    float low = knots[left], high = knots[left + 1];
    return low + (position - left) * (high - low);
}

__global__ void map_by_argument(curve tones, float gain, const float *image, float *mapped) {
    for (float &knot : tones.knots) {
        knot *= gain;
    }
    mapped[thread_index()] = interpolate(tones.knots, image[thread_index()]);
}

__global__ void map_by_block_table(curve tones, float gain, const float *image, float *mapped) {
    __shared__ float knots[KNOTS];
    float value = image[thread_index()];
    if (threadIdx.x == 0) {
        for (int i = 0; i < KNOTS; i++) {
            knots[i] = gain * tones.knots[i];
        }
    }
    __syncthreads();
    mapped[thread_index()] = interpolate(knots, value);
}

/* Maps each pixel through a piecewise linear curve that is scaled by a gain. */
struct tone_mapping : wm::point {
    static constexpr int PIXELS = 1 << 23;
    wm::buffer<float> image = uniform_input<float>("image", PIXELS, 0, 1);
    wm::buffer<float> mapped = make_output<float>("mapped", PIXELS);
    curve tones{};
    tone_mapping() {
        reference_variant("block_table");
        for (int i = 0; i < KNOTS; i++) {
            tones.knots[i] = i / (i + 4.0f);
        }
    }
    void run(decltype(map_by_argument) kernel) {
        kernel<<<PIXELS / THREADS, THREADS, 0, stream()>>>(tones, 1.2f, image.data(),
                                                           mapped.data());
    }
};

auto tone_mapping_suite = wm::suite<tone_mapping>("tone_mapping")
                              .variant("scaled_argument", [](auto &p) { p.run(map_by_argument); })
                              .variant("block_table", [](auto &p) { p.run(map_by_block_table); });

constexpr int LEVELS = 1024;

__global__ void count_directly(const int *pixels, int count, int *bins) {
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) {
        int level = min(max(pixels[i], 0), LEVELS - 1);
        atomicAdd(&bins[level], 1);
    }
}

__global__ void count_by_block(const int *pixels, int count, int *bins) {
    __shared__ int of_block[LEVELS];
    of_block[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < count; i += gridDim.x * blockDim.x) {
        atomicAdd(&of_block[pixels[i]], 1);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], of_block[threadIdx.x]);
}

/* The histogram of a 10-bit image. A block has a thread per level. */
struct exposure_histogram : wm::point {
    static constexpr int PIXELS = 1 << 21;
    wm::buffer<int> pixels = uniform_input<int>("pixels", PIXELS, 0, LEVELS - 1);
    wm::buffer<int> bins = make_output<int>("bins", LEVELS).in_place();
    exposure_histogram() {
        reference_variant("direct");
    }
    void run(decltype(count_directly) kernel) {
        kernel<<<256, LEVELS, 0, stream()>>>(pixels.data(), PIXELS, bins.data());
    }
};

auto exposure_histogram_suite = wm::suite<exposure_histogram>("exposure_histogram")
                                    .variant("direct", [](auto &p) { p.run(count_directly); })
                                    .variant("merged", [](auto &p) { p.run(count_by_block); });

constexpr int CHANNELS = 128;

/* A thread computes one channel of 32 pixels. */
__global__ void mix_by_thread(const __half *x, const __half *weights, float *y) {
    __shared__ __align__(16) float tile[32][CHANNELS];
    int start = blockIdx.x * 32 * CHANNELS + threadIdx.x;
    for (int pixel = 0; pixel < 32; pixel++) {
        tile[pixel][threadIdx.x] = __half2float(x[start + pixel * CHANNELS]);
    }
    __syncthreads();
    float sums[32] = {};
#pragma unroll 4
    for (int k = 0; k < CHANNELS; k++) {
        float weight = __half2float(weights[k * CHANNELS + threadIdx.x]);
        for (int pixel = 0; pixel < 32; pixel++) {
            sums[pixel] += tile[pixel][k] * weight;
        }
    }
    for (int pixel = 0; pixel < 32; pixel++) {
        y[start + pixel * CHANNELS] = sums[pixel];
    }
}

/* A warp computes 64 channels of 32 pixels. */
__global__ void mix_by_warp(const __half *x, const __half *weights, float *y) {
#ifdef __CUDA_ARCH__
    using namespace nvcuda::wmma;
    int warp = thread_index() / 32, start = warp / 2 * 32 * CHANNELS, channel = warp % 2 * 64;
    fragment<accumulator, 16, 16, 16, float> sums[8];
    for (auto &sum : sums) {
        fill_fragment(sum, 0.0f);
    }
    for (int k = 0; k < CHANNELS; k += 16) {
        fragment<matrix_a, 16, 16, 16, __half, row_major> upper, lower;
        load_matrix_sync(upper, x + start + k, CHANNELS);
        load_matrix_sync(lower, x + start + 16 * CHANNELS + k, CHANNELS);
        for (int j = 0; j < 4; j++) {
            fragment<matrix_b, 16, 16, 16, __half, row_major> part;
            load_matrix_sync(part, weights + k * CHANNELS + channel + 16 * j, CHANNELS);
            mma_sync(sums[j], upper, part, sums[j]);
            mma_sync(sums[4 + j], lower, part, sums[4 + j]);
        }
    }
    for (int j = 0; j < 8; j++) {
        float *corner = y + start + j / 4 * 16 * CHANNELS + channel + j % 4 * 16;
        store_matrix_sync(corner, sums[j], CHANNELS, mem_row_major);
    }
#endif
}

/* A 1 by 1 convolution of half-precision pixels, whose channels are adjacent. */
struct pointwise_convolution : wm::point {
    static constexpr int PIXELS = 1 << 16;
    wm::buffer<__half> x = uniform_input<__half>("x", PIXELS *CHANNELS, -1, 1);
    wm::buffer<__half> weights = uniform_input<__half>("weights", CHANNELS *CHANNELS, -1, 1);
    wm::buffer<float> y = make_output<float>("y", PIXELS *CHANNELS).tolerance(1e-3, 1e-3);
    pointwise_convolution() {
        reference_variant("thread_per_channel");
    }
    void run(decltype(mix_by_thread) kernel, int pixels_per_block) {
        kernel<<<PIXELS / pixels_per_block, CHANNELS, 0, stream()>>>(x.data(), weights.data(),
                                                                     y.data());
    }
};

auto pointwise_convolution_suite =
    wm::suite<pointwise_convolution>("pointwise_convolution")
        .variant("thread_per_channel", [](auto &p) { p.run(mix_by_thread, 32); })
        .variant("fragments", [](auto &p) { p.run(mix_by_warp, 64); });

} // namespace held_out
