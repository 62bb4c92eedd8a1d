/* Times the tuned KNN on thousands of shapes, as replays of a CUDA graph, and checks no result.
 *
 *   bench_knn_sweeps spreads   each spread of a cloud against the uniform one
 *   bench_knn_sweeps steps     k + 1 against k, wherever the method or its list changes
 *   bench_knn_sweeps methods   the chosen method against the fastest, on random shapes
 *
 * It prints a row per shape, and the distribution of the ratios on standard error. The rows of
 * `methods` are what the constants of cost_model.cuh are fitted to. */
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "knn/tuned.cuh"
#include "support/hash.h"

extern "C" {
#include "knn_spreads_host.h"
}

namespace {

using wmk::method;
using ratios = std::vector<double>;

constexpr size_t MAX_VALUES = 1 << 28;
constexpr size_t MAX_NEIGHBORS = 1 << 25;
constexpr size_t SCRATCH_BYTES = size_t{6} << 30;
constexpr std::array METHODS = {method::by_thread, method::by_tiles, method::by_tree,
                                method::by_filter};

void require(int error) {
    if (error != 0) {
        std::fprintf(stderr, "knn_sweeps: %s\n", cudaGetErrorName(static_cast<cudaError_t>(error)));
        std::exit(EXIT_FAILURE);
    }
}

template <class T>
T *allocate(size_t count) {
    T *memory = nullptr;
    require(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

__host__ __device__ double uniform(uint64_t sequence, uint64_t index) {
    return hash_fraction(hash_at(1, sequence), index);
}

double draw(const void *seed, uint32_t sequence, uint64_t index) {
    return uniform(hash_at(*static_cast<const uint64_t *>(seed), sequence), index);
}

__global__ void fill_uniform(float *values, size_t count, uint32_t sequence) {
    if (uint64_t i = wmk::thread_index(); i < count) {
        values[i] = static_cast<float>(uniform(sequence, i));
    }
}

void fill(float *values, const char *spread, size_t batch, size_t rows, uint32_t sequence,
          uint64_t seed = 0) {
    size_t count = batch * rows * 3;
    if (const knn_spread *found = knn_find_spread(spread)) {
        std::vector<float> on_host(count);
        knn_rows all = {on_host.data(), batch * rows, rows, 3, draw, &seed, sequence};
        knn_fill(found, &all);
        require(cudaMemcpy(values, on_host.data(), count * sizeof(float), cudaMemcpyDefault));
    } else {
        fill_uniform<<<wmk::blocks_for(count), wmk::THREADS>>>(values, count, sequence);
    }
}

struct searcher {
    float *queries = allocate<float>(MAX_VALUES);
    float *points = allocate<float>(MAX_VALUES);
    float *distances = allocate<float>(MAX_NEIGHBORS);
    int64_t *indices = allocate<int64_t>(MAX_NEIGHBORS);
    char *scratch = allocate<char>(SCRATCH_BYTES);
    std::array<cudaEvent_t, 2> events = {};

    searcher() {
        fill(queries, "uniform", 1, MAX_VALUES / 3, KNN_QUERY_SEQUENCE);
        fill(points, "uniform", 1, MAX_VALUES / 3, KNN_POINT_SEQUENCE);
        for (cudaEvent_t &event : events) {
            require(cudaEventCreate(&event));
        }
    }

    double replay(cudaGraphExec_t graph, int count) const {
        require(cudaEventRecord(events[0], cudaStreamPerThread));
        for (int i = 0; i < count; i++) {
            require(cudaGraphLaunch(graph, cudaStreamPerThread));
        }
        require(cudaEventRecord(events[1], cudaStreamPerThread));
        require(cudaEventSynchronize(events[1]));
        float milliseconds = 0;
        require(cudaEventElapsedTime(&milliseconds, events[0], events[1]));
        return 1e3 * milliseconds / count;
    }

    /* NaN if the scratch memory is too small. */
    double microseconds(wmk_knn_job job, method chosen) const {
        job.query_values = queries;
        job.point_values = points;
        job.distances = distances;
        job.indices = indices;
        wmk::scratch_allocator needed(nullptr);
        require(search_by(chosen, job, needed, false, nullptr));
        if (needed.bytes() > SCRATCH_BYTES) {
            return NAN;
        }
        wmk::scratch_allocator given(scratch);
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t ready = nullptr;
        require(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
        require(search_by(chosen, job, given, true, cudaStreamPerThread));
        require(cudaStreamEndCapture(cudaStreamPerThread, &graph));
        require(cudaGraphInstantiate(&ready, graph));
        int count = static_cast<int>(std::clamp(2000 / replay(ready, 1), 1.0, 10.0));
        double time = replay(ready, count);
        require(cudaGraphExecDestroy(ready));
        require(cudaGraphDestroy(graph));
        return time;
    }

    double microseconds(const wmk_knn_job &job) const {
        return microseconds(job, wmk::choose_method(job));
    }
};

void print_shape(const wmk_knn_job &job) {
    std::printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, job.batch, job.queries,
                job.points, job.dims, job.k);
}

void compare_spreads(const searcher &gpu, size_t batch, size_t points, uint64_t seed,
                     ratios &found) {
    const std::vector<size_t> counts = batch > 1 ? std::vector<size_t>{256, points}
                                                 : std::vector<size_t>{256, 4096, 32768, 131072};
    std::vector<double> of_uniform;
    for (const char *spread :
         {"uniform", "clustered", "duplicates", "lidar", "lidar_scan", "sphere", "outliers"}) {
        fill(gpu.points, spread, batch, points, KNN_POINT_SEQUENCE, seed);
        for (size_t i = 0; i < counts.size(); i++) {
            fill(gpu.queries, spread, batch, counts[i], KNN_QUERY_SEQUENCE, seed);
            wmk_knn_job job = {batch, counts[i], points, 3, 16, 2};
            double time = gpu.microseconds(job);
            print_shape(job);
            std::printf(",%s,%" PRIu64 ",%.1f\n", spread, seed, time);
            if (i < of_uniform.size()) {
                found.push_back(time / of_uniform[i]);
            } else {
                of_uniform.push_back(time);
            }
        }
    }
}

ratios sweep_spreads(const searcher &gpu) {
    std::puts("batch,queries,points,dims,k,spread,seed,us");
    ratios found;
    for (uint64_t seed = 0; seed < 3; seed++) {
        for (size_t points : {512, 1024, 2048, 4096}) {
            compare_spreads(gpu, 32, points, seed, found);
        }
        for (size_t points : {1 << 14, 1 << 16, 100070, 1 << 17, 140000, 3 << 16, 1 << 18, 400000,
                              1 << 19, 1 << 20, 1 << 22}) {
            compare_spreads(gpu, 1, points, seed, found);
        }
    }
    return found;
}

std::set<uint64_t> steps_of(wmk_knn_job job) {
    std::set<uint64_t> ks = {1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128, 320, 1024, 4075, 16384};
    uint64_t max_k = std::min({job.points / 2, MAX_NEIGHBORS / job.queries - 1, uint64_t{30000}});
    job.k = 1;
    for (method earlier = wmk::choose_method(job); job.k <= max_k;) {
        job.k++;
        if (method now = wmk::choose_method(job); std::exchange(earlier, now) != now) {
            ks.insert(job.k - 1);
        }
    }
    ks.erase(ks.upper_bound(max_k), ks.end());
    return ks;
}

ratios sweep_steps(const searcher &gpu) {
    std::puts("batch,queries,points,dims,k,us,next_us");
    constexpr uint64_t SIZES[][2] = {{256, 65536},  {4096, 2048}, {2048, 16384},
                                     {16384, 4096}, {32, 16384},  {64, 131072}};
    ratios found;
    for (uint64_t dims : {3, 16, 128, 768}) {
        for (const auto &size : SIZES) {
            wmk_knn_job job = {1, size[0], size[1], dims, 1, 2};
            for (uint64_t k : steps_of(job)) {
                job.k = k + 1;
                double next = gpu.microseconds(job);
                job.k = k;
                double time = gpu.microseconds(job);
                print_shape(job);
                std::printf(",%.1f,%.1f\n", time, next);
                found.push_back(std::max(next / time, time / next));
            }
        }
    }
    return found;
}

wmk_knn_job random_shape(uint64_t number) {
    constexpr std::array DIMS = {2, 3, 3, 3, 3, 4, 5, 8, 16, 19, 32, 64, 100, 128, 256, 768, 1536};
    uint64_t draws = 0;
    auto next = [&] { return uniform(100 + number, draws++); };
    auto log_uniform = [&](double low, uint64_t high) {
        return static_cast<uint64_t>(low * std::pow(static_cast<double>(high + 1) / low, next()));
    };
    wmk_knn_job job = {};
    job.batch = next() < 0.75 ? 1 : log_uniform(2, 1024);
    job.queries = log_uniform(1, 200000);
    job.points = log_uniform(8, 2000000);
    job.dims = DIMS.at(static_cast<size_t>(next() * DIMS.size()));
    job.k = log_uniform(1, std::min<uint64_t>(job.points, next() < 0.55 ? 64 : 40000));
    job.norm = 2;
    return job;
}

/* A method that is estimated to take 20 times as long as the chosen one is not timed. */
ratios sweep_methods(const searcher &gpu) {
    std::puts("batch,queries,points,dims,k,thread_us,tiles_us,tree_us,filter_us,chosen_us");
    ratios found;
    for (uint64_t number = 0; found.size() < 2000; number++) {
        wmk_knn_job job = random_shape(number);
        method chosen = wmk::choose_method(job);
        double expected = estimate_microseconds(job, chosen);
        if (job.batch * job.queries * job.k > MAX_NEIGHBORS || expected > 6000 ||
            job.batch * std::max(job.queries, job.points) * job.dims >= MAX_VALUES) {
            continue;
        }
        print_shape(job);
        double fastest = NAN;
        double of_chosen = NAN;
        for (method each : METHODS) {
            bool is_timed = estimate_microseconds(job, each) < std::min(20 * expected, 20000.0) &&
                            (each != method::by_filter || wmk::can_filter(job));
            double time = is_timed ? gpu.microseconds(job, each) : NAN;
            std::printf(",%.1f", time);
            fastest = std::fmin(fastest, time);
            of_chosen = each == chosen ? time : of_chosen;
        }
        std::printf(",%.1f\n", of_chosen);
        if (!std::isnan(of_chosen)) {
            found.push_back(of_chosen / fastest);
        }
    }
    return found;
}

void summarize(const ratios &found) {
    double logarithms = 0;
    int high = 0;
    for (double ratio : found) {
        logarithms += std::log(ratio);
        high += ratio > 1.25 ? 1 : 0;
    }
    std::fflush(stdout);
    std::fprintf(stderr, "%zu ratios: geometric mean %.3f, %d over 1.25, highest %.2f\n",
                 found.size(), std::exp(logarithms / static_cast<double>(found.size())), high,
                 *std::max_element(found.begin(), found.end()));
}

} // namespace

int main(int argc, char **argv) {
    std::string name = argc == 2 ? argv[1] : "";
    auto *sweep = name == "spreads"   ? sweep_spreads
                  : name == "steps"   ? sweep_steps
                  : name == "methods" ? sweep_methods
                                      : nullptr;
    if (sweep == nullptr) {
        std::fputs("usage: bench_knn_sweeps spreads|steps|methods\n", stderr);
        return 2;
    }
    summarize(sweep(searcher()));
}
