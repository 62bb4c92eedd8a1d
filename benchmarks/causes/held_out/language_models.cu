/* Held-out pairs from the layers of language models. */
#include "../common.cuh"

namespace held_out {

constexpr int WIDTH = 512;
constexpr int PER_LANE = WIDTH / 32;
constexpr int VOCABULARY = 1 << 15;

__global__ void embed_slices(const float *table, const int *tokens, float *y) {
    int position = thread_index() / 32, first = threadIdx.x % 32 * PER_LANE;
    int token = min(max(tokens[position], 0), VOCABULARY - 1);
    for (int i = first; i < first + PER_LANE; i++) {
        y[position * WIDTH + i] = table[token * WIDTH + i];
    }
}

__global__ void embed_interleaved(const float *table, const int *tokens, float *y) {
    int position = thread_index() / 32, token = tokens[position];
    for (int i = threadIdx.x % 32; i < WIDTH; i += 32) {
        y[position * WIDTH + i] = table[token * WIDTH + i];
    }
}

/* Copies each token's row of a table, with a warp per token. */
struct embedding_lookup : wm::point {
    static constexpr int TOKENS = 1 << 15;
    wm::buffer<float> table = uniform_input<float>("table", VOCABULARY *WIDTH, -1, 1);
    wm::buffer<int> tokens = uniform_input<int>("tokens", TOKENS, 0, VOCABULARY - 1);
    wm::buffer<float> y = make_output<float>("y", TOKENS *WIDTH);
    embedding_lookup() {
        reference_variant("interleaved");
    }
    void run(decltype(embed_slices) kernel) {
        kernel<<<TOKENS / WARPS, THREADS, 0, stream()>>>(table.data(), tokens.data(), y.data());
    }
};

auto embedding_lookup_suite =
    wm::suite<embedding_lookup>("embedding_lookup")
        .variant("slices", [](auto &p) { p.run(embed_slices); })
        .variant("interleaved", [](auto &p) { p.run(embed_interleaved); });

constexpr int PADDED_LENGTH = 128;

__global__ void pool_masked(const float *x, const int *lengths, float *y) {
    const float *column = x + blockIdx.x * PADDED_LENGTH * THREADS + threadIdx.x;
    int length = lengths[blockIdx.x];
    float sum = 0;
#pragma unroll 8
    for (int token = 0; token < PADDED_LENGTH; token++) {
        float mask = token < length ? 1.0f : 0.0f;
        sum += mask * column[token * THREADS];
    }
    y[thread_index()] = sum * (1.0 / length);
}

__global__ void pool_prefix(const float *x, const int *lengths, float *y) {
    const float *column = x + blockIdx.x * PADDED_LENGTH * THREADS + threadIdx.x;
    int length = lengths[blockIdx.x];
    float sum = 0;
#pragma unroll 8
    for (int token = 0; token < length; token++) {
        sum += column[token * THREADS];
    }
    y[thread_index()] = sum / length;
}

/* The mean token of each sentence in a padded batch, with a thread per feature. */
struct sentence_pooling : wm::point {
    static constexpr int SENTENCES = 2048;
    wm::buffer<float> x = uniform_input<float>("x", SENTENCES *PADDED_LENGTH *THREADS, 0, 1);
    wm::buffer<int> lengths = uniform_input<int>("lengths", SENTENCES, 24, 40);
    wm::buffer<float> y = make_output<float>("y", SENTENCES *THREADS);
    sentence_pooling() {
        reference_variant("prefix");
    }
    void run(decltype(pool_masked) kernel) {
        kernel<<<SENTENCES, THREADS, 0, stream()>>>(x.data(), lengths.data(), y.data());
    }
};

auto sentence_pooling_suite = wm::suite<sentence_pooling>("sentence_pooling")
                                  .variant("masked", [](auto &p) { p.run(pool_masked); })
                                  .variant("prefix", [](auto &p) { p.run(pool_prefix); });

/* An operation on each row of a matrix of activations. */
struct row_operation : wm::point {
    static constexpr int ROWS = 1 << 14;
    wm::buffer<float> x = uniform_input<float>("x", ROWS *WIDTH, -2, 2);
    wm::buffer<float> y = make_output<float>("y", ROWS *WIDTH).tolerance(1e-4, 1e-5);
    explicit row_operation(const char *reference) {
        reference_variant(reference);
    }
    void run(void (*kernel)(const float *, float *), int lanes = 32, int threads = THREADS) {
        kernel<<<ROWS * lanes / threads, threads, 0, stream()>>>(x.data(), y.data());
    }
};

/* LANES threads share a row. */
template <int LANES>
__global__ void normalize_layer(const float *x, float *y) {
    int start = thread_index() / LANES * WIDTH, lane = threadIdx.x % LANES;
    float sum = 0, squares = 0;
    for (int i = lane; i < WIDTH; i += LANES) {
        float value = x[start + i];
        sum += value;
        squares += value * value;
    }
    float mean = warp_sum<LANES>(sum) / WIDTH;
    float scale = rsqrtf(warp_sum<LANES>(squares) / WIDTH - mean * mean + 1e-5f);
    for (int i = lane; i < WIDTH; i += LANES) {
        y[start + i] = (x[start + i] - mean) * scale;
    }
}

/* Gives each row a mean of 0 and a variance of 1. */
struct layer_norm : row_operation {
    layer_norm() : row_operation("warp_per_token") {
    }
};

auto layer_norm_suite =
    wm::suite<layer_norm>("layer_norm")
        .variant("thread_per_token", [](auto &p) { p.run(normalize_layer<1>, 1); })
        .variant("warp_per_token", [](auto &p) { p.run(normalize_layer<32>); });

/* With STABLE, the row's maximum is subtracted first. */
template <bool STABLE>
__global__ void softmax_rows(const float *x, float *y) {
    int start = thread_index() / 32 * WIDTH + threadIdx.x % 32;
    float values[PER_LANE], largest = -INFINITY, sum = 0;
    for (int i = 0; i < PER_LANE; i++) {
        values[i] = x[start + 32 * i];
        largest = fmaxf(largest, values[i]);
    }
    for (int distance = 16; STABLE && distance > 0; distance /= 2) {
        largest = fmaxf(largest, __shfl_xor_sync(ALL_LANES, largest, distance));
    }
    for (float &value : values) {
        value = __expf(STABLE ? value - largest : value);
        sum += value;
    }
    float scale = 1 / warp_sum(sum);
    for (int i = 0; i < PER_LANE; i++) {
        y[start + 32 * i] = values[i] * scale;
    }
}

/* Turns each row of small scores into probabilities. */
struct row_softmax : row_operation {
    row_softmax() : row_operation("shifted") {
    }
};

auto row_softmax_suite = wm::suite<row_softmax>("row_softmax")
                             .variant("shifted", [](auto &p) { p.run(softmax_rows<true>); })
                             .variant("direct", [](auto &p) { p.run(softmax_rows<false>); });

__global__ void normalize_root_mean_square(const float *x, float *y) {
    int start = thread_index() / 32 * WIDTH + threadIdx.x % 32;
    float values[PER_LANE], squares = 0;
    for (int i = 0; i < PER_LANE; i++) {
        values[i] = x[start + 32 * i];
        squares += values[i] * values[i];
    }
    float scale = rsqrtf(warp_sum(squares) / WIDTH + 1e-5f);
    for (int i = 0; i < PER_LANE; i++) {
        y[start + 32 * i] = values[i] * scale;
    }
}

/* Divides each row by its root mean square, with four or eight rows per block. */
struct rms_norm : row_operation {
    rms_norm() : row_operation("eight_rows") {
    }
};

auto rms_norm_suite =
    wm::suite<rms_norm>("rms_norm")
        .variant("four_rows", [](auto &p) { p.run(normalize_root_mean_square, 32, 128); })
        .variant("eight_rows", [](auto &p) { p.run(normalize_root_mean_square); });

} // namespace held_out
