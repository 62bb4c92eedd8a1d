/* Clouds on the GPU, and the time to search them, as replays of a CUDA graph. */
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "knn/tiles.h"
#include "knn/tuned.cuh"
#include "support/hash.h"

extern "C" {
#include "knn_spreads_host.h"
}

namespace sweeps {

using wmk::method;

constexpr size_t MAX_VALUES = 1 << 28;
constexpr size_t MAX_NEIGHBORS = 1 << 25;
constexpr size_t SCRATCH_BYTES = size_t{6} << 30;

inline void require(int error) {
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

__host__ __device__ inline double uniform(uint64_t sequence, uint64_t index) {
    return hash_fraction(hash_at(1, sequence), index);
}

inline double draw(const void *seed, uint32_t sequence, uint64_t index) {
    return uniform(hash_at(*static_cast<const uint64_t *>(seed), sequence), index);
}

static __global__ void fill_uniform(float *values, size_t count, uint32_t sequence) {
    if (uint64_t i = wmk::thread_index(); i < count) {
        values[i] = static_cast<float>(uniform(sequence, i));
    }
}

inline void fill(float *values, const char *spread, size_t batch, size_t rows, uint32_t sequence,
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

    /* `search` is called as wmk_knn_tuned is. NaN if the scratch memory is too small. */
    template <class Search>
    double microseconds(wmk_knn_job job, Search search) const {
        job.query_values = queries;
        job.point_values = points;
        job.distances = distances;
        job.indices = indices;
        size_t bytes = 0;
        require(search(&job, nullptr, &bytes, nullptr));
        if (bytes > SCRATCH_BYTES) {
            return NAN;
        }
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t ready = nullptr;
        require(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeRelaxed));
        require(search(&job, scratch, &bytes, cudaStreamPerThread));
        require(cudaStreamEndCapture(cudaStreamPerThread, &graph));
        require(cudaGraphInstantiate(&ready, graph));
        double time = replay(ready, 1);
        if (time < 2000) {
            time = replay(ready, static_cast<int>(std::min(2000 / time, 10.0)));
        }
        require(cudaGraphExecDestroy(ready));
        require(cudaGraphDestroy(graph));
        return time;
    }

    double microseconds(const wmk_knn_job &job) const {
        return microseconds(job, wmk_knn_tuned);
    }

    double microseconds(const wmk_knn_job &shape, method chosen) const {
        return microseconds(shape, [&](auto *job, void *memory, size_t *bytes, wmk_stream stream) {
            return wmk::search_in_scratch(*job, memory, bytes, [&](auto &from, bool launch) {
                return search_by(chosen, *job, from, launch, stream);
            });
        });
    }

    double microseconds(const wmk_knn_job &shape, wmk_knn_tile_options options) const {
        return microseconds(shape, [&](auto *job, void *memory, size_t *bytes, wmk_stream stream) {
            return wmk_knn_tiles(job, options, memory, bytes, stream);
        });
    }
};

} // namespace sweeps
