/* Held-out pairs from search, ranking and graphs. */
#include "../common.cuh"

namespace held_out {

constexpr int KEPT = 8;
constexpr int CANDIDATES = 64;

/* Keeps `best` in descending order. */
__device__ __forceinline__ void insert(float *best, float score) {
    for (int i = 0; i < KEPT; i++) {
        float held = best[i];
        best[i] = fmaxf(held, score);
        score = fminf(held, score);
    }
}

__device__ __noinline__ void insert_by_call(float *best, float score) {
    insert(best, score);
}

template <bool CALL>
__global__ void keep_best(const float *scores, float *top, int queries) {
    float best[KEPT] = {};
    for (int i = 0; i < CANDIDATES; i++) {
        float score = scores[i * queries + thread_index()];
        if constexpr (CALL) {
            insert_by_call(best, score);
        } else {
            insert(best, score);
        }
    }
    for (int i = 0; i < KEPT; i++) {
        top[i * queries + thread_index()] = best[i];
    }
}

/* The highest of each query's positive scores. */
struct top_scores : wm::point {
    static constexpr int QUERIES = 1 << 18;
    wm::buffer<float> scores = uniform_input<float>("scores", CANDIDATES *QUERIES, 0, 1);
    wm::buffer<float> top = make_output<float>("top", KEPT *QUERIES);
    top_scores() {
        reference_variant("inlined");
    }
    void run(void (*kernel)(const float *, float *, int), int threads) {
        kernel<<<QUERIES / threads, threads, 0, stream()>>>(scores.data(), top.data(), QUERIES);
    }
};

auto top_scores_suite = wm::suite<top_scores>("top_scores")
                            .variant("called", [](auto &p) { p.run(keep_best<true>, 128); })
                            .variant("inlined", [](auto &p) { p.run(keep_best<false>, THREADS); });

constexpr int HASH_BITS = 24;

template <bool BIT_BY_BIT>
__global__ void nearest_hash(const int *known, const int *hashes, int *nearest) {
    __shared__ unsigned staged[THREADS];
    staged[threadIdx.x] = known[threadIdx.x];
    __syncthreads();
    unsigned hash = hashes[thread_index()], best = ~0u;
#pragma unroll 4
    for (int i = 0; i < THREADS; i++) {
        unsigned different = hash ^ staged[i], distance = 0;
        if constexpr (BIT_BY_BIT) {
            for (int bit = 0; bit < HASH_BITS; bit++) {
                distance += (different >> bit) & 1;
            }
        } else {
            distance = __popc(different);
        }
        best = min(best, distance * THREADS + i);
    }
    nearest[thread_index()] = best % THREADS;
}

/* For each hash, the known hash that differs from it in the fewest bits. */
struct hamming_search : wm::point {
    static constexpr int HASHES = 1 << 18, LARGEST = (1 << HASH_BITS) - 1;
    wm::buffer<int> known = uniform_input<int>("known", THREADS, 0, LARGEST);
    wm::buffer<int> hashes = uniform_input<int>("hashes", HASHES, 0, LARGEST);
    wm::buffer<int> nearest = make_output<int>("nearest", HASHES);
    hamming_search() {
        reference_variant("bit_by_bit");
    }
    void run(void (*kernel)(const int *, const int *, int *)) {
        kernel<<<HASHES / THREADS, THREADS, 0, stream()>>>(known.data(), hashes.data(),
                                                           nearest.data());
    }
};

auto hamming_search_suite = wm::suite<hamming_search>("hamming_search")
                                .variant("bit_by_bit", [](auto &p) { p.run(nearest_hash<true>); })
                                .variant("intrinsic", [](auto &p) { p.run(nearest_hash<false>); });

constexpr int TREES = 64;
constexpr int DEPTH = 5;
constexpr int TREE_NODES = 2 << DEPTH;
constexpr int FEATURES = 8;
constexpr int SAMPLES_PER_BLOCK = 64;

/* Node n has children 2n and 2n + 1. Its value is a threshold, or a leaf's score. */
__global__ void score_forest(const int *tested, const float *values, const float *x, float *y) {
    extern __shared__ float features[];
    for (int i = 0; i < FEATURES; i++) {
        features[i * SAMPLES_PER_BLOCK + threadIdx.x] =
            x[i * gridDim.x * blockDim.x + thread_index()];
    }
    float score = 0;
#pragma unroll 1
    for (int tree = 0; tree < TREES * TREE_NODES; tree += TREE_NODES) {
        int node = 1;
        for (int level = 0; level < DEPTH; level++) {
            float feature = features[tested[tree + node] * SAMPLES_PER_BLOCK + threadIdx.x];
            node = 2 * node + (feature > values[tree + node] ? 1 : 0);
        }
        score += values[tree + node];
    }
    y[thread_index()] = score;
}

/* Scores samples with boosted trees. A block has room for the model's features, or for any model's.
 */
struct decision_forest : wm::point {
    static constexpr int SAMPLES = 1 << 19, MOST_FEATURES = 192;
    wm::buffer<int> tested = uniform_input<int>("tested", TREES *TREE_NODES, 0, FEATURES - 1);
    wm::buffer<float> values = uniform_input<float>("values", TREES *TREE_NODES, 0, 1);
    wm::buffer<float> x = uniform_input<float>("x", FEATURES *SAMPLES, 0, 1);
    wm::buffer<float> y = make_output<float>("y", SAMPLES);
    decision_forest() {
        reference_variant("this_model");
    }
    void run(int capacity) {
        size_t bytes = capacity * SAMPLES_PER_BLOCK * sizeof(float);
        score_forest<<<SAMPLES / SAMPLES_PER_BLOCK, SAMPLES_PER_BLOCK, bytes, stream()>>>(
            tested.data(), values.data(), x.data(), y.data());
    }
};

auto decision_forest_suite =
    wm::suite<decision_forest>("decision_forest")
        .variant("any_model", [](auto &p) { p.run(decision_forest::MOST_FEATURES); })
        .variant("this_model", [](auto &p) { p.run(FEATURES); });

constexpr int NODES = 1 << 18;
constexpr int DEGREE = 8;

/* A warp per node. An odd `stride` visits every node once. */
__global__ void sum_neighbors(const int *offsets, const float4 *x, float4 *y, unsigned stride) {
    int node = thread_index() / 32 * stride % NODES, lane = threadIdx.x % 32;
    float4 sum = {};
    for (int edge = 0; edge < DEGREE; edge++) {
        int neighbor = (node + offsets[node * DEGREE + edge]) & (NODES - 1);
        float4 value = x[neighbor * 32 + lane];
        sum = {sum.x + value.x, sum.y + value.y, sum.z + value.z, sum.w + value.w};
    }
    y[node * 32 + lane] = sum;
}

/* Sums the 128 features of each node's neighbors, whose numbers are close to its own. */
struct message_passing : wm::point {
    wm::buffer<int> offsets = uniform_input<int>("offsets", NODES *DEGREE, -16, 16);
    wm::buffer<float> x = uniform_input<float>("x", NODES * 128, 0, 1);
    wm::buffer<float> y = make_output<float>("y", NODES * 128);
    message_passing() {
        reference_variant("in_order");
    }
    void run(unsigned stride) {
        sum_neighbors<<<NODES / WARPS, THREADS, 0, stream()>>>(offsets.data(), as_float4(x),
                                                               as_float4(y), stride);
    }
};

auto message_passing_suite = wm::suite<message_passing>("message_passing")
                                 .variant("shuffled", [](auto &p) { p.run(2654435761u); })
                                 .variant("in_order", [](auto &p) { p.run(1); });

__global__ void add_each_node(const int *graphs, const float *x, float *sums) {
    atomicAdd(&sums[graphs[thread_index()]], x[thread_index()]);
}

__global__ void add_each_run(const int *graphs, const float *x, float *sums) {
    int graph = graphs[thread_index()];
    float value = x[thread_index()];
    if (__all_sync(ALL_LANES, graph == __shfl_sync(ALL_LANES, graph, 0))) {
        value = warp_sum(value);
        if (threadIdx.x % 32 != 0) {
            return;
        }
    }
    atomicAdd(&sums[graph], value);
}

/* Sums a value over the nodes of each graph in a batch, where a graph's nodes are adjacent. */
struct graph_readout : wm::point {
    static constexpr int GRAPHS = 1 << 14, SIZE = 128;
    wm::buffer<int> graphs = make_input<int>("graphs", GRAPHS *SIZE).constant();
    wm::buffer<float> x = uniform_input<float>("x", GRAPHS *SIZE, 0, 1);
    wm::buffer<float> sums = make_output<float>("sums", GRAPHS).in_place().tolerance(1e-4, 0);
    graph_readout() {
        reference_variant("by_run");
        for (int i = 0; i < GRAPHS * SIZE; i++) {
            graphs[i] = i / SIZE;
        }
    }
    void run(decltype(add_each_node) kernel) {
        kernel<<<GRAPHS * SIZE / THREADS, THREADS, 0, stream()>>>(graphs.data(), x.data(),
                                                                  sums.data());
    }
};

auto graph_readout_suite = wm::suite<graph_readout>("graph_readout")
                               .variant("by_node", [](auto &p) { p.run(add_each_node); })
                               .variant("by_run", [](auto &p) { p.run(add_each_run); });

} // namespace held_out
