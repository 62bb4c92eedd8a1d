/* Different ways to divide the same work among blocks. Both variants run the same kernel. */
#include "common.cuh"

/* One thread per column of each band of rows. */
__global__ void sum_columns(const int *matrix, int *sums, int band_rows, int columns) {
    int column = thread_index(), sum = 0;
    const int *band = matrix + blockIdx.y * band_rows * columns;
#pragma unroll 16
    for (int row = 0; row < band_rows; row++) {
        sum += band[row * columns + column];
    }
    atomicAdd(&sums[column], sum);
}

/* The sum of each column, as for the gradient of a bias. */
struct column_sums : wm::point {
    static constexpr int ROWS = 2048, COLUMNS = 4096;
    wm::buffer<int> matrix = uniform_input<int>("matrix", ROWS *COLUMNS, -1000, 1000);
    wm::buffer<int> sums = make_output<int>("sums", COLUMNS).in_place();
    column_sums() {
        reference_variant("whole_columns");
    }
    void launch(int bands) {
        sum_columns<<<dim3(COLUMNS / THREADS, bands), THREADS, 0, stream()>>>(
            matrix.data(), sums.data(), ROWS / bands, COLUMNS);
    }
};

auto column_sums_suite = wm::suite<column_sums>("column_sums")
                             .variant("whole_columns", [](auto &p) { p.launch(1); })
                             .variant("bands", [](auto &p) { p.launch(64); });

struct row_part {
    int row, begin, end;
};

/* One block per part of a row. */
__global__ void sum_parts(const row_part *parts, const int *values, int *sums) {
    row_part part = parts[blockIdx.x];
    int sum = 0;
#pragma unroll 4
    for (int i = part.begin + threadIdx.x; i < part.end; i += THREADS) {
        sum += values[i];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) {
        atomicAdd(&sums[part.row], sum);
    }
}

/* The sum of each row of a ragged array, in which a few rows are much longer than the rest. */
struct ragged_sums : wm::point {
    static constexpr int ROWS = 2048, LONG_ROWS = 16, SHORT = 2048, LONG = 128 * SHORT;
    static constexpr int COUNT = LONG_ROWS * LONG + (ROWS - LONG_ROWS) * SHORT;
    wm::buffer<int> values = uniform_input<int>("values", COUNT, -1000, 1000);
    wm::buffer<row_part> rows = make_input<row_part>("rows", ROWS).constant();
    wm::buffer<row_part> chunks = make_input<row_part>("chunks", COUNT / SHORT).constant();
    wm::buffer<int> sums = make_output<int>("sums", ROWS).in_place();
    ragged_sums() {
        reference_variant("block_per_row");
        for (int row = 0, begin = 0; row < ROWS; row++) {
            int end = begin + (row % 131 == 0 ? LONG : SHORT); /* LONG_ROWS times */
            rows[row] = {row, begin, end};
            for (; begin < end; begin += SHORT) {
                chunks[begin / SHORT] = {row, begin, begin + SHORT};
            }
        }
    }
    static_assert((ROWS - 1) / 131 + 1 == LONG_ROWS);
    void launch(const wm::buffer<row_part> &parts) {
        sum_parts<<<parts.size(), THREADS, 0, stream()>>>(parts.data(), values.data(), sums.data());
    }
};

auto ragged_sums_suite = wm::suite<ragged_sums>("ragged_sums")
                             .variant("block_per_row", [](auto &p) { p.launch(p.rows); })
                             .variant("block_per_chunk", [](auto &p) { p.launch(p.chunks); });

constexpr int WIDTH = 1024, HEIGHT = 2048, MAX_ITERATIONS = 512;

/* One thread per column. A block takes a band of adjacent rows, or every gridDim.x-th row. */
__global__ void __launch_bounds__(WIDTH)
    count_iterations(const float *jitter, int *counts, bool bands) {
    int first = bands ? blockIdx.x * HEIGHT / gridDim.x : blockIdx.x;
    int end = bands ? (blockIdx.x + 1) * HEIGHT / gridDim.x : HEIGHT;
    int step = bands ? 1 : gridDim.x;
    float real = -2.5f + (threadIdx.x + jitter[threadIdx.x]) * (4.0f / WIDTH);
    for (int row = first; row < end; row += step) {
        float imaginary = -2 + row * (4.0f / HEIGHT), x = 0, y = 0;
        int count = 0;
        for (; count < MAX_ITERATIONS && x * x + y * y < 4; count++) {
            float next_x = x * x - y * y + real;
            y = 2 * x * y + imaginary;
            x = next_x;
        }
        counts[row * WIDTH + threadIdx.x] = count;
    }
}

/* The Mandelbrot set, with one persistent block per SM. The middle rows take longest. */
struct mandelbrot : wm::point {
    wm::buffer<float> jitter = uniform_input<float>("jitter", WIDTH, 0, 1);
    wm::buffer<int> counts = make_output<int>("counts", WIDTH *HEIGHT);
    mandelbrot() {
        reference_variant("interleaved");
    }
    void launch(bool bands) {
        int device = 0, multiprocessors = 0;
        cuda(cudaGetDevice(&device));
        cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
        count_iterations<<<multiprocessors, WIDTH, 0, stream()>>>(jitter.data(), counts.data(),
                                                                  bands);
    }
};

auto mandelbrot_suite = wm::suite<mandelbrot>("mandelbrot")
                            .variant("bands", [](auto &p) { p.launch(true); })
                            .variant("interleaved", [](auto &p) { p.launch(false); });

constexpr int NODES = 1 << 16, HOPS = 128;

/* One warp per walk. A node has 32 fields, and the first leads on, so latency bounds a walk. */
__global__ void walk_graph(const uint16_t *nodes, unsigned *sums) {
    unsigned walk = thread_index() / 32, node = walk, sum = 0;
    for (int hop = 0; hop < HOPS; hop++) {
        unsigned field = nodes[node * 32 + threadIdx.x % 32];
        sum += field;
        node = (__shfl_sync(ALL_LANES, field, 0) + walk + 977 * hop) % NODES;
    }
    sums[thread_index()] = sum;
}

/* Sums the fields of the nodes along random walks in a graph that fits in L2. */
struct random_walks : wm::point {
    static constexpr int WALKS = 1 << 15;
    wm::buffer<uint16_t> nodes = uniform_input<uint16_t>("nodes", NODES * 32, 0, NODES - 1);
    wm::buffer<unsigned> sums = make_output<unsigned>("sums", WALKS * 32);
    random_walks() {
        reference_variant("four_per_block");
    }
    void launch(int walks_per_block) {
        walk_graph<<<WALKS / walks_per_block, 32 * walks_per_block, 0, stream()>>>(nodes.data(),
                                                                                   sums.data());
    }
};

auto random_walks_suite = wm::suite<random_walks>("random_walks")
                              .variant("one_per_block", [](auto &p) { p.launch(1); })
                              .variant("four_per_block", [](auto &p) { p.launch(4); });
