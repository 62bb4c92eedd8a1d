/* Held-out pairs that differ in how the host drives the GPU. */
#include "../common.cuh"

#include <algorithm>
#include <memory>
#include <vector>

namespace held_out {

struct free_host {
    void operator()(float *memory) const {
        cudaFreeHost(memory);
    }
};
using locked_array = std::unique_ptr<float, free_host>;

static locked_array allocate_locked(const wm::point &point, size_t count) {
    float *memory = nullptr;
    point.cuda(cudaMallocHost(&memory, count * sizeof(float)));
    return locked_array(memory);
}

/* y may be x. */
__global__ void scale_and_shift(const float *x, float *y, float scale, float shift) {
    y[thread_index()] = scale * x[thread_index()] + shift;
}

constexpr int SEAM_ROWS = 128;
constexpr int SEAM_COLUMNS = 1024;

__device__ inline float cheapest_above(const float *above, int column) {
    float sides = fminf(above[max(column - 1, 0)], above[min(column + 1, SEAM_COLUMNS - 1)]);
    return fminf(above[column], sides);
}

__global__ void extend_seams(const float *energy, float *cost, int row) {
    int column = thread_index(), i = row * SEAM_COLUMNS + column;
    cost[i] = energy[i] + (row == 0 ? 0 : cheapest_above(cost + (row - 1) * SEAM_COLUMNS, column));
}

__global__ void __launch_bounds__(SEAM_COLUMNS)
    sweep_seams(const float *__restrict__ energy, float *__restrict__ cost) {
    __shared__ float rows[2][SEAM_COLUMNS];
    int column = threadIdx.x;
    rows[0][column] = 0;
    for (int row = 0; row < SEAM_ROWS; row++) {
        float own = energy[row * SEAM_COLUMNS + column];
        __syncthreads();
        float total = own + cheapest_above(rows[row % 2], column);
        rows[1 - row % 2][column] = total;
        cost[row * SEAM_COLUMNS + column] = total;
    }
}

/* The cost of the cheapest seam from the top of an image to each pixel. */
struct seam_costs : wm::point {
    wm::buffer<float> energy = uniform_input<float>("energy", SEAM_ROWS *SEAM_COLUMNS, 0, 1);
    wm::buffer<float> cost = make_output<float>("cost", SEAM_ROWS *SEAM_COLUMNS);
    seam_costs() {
        reference_variant("row_by_row");
    }
    void row_by_row() {
        for (int row = 0; row < SEAM_ROWS; row++) {
            extend_seams<<<SEAM_COLUMNS / THREADS, THREADS, 0, stream()>>>(energy.data(),
                                                                           cost.data(), row);
        }
    }
    void sweep() {
        sweep_seams<<<1, SEAM_COLUMNS, 0, stream()>>>(energy.data(), cost.data());
    }
};

auto seam_costs_suite = wm::suite<seam_costs>("seam_costs")
                            .metric(WM_METRIC_WALL)
                            .variant("row_by_row", [](auto &p) { p.row_by_row(); })
                            .variant("sweep", [](auto &p) { p.sweep(); });

__global__ void add_squares(const float4 *x, float *squares) {
    float4 value = x[thread_index()];
    float sum = block_sum(dot(value, value));
    if (threadIdx.x == 0) {
        atomicAdd(squares, sum);
    }
}

__global__ void clip_to_unit_norm(const float *x, float *y, const float *squares) {
    y[thread_index()] = x[thread_index()] * fminf(1, rsqrtf(*squares));
}

/* Limits the norm of each layer's gradient to 1. The host or the kernel works out the factor. */
struct gradient_clipping : wm::point {
    static constexpr int LAYERS = 24, SIZE = 1 << 18;
    struct workspace {
        float *squares;
        locked_array on_host;
    };
    wm::buffer<float> x = uniform_input<float>("x", LAYERS *SIZE, -1, 1);
    wm::buffer<float> y = make_output<float>("y", LAYERS *SIZE).tolerance(1e-4, 1e-8);
    gradient_clipping() {
        reference_variant("kernel_factor");
    }
    workspace prepare() {
        return {scratch<float>(LAYERS), allocate_locked(*this, 1)};
    }
    void run(const workspace &space, bool on_host) {
        cuda(cudaMemsetAsync(space.squares, 0, LAYERS * sizeof(float), stream()));
        for (int layer = 0; layer < LAYERS; layer++) {
            float *from = x.data() + layer * SIZE, *to = y.data() + layer * SIZE;
            float *squares = space.squares + layer;
            add_squares<<<SIZE / 4 / THREADS, THREADS, 0, stream()>>>(
                as_float4(x) + layer * SIZE / 4, squares);
            if (on_host) {
                cuda(cudaMemcpyAsync(space.on_host.get(), squares, sizeof(float),
                                     cudaMemcpyDeviceToHost, stream()));
                cuda(cudaStreamSynchronize(stream()));
                float factor = std::min(1.0f, 1 / sqrtf(*space.on_host));
                scale_and_shift<<<SIZE / THREADS, THREADS, 0, stream()>>>(from, to, factor, 0);
            } else {
                clip_to_unit_norm<<<SIZE / THREADS, THREADS, 0, stream()>>>(from, to, squares);
            }
        }
    }
};

auto gradient_clipping_suite = wm::suite<gradient_clipping>("gradient_clipping")
                                   .metric(WM_METRIC_WALL)
                                   .variant(
                                       "host_factor", [](auto &p) { return p.prepare(); },
                                       [](auto &p, auto &space) { p.run(space, true); })
                                   .variant(
                                       "kernel_factor", [](auto &p) { return p.prepare(); },
                                       [](auto &p, auto &space) { p.run(space, false); });

/* Uploads a request through a page-locked staging array, and maps it to the range -1 to 1. */
struct request_upload : wm::point {
    static constexpr int COUNT = 1 << 18;
    wm::buffer<float> x = uniform_input<float>("x", COUNT, 0, 1).keep_on_host();
    wm::buffer<float> y = make_output<float>("y", COUNT);
    request_upload() {
        reference_variant("per_server");
    }
    void run(const locked_array &staging, int threads) {
        std::copy_n(x.data(), COUNT, staging.get());
        cuda(cudaMemcpyAsync(y.data(), staging.get(), y.bytes(), cudaMemcpyHostToDevice, stream()));
        scale_and_shift<<<COUNT / threads, threads, 0, stream()>>>(y.data(), y.data(), 2, -1);
        cuda(cudaStreamSynchronize(stream()));
    }
};

auto request_upload_suite =
    wm::suite<request_upload>("request_upload")
        .metric(WM_METRIC_WALL)
        .variant("per_request",
                 [](auto &p) { p.run(allocate_locked(p, request_upload::COUNT), 512); })
        .variant(
            "per_server", [](auto &p) { return allocate_locked(p, request_upload::COUNT); },
            [](auto &p, locked_array &staging) { p.run(staging, THREADS); });

/* Saves a layer's activations on the host, and fetches them again for a later layer. */
struct activation_checkpoint : wm::point {
    static constexpr int COUNT = 1 << 20;
    wm::buffer<float> x = uniform_input<float>("x", COUNT, 0, 1);
    wm::buffer<float> y = make_output<float>("y", COUNT);
    activation_checkpoint() {
        reference_variant("vector");
    }
    void run(float *saved) {
        scale_and_shift<<<COUNT / THREADS, THREADS, 0, stream()>>>(x.data(), y.data(), 2, 1);
        cuda(cudaMemcpyAsync(saved, y.data(), y.bytes(), cudaMemcpyDeviceToHost, stream()));
        cuda(cudaMemcpyAsync(y.data(), saved, y.bytes(), cudaMemcpyHostToDevice, stream()));
        scale_and_shift<<<COUNT / THREADS, THREADS, 0, stream()>>>(y.data(), y.data(), 3, 1);
    }
};

auto activation_checkpoint_suite =
    wm::suite<activation_checkpoint>("activation_checkpoint")
        .metric(WM_METRIC_WALL)
        .variant(
            "vector", [](auto &p) { return std::vector<float>(p.x.size()); },
            [](auto &p, std::vector<float> &saved) { p.run(saved.data()); })
        .variant(
            "runtime_array", [](auto &p) { return allocate_locked(p, p.x.size()); },
            [](auto &p, locked_array &saved) { p.run(saved.get()); });

/* Each row of the grid takes one plane. */
__global__ void calibrate(const float *gains, const float *x, float *y) {
    int i = blockIdx.y * gridDim.x * blockDim.x + thread_index();
    y[i] = gains[blockIdx.y] * x[i];
}

/* Applies a gain to each band of a hyperspectral image. */
struct band_calibration : wm::point {
    static constexpr int BANDS = 32, PIXELS = 1 << 18;
    wm::buffer<float> gains = uniform_input<float>("gains", BANDS, 1, 2);
    wm::buffer<float> x = uniform_input<float>("x", BANDS *PIXELS, 0, 1);
    wm::buffer<float> y = make_output<float>("y", BANDS *PIXELS);
    band_calibration() {
        reference_variant("whole_cube");
    }
    void run(int first, int bands) {
        calibrate<<<dim3(PIXELS / THREADS, bands), THREADS, 0, stream()>>>(
            gains.data() + first, x.data() + first * PIXELS, y.data() + first * PIXELS);
    }
    void band_by_band() {
        for (int band = 0; band < BANDS; band++) {
            run(band, 1);
            cuda(cudaDeviceSynchronize());
        }
    }
};

auto band_calibration_suite =
    wm::suite<band_calibration>("band_calibration")
        .metric(WM_METRIC_WALL)
        .variant("band_by_band", [](auto &p) { p.band_by_band(); })
        .variant("whole_cube", [](auto &p) { p.run(0, band_calibration::BANDS); });

} // namespace held_out
