/* Accumulation along rays, as in a neural radiance field: when does CUB beat one thread per ray? */
#include <math.h>

#include "accumulate_host.h"
#include "common.h"

typedef struct shape {
    wmk_pass pass;
    size_t samples;
    size_t rays;
} shape;

typedef struct prepared {
    wmk_accumulate_job job;
    wmk_scan_scratch scratch;
} prepared;

static shape *shape_of(wm_case *c) {
    return wm_point_state(c, sizeof(shape));
}

/* Returns the length of the longest ray. */
static double lay_out_rays(wm_case *c) {
    const shape *size = shape_of(c);
    int64_t *starts = wm_host(c, "ray_start");
    int64_t *counts = wm_host(c, "ray_count");
    uint32_t *ray_of_sample = wm_host(c, "ray_of_sample");
    ray_layout layout = {
        size->samples,  size->rays, wm_axis_size(c, "per_ray"), axis_is(c, "spread", "ragged"),
        random_of_case, c};
    double longest = accumulate_lay_out(&layout, starts, counts);
    for (size_t ray = 0; ray < size->rays; ray++) {
        for (int64_t i = starts[ray]; i < starts[ray] + counts[ray]; i++) {
            ray_of_sample[i] = (uint32_t)ray;
        }
    }
    return longest;
}

/* The bytes that must move, whatever a variant reads. The layout is the smaller of a start per ray
 * and an index per sample. */
static wm_cost work_of(const shape *size) {
    size_t samples = size->samples;
    size_t layout = 2 * size->rays < samples ? 8 * size->rays : 4 * samples;
    if (size->pass == WMK_RENDER) {
        return (wm_cost){.items = samples,
                         .bytes = 24 * samples + 20 * size->rays + layout,
                         .flops = 17 * samples};
    }
    return (wm_cost){.items = samples,
                     .bytes = (size->pass == WMK_BACKWARD ? 20 : 16) * samples + layout,
                     .flops = 4 * samples};
}

/* The mean sample length is 1, and a ray of up to 1,024 samples absorbs about 98% of the light. */
static void declare_pass(wm_case *c, const shape *size) {
    size_t samples = size->samples;
    if (size->pass == WMK_BACKWARD) {
        wm_input_uniform(c, "gradient", WM_F32, samples, -1, 1);
        wm_input_uniform(c, "transmittance", WM_F32, samples, 0, 1);
    } else {
        wm_input_uniform(c, "sigma", WM_F32, samples, 0,
                         8 / fmin(wm_axis_real(c, "per_ray"), 1024));
    }
    if (size->pass != WMK_RENDER) {
        wm_output(c, "out", WM_F32, samples);
        return;
    }
    wm_input_uniform(c, "rgb", WM_F32, saturating_mul(samples, 3), 0, 1);
    wm_output(c, "color", WM_F32, 3 * size->rays);
    wm_output(c, "opacity", WM_F32, size->rays);
    wm_output(c, "depth", WM_F32, size->rays);
}

/* The rounding error of a float sum grows with the ray's length. Only in the backward pass is it
 * not damped by the falling transmittance. */
static void set_tolerances(wm_case *c, double longest_ray) {
    wmk_pass pass = shape_of(c)->pass;
    if (pass == WMK_RENDER) {
        wm_tolerance(c, "color", 5e-5, 1e-5);
        wm_tolerance(c, "opacity", 5e-5, 1e-6);
        wm_tolerance(c, "depth", 5e-5, 1e-6);
    } else {
        wm_tolerance(c, "out", 5e-5, pass == WMK_BACKWARD ? 2e-6 + 2e-7 * longest_ray : 1e-6);
    }
    /* A ray's only sample has nothing before it or behind it. */
    if (pass != WMK_RENDER && longest_ray <= 1) {
        wm_allow_constant(c, "out");
    }
}

static void setup(wm_case *c) {
    shape *size = shape_of(c);
    size_t per_ray = wm_axis_size(c, "per_ray");
    size->pass = axis_is(c, "pass", "render")     ? WMK_RENDER
                 : axis_is(c, "pass", "backward") ? WMK_BACKWARD
                                                  : WMK_TRANSMITTANCE;
    size->samples = wm_axis_size(c, "samples");
    size->rays = (size->samples + per_ray - 1) / per_ray;
    limit_host(c, size->samples, 1 << 18);
    wm_input(c, "ray_start", WM_I64, size->rays);
    wm_input(c, "ray_count", WM_I64, size->rays);
    wm_input(c, "ray_of_sample", WM_U32, size->samples);
    wm_input_uniform(c, "t_start", WM_F32, size->samples, 1, 2);
    wm_input_uniform(c, "t_end", WM_F32, size->samples, 2, 3);
    declare_pass(c, size);
    set_tolerances(c, lay_out_rays(c));
    wm_work(c, work_of(size));
}

static wmk_accumulate_job describe(wm_case *c, buffer_getter *buffer) {
    const shape *size = shape_of(c);
    bool backward = size->pass == WMK_BACKWARD;
    bool render = size->pass == WMK_RENDER;
    return (wmk_accumulate_job){
        .pass = size->pass,
        .samples = size->samples,
        .rays = size->rays,
        .ray_start = buffer(c, "ray_start"),
        .ray_count = buffer(c, "ray_count"),
        .ray_of_sample = buffer(c, "ray_of_sample"),
        .t_start = buffer(c, "t_start"),
        .t_end = buffer(c, "t_end"),
        .sigma = backward ? NULL : buffer(c, "sigma"),
        .gradient = backward ? buffer(c, "gradient") : NULL,
        .transmittance = backward ? buffer(c, "transmittance") : NULL,
        .rgb = render ? buffer(c, "rgb") : NULL,
        .background = {0.2F, 0.5F, 0.9F},
        .out = render ? NULL : buffer(c, "out"),
        .color = render ? buffer(c, "color") : NULL,
        .opacity = render ? buffer(c, "opacity") : NULL,
        .depth = render ? buffer(c, "depth") : NULL,
    };
}

static void on_host(wm_case *c) {
    wmk_accumulate_job job = describe(c, wm_host);
    accumulate_on_host(&job);
}

static prepared *state_of(wm_case *c) {
    return wm_variant_state(c, sizeof(prepared));
}

static void prepare_job(wm_case *c) {
    state_of(c)->job = describe(c, wm_device);
}

static void prepare_cub(wm_case *c) {
    prepare_job(c);
    prepared *state = state_of(c);
    skip_if_unsupported(c,
                        wmk_accumulate_cub(&state->job, NULL, &state->scratch.bytes, wm_stream(c)));
    state->scratch.memory = wm_scratch(c, state->scratch.bytes);
}

static void prepare_tuned(wm_case *c) {
    prepare_job(c);
    prepared *state = state_of(c);
    state->scratch.bytes = wmk_accumulate_tuned_bytes(&state->job);
    state->scratch.memory = wm_scratch(c, state->scratch.bytes);
}

static void naive(wm_case *c) {
    wm_cuda(c, wmk_accumulate_naive(&state_of(c)->job, wm_stream(c)));
}

static void cub(wm_case *c) {
    prepared *state = state_of(c);
    wm_cuda(c, wmk_accumulate_cub(&state->job, state->scratch.memory, &state->scratch.bytes,
                                  wm_stream(c)));
}

static void tuned(wm_case *c) {
    prepared *state = state_of(c);
    wm_cuda(c, wmk_accumulate_packed(&state->job, &state->scratch, wm_stream(c)));
}

WM_SUITE(accumulate, .description = "CUB against one thread per ray",
         .axes = {{"pass", "transmittance,backward,render"},
                  {"samples", "2^18,2^24"},
                  {"per_ray", "1,4,16,64,256,1024", "1:"},
                  {"spread", "even,ragged"}},
         .setup = setup, .reference = on_host,
         .variants = {{"naive", naive, prepare_job},
                      {"cub", cub, prepare_cub},
                      {"tuned", tuned, prepare_tuned},
                      {"host", on_host, .host = true}});
