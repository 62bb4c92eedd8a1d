/* The time of each method of the tuned search, in microseconds. The constants are fitted to the
 * logarithms of the times of random shapes, with uniform values, on an H200. */
#pragma once

#include "knn/box_tree.cuh"
#include "knn/buffered_list.cuh"
#include "knn/tile_loader.cuh"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wmk {

enum class thread_variant { generic, fixed_dims, in_registers };

class cost_model {
public:
    explicit cost_model(const wmk_knn_job &job)
        : batch(static_cast<double>(job.batch)), queries(static_cast<double>(job.queries)),
          points(static_cast<double>(job.points)), dims(static_cast<double>(job.dims)),
          k(static_cast<double>(job.k)) {
    }

    double by_thread(thread_variant variant) const {
        bool is_generic = variant == thread_variant::generic;
        bool in_registers = variant == thread_variant::in_registers;
        double inserting = in_registers ? 0.011 * (k - 1) * points : 0.16 * k * insertions(points);
        double one_query = points * (0.019 + dims * (is_generic ? 0.047 : 0.017)) + inserting;
        /* The generic search loads its query for every point, and so has this many lanes per bank.
         */
        auto conflicts = static_cast<double>(std::gcd(static_cast<uint64_t>(dims), WARP_SIZE));
        double pair = 0.074 + dims * (is_generic ? 0.8 + 0.12 * conflicts : 0.16);
        double all_queries = 1e-6 * batch * queries *
                             (19 * k + points * pair + (in_registers ? 18 : 100) * inserting);
        return 2.8 + std::max(one_query, all_queries);
    }

    /* Or else four. A warp inserts for its queries serially, which a small job would wait for, and
     * so would one with long lists that does not fill the GPU. */
    bool has_one_query_per_warp() const {
        bool is_small = batch * queries <= 4096 && work() < 4e6 * std::min(k + 8, 64.0);
        return queries <= TILE_WARPS || is_small ||
               (k > MAX_K_IN_REGISTERS && by_tiles(1) < by_tiles(4));
    }

    double work() const {
        return batch * queries * points * dims;
    }

    double by_tiles() const {
        return by_tiles(has_one_query_per_warp() ? 1 : 4);
    }

    /* A cloud that fits in one branch is built in one launch, whose time does not depend on the
     * number of points. */
    double by_tree() const {
        double build = points <= BRANCH_POINTS ? 13 + 0.036 * batch : 21 + 7.3e-5 * batch * points;
        double query = 360 + (k <= MAX_K_IN_REGISTERS ? 40 : 19) * selection(2 * k);
        return build + 0.041 * selection(2 * k) + 1e-6 * batch * queries * query;
    }

    /* The clouds are searched in turn, and so are as many queries as fit in the lists. */
    double by_filter() const {
        if (points < 5 * k) {
            return INFINITY; /* too few groups of points for a limit */
        }
        double padded_dims = 32 * std::ceil(dims / 32);
        double pack = 1e-6 * (points + queries) * (250 + 1.9 * padded_dims);
        double product =
            1e-6 * 128 * std::ceil(queries / 128) * points * (0.33 + 0.0081 * padded_dims);
        double all_queries = 1e-6 * queries * (1800 + 120 * selection(2 * k) + 1.1 * k * dims);
        double one_query = 0.078 * selection(2 * k) + 0.004 * k * dims;
        double rank = std::max(all_queries, std::ceil(queries * k / 0x1p22) * one_query);
        return batch * (28 + 0.065 * dims + pack + product + rank);
    }

private:
    static constexpr double SMS = 132;

    double batch;
    double queries;
    double points;
    double dims;
    double k;

    double by_tiles(double warp_queries) const {
        double blocks = batch * std::ceil(queries / (TILE_WARPS * warp_queries));
        double splits =
            std::max(std::floor(std::min(2 * SMS / blocks, points / std::max(8 * k, 256.0))), 1.0);
        double tile = 0.71 + 0.054 * warp_queries + dims * (0.01 + 0.012 * warp_queries);
        /* A warp inserts all of its first points, before it has a bound. */
        double unbounded = std::max(std::min<double>(points, WARP_SIZE) - k, 0.0);
        double block = 2 + std::ceil(points / splits / 128) * tile +
                       0.054 * warp_queries * (selection(points / splits) + 0.8 * unbounded);
        double merge = splits > 1 ? 3 + 0.029 * selection(splits * k) : 0;
        return 1.8 + block * std::max(0.8 * blocks * splits / SMS, 1.0) + merge;
    }

    /* How often a list of the k best changes, over candidates in random order. */
    double insertions(double candidates) const {
        return k * (1 + std::log(std::max(candidates / k, 1.0)));
    }

    /* A warp's work for those, as insertions into its shortest list. A buffered list is sorted. */
    double selection(double candidates) const {
        return k <= WARP_SIZE ? insertions(candidates)
               : k <= MAX_K_IN_REGISTERS
                   ? 1.5 * insertions(candidates)
                   : 0.6 * insertions(candidates) + 0.04 * k * std::pow(std::log2(k + 1), 2);
    }
};

} // namespace wmk
