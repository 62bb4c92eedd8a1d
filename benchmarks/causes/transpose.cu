/* Transposes of square matrices. A block of 32 x 8 threads moves a tile of 32 x 32 elements. */
#include "common.cuh"

/* Reads along rows and writes along columns. */
__global__ void transpose_directly(const float *in, float *out, int side) {
    int column = blockIdx.x * 32 + threadIdx.x;
    int row = blockIdx.y * 32 + threadIdx.y;
    float values[4];
    for (int i = 0; i < 4; i++) {
        values[i] = in[(row + 8 * i) * side + column];
    }
    for (int i = 0; i < 4; i++) {
        out[column * side + row + 8 * i] = values[i];
    }
}

/* Turns the tile in shared memory, where its rows are PITCH words apart. */
template <int PITCH>
__global__ void transpose_by_tile(const float *in, float *out, int side) {
    __shared__ float tile[32][PITCH];
    int x = threadIdx.x, y = threadIdx.y;
    int left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int i = 0; i < 32; i += 8) {
        tile[y + i][x] = in[(top + y + i) * side + left + x];
    }
    __syncthreads();
    for (int i = 0; i < 32; i += 8) {
        float value = tile[x][y + i];
        out[(left + y + i) * side + top + x] = value;
    }
}

using transpose_kernel = void(const float *, float *, int);

/* y is the transpose of x. */
template <int SIDE>
struct square_matrix : wm::point {
    wm::buffer<float> x = uniform_input<float>("x", SIDE *SIDE, 0.01, 1);
    wm::buffer<float> y = make_output<float>("y", SIDE *SIDE);
    square_matrix() {
        reference_variant("tiled");
    }
    void transpose(transpose_kernel *kernel) {
        kernel<<<dim3(SIDE / 32, SIDE / 32), dim3(32, 8), 0, stream()>>>(x.data(), y.data(), SIDE);
    }
};

/* With and without a tile in shared memory. */
auto transpose_suite = wm::suite<square_matrix<4096>>("transpose")
                           .variant("naive", [](auto &p) { p.transpose(transpose_directly); })
                           .variant("tiled", [](auto &p) { p.transpose(transpose_by_tile<33>); });

/* With rows of 32 and of 33 words in the tile. */
auto transpose_tile_suite =
    wm::suite<square_matrix<4096>>("transpose_tile")
        .variant("square", [](auto &p) { p.transpose(transpose_by_tile<32>); })
        .variant("tiled", [](auto &p) { p.transpose(transpose_by_tile<33>); });

/* With rows of 34 and of 33 words in the tile. DRAM bounds both. */
auto transpose_pitch_suite =
    wm::suite<square_matrix<4096>>("transpose_pitch")
        .variant("even_pitch", [](auto &p) { p.transpose(transpose_by_tile<34>); })
        .variant("tiled", [](auto &p) { p.transpose(transpose_by_tile<33>); });

/* Gamma correction with the C library's pow. */
__global__ void correct_with_pow(float *image) {
    int i = thread_index();
    image[i] = pow(double(image[i]), 1 / 2.2);
}

/* Gamma correction with powf. */
__global__ void correct_with_powf(float *image) {
    int i = thread_index();
    image[i] = powf(image[i], 1 / 2.2f);
}

/* Turns an image from landscape to portrait, then corrects its gamma. */
struct portrait : square_matrix<2048> {
    void develop(transpose_kernel *turn, void (*correct)(float *)) {
        transpose(turn);
        correct<<<y.size() / THREADS, THREADS, 0, stream()>>>(y.data());
    }
};

auto portrait_suite =
    wm::suite<portrait>("portrait")
        .variant("naive", [](auto &p) { p.develop(transpose_directly, correct_with_pow); })
        .variant("tiled", [](auto &p) { p.develop(transpose_by_tile<33>, correct_with_powf); });
