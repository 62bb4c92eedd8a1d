/* Products c = a * transpose(b), where a and b both have rows of `depth` elements. */
#include "common.cuh"

#include <cuda_fp16.h>
#include <mma.h>

constexpr int SIDE = 2048, TILE = 128;

__device__ inline float multiply_add(float a, float b, float sum) {
    return fmaf(a, b, sum);
}

/* Each word holds four signed bytes. */
__device__ inline int multiply_add(int a, int b, int sum) {
    return __dp4a(a, b, sum);
}

/* Each thread keeps 8 x 8 sums. BLOCKS is how many blocks must fit on an SM. */
template <typename Element, typename Sum, int BLOCKS>
__global__ void __launch_bounds__(THREADS, BLOCKS)
    multiply_by_thread(const Element *a, const Element *b, Sum *c, int depth) {
    __shared__ Sum a_tile[16][TILE + 2], b_tile[16][TILE + 2];
    int x = threadIdx.x % 16, y = threadIdx.x / 16;
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    Sum sums[8][8] = {};
    for (int start = 0; start < depth; start += 16) {
        for (int i = 0; i < TILE; i += 16) {
            a_tile[x][y + i] = Sum(a[(top + y + i) * depth + start + x]);
            b_tile[x][y + i] = Sum(b[(left + y + i) * depth + start + x]);
        }
        __syncthreads();
#pragma unroll 2
        for (int k = 0; k < 16; k++) {
#pragma unroll
            for (int i = 0; i < 8; i++) {
#pragma unroll
                for (int j = 0; j < 8; j++) {
                    sums[i][j] =
                        multiply_add(a_tile[k][8 * y + i], b_tile[k][x + 16 * j], sums[i][j]);
                }
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
#pragma unroll
        for (int j = 0; j < 8; j++) {
            c[(top + 8 * y + i) * SIDE + left + x + 16 * j] = sums[i][j];
        }
    }
}

/* Each warp keeps 2 x 4 wmma fragments. A step stages 64 bytes of each row, in slices of 16
 * elements, so that every fragment is aligned. */
template <typename Element, typename Sum>
__global__ void __launch_bounds__(THREADS, 2)
    multiply_by_warp(const Element *a, const Element *b, Sum *c, int depth) {
    using namespace nvcuda::wmma;
    constexpr int PER_LOAD = 16 / sizeof(Element), SLICES = 4 * PER_LOAD / 16;
    constexpr int PITCH = sizeof(Element) == 2 ? 24 : 16;
    __shared__ __align__(32) Element a_tile[SLICES][TILE][PITCH];
    __shared__ __align__(32) Element b_tile[SLICES][TILE][PITCH];
    int top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    int warp_top = threadIdx.x / 64 * 32, warp_left = threadIdx.x / 32 % 2 * 64;
    fragment<accumulator, 16, 16, 16, Sum> sums[2][4];
#pragma unroll
    for (int i = 0; i < 8; i++) {
        fill_fragment(sums[i / 4][i % 4], Sum{});
    }
    for (int start = 0; start < depth; start += 16 * SLICES) {
        for (int i = 0; i < TILE; i += 64) {
            int row = threadIdx.x / 4 + i, k = threadIdx.x % 4 * PER_LOAD;
            *(uint4 *)&a_tile[k / 16][row][k % 16] =
                *(const uint4 *)&a[(top + row) * depth + start + k];
            *(uint4 *)&b_tile[k / 16][row][k % 16] =
                *(const uint4 *)&b[(left + row) * depth + start + k];
        }
        __syncthreads();
#pragma unroll
        for (int slice = 0; slice < SLICES; slice++) {
            fragment<matrix_a, 16, 16, 16, Element, row_major> upper, lower;
            load_matrix_sync(upper, a_tile[slice][warp_top], PITCH);
            load_matrix_sync(lower, a_tile[slice][warp_top + 16], PITCH);
#pragma unroll
            for (int j = 0; j < 4; j++) {
                fragment<matrix_b, 16, 16, 16, Element, col_major> columns;
                load_matrix_sync(columns, b_tile[slice][warp_left + 16 * j], PITCH);
                mma_sync(sums[0][j], upper, columns, sums[0][j]);
                mma_sync(sums[1][j], lower, columns, sums[1][j]);
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        int row = top + warp_top + i / 4 * 16, column = left + warp_left + i % 4 * 16;
        store_matrix_sync(&c[row * SIDE + column], sums[i / 4][i % 4], SIDE, mem_row_major);
    }
}

/* The factors have values from -LIMIT to LIMIT. */
template <typename Element, typename Sum, int DEPTH, int LIMIT = 1>
struct product : wm::point {
    wm::buffer<Element> a = uniform_input<Element>("a", SIDE *DEPTH, -LIMIT, LIMIT);
    wm::buffer<Element> b = uniform_input<Element>("b", SIDE *DEPTH, -LIMIT, LIMIT);
    wm::buffer<Sum> c = make_output<Sum>("c", SIDE *SIDE);
    explicit product(const char *reference) {
        reference_variant(reference);
        if (std::is_floating_point_v<Sum>) {
            c.tolerance(1e-3, 1e-2);
        }
    }
    /* The kernel may take several elements as one Word. */
    template <typename Word>
    void launch(void (*kernel)(const Word *, const Word *, Sum *, int), int tile = TILE,
                dim3 block = THREADS) {
        kernel<<<dim3(SIDE / tile, SIDE / tile), block, 0, stream()>>>(
            (const Word *)a.data(), (const Word *)b.data(), c.data(),
            DEPTH * sizeof(Element) / sizeof(Word));
    }
};

/* Single precision, with launch bounds that ask for four or for two blocks per SM. */
struct sgemm : product<float, float, 256> {
    sgemm() : product("two_blocks") {
    }
};

auto sgemm_suite =
    wm::suite<sgemm>("sgemm")
        .variant("four_blocks", [](auto &p) { p.launch(multiply_by_thread<float, float, 4>); })
        .variant("two_blocks", [](auto &p) { p.launch(multiply_by_thread<float, float, 2>); });

/* Half-precision factors, with single-precision sums. */
struct hgemm : product<__half, float, 1024> {
    hgemm() : product("thread_tiles") {
    }
};

auto hgemm_suite =
    wm::suite<hgemm>("hgemm")
        .variant("thread_tiles", [](auto &p) { p.launch(multiply_by_thread<__half, float, 2>); })
        .variant("warp_tiles", [](auto &p) { p.launch(multiply_by_warp<__half, float>); });

/* Eight-bit factors, with 32-bit sums. */
struct igemm : product<int8_t, int, 2048, 127> {
    igemm() : product("dp4a") {
    }
};

auto igemm_suite =
    wm::suite<igemm>("igemm")
        .variant("dp4a", [](auto &p) { p.launch(multiply_by_thread<int, int, 2>); })
        .variant("warp_tiles", [](auto &p) { p.launch(multiply_by_warp<int8_t, int>); });

/* One thread per result, from tiles of 32 x 32 elements whose rows are PITCH words apart in b. */
template <typename Sum, int PITCH>
__global__ void multiply_by_element(const float *a, const float *b, float *c, int depth) {
    __shared__ float a_tile[32][32], b_tile[32][PITCH];
    int x = threadIdx.x, y = threadIdx.y;
    int top = blockIdx.y * 32, left = blockIdx.x * 32;
    Sum sum = 0;
    for (int start = 0; start < depth; start += 32) {
        a_tile[y][x] = a[(top + y) * depth + start + x];
        b_tile[y][x] = b[(left + y) * depth + start + x];
        __syncthreads();
        for (int k = 0; k < 32; k++) {
            float from_b = b_tile[x][k];
            sum += Sum(a_tile[y][k]) * from_b;
        }
        __syncthreads();
    }
    c[(top + y) * SIDE + left + x] = sum;
}

/* The dot product of every query with every key. */
struct attention_scores : product<float, float, 128> {
    attention_scores() : product("first_draft") {
    }
};

auto attention_scores_suite =
    wm::suite<attention_scores>("attention_scores")
        .variant("first_draft",
                 [](auto &p) { p.launch(multiply_by_element<double, 32>, 32, dim3(32, 32)); })
        .variant("revised",
                 [](auto &p) { p.launch(multiply_by_element<float, 33>, 32, dim3(32, 32)); });
