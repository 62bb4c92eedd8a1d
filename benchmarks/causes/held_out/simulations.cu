/* Held-out pairs from physical simulation. */
#include "../common.cuh"

namespace held_out {

constexpr int ACCEPTED = 32;

/* The squared length of a random point in the six-dimensional unit cube. */
__device__ inline float draw(unsigned &state) {
    float squares = 0;
    for (int axis = 0; axis < 6; axis++) {
        state = state * 1664525 + 1013904223;
        float coordinate = __uint_as_float(0x3f800000 | state >> 9) - 1;
        squares = fmaf(coordinate, coordinate, squares);
    }
    return squares;
}

__global__ void sample_with_retries(const int *seeds, float *means) {
    unsigned state = seeds[thread_index()];
    float sum = 0;
    for (int i = 0; i < ACCEPTED; i++) {
        float squares = 0;
        do {
            squares = draw(state);
        } while (squares >= 1);
        sum += squares;
    }
    means[thread_index()] = sum / ACCEPTED;
}

__global__ void sample_in_one_loop(const int *seeds, float *means) {
    unsigned state = seeds[thread_index()];
    float sum = 0;
    for (int count = 0; count < ACCEPTED;) {
        float squares = draw(state);
        bool inside = squares < 1;
        sum += inside ? squares : 0;
        count += inside ? 1 : 0;
    }
    means[thread_index()] = sum / ACCEPTED;
}

/* The mean squared length of points in a ball, which are drawn by rejection. */
struct ball_sampling : wm::point {
    static constexpr int CHAINS = 1 << 18;
    wm::buffer<int> seeds = uniform_input<int>("seeds", CHAINS, 0, 1 << 30);
    wm::buffer<float> means = make_output<float>("means", CHAINS);
    ball_sampling() {
        reference_variant("retries");
    }
    void run(decltype(sample_with_retries) kernel) {
        kernel<<<CHAINS / THREADS, THREADS, 0, stream()>>>(seeds.data(), means.data());
    }
};

auto ball_sampling_suite = wm::suite<ball_sampling>("ball_sampling")
                               .variant("retries", [](auto &p) { p.run(sample_with_retries); })
                               .variant("one_loop", [](auto &p) { p.run(sample_in_one_loop); });

constexpr int ATOMS = 2048;

/* An atom's w is its charge. The sum is scaled in the type Scale. */
template <typename Scale>
__global__ void sum_potential(const float4 *atoms, const float4 *probes, float *potential) {
    __shared__ float4 staged[ATOMS];
    for (int i = threadIdx.x; i < ATOMS; i += blockDim.x) {
        staged[i] = atoms[i];
    }
    __syncthreads();
    float4 probe = probes[thread_index()];
    float sum = 0;
#pragma unroll 16
    for (float4 atom : staged) {
        float x = atom.x - probe.x, y = atom.y - probe.y, z = atom.z - probe.z;
        sum += atom.w * rsqrtf(x * x + y * y + z * z + 0.01f);
    }
    potential[thread_index()] = sum * static_cast<Scale>(332.0637);
}

/* The electrostatic potential of a molecule at some probes. */
struct coulomb_potential : wm::point {
    static constexpr int PROBES = 1 << 14;
    wm::buffer<float> atoms = uniform_input<float>("atoms", 4 * ATOMS, 0, 1);
    wm::buffer<float> probes = uniform_input<float>("probes", 4 * PROBES, 0, 1);
    wm::buffer<float> potential = make_output<float>("potential", PROBES);
    coulomb_potential() {
        reference_variant("narrow_blocks");
    }
    void run(void (*kernel)(const float4 *, const float4 *, float *), int threads) {
        kernel<<<PROBES / threads, threads, 0, stream()>>>(as_float4(atoms), as_float4(probes),
                                                           potential.data());
    }
};

auto coulomb_potential_suite =
    wm::suite<coulomb_potential>("coulomb_potential")
        .variant("wide_blocks", [](auto &p) { p.run(sum_potential<double>, 1024); })
        .variant("narrow_blocks", [](auto &p) { p.run(sum_potential<float>, 128); });

/* Each block takes `patches` adjacent patches of THREADS pendulums. */
__global__ void swing(const int *substeps, const float *before, float *after, int patches) {
    for (unsigned patch = blockIdx.x * patches; patch < (blockIdx.x + 1) * patches; patch++) {
        int steps = substeps[patch];
        float angle = before[patch * THREADS + threadIdx.x], speed = 0, step = 1.0f / steps;
        for (int i = 0; i < steps; i++) {
            speed -= step * __sinf(angle);
            angle += step * speed;
        }
        after[patch * THREADS + threadIdx.x] = angle;
    }
}

/* Advances a field of pendulums, with finer time steps in one region. */
struct refined_pendulums : wm::point {
    static constexpr int PATCHES = 1 << 14;
    wm::buffer<int> substeps = make_input<int>("substeps", PATCHES).constant();
    wm::buffer<float> before = uniform_input<float>("before", PATCHES *THREADS, -1, 1);
    wm::buffer<float> after = make_output<float>("after", PATCHES *THREADS);
    refined_pendulums() {
        reference_variant("block_per_patch");
        for (int i = 0; i < PATCHES; i++) {
            substeps[i] = i >= 2048 && i < 2304 ? 1024 : 8;
        }
    }
    void run(int patches) {
        swing<<<PATCHES / patches, THREADS, 0, stream()>>>(substeps.data(), before.data(),
                                                           after.data(), patches);
    }
};

auto refined_pendulums_suite = wm::suite<refined_pendulums>("refined_pendulums")
                                   .variant("block_per_range", [](auto &p) { p.run(16); })
                                   .variant("block_per_patch", [](auto &p) { p.run(1); });

} // namespace held_out
