/* Kernels in which different items take different paths. */
#include "common.cuh"

constexpr int MODELS = 4, STEPS = 256;

/* Integrates one of four growth models with Euler's method. */
__device__ inline float grow(int model, float size, float rate) {
    if (model == 0) {
        for (int step = 0; step < STEPS; step++) {
            size += rate * size * (1 - size);
        }
    } else if (model == 1) {
        for (int step = 0; step < STEPS; step++) {
            size += rate * size * (1 - size * size);
        }
    } else if (model == 2) {
        for (int step = 0; step < STEPS; step++) {
            size += rate * size * (1 - size) * (size - 0.2f);
        }
    } else {
        for (int step = 0; step < STEPS; step++) {
            size += rate * (0.5f - size * size);
        }
    }
    return size;
}

/* Neighboring threads run the four models for one population. */
__global__ void grow_by_thread(const float *sizes, float *forecasts, int count, float rate) {
    int model = thread_index() % MODELS, i = thread_index() / MODELS;
    forecasts[model * count + i] = grow(model, sizes[i], rate);
}

/* Each block runs one model. */
__global__ void grow_by_block(const float *sizes, float *forecasts, int count, float rate) {
    int model = blockIdx.x % MODELS, i = blockIdx.x / MODELS * THREADS + threadIdx.x;
    forecasts[model * count + i] = grow(model, sizes[i], rate);
}

/* The forecast of every model for every population. */
struct growth_models : wm::point {
    static constexpr int COUNT = 1 << 18;
    wm::buffer<float> sizes = uniform_input<float>("sizes", COUNT, 0.05, 0.95);
    wm::buffer<float> forecasts =
        make_output<float>("forecasts", MODELS *COUNT).tolerance(1e-4, 1e-4);
    growth_models() {
        reference_variant("model_per_block");
    }
    void launch(void (*kernel)(const float *, float *, int, float)) {
        kernel<<<MODELS * COUNT / THREADS, THREADS, 0, stream()>>>(sizes.data(), forecasts.data(),
                                                                   COUNT, 1.0f / STEPS);
    }
};

auto growth_models_suite =
    wm::suite<growth_models>("growth_models")
        .variant("model_per_thread", [](auto &p) { p.launch(grow_by_thread); })
        .variant("model_per_block", [](auto &p) { p.launch(grow_by_block); });

constexpr float IGNITION = 0.875f;
constexpr int CELLS_PER_BLOCK = 4 * THREADS;

/* The temperature of a burning cell after the substeps of its reaction. */
__device__ inline float burn(float temperature) {
    float fuel = 1;
    for (int step = 0; step < STEPS; step++) {
        float burned = 0.002f * fuel * temperature;
        fuel -= burned;
        temperature += 0.5f * burned;
    }
    return temperature;
}

/* Each thread burns those of its own cells that are hot enough. */
__global__ void burn_in_place(const float *before, float *after) {
    for (int cell = threadIdx.x; cell < CELLS_PER_BLOCK; cell += THREADS) {
        int i = blockIdx.x * CELLS_PER_BLOCK + cell;
        float temperature = before[i];
        if (temperature > IGNITION) {
            temperature = burn(temperature);
        }
        after[i] = temperature;
    }
}

/* The block lists its hot cells, and its first threads then burn those. */
__global__ void burn_from_queue(const float *before, float *after) {
    __shared__ float cells[CELLS_PER_BLOCK];
    __shared__ int queue[CELLS_PER_BLOCK], queued;
    if (threadIdx.x == 0) {
        queued = 0;
    }
    for (int cell = 0; cell < CELLS_PER_BLOCK; cell += THREADS) {
        cells[cell + threadIdx.x] = before[blockIdx.x * CELLS_PER_BLOCK + cell + threadIdx.x];
    }
    __syncthreads();
    for (int cell = threadIdx.x; cell < CELLS_PER_BLOCK; cell += THREADS) {
        if (cells[cell] > IGNITION) {
            queue[atomicAdd(&queued, 1)] = cell;
        }
    }
    __syncthreads();
    for (int i = threadIdx.x; i < queued; i += THREADS) {
        cells[queue[i]] = burn(cells[queue[i]]);
    }
    __syncthreads();
    for (int cell = 0; cell < CELLS_PER_BLOCK; cell += THREADS) {
        after[blockIdx.x * CELLS_PER_BLOCK + cell + threadIdx.x] = cells[cell + threadIdx.x];
    }
}

/* One step of a reaction that only one cell in eight takes part in. */
struct combustion : wm::point {
    static constexpr int COUNT = 1 << 22;
    wm::buffer<float> before = uniform_input<float>("before", COUNT, 0, 1);
    wm::buffer<float> after = make_output<float>("after", COUNT).tolerance(1e-4, 1e-5);
    combustion() {
        reference_variant("direct");
    }
    void launch(void (*kernel)(const float *, float *)) {
        kernel<<<COUNT / CELLS_PER_BLOCK, THREADS, 0, stream()>>>(before.data(), after.data());
    }
};

auto combustion_suite = wm::suite<combustion>("combustion")
                            .variant("direct", [](auto &p) { p.launch(burn_in_place); })
                            .variant("queued", [](auto &p) { p.launch(burn_from_queue); });
