/* Job validation, distance arithmetic and template dispatch, shared by all variants. */
#pragma once

#include <cmath>
#include <type_traits>

#include "common.cuh"
#include "knn/knn.h"

namespace wmk {

inline bool lengths_fit(wmk_lengths lengths, uint64_t batch, uint64_t rows) {
    bool fit = (lengths.on_host == nullptr) == (lengths.on_device == nullptr);
    for (uint64_t i = 0; fit && lengths.on_host != nullptr && i < batch; i++) {
        fit = lengths.on_host[i] >= 0 && static_cast<uint64_t>(lengths.on_host[i]) <= rows;
    }
    return fit;
}

inline bool has_nothing_to_do(const wmk_knn_job &job) {
    return job.batch == 0 || job.queries == 0 || job.k == 0;
}

inline bool is_valid(const wmk_knn_job &job) {
    bool has_arrays = job.query_values != nullptr && job.distances != nullptr &&
                      job.indices != nullptr && (job.points == 0 || job.point_values != nullptr);
    return job.dims > 0 && (job.norm == 1 || job.norm == 2) &&
           (has_nothing_to_do(job) || has_arrays) &&
           lengths_fit(job.query_lengths, job.batch, job.queries) &&
           lengths_fit(job.point_lengths, job.batch, job.points);
}

/* For a launcher with scratch memory. search(allocator, launch) allocates its arrays, and launches
 * its kernels only if `launch` is true. */
template <class Search>
int search_in_scratch(const wmk_knn_job &job, void *scratch, size_t *scratch_bytes, Search search) {
    if (!is_valid(job)) {
        return WMK_INVALID;
    }
    scratch_allocator needed(nullptr);
    WMK_TRY(has_nothing_to_do(job) ? 0 : search(needed, false));
    if (scratch == nullptr) {
        *scratch_bytes = max_of<size_t>(needed.bytes(), 1);
        return 0;
    }
    if (*scratch_bytes < needed.bytes()) {
        return WMK_INVALID;
    }
    scratch_allocator given(scratch);
    return has_nothing_to_do(job) ? 0 : search(given, true);
}

/* Clamped, so that device lengths that differ from the host's cannot cause an out-of-bounds
 * access. */
__device__ inline uint64_t valid_rows(wmk_lengths lengths, uint64_t cloud, uint64_t rows) {
    return lengths.on_device != nullptr ? min_of<uint64_t>(lengths.on_device[cloud], rows) : rows;
}

template <int NORM>
__device__ float add_difference(float sum, float difference) {
    return NORM == 2 ? fmaf(difference, difference, sum) : sum + fabsf(difference);
}

/* Calls action(constant) for the first of the CHOICES for which `accepts` is true. Returns
 * WMK_UNSUPPORTED if there is none. */
template <int... CHOICES, class Accepts, class Action>
int dispatch(Accepts accepts, Action action) {
    int result = WMK_UNSUPPORTED;
    auto attempt = [&](auto constant) {
        bool accepted = accepts(uint64_t{decltype(constant)::value});
        result = accepted ? action(constant) : result;
        return accepted;
    };
    static_cast<void>((attempt(std::integral_constant<int, CHOICES>{}) || ...));
    return result;
}

template <int... CHOICES, class Action>
int dispatch_equal(uint64_t value, Action action) {
    return dispatch<CHOICES...>([=](uint64_t choice) { return choice == value; }, action);
}

template <int... CHOICES, class Action>
int dispatch_at_least(uint64_t value, Action action) {
    return dispatch<CHOICES...>([=](uint64_t choice) { return choice >= value; }, action);
}

} // namespace wmk
