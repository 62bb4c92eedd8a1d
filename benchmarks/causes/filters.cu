/* Filters and stencils over signals. */
#include "common.cuh"

constexpr int CHANNELS = 1 << 18, SAMPLES = 64, STAGES = 24, MAX_STAGES = 32;

/* One thread per channel, for any number of stages up to MAX_STAGES. */
__global__ void cascade_any_order(const float *signal, float *levels, int stages) {
    float state[MAX_STAGES] = {};
    float value = 0;
    for (int time = 0; time < SAMPLES; time++) {
        value = signal[time * CHANNELS + thread_index()];
        for (int k = 0; k < stages; k++) {
            value = 0.5f * (value + state[k]);
            state[k] = value;
        }
    }
    levels[thread_index()] = value;
}

/* The same for exactly STAGES stages. */
__global__ void cascade_fixed_order(const float *signal, float *levels, int) {
    float state[STAGES] = {};
    float value = 0;
#pragma unroll 4
    for (int time = 0; time < SAMPLES; time++) {
        value = signal[time * CHANNELS + thread_index()];
#pragma unroll
        for (int k = 0; k < STAGES; k++) {
            value = 0.5f * (value + state[k]);
            state[k] = value;
        }
    }
    levels[thread_index()] = value;
}

/* The last output of a cascade of low-pass filters, for each channel. */
struct low_pass : wm::point {
    wm::buffer<float> signal = uniform_input<float>("signal", SAMPLES *CHANNELS, -1, 1);
    wm::buffer<float> levels = make_output<float>("levels", CHANNELS).tolerance(1e-4, 1e-5);
    low_pass() {
        reference_variant("fixed_order");
    }
    void launch(void (*kernel)(const float *, float *, int)) {
        kernel<<<CHANNELS / THREADS, THREADS, 0, stream()>>>(signal.data(), levels.data(), STAGES);
    }
};

auto low_pass_suite = wm::suite<low_pass>("low_pass")
                          .variant("any_order", [](auto &p) { p.launch(cascade_any_order); })
                          .variant("fixed_order", [](auto &p) { p.launch(cascade_fixed_order); });

constexpr int WINDOW = 33;

/* Loads with the cache-global hint, as for data that is read once. */
__global__ void average_with_hint(const float *signal, float *averages) {
    int i = thread_index();
    float sum = 0;
    for (int k = 0; k < WINDOW; k++) {
        sum += __ldcg(&signal[i + k]);
    }
    averages[i] = sum * (1.0 / WINDOW);
}

/* Loads with no hint. */
__global__ void average_plainly(const float *signal, float *averages) {
    int i = thread_index();
    float sum = 0;
    for (int k = 0; k < WINDOW; k++) {
        sum += signal[i + k];
    }
    averages[i] = sum * (1.0f / WINDOW);
}

/* The mean of each window of a signal. */
struct moving_average : wm::point {
    static constexpr int COUNT = 1 << 22;
    wm::buffer<float> signal = uniform_input<float>("signal", COUNT + WINDOW - 1, 0, 1);
    wm::buffer<float> averages = make_output<float>("averages", COUNT);
    moving_average() {
        reference_variant("plain");
    }
    void launch(void (*kernel)(const float *, float *)) {
        kernel<<<COUNT / THREADS, THREADS, 0, stream()>>>(signal.data(), averages.data());
    }
};

auto moving_average_suite = wm::suite<moving_average>("moving_average")
                                .variant("hinted", [](auto &p) { p.launch(average_with_hint); })
                                .variant("plain", [](auto &p) { p.launch(average_plainly); });

constexpr int STENCIL_THREADS = 128, SPAN = 2 * STENCIL_THREADS, HALO = 2;

/* A block stages SPAN points and their halo in dynamic shared memory. */
__global__ void second_difference(const float *field, float *curvature) {
    extern __shared__ float staged[];
    int first = blockIdx.x * SPAN, own = threadIdx.x;
    float low = field[first + own], high = field[first + own + STENCIL_THREADS];
    if (own < HALO) {
        staged[SPAN + own] = field[first + SPAN + own];
    }
    staged[own] = low;
    staged[own + STENCIL_THREADS] = high;
    __syncthreads();
    for (int offset = 0; offset < SPAN; offset += STENCIL_THREADS) {
        int i = own + offset;
        curvature[first + i] = staged[i] - 2 * staged[i + 1] + staged[i + 2];
    }
}

/* A three-point stencil, with the largest tile that a block may have or with the one it needs. */
struct laplacian : wm::point {
    static constexpr int COUNT = 1 << 23;
    wm::buffer<float> field = uniform_input<float>("field", COUNT + HALO, -1, 1);
    wm::buffer<float> curvature = make_output<float>("curvature", COUNT);
    laplacian() {
        reference_variant("exact_tile");
    }
    void launch(int shared_bytes) {
        second_difference<<<COUNT / SPAN, STENCIL_THREADS, shared_bytes, stream()>>>(
            field.data(), curvature.data());
    }
};

auto laplacian_suite =
    wm::suite<laplacian>("laplacian")
        .variant("largest_tile", [](auto &p) { p.launch(MAX_SHARED_BYTES); })
        .variant("exact_tile", [](auto &p) { p.launch((SPAN + HALO) * sizeof(float)); });
