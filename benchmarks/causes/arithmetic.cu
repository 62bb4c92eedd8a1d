/* Kernels that arithmetic bounds. */
#include "common.cuh"

constexpr int TIME_STEPS = 256;

/* One constant has no suffix. */
__global__ void swing_with_plain_literals(const float *start, float *end) {
    float position = start[thread_index()], velocity = 0;
    for (int step = 0; step < TIME_STEPS; step++) {
        velocity -= 0.004 * position * (1 + position * position);
        position += 0.004f * velocity;
    }
    end[thread_index()] = position;
}

/* Both constants have the suffix f. */
__global__ void swing_with_suffixes(const float *start, float *end) {
    float position = start[thread_index()], velocity = 0;
    for (int step = 0; step < TIME_STEPS; step++) {
        velocity -= 0.004f * position * (1 + position * position);
        position += 0.004f * velocity;
    }
    end[thread_index()] = position;
}

/* Integrates springs that stiffen as they stretch. */
template <int COUNT>
struct springs : wm::point {
    wm::buffer<float> start = uniform_input<float>("start", COUNT, -1, 1);
    wm::buffer<float> end = make_output<float>("end", COUNT).tolerance(1e-4, 1e-4);
    springs() {
        reference_variant("suffixed");
    }
    void launch(void (*kernel)(const float *, float *), int shared_bytes = 0) {
        kernel<<<COUNT / THREADS, THREADS, shared_bytes, stream()>>>(start.data(), end.data());
    }
};

auto springs_suite = wm::suite<springs<1 << 20>>("springs")
                         .variant("plain", [](auto &p) { p.launch(swing_with_plain_literals); })
                         .variant("suffixed", [](auto &p) { p.launch(swing_with_suffixes); });

/* One variant reserves shared memory that it does not use. Enough warps remain to fill the SM. */
auto springs_workspace_suite =
    wm::suite<springs<1 << 22>>("springs_workspace")
        .variant("with_workspace", [](auto &p) { p.launch(swing_with_suffixes, MAX_SHARED_BYTES); })
        .variant("suffixed", [](auto &p) { p.launch(swing_with_suffixes); });

constexpr int SOURCES = 512;

/* One thread per body, which computes in the type Real. A source's w is its mass. */
template <typename Real>
__global__ void sum_potential(const float4 *bodies, const float4 *sources, float *potentials) {
    float4 body = bodies[thread_index()];
    Real sum = 0;
#pragma unroll 8
    for (int j = 0; j < SOURCES; j++) {
        float4 source = sources[j];
        Real x = source.x - body.x, y = source.y - body.y, z = source.z - body.z;
        Real squared = x * x + y * y + z * z + Real(0.01);
        sum += source.w * rsqrt(squared);
    }
    potentials[thread_index()] = sum;
}

/* The gravitational potential of some heavy bodies, at each of many light ones. */
struct n_body : wm::point {
    static constexpr int BODIES = 1 << 18;
    wm::buffer<float> bodies = uniform_input<float>("bodies", 4 * BODIES, 0, 1);
    wm::buffer<float> sources = uniform_input<float>("sources", 4 * SOURCES, 0, 1);
    wm::buffer<float> potentials = make_output<float>("potentials", BODIES).tolerance(1e-4, 0);
    n_body() {
        reference_variant("precise");
    }
    void launch(void (*kernel)(const float4 *, const float4 *, float *)) {
        kernel<<<BODIES / THREADS, THREADS, 0, stream()>>>(as_float4(bodies), as_float4(sources),
                                                           potentials.data());
    }
};

auto n_body_suite = wm::suite<n_body>("n_body")
                        .variant("precise", [](auto &p) { p.launch(sum_potential<double>); })
                        .variant("plain", [](auto &p) { p.launch(sum_potential<float>); });

constexpr int TERMS = 12;

/* Raises x to each power separately. */
__global__ void evaluate_by_powers(const float *coefficients, const float *x, float *y) {
    float value = x[thread_index()], sum = 0;
    for (int k = 0; k < TERMS; k++) {
        sum += coefficients[k] * powf(value, k);
    }
    y[thread_index()] = sum;
}

/* Horner's rule. */
__global__ void evaluate_by_horner(const float *coefficients, const float *x, float *y) {
    float value = x[thread_index()], sum = 0;
    for (int k = TERMS - 1; k >= 0; k--) {
        sum = sum * value + coefficients[k];
    }
    y[thread_index()] = sum;
}

/* One polynomial at many places. */
struct polynomial : wm::point {
    static constexpr int COUNT = 1 << 22;
    wm::buffer<float> coefficients = uniform_input<float>("coefficients", TERMS, 0.1, 1);
    wm::buffer<float> x = uniform_input<float>("x", COUNT, 0.1, 0.9);
    wm::buffer<float> y = make_output<float>("y", COUNT);
    polynomial() {
        reference_variant("horner");
    }
    void launch(void (*kernel)(const float *, const float *, float *)) {
        kernel<<<COUNT / THREADS, THREADS, 0, stream()>>>(coefficients.data(), x.data(), y.data());
    }
};

auto polynomial_suite = wm::suite<polynomial>("polynomial")
                            .variant("powers", [](auto &p) { p.launch(evaluate_by_powers); })
                            .variant("horner", [](auto &p) { p.launch(evaluate_by_horner); });

constexpr unsigned PRIME = 998244353;
constexpr int SQUARINGS = 32;

/* The modulus is an argument, unless FIXED gives it. */
template <unsigned FIXED>
__global__ void square_repeatedly(const unsigned *bases, unsigned *powers, unsigned argument) {
    unsigned modulus = FIXED != 0 ? FIXED : argument;
    unsigned value = bases[thread_index()];
    for (int i = 0; i < SQUARINGS; i++) {
        value = (uint64_t{value} * value + 1) % modulus;
    }
    powers[thread_index()] = value;
}

/* The sequence of Pollard's rho method, from many starting values. */
struct modular_squares : wm::point {
    static constexpr int COUNT = 1 << 20;
    wm::buffer<unsigned> bases = uniform_input<unsigned>("bases", COUNT, 2, PRIME - 1);
    wm::buffer<unsigned> powers = make_output<unsigned>("powers", COUNT);
    modular_squares() {
        reference_variant("any_modulus");
    }
    void launch(void (*kernel)(const unsigned *, unsigned *, unsigned)) {
        kernel<<<COUNT / THREADS, THREADS, 0, stream()>>>(bases.data(), powers.data(), PRIME);
    }
};

auto modular_squares_suite =
    wm::suite<modular_squares>("modular_squares")
        .variant("any_modulus", [](auto &p) { p.launch(square_repeatedly<0>); })
        .variant("fixed_modulus", [](auto &p) { p.launch(square_repeatedly<PRIME>); });
