/* Sums and histograms. */
#include "common.cuh"

/* Each warp adds its part to the total. */
__global__ void dot_by_warp(const float4 *x, const float4 *y, float *total) {
    int i = thread_index();
    float sum = warp_sum(dot(x[i], y[i]));
    if (threadIdx.x % 32 == 0) {
        atomicAdd(total, sum);
    }
}

/* Each block adds its part to the total. */
__global__ void dot_by_block(const float4 *x, const float4 *y, float *total) {
    int i = thread_index();
    float sum = block_sum(dot(x[i], y[i]));
    if (threadIdx.x == 0) {
        atomicAdd(total, sum);
    }
}

/* The dot product of two vectors. */
struct dot_product : wm::point {
    static constexpr int COUNT = 1 << 23, BLOCKS = COUNT / 4 / THREADS;
    wm::buffer<float> x = uniform_input<float>("x", COUNT, -1, 1);
    wm::buffer<float> y = uniform_input<float>("y", COUNT, -1, 1);
    wm::buffer<float> total = make_output<float>("total", 1).in_place().tolerance(1e-4, 0.5);
    dot_product() {
        reference_variant("per_block");
    }
    void launch(void (*kernel)(const float4 *, const float4 *, float *), int shared_bytes) {
        kernel<<<BLOCKS, THREADS, shared_bytes, stream()>>>(as_float4(x), as_float4(y),
                                                            total.data());
    }
};

/* per_warp also reserves shared memory that it does not use. */
auto dot_product_suite = wm::suite<dot_product>("dot_product")
                             .variant("per_warp", [](auto &p) { p.launch(dot_by_warp, 32 * 1024); })
                             .variant("per_block", [](auto &p) { p.launch(dot_by_block, 0); });

/* Scales x to unit length, in a grid-stride loop. */
__global__ void divide_by_length(const float4 *x, const float *squares, float4 *y, int quads) {
    float scale = rsqrtf(*squares);
    for (int i = thread_index(); i < quads; i += gridDim.x * blockDim.x) {
        float4 value = x[i];
        y[i] = make_float4(scale * value.x, scale * value.y, scale * value.z, scale * value.w);
    }
}

/* Sums the squares of a vector, then divides it by its length. */
struct unit_vector : wm::point {
    static constexpr int COUNT = 1 << 23, BLOCKS = COUNT / 4 / THREADS;
    wm::buffer<float> x = uniform_input<float>("x", COUNT, -1, 1);
    wm::buffer<float> y = make_output<float>("y", COUNT).tolerance(1e-3, 1e-7);
    wm::buffer<float> squares = make_output<float>("squares", 1).in_place().tolerance(1e-4, 0);
    unit_vector() {
        reference_variant("revised");
    }
    void launch(void (*sum)(const float4 *, const float4 *, float *), int scaling_blocks) {
        sum<<<BLOCKS, THREADS, 0, stream()>>>(as_float4(x), as_float4(x), squares.data());
        divide_by_length<<<scaling_blocks, THREADS, 0, stream()>>>(as_float4(x), squares.data(),
                                                                   as_float4(y), COUNT / 4);
    }
};

auto unit_vector_suite =
    wm::suite<unit_vector>("unit_vector")
        .variant("first_draft", [](auto &p) { p.launch(dot_by_warp, 16); })
        .variant("revised", [](auto &p) { p.launch(dot_by_block, unit_vector::BLOCKS); });

constexpr int CLASSES = 16, PER_THREAD = 16, PER_BLOCK = PER_THREAD * THREADS;

/* All threads of a block add to one table. */
__global__ void total_in_one_table(const int *labels, const float *weights, float *totals) {
    __shared__ float table[CLASSES];
    if (threadIdx.x < CLASSES) {
        table[threadIdx.x] = 0;
    }
    __syncthreads();
    for (int step = 0; step < PER_THREAD; step++) {
        int i = blockIdx.x * PER_BLOCK + step * THREADS + threadIdx.x;
        int label = labels[i];
        float weight = weights[i];
        atomicAdd(&table[label], weight);
    }
    __syncthreads();
    if (threadIdx.x < CLASSES) {
        totals[blockIdx.x * CLASSES + threadIdx.x] = table[threadIdx.x];
    }
}

/* Each thread adds to a table of its own, and the warps then sum the tables. */
__global__ void total_in_own_tables(const int *labels, const float *weights, float *totals) {
    __shared__ float tables[CLASSES][THREADS];
    for (int label = 0; label < CLASSES; label++) {
        tables[label][threadIdx.x] = 0;
    }
    for (int step = 0; step < PER_THREAD; step++) {
        int i = blockIdx.x * PER_BLOCK + step * THREADS + threadIdx.x;
        tables[labels[i]][threadIdx.x] += weights[i];
    }
    __syncthreads();
    for (int label = threadIdx.x / 32; label < CLASSES; label += WARPS) {
        float sum = 0;
        for (int owner = 0; owner < THREADS; owner += 32) {
            sum += tables[label][owner + threadIdx.x % 32];
        }
        sum = warp_sum(sum);
        if (threadIdx.x % 32 == 0) {
            totals[blockIdx.x * CLASSES + label] = sum;
        }
    }
}

/* The total weight of each class, in each batch of samples. */
struct class_weights : wm::point {
    static constexpr int COUNT = 1 << 22, BLOCKS = COUNT / PER_BLOCK;
    wm::buffer<int> labels = uniform_input<int>("labels", COUNT, 0, CLASSES - 1);
    wm::buffer<float> weights = uniform_input<float>("weights", COUNT, 0, 1);
    wm::buffer<float> totals = make_output<float>("totals", BLOCKS *CLASSES).tolerance(1e-4, 1e-3);
    class_weights() {
        reference_variant("table_per_thread");
    }
    void launch(void (*kernel)(const int *, const float *, float *)) {
        kernel<<<BLOCKS, THREADS, 0, stream()>>>(labels.data(), weights.data(), totals.data());
    }
};

auto class_weights_suite =
    wm::suite<class_weights>("class_weights")
        .variant("table_per_block", [](auto &p) { p.launch(total_in_one_table); })
        .variant("table_per_thread", [](auto &p) { p.launch(total_in_own_tables); });

constexpr int BINS = 32, COUNTING_THREADS = 128, STRIP = 4096;

/* One warp per strip. Each thread has its own counters, which are adjacent or interleaved. */
template <bool INTERLEAVED>
__global__ void count_levels(const uint4 *pixels, int *histograms) {
    constexpr int BIN_STEP = INTERLEAVED ? COUNTING_THREADS : 1,
                  THREAD_STEP = INTERLEAVED ? 1 : BINS;
    __shared__ int counters[BINS * COUNTING_THREADS];
    int strip = thread_index() / 32, lane = threadIdx.x % 32;
    for (int i = 0; i < BINS; i++) {
        counters[i * COUNTING_THREADS + threadIdx.x] = 0;
    }
    __syncthreads();
    for (int i = 0; i < STRIP / 16; i += 32) {
        uint4 loaded = pixels[strip * (STRIP / 16) + i + lane];
        unsigned words[] = {loaded.x, loaded.y, loaded.z, loaded.w};
#pragma unroll
        for (int k = 0; k < 16; k++) {
            int bin = (words[k / 4] >> (k % 4 * 8 + 3)) % BINS;
            counters[bin * BIN_STEP + threadIdx.x * THREAD_STEP]++;
        }
    }
    __syncthreads();
    int sum = 0;
    for (int i = 0; i < 32; i++) {
        int owner = threadIdx.x - lane + (lane + i) % 32;
        sum += counters[lane * BIN_STEP + owner * THREAD_STEP];
    }
    histograms[strip * BINS + lane] = sum;
}

/* A histogram of each strip of a dark image, whose pixels fall in the lowest few bins. */
struct strip_histograms : wm::point {
    static constexpr int STRIPS = 8192;
    wm::buffer<uint8_t> pixels = uniform_input<uint8_t>("pixels", STRIPS *STRIP, 0, 39);
    wm::buffer<int> histograms = make_output<int>("histograms", STRIPS *BINS);
    strip_histograms() {
        reference_variant("bin_major");
    }
    void launch(void (*kernel)(const uint4 *, int *)) {
        kernel<<<STRIPS * 32 / COUNTING_THREADS, COUNTING_THREADS, 0, stream()>>>(
            (const uint4 *)pixels.data(), histograms.data());
    }
};

auto strip_histograms_suite =
    wm::suite<strip_histograms>("strip_histograms")
        .variant("thread_major", [](auto &p) { p.launch(count_levels<false>); })
        .variant("bin_major", [](auto &p) { p.launch(count_levels<true>); });
