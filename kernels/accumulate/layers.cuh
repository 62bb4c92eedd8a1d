/* Samples as layers of colour. Compositing them front to back is associative, so rendering needs no
 * transmittance first. */
#pragma once

#include "accumulate/sample_group.cuh"
#include "accumulate/shading.cuh"

namespace wmk {

struct layers : shade {
    static __device__ layers join(layers front, const layers &back) {
        float passing = 1 - front.parts[OPACITY];
        for (int part = 0; part < PARTS; part++) {
            front.parts[part] += passing * back.parts[part];
        }
        return front;
    }
};

/* opacity_of within two parts in a million, at under half its instructions. The series keeps the
 * digits of a thin sample. */
__device__ inline float quick_opacity_of(float x) {
    float series = x * (1 + x * (-1.0F / 2 + x * (1.0F / 6 + x * (-1.0F / 24 + x * (1.0F / 120)))));
    float passing = 0;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(passing) : "f"(x * -static_cast<float>(M_LOG2E)));
    return fabsf(x) < 0.2F ? series : 1 - passing;
}

/* Of the rays that end in a lane, only the first can have begun before it. */
struct lane_layers {
    layers head; /* of that ray */
    layers tail; /* of the last one, which may go on */
};

/* All that rendering reads of a thread's samples. */
template <int SIZE>
struct own_samples {
    uint32_t ray_before;
    uint32_t rays[SIZE + 1]; /* and the ray of the next sample */
    float starts[SIZE];
    float stops[SIZE];
    float sigmas[SIZE];
    float rgb[3 * SIZE];

    template <class Group>
    __device__ void load(const wmk_accumulate_job &job, const Group &group) {
        ray_before = group.ray_before(job.ray_of_sample);
        rays[SIZE] = group.ray_after(job.ray_of_sample);
        group.load(job.ray_of_sample, rays, NO_RAY);
        group.load(job.t_start, starts);
        group.load(job.t_end, stops);
        group.load(job.sigma, sigmas);
        for (int part = 0; part < 3; part++) {
            group.load(job.rgb, &rgb[SIZE * part], 0.0F, 3, part);
        }
    }

    __device__ layers layer(const wmk_accumulate_job &job, int j) const {
        float opacity = quick_opacity_of(sigmas[j] * (stops[j] - starts[j]));
        return {shade_of(job, opacity, &rgb[3 * j], (starts[j] + stops[j]) / 2)};
    }

    /* Calls finish(ray, sum) for each ray that ends here, other than the first. */
    template <class Finish>
    __device__ lane_layers add_up(const wmk_accumulate_job &job, unsigned begins, unsigned ends,
                                  Finish finish) const {
        layers sum = layer(job, 0);
        layers head = sum;
#pragma unroll
        for (int j = 1; j < SIZE; j++) {
            layers next = layer(job, j);
            sum = has_bit(begins, j) ? next : layers::join(sum, next);
            bool past_head = (ends & ((1U << j) - 1)) != 0;
            head = past_head ? head : sum;
            if (past_head && has_bit(ends, j)) {
                finish(rays[j], sum);
            }
        }
        return {head, sum};
    }
};

} // namespace wmk
