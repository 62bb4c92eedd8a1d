/* Kernels whose blocks or threads each do very little. */
#include "common.cuh"

constexpr int TOKENS = 1 << 17, FEATURES = 128;

/* One warp per row. */
__global__ void add_features(const float4 *rows, float *sums) {
    float sum = warp_sum(dot(rows[thread_index()], make_float4(1, 1, 1, 1)));
    if (threadIdx.x % 32 == 0) {
        sums[thread_index() / 32] = sum;
    }
}

/* The sums of many short rows. */
struct short_rows : wm::point {
    wm::buffer<float> rows = uniform_input<float>("rows", size_t{TOKENS} * FEATURES, 0, 1);
    wm::buffer<float> sums = make_output<float>("sums", TOKENS);
    short_rows() {
        reference_variant("eight_per_block");
    }
    void launch(int rows_per_block) {
        add_features<<<TOKENS / rows_per_block, 32 * rows_per_block, 0, stream()>>>(as_float4(rows),
                                                                                    sums.data());
    }
};

auto short_rows_suite = wm::suite<short_rows>("short_rows")
                            .variant("one_per_block", [](auto &p) { p.launch(1); })
                            .variant("eight_per_block", [](auto &p) { p.launch(8); });

constexpr int SIDE = 4096, PIXELS = SIDE * SIDE;

__global__ void invert_pixels(const uint8_t *in, uint8_t *out) {
    int at = (blockIdx.y * blockDim.y + threadIdx.y) * SIDE + thread_index();
    out[at] = 255 - in[at];
}

/* The negative of a grey image, with one thread per pixel. */
struct negative : wm::point {
    wm::buffer<uint8_t> in = uniform_input<uint8_t>("in", PIXELS, 0, 255);
    wm::buffer<uint8_t> out = make_output<uint8_t>("out", PIXELS);
    negative() {
        reference_variant("eight_rows");
    }
    void launch(unsigned rows) {
        invert_pixels<<<dim3(SIDE / 32, SIDE / rows), dim3(32, rows), 0, stream()>>>(in.data(),
                                                                                     out.data());
    }
};

auto negative_suite = wm::suite<negative>("negative")
                          .variant("two_rows", [](auto &p) { p.launch(2); })
                          .variant("eight_rows", [](auto &p) { p.launch(8); });

__global__ void clamp_each(const float *in, float *out) {
    int i = thread_index();
    out[i] = __saturatef(in[i]);
}

__global__ void clamp_fours(const float4 *in, float4 *out) {
    float4 x = in[thread_index()];
    out[thread_index()] = {__saturatef(x.x), __saturatef(x.y), __saturatef(x.z), __saturatef(x.w)};
}

/* Limits values to the range from 0 to 1. */
struct clamping : wm::point {
    static constexpr int BLOCK = 512;
    wm::buffer<float> in = uniform_input<float>("in", PIXELS, -1, 2);
    wm::buffer<float> out = make_output<float>("out", PIXELS);
    clamping() {
        reference_variant("vectors");
    }
    void by_scalars() {
        clamp_each<<<PIXELS / BLOCK, BLOCK, 0, stream()>>>(in.data(), out.data());
    }
    void by_vectors() {
        clamp_fours<<<PIXELS / 4 / BLOCK, BLOCK, 0, stream()>>>(as_float4(in), as_float4(out));
    }
};

auto clamping_suite = wm::suite<clamping>("clamping")
                          .variant("scalars", [](auto &p) { p.by_scalars(); })
                          .variant("vectors", [](auto &p) { p.by_vectors(); });

template <typename Word>
__global__ void flip_bits(const Word *in, Word *out) {
    out[thread_index()] = ~in[thread_index()];
}

/* Inverts a mask. A warp's request covers a quarter of a cache line, or two lines. */
struct inverted_mask : wm::point {
    static constexpr int BLOCK = 512;
    wm::buffer<uint8_t> in = uniform_input<uint8_t>("in", PIXELS, 0, 255);
    wm::buffer<uint8_t> out = make_output<uint8_t>("out", PIXELS);
    inverted_mask() {
        reference_variant("words");
    }
    template <typename Word>
    void launch() {
        flip_bits<<<PIXELS / sizeof(Word) / BLOCK, BLOCK, 0, stream()>>>(
            reinterpret_cast<const Word *>(in.data()), reinterpret_cast<Word *>(out.data()));
    }
};

auto inverted_mask_suite = wm::suite<inverted_mask>("inverted_mask")
                               .variant("bytes", [](inverted_mask &p) { p.launch<uint8_t>(); })
                               .variant("words", [](inverted_mask &p) { p.launch<uint64_t>(); });

constexpr int BUCKETS = 1 << 20, LOOKUPS = 1 << 19, PROBES = 64;

/* One warp in WARPS has lookups to do: the first of each block, or all those of the first blocks.
 */
__global__ void probe_buckets(const unsigned *buckets, unsigned *sums, bool is_packed) {
    int lookup = is_packed ? thread_index() : blockIdx.x * 32 + threadIdx.x;
    if (is_packed ? lookup >= LOOKUPS : threadIdx.x >= 32) {
        return;
    }
    unsigned sum = 0, at = lookup;
    for (int probe = 0; probe < PROBES; probe++) {
        unsigned value = __ldcg(buckets + at);
        sum += value;
        at = (at + 4096 + (value >> 31)) % BUCKETS;
    }
    sums[lookup] = sum;
}

/* Chains of dependent loads from a table that fits in L2. Both variants have the same grid. */
struct hash_probes : wm::point {
    wm::buffer<unsigned> buckets = uniform_input<unsigned>("buckets", BUCKETS, 0, 1000);
    wm::buffer<unsigned> sums = make_output<unsigned>("sums", LOOKUPS);
    hash_probes() {
        reference_variant("packed");
    }
    void launch(bool is_packed) {
        probe_buckets<<<LOOKUPS / 32, THREADS, 0, stream()>>>(buckets.data(), sums.data(),
                                                              is_packed);
    }
};

auto hash_probes_suite = wm::suite<hash_probes>("hash_probes")
                             .variant("first_warps", [](auto &p) { p.launch(false); })
                             .variant("packed", [](auto &p) { p.launch(true); });
