/* A thread's samples as terms of the scan, for transmittance or its backward pass. */
#pragma once

#include "accumulate/accumulate.h"
#include "accumulate/ray_scan.cuh"
#include "accumulate/sample_group.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

template <bool BACKWARD>
__device__ float term_at(const wmk_accumulate_job &job, uint64_t i) {
    return BACKWARD ? job.gradient[i] * job.transmittance[i] : job.sigma[i] * length_of(job, i);
}

template <int SIZE, bool BACKWARD>
struct thread_terms {
    uint32_t ray_before;
    uint32_t rays[SIZE];
    float starts[SIZE];
    float lengths[SIZE]; /* holds t_end until reduce() */
    float values[SIZE];
    float factors[SIZE];

    /* Uses no loaded value, so a thread can have the loads of several groups in flight. */
    template <class Group>
    __device__ void load(const wmk_accumulate_job &job, const Group &group) {
        ray_before = group.ray_before(job.ray_of_sample);
        group.load(job.ray_of_sample, rays, NO_RAY);
        group.load(job.t_start, starts);
        group.load(job.t_end, lengths);
        group.load(BACKWARD ? job.gradient : job.sigma, values);
        if (BACKWARD) {
            group.load(job.transmittance, factors);
        }
    }

    /* Bit j of the result's `head_flags` is set if sample j starts a ray. */
    __device__ segment<scalar_sum> reduce() {
        unsigned head_flags = find_head_flags<SIZE>(rays, ray_before);
        float last_sum = 0;
        for (int j = 0; j < SIZE; j++) {
            lengths[j] -= starts[j];
            values[j] *= BACKWARD ? factors[j] : lengths[j];
            last_sum = j == 0 || has_bit(head_flags, j) ? values[j] : last_sum + values[j];
        }
        return {{last_sum}, head_flags};
    }

    /* Here `part.sum` must hold the exclusive prefix of the first sample. */
    __device__ void finish(const segment<scalar_sum> &part, float *results) const {
        float before = part.sum.parts[0];
        for (int j = 0; j < SIZE; j++) {
            before = has_bit(part.head_flags, j) ? 0 : before;
            results[j] = BACKWARD ? -lengths[j] * before : expf(-before);
            before += values[j];
        }
    }
};

} // namespace wmk
