#include "accumulate_host.h"

#include <math.h>

/* A quarter of the rays are empty. The other lengths follow a Pareto distribution with shape
 * 1.5. */
static double ragged_weight(const ray_layout *layout, size_t ray) {
    return layout->random(layout->context, 0, ray) < 0.25 && ray > 0
               ? 0
               : pow(1 - layout->random(layout->context, 1, ray), -1 / 1.5);
}

static void find_ragged_starts(const ray_layout *layout, int64_t *starts) {
    double total = 0;
    for (size_t ray = 0; ray < layout->rays; ray++) {
        total += ragged_weight(layout, ray);
    }
    double before = 0;
    for (size_t ray = 0; ray < layout->rays; ray++) {
        starts[ray] = (int64_t)(before / total * (double)layout->samples);
        before += ragged_weight(layout, ray);
    }
}

double accumulate_lay_out(const ray_layout *layout, int64_t *starts, int64_t *counts) {
    for (size_t ray = 0; ray < layout->rays; ray++) {
        starts[ray] = (int64_t)(ray * layout->per_ray);
    }
    if (layout->ragged) {
        find_ragged_starts(layout, starts);
    }
    int64_t longest = 0;
    for (size_t ray = 0; ray < layout->rays; ray++) {
        int64_t end = ray + 1 < layout->rays ? starts[ray + 1] : (int64_t)layout->samples;
        counts[ray] = end - starts[ray];
        longest = counts[ray] > longest ? counts[ray] : longest;
    }
    return (double)longest;
}

static double length_of(const wmk_accumulate_job *job, int64_t i) {
    return (double)job->t_end[i] - job->t_start[i];
}

static void transmittance(const wmk_accumulate_job *job, int64_t start, int64_t end) {
    double thickness = 0;
    for (int64_t i = start; i < end; i++) {
        job->out[i] = (float)exp(-thickness);
        thickness += job->sigma[i] * length_of(job, i);
    }
}

static void backward(const wmk_accumulate_job *job, int64_t start, int64_t end) {
    double suffix_sum = 0;
    for (int64_t i = end - 1; i >= start; i--) {
        job->out[i] = (float)(-length_of(job, i) * suffix_sum);
        suffix_sum += (double)job->gradient[i] * job->transmittance[i];
    }
}

static void render(const wmk_accumulate_job *job, uint64_t ray, int64_t start, int64_t end) {
    double color[3] = {0};
    double opacity = 0;
    double depth = 0;
    double remaining_transmittance = 1;
    for (int64_t i = start; i < end; i++) {
        double transmitted = exp(-job->sigma[i] * length_of(job, i));
        double weight = remaining_transmittance * (1 - transmitted);
        for (int channel = 0; channel < 3; channel++) {
            color[channel] += weight * job->rgb[3 * i + channel];
        }
        opacity += weight;
        depth += weight * ((double)job->t_start[i] + job->t_end[i]) / 2;
        remaining_transmittance *= transmitted;
    }
    for (size_t channel = 0; channel < 3; channel++) {
        job->color[3 * ray + channel] =
            (float)(color[channel] + job->background[channel] * (1 - opacity));
    }
    job->opacity[ray] = (float)opacity;
    job->depth[ray] = (float)depth;
}

void accumulate_on_host(const wmk_accumulate_job *job) {
    for (uint64_t ray = 0; ray < job->rays; ray++) {
        int64_t start = job->ray_start[ray];
        int64_t end = start + job->ray_count[ray];
        if (job->pass == WMK_TRANSMITTANCE) {
            transmittance(job, start, end);
        } else if (job->pass == WMK_BACKWARD) {
            backward(job, start, end);
        } else {
            render(job, ray, start, end);
        }
    }
}
