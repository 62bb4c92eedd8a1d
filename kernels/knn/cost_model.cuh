/* The time of each method of the tuned search, in microseconds. The constants are fitted to the
 * logarithms of the times of random shapes, with uniform values, on an H200. `latency` is the time
 * of one warp's or block's work on an idle GPU, and `issue` what that work takes from a full one.
 */
#pragma once

#include "knn/box_tree.cuh"
#include "knn/tile_search.cuh"
#include "knn/tiles.h"
#include "knn/tuned.cuh"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wmk {

constexpr wmk_knn_tile_options TILE_OPTIONS[] = {{1, false}, {1, true}, {4, false}, {4, true}};

enum class thread_variant { generic, fixed_dims, in_registers };

/* For a job with something to do. */
class cost_model {
public:
    explicit cost_model(const wmk_knn_job &job)
        : job(job), batch(static_cast<double>(job.batch)),
          queries(static_cast<double>(job.queries)), rows(batch * queries),
          points(std::max(static_cast<double>(job.points), 1.0)),
          dims(static_cast<double>(job.dims)), k(static_cast<double>(job.k)) {
    }

    double by_thread(thread_variant variant) const {
        bool is_generic = variant == thread_variant::generic;
        bool in_registers = variant == thread_variant::in_registers;
        double inserting = in_registers
                               ? 0.011 * (k - 1) * std::min(points, 28 * insertions(k, points))
                               : 0.18 * k * insertions(k, points);
        double latency = points * (0.032 + dims * (is_generic ? 0.041 : 0.016)) + inserting;
        /* The generic search loads its query for every point, with this many lanes per bank. */
        auto conflicts = static_cast<double>(std::gcd(job.dims, WARP_SIZE));
        double pair = dims * (is_generic ? 0.58 + 0.15 * conflicts : 0.18);
        double issue = 13 * k + points * pair + (in_registers ? 22 : 74) * inserting;
        return 2.3 + std::hypot(latency, 1e-6 * rows * issue);
    }

    /* Tiles of eight points per lane run the selection half as often, which pays once the cloud
     * fills many of them. */
    bool has_wide_tiles(const wmk_knn_tile_options &options) const {
        return options.warp_queries == 4 && k <= WARP_SIZE && dims >= 16 && points >= 4096 &&
               rows * points * dims >= 1e9;
    }

    tile_plan tile_plan_for(const wmk_knn_tile_options &options) const {
        auto *plan = has_wide_tiles(options)     ? plan_tiles<tiling<4, 8>>
                     : options.warp_queries == 4 ? plan_tiles<tiling<4, 4>>
                                                 : plan_tiles<tiling<1, 4>>;
        return plan(job, options.splits_points ? 2 * static_cast<uint64_t>(SMS) : 1);
    }

    double by_tiles(const wmk_knn_tile_options &options) const {
        tile_plan plan = tile_plan_for(options);
        double per_warp = options.warp_queries;
        auto splits = static_cast<double>(plan.splits);
        double per_block = queries / static_cast<double>(plan.query_blocks);
        double blocks = rows / per_block * splits;
        double scanned = std::min(static_cast<double>(plan.split_points), points);
        double lists = per_block * std::min(blocks, 2 * SMS);
        double selecting = selection(scanned) * l2_slowdown(lists * std::min(k, scanned));

        double tiles = std::ceil(scanned / 128);
        double loading = 0.285 * std::ceil(dims / 32) + (job.dims % 4 != 0 ? 0.46 : 0);
        double busy = per_warp * std::min(std::ceil(queries / per_warp) / TILE_WARPS, 1.0);
        double tile_latency =
            0.25 + 0.069 * per_warp + loading + dims * (0.0082 + 0.0022 * per_warp + 0.0072 * busy);
        double tile_issue = 0.057 * per_warp + loading + dims * (0.01 + 0.0067 * busy);
        double latency = tiles * tile_latency + 0.051 * std::min(queries, per_warp) * selecting;
        double issue = tiles * tile_issue + 0.035 * per_block / TILE_WARPS * selecting;
        return 2.2 + merging(splits) +
               std::max(latency * std::max(blocks / (2 * SMS), 1.0),
                        issue * std::ceil(blocks / SMS));
    }

    struct tile_estimate {
        wmk_knn_tile_options options;
        double microseconds;
    };

    tile_estimate best_tiles() const {
        tile_estimate best = {TILE_OPTIONS[0], INFINITY};
        for (const wmk_knn_tile_options &options : TILE_OPTIONS) {
            if (double time = by_tiles(options); time < best.microseconds) {
                best = {options, time};
            }
        }
        return best;
    }

    /* A cloud that fits in one branch is built in one launch, whose time does not depend on the
     * number of points. Long lists in shared memory leave room for few warps. */
    double by_tree() const {
        double build = points <= BRANCH_POINTS ? 12 + 0.032 * batch
                       : is_long_search(job)   ? 72 + 1.1e-4 * batch * points
                                               : 19 + 6.9e-5 * batch * points;
        bool is_shared = list_buffers::for_job(job).fit_in_shared_memory();
        double selecting = selection(std::min(2 * k, points)) *
                           (is_shared ? 1 : l2_slowdown(std::min(rows, RESIDENT_WARPS) * k));
        double visiting = k * std::log2(std::max(points / k, 1.0));
        double per_insertion = k <= WARP_SIZE ? 9.4 : is_shared ? 26 * std::hypot(1, k / 1600) : 26;
        double issue = 310 + per_insertion * selecting + 6 * visiting;
        return build + std::hypot(0.044 * selecting + 0.0078 * visiting, 1e-6 * rows * issue);
    }

    /* The clouds are searched in turn, and so are as many queries as fit in the lists. */
    double by_filter() const {
        if (points < 5 * k) {
            return INFINITY; /* too few groups of points for a limit */
        }
        auto ratio = static_cast<double>(sampling_ratio(job));
        auto turns = static_cast<double>(count_query_groups(job));
        double padded_dims = 32 * std::ceil(dims / 32);
        double pack = 1e-6 * (points + queries) * (220 + 2.9 * padded_dims);
        double product = 1e-6 * 128 * std::ceil(queries / 128) * points * (1 + 1 / ratio) *
                         (0.15 + 0.0054 * padded_dims);
        double selecting =
            selection(2 * ratio * k) * l2_slowdown(std::min(queries / turns, RESIDENT_WARPS) * k);
        /* The bound's margin lets more points through as the dimensions grow. */
        double latency = 0.074 * selecting + 0.0033 * (k + 0.011 * dims) * dims +
                         k * (0.042 + 0.029 * std::min(queries, 8.0));
        double issue = 1500 + 16 * selecting + 0.79 * k * (dims + 300);
        double rank = std::hypot(turns * latency, 1e-6 * queries * issue);
        return batch * (26 + 0.034 * dims + pack + product + rank);
    }

private:
    static constexpr double SMS = 132;
    static constexpr double RESIDENT_WARPS = 32 * SMS;

    const wmk_knn_job &job;
    double batch;
    double queries;
    double rows;
    double points;
    double dims;
    double k;

    /* How often a list changes, over candidates in random order. */
    static double insertions(double kept, double candidates) {
        return kept * (1 + std::log(std::max(candidates / kept, 1.0)));
    }

    /* For so many keys in use at once. */
    static double l2_slowdown(double keys) {
        return 1 + 2 * keys / (keys + 9e6);
    }

    /* A warp's work for one list, as insertions into registers. It inserts all of its first points,
     * before it has a bound. A buffered list is cut now and then, and sorted in whole chunks. */
    double selection(double candidates) const {
        if (k <= WARP_SIZE) {
            double unbounded = std::max(std::min<double>(candidates, WARP_SIZE) - k, 0.0);
            return insertions(std::min(k, candidates), candidates) + 0.87 * unbounded;
        }
        double kept = candidates <= 128 ? candidates : std::min(k, candidates);
        double sorted = kept <= 64 ? 64 : 128 * std::ceil(kept / 128);
        return 7.2 + (22 + 0.78 * kept) * std::log(candidates / kept) +
               0.007 * sorted * std::pow(std::log2(sorted), 2);
    }

    double merging(double splits) const {
        double read = std::min((k <= WARP_SIZE ? splits : 1.6) * k, points);
        double selecting = selection(read) * l2_slowdown(rows * k);
        return splits > 1 ? 1.5 + 0.032 * splits + 0.014 * k + 0.045 * selecting : 0;
    }
};

} // namespace wmk
