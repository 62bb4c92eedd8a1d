/* Kernels that reduce each row of a matrix to one number. */
#include "common.cuh"

constexpr int FEATURES = 64;

/* One thread walks along each row. */
__global__ void norm_by_thread(const float *matrix, float *norms) {
    int row = thread_index();
    float sum = 0;
    for (int k = 0; k < FEATURES; k++) {
        float value = matrix[row * FEATURES + k];
        sum += value * value;
    }
    norms[row] = sqrt(sum + 1e-12);
}

/* Eight neighboring threads share each row. */
__global__ void norm_by_group(const float *matrix, float *norms) {
    int row = thread_index() / 8, lane = threadIdx.x % 8;
    float sum = 0;
    for (int k = 0; k < FEATURES; k += 8) {
        float value = matrix[row * FEATURES + k + lane];
        sum += value * value;
    }
    sum = warp_sum<8>(sum);
    if (lane == 0) {
        norms[row] = sqrtf(sum + 1e-12f);
    }
}

/* The Euclidean length of each of many embeddings. */
struct row_norms : wm::point {
    static constexpr int ROWS = 1 << 18;
    wm::buffer<float> matrix = uniform_input<float>("matrix", ROWS *FEATURES, -1, 1);
    wm::buffer<float> norms = make_output<float>("norms", ROWS);
    row_norms() {
        reference_variant("group_per_row");
    }
    void launch(void (*kernel)(const float *, float *), int threads_per_row) {
        kernel<<<ROWS * threads_per_row / THREADS, THREADS, 0, stream()>>>(matrix.data(),
                                                                           norms.data());
    }
};

auto row_norms_suite = wm::suite<row_norms>("row_norms")
                           .variant("thread_per_row", [](auto &p) { p.launch(norm_by_thread, 1); })
                           .variant("group_per_row", [](auto &p) { p.launch(norm_by_group, 8); });

constexpr int OUTPUTS = 16384, INPUTS = 1024, QUADS = INPUTS / 4, BATCH = 8;

/* One warp per row and vector. Neighboring warps share either the row or the vector. */
template <bool ROW_BY_ROW>
__global__ void multiply_batch(const float4 *matrix, const float4 *vectors, float *products) {
    int warp = thread_index() / 32, lane = threadIdx.x % 32;
    int row = ROW_BY_ROW ? warp / BATCH : warp % OUTPUTS;
    int vector = ROW_BY_ROW ? warp % BATCH : warp / OUTPUTS;
    float sum = 0;
    for (int k = 0; k < QUADS; k += 32) {
        float4 weights = matrix[row * QUADS + k + lane];
        sum += dot(weights, vectors[vector * QUADS + k + lane]);
    }
    sum = warp_sum(sum);
    if (lane == 0) {
        products[vector * OUTPUTS + row] = sum;
    }
}

/* A matrix that is larger than L2, times a few vectors. */
struct batched_gemv : wm::point {
    wm::buffer<float> matrix = uniform_input<float>("matrix", OUTPUTS *INPUTS, -1, 1);
    wm::buffer<float> vectors = uniform_input<float>("vectors", BATCH *INPUTS, -1, 1);
    wm::buffer<float> products =
        make_output<float>("products", BATCH *OUTPUTS).tolerance(1e-4, 1e-3);
    batched_gemv() {
        reference_variant("row_by_row");
    }
    void launch(void (*kernel)(const float4 *, const float4 *, float *)) {
        kernel<<<BATCH * OUTPUTS / WARPS, THREADS, 0, stream()>>>(
            as_float4(matrix), as_float4(vectors), products.data());
    }
};

auto batched_gemv_suite =
    wm::suite<batched_gemv>("batched_gemv")
        .variant("vector_by_vector", [](auto &p) { p.launch(multiply_batch<false>); })
        .variant("row_by_row", [](auto &p) { p.launch(multiply_batch<true>); });

/* One warp per row. Quad holds four weights. */
template <typename Quad>
__global__ void multiply_quantized(const Quad *matrix, const float4 *vector, float *products) {
    int row = thread_index() / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int k = 0; k < QUADS; k += 32) {
        Quad weights = matrix[row * QUADS + k + lane];
        sum += dot(make_float4(weights.x, weights.y, weights.z, weights.w), vector[k + lane]);
    }
    sum = warp_sum(sum);
    if (lane == 0) {
        products[row] = sum;
    }
}

/* Narrows each weight to a byte. */
__global__ void pack_weights(const int4 *wide, char4 *narrow) {
    int4 weights = wide[thread_index()];
    narrow[thread_index()] = make_char4(weights.x, weights.y, weights.z, weights.w);
}

/* A linear layer whose weights fit in eight bits. */
struct quantized_layer : wm::point {
    wm::buffer<int> weights = uniform_input<int>("weights", OUTPUTS *INPUTS, -127, 127).constant();
    wm::buffer<float> vector = uniform_input<float>("vector", INPUTS, -1, 1);
    wm::buffer<float> products = make_output<float>("products", OUTPUTS).tolerance(1e-4, 0.1);
    quantized_layer() {
        reference_variant("words");
    }
    const int4 *words() {
        return reinterpret_cast<const int4 *>(weights.data());
    }
    char4 *pack() {
        char4 *packed = scratch<char4>(OUTPUTS * QUADS);
        pack_weights<<<OUTPUTS * QUADS / THREADS, THREADS, 0, stream()>>>(words(), packed);
        cuda(cudaStreamSynchronize(stream()));
        return packed;
    }
    template <typename Quad>
    void launch(const Quad *matrix) {
        multiply_quantized<<<OUTPUTS / WARPS, THREADS, 0, stream()>>>(matrix, as_float4(vector),
                                                                      products.data());
    }
};

auto quantized_layer_suite = wm::suite<quantized_layer>("quantized_layer")
                                 .variant("words", [](auto &p) { p.launch(p.words()); })
                                 .variant(
                                     "bytes", [](auto &p) { return p.pack(); },
                                     [](auto &p, char4 *packed) { p.launch(packed); });
