#include <math.h>

#include "accumulate_host.h"
#include "on_gpu.h"

enum { NAIVE, CUB, TUNED, PACKED, VARIANTS };
enum { PASSES = 3 };

static int launch(int variant, const wmk_accumulate_job *job) {
    if (variant == NAIVE) {
        return wmk_accumulate_naive(job, NULL);
    }
    if (variant != CUB) {
        size_t needed = wmk_accumulate_tuned_bytes(job);
        wmk_scan_scratch scratch = {on_device(needed), needed, 0};
        wmk_accumulate_job by_start = *job;
        by_start.ray_of_sample = job->pass == WMK_RENDER ? job->ray_of_sample : NULL;
        return variant == TUNED ? wmk_accumulate_tuned(job, &scratch, NULL)
                                : wmk_accumulate_packed(&by_start, &scratch, NULL);
    }
    size_t bytes = 0;
    int error = wmk_accumulate_cub(job, NULL, &bytes, NULL);
    return error != 0 ? error : wmk_accumulate_cub(job, on_device(bytes), &bytes, NULL);
}

/* Builds a job in host memory. The densities leave some transmittance even on the longest ray. */
static wmk_accumulate_job make_job(const int64_t *counts, size_t rays) {
    int64_t *starts = for_this_test(allocate(rays, sizeof *starts));
    size_t samples = 0;
    int64_t longest = 1;
    for (size_t ray = 0; ray < rays; ray++) {
        starts[ray] = (int64_t)samples;
        samples += (size_t)counts[ray];
        longest = counts[ray] > longest ? counts[ray] : longest;
    }
    uint32_t *ray_of_sample = for_this_test(allocate(samples, sizeof *ray_of_sample));
    for (size_t ray = 0; ray < rays; ray++) {
        for (int64_t i = 0; i < counts[ray]; i++) {
            ray_of_sample[starts[ray] + i] = (uint32_t)ray;
        }
    }
    return (wmk_accumulate_job){
        .samples = samples,
        .rays = rays,
        .ray_start = starts,
        .ray_count = counts,
        .ray_of_sample = ray_of_sample,
        .t_start = random_floats(samples, 1, 2),
        .t_end = random_floats(samples, 2, 3),
        .sigma = random_floats(samples, 0, 4.0 / (double)longest),
        .gradient = random_floats(samples, 0, 4.0 / (double)longest),
        .transmittance = random_floats(samples, 0, 1),
        .rgb = random_floats(3 * samples, 0, 1),
        .background = {0.1F, 0.6F, 1},
        .out = random_floats(samples, 0, 0),
        .color = random_floats(3 * rays, 0, 0),
        .opacity = random_floats(rays, 0, 0),
        .depth = random_floats(rays, 0, 0),
    };
}

static const float *upload_misaligned(const float *host, size_t count, bool misaligned) {
    if (!misaligned) {
        return upload(host, count * sizeof *host);
    }
    float *device = on_device((count + 1) * sizeof *host);
    assert_cuda(cudaMemcpy(device + 1, host, count * sizeof *host, cudaMemcpyHostToDevice));
    return device + 1;
}

static wmk_accumulate_job upload_job(const wmk_accumulate_job *host, bool misaligned) {
    wmk_accumulate_job job = *host;
    size_t bytes = job.samples * sizeof(float);
    job.ray_start = upload(host->ray_start, job.rays * sizeof(int64_t));
    job.ray_count = upload(host->ray_count, job.rays * sizeof(int64_t));
    job.ray_of_sample = upload(host->ray_of_sample, bytes);
    job.t_start = upload_misaligned(host->t_start, job.samples, misaligned);
    job.t_end = upload(host->t_end, bytes);
    job.sigma = upload(host->sigma, bytes);
    job.gradient = upload(host->gradient, bytes);
    job.transmittance = upload(host->transmittance, bytes);
    job.rgb = upload(host->rgb, 3 * bytes);
    job.out = on_device(bytes);
    job.color = on_device(3 * job.rays * sizeof(float));
    job.opacity = on_device(job.rays * sizeof(float));
    job.depth = on_device(job.rays * sizeof(float));
    return job;
}

static void compare(const char *what, const float *device, const float *expected, size_t count) {
    assert_floats(what, download(device, count * sizeof(float)), expected, count, 1e-4, 1e-6);
}

static void run_pass(wmk_accumulate_job *host, wmk_pass pass, bool misaligned) {
    host->pass = pass;
    accumulate_on_host(host);
    for (int variant = 0; variant < VARIANTS; variant++) {
        wmk_accumulate_job job = upload_job(host, misaligned);
        assert_cuda(launch(variant, &job));
        const char *what = for_this_test(
            text_format("variant %d, pass %d, %zu rays: ", variant, (int)pass, (size_t)job.rays));
        if (pass == WMK_RENDER) {
            compare(what, job.color, host->color, 3 * job.rays);
            compare(what, job.opacity, host->opacity, job.rays);
            compare(what, job.depth, host->depth, job.rays);
        } else {
            compare(what, job.out, host->out, job.samples);
        }
        free_device_memory();
    }
}

static void run_all_passes(const int64_t *counts, size_t rays, bool misaligned) {
    wmk_accumulate_job host = make_job(counts, rays);
    for (int pass = 0; pass < PASSES; pass++) {
        run_pass(&host, (wmk_pass)pass, misaligned);
    }
}

static void no_rays_and_empty_rays(void **state) {
    (void)state;
    static const int64_t none[300];
    run_all_passes(none, 0, false);
    run_all_passes(none, LENGTH(none), false);
}

static void one_ray_holds_all_samples(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(EDGE_SIZES); i++) {
        run_all_passes((int64_t[]){(int64_t)EDGE_SIZES[i]}, 1, false);
    }
    /* Longer than one step of the look-back. */
    run_all_passes((int64_t[]){0, 5, 30011, 0}, 4, false);
    run_all_passes((int64_t[]){0, 5, 300007, 0}, 4, false);
    /* Enough samples for the larger tiles. */
    enum { RAYS = 550 };
    int64_t *counts = for_this_test(allocate(RAYS, sizeof *counts));
    for (size_t ray = 0; ray < RAYS; ray++) {
        counts[ray] = (int64_t)random_below(9000);
    }
    run_all_passes(counts, RAYS, false);
}

/* A short average ray makes `tuned` use its small-job kernels, unless there are very many rays. */
static void long_rays_among_short_ones(void **state) {
    (void)state;
    const size_t ray_counts[] = {9001, 20011, 60013, 310019};
    for (size_t i = 0; i < LENGTH(ray_counts); i++) {
        int64_t *counts = for_this_test(allocate(ray_counts[i], sizeof *counts));
        for (size_t ray = 0; ray < 4000; ray++) {
            counts[random_below(ray_counts[i])] = (int64_t)random_below(ray % 100 == 0 ? 500 : 12);
        }
        counts[777] = 30011;
        run_all_passes(counts, ray_counts[i], false);
    }
}

/* Sample counts that take `tuned` through its different kernel configurations. */
static const size_t SIZE_CLASSES[] = {211, 8009, 50021, 270001, 1100009, 2200013};

static wmk_accumulate_job make_random_job(size_t samples, uint64_t longest, double empty_fraction) {
    size_t max_rays = 4 * samples;
    int64_t *counts = for_this_test(allocate(max_rays, sizeof *counts));
    size_t rays = 0;
    for (size_t total = 0; total < samples && rays < max_rays; total += (size_t)counts[rays++]) {
        counts[rays] = random_fraction() < empty_fraction ? 0 : 1 + (int64_t)random_below(longest);
    }
    return make_job(counts, rays);
}

static void random_rays(void **state) {
    (void)state;
    for (size_t size = 0; size < LENGTH(SIZE_CLASSES); size++) {
        for (int trial = 0; trial < 13; trial += SIZE_CLASSES[size] < 1000000 ? 1 : 4) {
            wmk_accumulate_job host = make_random_job(SIZE_CLASSES[size], (uint64_t)1 << trial,
                                                      trial % 2 == 0 ? 0.7 : 0.1);
            for (int pass = 0; pass < PASSES; pass++) {
                run_pass(&host, (wmk_pass)pass, trial % 3 == 2);
            }
        }
    }
}

static void rays_may_be_packed_in_any_order(void **state) {
    (void)state;
    for (size_t size = 0; size < LENGTH(SIZE_CLASSES); size++) {
        wmk_accumulate_job host = make_random_job(SIZE_CLASSES[size], 9, 0.3);
        int64_t *starts = (int64_t *)host.ray_start;
        uint32_t *ray_of_sample = (uint32_t *)host.ray_of_sample;
        for (size_t ray = 0; ray < host.rays; ray++) {
            starts[ray] = (int64_t)host.samples - starts[ray] - host.ray_count[ray];
            for (int64_t i = 0; i < host.ray_count[ray]; i++) {
                ray_of_sample[starts[ray] + i] = (uint32_t)ray;
            }
        }
        run_pass(&host, WMK_RENDER, false);
    }
}

static void rays_may_end_with_a_tile_or_follow_many_empty_ones(void **state) {
    (void)state;
    run_all_passes((int64_t[]){2048, 2048, 8192, 4095, 2, 4095, 4096, 1}, 8, false);
    enum { RAYS = 900000 };
    int64_t *counts = for_this_test(allocate(RAYS, sizeof *counts));
    for (size_t ray = 0; ray < 3000; ray++) {
        counts[random_below(RAYS)] = (int64_t)random_below(7);
    }
    run_all_passes(counts, RAYS, false);
}

/* A tile takes a ray that ends within its overlap, and splits a longer one. The mean length chooses
 * the tile: with many empty rays, it has a stride of 1,920 and an overlap of 128. */
static void rays_may_reach_any_distance_into_the_next_tile(void **state) {
    (void)state;
    const int64_t reaches[] = {-1, 0, 1, 2, 3, 4, 5, 127, 128, 129, 1919};
    for (size_t i = 0; i < LENGTH(reaches); i++) {
        int64_t counts[200] = {1920 + reaches[i], 1920, 0, 3840 - reaches[i], 1920 + reaches[i]};
        run_all_passes(counts, LENGTH(counts), false);
    }
    const int64_t lengths[] = {3, 31, 32, 33, 127, 300, 1000, 1023, 1025, 1500, 2100};
    for (size_t i = 0; i < 2 * LENGTH(lengths); i++) {
        size_t step = i % 2 == 0 ? 1 : 3;
        size_t rays = step * 20000 / (size_t)lengths[i / 2];
        int64_t *counts = for_this_test(allocate(rays, sizeof *counts));
        for (size_t ray = 0; ray < rays; ray += step) {
            counts[ray] = lengths[i / 2];
        }
        run_all_passes(counts, rays, false);
    }
}

/* An access out of bounds faults on the largest indices, or changes the guard after `opacity`. */
static void a_scrambled_layout_stays_within_the_arrays(void **state) {
    (void)state;
    for (size_t size = 0; size < LENGTH(SIZE_CLASSES); size++) {
        wmk_accumulate_job host = make_random_job(SIZE_CLASSES[size], 300, 0);
        for (size_t i = 0; i < host.samples; i++) {
            uint64_t limit = i % 50 == 0 ? 1ULL << 32 : 2 * host.rays;
            ((uint32_t *)host.ray_of_sample)[i] = (uint32_t)random_below(limit);
            ((int64_t *)host.ray_start)[i % host.rays] =
                (int64_t)random_below(3 * host.samples) - (int64_t)host.samples;
        }
        float *guard = random_floats(2 * host.rays, 2, 3);
        for (int trial = CUB * PASSES; trial < VARIANTS * PASSES; trial++) {
            host.pass = (wmk_pass)(trial % PASSES);
            wmk_accumulate_job job = upload_job(&host, false);
            job.opacity = upload(guard, 2 * host.rays * sizeof *guard);
            assert_cuda(launch(trial / PASSES, &job));
            compare("guard", job.opacity + host.rays, guard + host.rays, host.rays);
            free_device_memory();
        }
    }
}

/* With no absolute tolerance, at thicknesses from 1e-30 to 100. */
static void a_thin_sample_keeps_its_precision(void **state) {
    (void)state;
    wmk_accumulate_job host = make_random_job(4000, 1, 0);
    host.pass = WMK_RENDER;
    host.t_start = random_floats(host.samples, 0, 0);
    host.t_end = random_floats(host.samples, 1, 1);
    for (size_t i = 0; i < host.samples; i++) {
        ((float *)host.sigma)[i] = (float)(100 * pow(1e-32, pow(random_fraction(), 2)));
        host.opacity[i] = (float)-expm1(-(double)host.sigma[i]);
    }
    for (int variant = 0; variant < VARIANTS; variant++) {
        wmk_accumulate_job job = upload_job(&host, false);
        assert_cuda(launch(variant, &job));
        assert_floats("opacity", download(job.opacity, job.rays * sizeof(float)), host.opacity,
                      job.rays, 2e-6, 0);
        free_device_memory();
    }
}

static void a_huge_density_does_not_affect_earlier_samples(void **state) {
    (void)state;
    const float huge[] = {1e30F, INFINITY};
    for (size_t i = 0; i < LENGTH(huge); i++) {
        wmk_accumulate_job host = make_job((int64_t[]){4, 2}, 2);
        host.t_start = (float[]){0, 1, 2, 3, 0, 1};
        host.t_end = (float[]){1, 2, 3, 4, 1, 2};
        host.sigma = (float[]){1, 1, huge[i], 1, 1, 1};
        run_pass(&host, WMK_TRANSMITTANCE, false);
        assert_floats("T", host.out, (float[]){1, 0.36788F, 0.13534F, 0, 1, 0.36788F}, 6, 1e-4, 0);
        run_pass(&host, WMK_RENDER, false);
    }
}

/* Each call has new densities, so a sum left in the scratch by an earlier one would show. */
static void scratch_is_reusable_across_calls_and_graph_replays(void **state) {
    (void)state;
    enum { SAMPLES = 50000 };
    wmk_accumulate_job host = make_job((int64_t[]){SAMPLES}, 1);
    wmk_accumulate_job job = upload_job(&host, false);
    size_t bytes = wmk_accumulate_tuned_bytes(&job);
    wmk_scan_scratch scratch = {on_device(bytes), bytes, 0};
    cudaGraph_t graph = NULL;
    cudaGraphExec_t captured = NULL;
    assert_cuda(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    assert_cuda(wmk_accumulate_tuned(&job, &scratch, cudaStreamPerThread));
    assert_cuda(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&captured, graph, 0));
    for (int call = 1; call <= 8; call++) {
        host.sigma = random_floats(SAMPLES, 0, 1.0 * call / SAMPLES);
        accumulate_on_host(&host);
        assert_cuda(cudaMemcpy((float *)job.sigma, host.sigma, SAMPLES * sizeof(float),
                               cudaMemcpyHostToDevice));
        scratch.uses = call == 7 ? (1U << 30) - 2 : scratch.uses;
        assert_cuda(call == 4 || call == 5 ? (int)cudaGraphLaunch(captured, NULL)
                                           : wmk_accumulate_tuned(&job, &scratch, NULL));
        compare("T", job.out, host.out, SAMPLES);
    }
    assert_cuda(cudaGraphExecDestroy(captured));
    assert_cuda(cudaGraphDestroy(graph));
    free_device_memory();
}

static void invalid_jobs_are_refused(void **state) {
    (void)state;
    wmk_accumulate_job host = make_job((int64_t[]){3}, 1);
    for (int variant = 0; variant < VARIANTS; variant++) {
        wmk_accumulate_job job = upload_job(&host, false);
        job.pass = (wmk_pass)7;
        assert_int_equal(launch(variant, &job), WMK_INVALID);
        job.pass = WMK_TRANSMITTANCE;
        job.sigma = NULL;
        assert_int_equal(launch(variant, &job), WMK_INVALID);
        job.pass = WMK_BACKWARD;
        job.rays = 0;
        assert_int_equal(launch(variant, &job), WMK_INVALID);
        free_device_memory();
    }
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(no_rays_and_empty_rays),
        TEST(one_ray_holds_all_samples),
        TEST(long_rays_among_short_ones),
        TEST(random_rays),
        TEST(rays_may_be_packed_in_any_order),
        TEST(rays_may_end_with_a_tile_or_follow_many_empty_ones),
        TEST(rays_may_reach_any_distance_into_the_next_tile),
        TEST(a_scrambled_layout_stays_within_the_arrays),
        TEST(a_thin_sample_keeps_its_precision),
        TEST(a_huge_density_does_not_affect_earlier_samples),
        TEST(scratch_is_reusable_across_calls_and_graph_replays),
        TEST(invalid_jobs_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
