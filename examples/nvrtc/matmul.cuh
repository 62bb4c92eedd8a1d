/* c = a b, for row-major floats. NVRTC compiles this with each parameter as a macro.
 *
 * A block stages TILE_K columns of a and rows of b in shared memory, and each thread keeps
 * THREAD_M x THREAD_N sums in registers. Larger tiles need fewer loads per multiply-add, but leave
 * fewer blocks to fill the GPU. With PREFETCH, the next tiles are loaded while these are in use. */
constexpr int THREAD_COLUMNS = TILE_N / THREAD_N;
constexpr int THREADS = TILE_M / THREAD_M * THREAD_COLUMNS;

/* This thread's elements of one tile of a matrix. Those outside the matrix are 0. */
template <int ROWS, int COLUMNS>
struct fragment {
    static constexpr int COUNT = (ROWS * COLUMNS + THREADS - 1) / THREADS;
    float values[COUNT];

    __device__ void load(const float *matrix, int rows, int columns, int top, int left) {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            unsigned at = threadIdx.x + i * THREADS;
            int row = top + at / COLUMNS;
            int column = left + at % COLUMNS;
            values[i] = row < rows && column < columns ? matrix[size_t(row) * columns + column] : 0;
        }
    }

    __device__ void store(float *tile, int row_stride, int column_stride) const {
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            unsigned at = threadIdx.x + i * THREADS;
            if (ROWS * COLUMNS % THREADS == 0 || at < ROWS * COLUMNS) {
                tile[at / COLUMNS * row_stride + at % COLUMNS * column_stride] = values[i];
            }
        }
    }
};

extern "C" __global__ void __launch_bounds__(THREADS)
    multiply(const float *a, const float *b, float *c, int m, int n, int k) {
    /* a's tile is transposed, and its padding spreads the stores over the banks. */
    __shared__ __align__(16) float a_tile[TILE_K][TILE_M + PADDING];
    __shared__ __align__(16) float b_tile[TILE_K][TILE_N];
    int top = blockIdx.y * TILE_M;
    int left = blockIdx.x * TILE_N;
    int row = threadIdx.x / THREAD_COLUMNS * THREAD_M;
    int column = threadIdx.x % THREAD_COLUMNS * THREAD_N;
    fragment<TILE_M, TILE_K> a_part;
    fragment<TILE_K, TILE_N> b_part;
    float sums[THREAD_M][THREAD_N] = {};
    for (int start = 0; start < k; start += TILE_K) {
        if (!PREFETCH || start == 0) {
            a_part.load(a, m, k, top, start);
            b_part.load(b, k, n, start, left);
        }
        a_part.store(&a_tile[0][0], 1, TILE_M + PADDING);
        b_part.store(&b_tile[0][0], TILE_N, 1);
        __syncthreads();
        if (PREFETCH) {
            a_part.load(a, m, k, top, start + TILE_K);
            b_part.load(b, k, n, start + TILE_K, left);
        }
#pragma unroll
        for (int step = 0; step < TILE_K; step++) {
#pragma unroll
            for (int i = 0; i < THREAD_M * THREAD_N; i++) {
                sums[i / THREAD_N][i % THREAD_N] +=
                    a_tile[step][row + i / THREAD_N] * b_tile[step][column + i % THREAD_N];
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < THREAD_M * THREAD_N; i++) {
        int y = top + row + i / THREAD_N;
        int x = left + column + i % THREAD_N;
        if (y < m && x < n) {
            c[size_t(y) * n + x] = sums[i / THREAD_N][i % THREAD_N];
        }
    }
}
