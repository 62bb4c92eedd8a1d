/* Pairs that run the same arithmetic, and differ in what the host does around it. */
#include "common.cuh"

#include <algorithm>
#include <memory>

/* One step of logistic growth. `after` may be `before`. */
__global__ void advance(const float *before, float *after) {
    int i = thread_index();
    float value = before[i];
    after[i] = value + 0.01f * value * (1 - value);
}

/* y follows from x by steps of `advance`. */
template <int COUNT>
struct stepping : wm::point {
    wm::buffer<float> x = uniform_input<float>("x", COUNT, 0, 1);
    wm::buffer<float> y = make_output<float>("y", COUNT);
    explicit stepping(const char *reference) {
        reference_variant(reference);
    }
    void step(const float *before, float *after, int count = COUNT) {
        advance<<<count / THREADS, THREADS, 0, stream()>>>(before, after);
    }
    void run_steps(int steps, bool wait_for_each = false) {
        for (int i = 0; i < steps; i++) {
            step(i == 0 ? x.data() : y.data(), y.data());
            if (wait_for_each) {
                cuda(cudaStreamSynchronize(stream()));
            }
        }
    }
};

/* Updates many tensors that are adjacent in memory. */
struct tensor_update : stepping<1 << 22> {
    tensor_update() : stepping("all_at_once") {
    }
    void update(int tensors) {
        int count = x.size() / tensors;
        for (int i = 0; i < tensors; i++) {
            step(x.data() + i * count, y.data() + i * count, count);
        }
    }
};

auto tensor_update_suite = wm::suite<tensor_update>("tensor_update")
                               .metric(WM_METRIC_WALL)
                               .variant("one_by_one", [](auto &p) { p.update(64); })
                               .variant("all_at_once", [](auto &p) { p.update(1); });

using graph_owner = std::unique_ptr<CUgraphExec_st, cudaError_t (*)(cudaGraphExec_t)>;

/* Many short time steps, launched on a stream or replayed as a graph. */
struct time_steps : stepping<1 << 16> {
    static constexpr int STEPS = 100;
    time_steps() : stepping("stream") {
    }
    graph_owner capture() {
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t executable = nullptr;
        x.device(); /* Get the addresses first, so that the capture holds only the launches. */
        y.device();
        cuda(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
        run_steps(STEPS);
        cuda(cudaStreamEndCapture(stream(), &graph));
        cudaError_t status = cudaGraphInstantiateWithFlags(&executable, graph, 0);
        cudaGraphDestroy(graph);
        cuda(status);
        return {executable, cudaGraphExecDestroy};
    }
};

auto time_steps_suite =
    wm::suite<time_steps>("time_steps")
        .metric(WM_METRIC_WALL)
        .variant("stream", [](auto &p) { p.run_steps(time_steps::STEPS); })
        .variant(
            "graph", [](auto &p) { return p.capture(); },
            [](auto &p, graph_owner &graph) { p.cuda(cudaGraphLaunch(graph.get(), p.stream())); });

/* A solver's loop, with and without a check for errors after each step. */
struct solver_loop : stepping<1 << 20> {
    solver_loop() : stepping("unchecked") {
    }
};

auto solver_loop_suite = wm::suite<solver_loop>("solver_loop")
                             .metric(WM_METRIC_WALL)
                             .variant("checked", [](auto &p) { p.run_steps(32, true); })
                             .variant("unchecked", [](auto &p) { p.run_steps(32); });

/* Two steps with a temporary array between them, which is new in each call or is kept. */
struct two_stages : stepping<1 << 22> {
    two_stages() : stepping("own_temporary") {
    }
    void through(float *temporary) {
        step(x.data(), temporary);
        step(temporary, y.data());
    }
    void through_own_temporary() {
        float *temporary = nullptr;
        cuda(cudaMalloc(&temporary, x.bytes()));
        through(temporary);
        cuda(cudaFree(temporary));
    }
};

auto two_stages_suite =
    wm::suite<two_stages>("two_stages")
        .metric(WM_METRIC_WALL)
        .variant("own_temporary", [](auto &p) { p.through_own_temporary(); })
        .variant(
            "workspace", [](auto &p) { return p.template scratch<float>(p.x.size()); },
            [](auto &p, float *workspace) { p.through(workspace); });

/* Multiplies each activation by its weight. */
__global__ void apply_weights(const float *weights, const float *x, float *y) {
    int i = thread_index();
    y[i] = weights[i] * x[i];
}

using host_array = std::unique_ptr<float, void (*)(float *)>;

/* A layer whose weights stay on the host, and are uploaded for each call. */
struct offloaded_layer : wm::point {
    static constexpr int COUNT = 1 << 21;
    wm::buffer<float> weights = uniform_input<float>("weights", COUNT, -1, 1).constant();
    wm::buffer<float> x = uniform_input<float>("x", COUNT, -1, 1);
    wm::buffer<float> y = make_output<float>("y", COUNT);
    offloaded_layer() {
        reference_variant("new_array");
    }
    host_array from_new() {
        return filled({new float[COUNT], [](float *array) { delete[] array; }});
    }
    host_array from_cuda() {
        float *memory = nullptr;
        cuda(cudaMallocHost(&memory, weights.bytes()));
        return filled({memory, [](float *array) { cudaFreeHost(array); }});
    }
    host_array filled(host_array array) {
        std::copy_n(weights.host(), COUNT, array.get());
        return array;
    }
    /* The weights are uploaded into y, which the kernel then overwrites. */
    void apply(const host_array &array) {
        cuda(cudaMemcpyAsync(y.data(), array.get(), y.bytes(), cudaMemcpyHostToDevice, stream()));
        apply_weights<<<COUNT / THREADS, THREADS, 0, stream()>>>(y.data(), x.data(), y.data());
    }
};

auto offloaded_layer_suite = wm::suite<offloaded_layer>("offloaded_layer")
                                 .metric(WM_METRIC_WALL)
                                 .variant(
                                     "new_array", [](auto &p) { return p.from_new(); },
                                     [](auto &p, host_array &array) { p.apply(array); })
                                 .variant(
                                     "cuda_array", [](auto &p) { return p.from_cuda(); },
                                     [](auto &p, host_array &array) { p.apply(array); });
