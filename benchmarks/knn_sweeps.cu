/* Times the tuned KNN on thousands of shapes, as replays of a CUDA graph, and checks no result.
 *
 *   bench_knn_sweeps spreads   each spread of a cloud against the uniform one
 *   bench_knn_sweeps steps     k + 1 against k where they differ most, on random shapes
 *   bench_knn_sweeps methods   the chosen method against the fastest, on random shapes
 *
 * It prints a row per shape, and the distribution of the ratios on standard error. The rows of
 * `methods` are what the constants of cost_model.cuh are fitted to. */
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "knn/cost_model.cuh"
#include "knn_searcher.cuh"

namespace {

using namespace sweeps;
using ratios = std::vector<double>;

constexpr uint64_t MAX_K = 40000;
constexpr double MAX_MICROSECONDS = 20000;

void print_shape(const wmk_knn_job &job) {
    std::printf("%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, job.batch, job.queries,
                job.points, job.dims, job.k);
}

void compare_spreads(const searcher &gpu, size_t batch, size_t points, uint64_t seed,
                     ratios &found) {
    const std::vector<size_t> counts = batch > 1
                                           ? std::vector<size_t>{256, points}
                                           : std::vector<size_t>{256, 4096, 32768, 131072, 393216};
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
    job.k = log_uniform(1, std::min<uint64_t>(job.points, next() < 0.55 ? 64 : MAX_K));
    job.norm = 2;
    return job;
}

double expected_microseconds(const wmk_knn_job &job) {
    return estimate_microseconds(job, wmk::choose_method(job));
}

bool can_time(const wmk_knn_job &job) {
    return job.batch * job.queries * job.k <= MAX_NEIGHBORS &&
           job.batch * std::max(job.queries, job.points) * job.dims < MAX_VALUES &&
           expected_microseconds(job) <= MAX_MICROSECONDS;
}

struct time_at {
    uint64_t k;
    double microseconds;
};

struct k_range {
    time_at low = {0, 1};
    time_at high = {0, 1};

    double ratio() const {
        return std::max(low.microseconds / high.microseconds, high.microseconds / low.microseconds);
    }
};

/* Halves each range of k until it is short and its ends take about as long. That needs no knowledge
 * of where the search changes its method. A step is timed twice, since bisection would also find an
 * outlier. */
k_range largest_step(const searcher &gpu, wmk_knn_job job, uint64_t max_k) {
    auto measure = [&](uint64_t k, double earlier = INFINITY) {
        job.k = k;
        return time_at{k, std::fmin(gpu.microseconds(job), earlier)};
    };
    k_range largest;
    for (std::vector<k_range> open = {{measure(1), measure(max_k)}}; !open.empty();) {
        auto [low, high] = open.back();
        double ratio = open.back().ratio();
        open.pop_back();
        if (high.k == low.k + 1 && ratio > largest.ratio()) {
            k_range again = {measure(low.k, low.microseconds), measure(high.k, high.microseconds)};
            largest = again.ratio() > largest.ratio() ? again : largest;
        } else if (high.k > low.k + 1 && (4 * high.k > 5 * low.k || ratio > 1.3)) {
            time_at middle = measure(std::llround(std::sqrt(static_cast<double>(low.k * high.k))));
            open.insert(open.end(), {{low, middle}, {middle, high}});
        }
    }
    return largest;
}

void find_step(const searcher &gpu, wmk_knn_job job, ratios &found) {
    uint64_t max_k = 0;
    for (job.k = std::min(job.points, MAX_K); max_k == 0 && job.k > 1; job.k = job.k * 7 / 8) {
        max_k = can_time(job) ? job.k : 0;
    }
    if (max_k > 0) {
        k_range step = largest_step(gpu, job, max_k);
        job.k = step.low.k;
        print_shape(job);
        std::printf(",%.1f,%.1f\n", step.low.microseconds, step.high.microseconds);
        found.push_back(step.ratio());
    }
}

ratios sweep_steps(const searcher &gpu) {
    std::puts("batch,queries,points,dims,k,us,next_us");
    ratios found;
    for (uint64_t number = 1 << 20; found.size() < 1000; number++) {
        find_step(gpu, random_shape(number), found);
    }
    return found;
}

/* A method that is estimated to take eight times as long as the chosen one is not timed, nor are
 * tiles with splits where there would be only one. */
std::vector<double> time_methods(const searcher &gpu, const wmk_knn_job &job) {
    double limit = std::min(8 * expected_microseconds(job), 3 * MAX_MICROSECONDS);
    std::vector<double> times;
    for (method each : {method::by_thread, method::by_tree, method::by_filter}) {
        bool is_timed = estimate_microseconds(job, each) < limit &&
                        (each != method::by_filter || wmk::can_filter(job));
        times.push_back(is_timed ? gpu.microseconds(job, each) : NAN);
    }
    wmk::cost_model cost(job);
    for (const wmk_knn_tile_options &each : wmk::TILE_OPTIONS) {
        bool is_timed = cost.by_tiles(each) < limit &&
                        each.splits_points == (cost.tile_plan_for(each).splits > 1);
        times.push_back(is_timed ? gpu.microseconds(job, each) : NAN);
    }
    return times;
}

ratios sweep_methods(const searcher &gpu) {
    std::puts("batch,queries,points,dims,k,thread_us,tree_us,filter_us,tiles1_us,split_tiles1_us,"
              "tiles4_us,split_tiles4_us,chosen_us");
    ratios found;
    for (uint64_t number = 0; found.size() < 2000; number++) {
        wmk_knn_job job = random_shape(number);
        double chosen = can_time(job) ? gpu.microseconds(job) : NAN;
        if (std::isnan(chosen)) {
            continue;
        }
        print_shape(job);
        double fastest = chosen;
        for (double time : time_methods(gpu, job)) {
            std::printf(",%.1f", time);
            fastest = std::fmin(fastest, time);
        }
        std::printf(",%.1f\n", chosen);
        found.push_back(chosen / fastest);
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
