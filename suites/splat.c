/* Drawing Gaussians by tiles: how much of the binning and sorting is needed? */
#include <math.h>

#include "common.h"
#include "splat_host.h"

enum {
    X_SEQUENCE,
    Y_SEQUENCE,
    VISIBLE_SEQUENCE,
    SIZE_SEQUENCE,
    PHASE_SEQUENCE,
    ASPECT_SEQUENCE,
    ANGLE_SEQUENCE,
    OPACITY_SEQUENCE
};

typedef struct prepared {
    wmk_splat_job job;
    uint64_t *intersections;
    void *scratch;
    size_t scratch_bytes;
} prepared;

static wmk_splat_job *shape_of(wm_case *c) {
    return wm_point_state(c, sizeof(wmk_splat_job));
}

/* The major axis is log-normal with a median of 2.5 pixels, and up to ten times the minor axis. As
 * in real renderers, a blur of 0.3 square pixels is added. Returns the major axis. */
static double make_covariance(const wm_case *c, size_t i, float *covariance) {
    double normal = sqrt(-2 * log(1 - wm_random(c, SIZE_SEQUENCE, i))) *
                    cos(2 * M_PI * wm_random(c, PHASE_SEQUENCE, i));
    double major = 2.5 * exp(0.8 * normal);
    double minor = major * pow(0.1, wm_random(c, ASPECT_SEQUENCE, i));
    double angle = M_PI * wm_random(c, ANGLE_SEQUENCE, i);
    double excess = major * major - minor * minor;
    covariance[0] = (float)(minor * minor + excess * cos(angle) * cos(angle) + 0.3);
    covariance[1] = (float)(excess * sin(angle) * cos(angle));
    covariance[2] = (float)(minor * minor + excess * sin(angle) * sin(angle) + 0.3);
    return major;
}

/* Invisible Gaussians lie beyond the left edge. Opacities cluster near 0 and near 1. */
static void make_scene(wm_case *c) {
    const wmk_splat_job *size = shape_of(c);
    float *means = wm_host(c, "means");
    float *covariances = wm_host(c, "covariances");
    float *opacities = wm_host(c, "opacities");
    double visible = wm_axis_real(c, "visible");
    for (size_t i = 0; i < size->gaussians; i++) {
        double major = make_covariance(c, i, covariances + 3 * i);
        double x = wm_random(c, X_SEQUENCE, i) * (double)size->width;
        means[2 * i] =
            (float)(wm_random(c, VISIBLE_SEQUENCE, i) < visible ? x : -x - 4 * major - 16);
        means[2 * i + 1] = (float)(wm_random(c, Y_SEQUENCE, i) * (double)size->height);
        opacities[i] = (float)(0.99 / (1 + exp(5 - 9 * wm_random(c, OPACITY_SEQUENCE, i))));
    }
}

static wmk_splat_job describe_scene(wm_case *c, buffer_getter *buffer) {
    wmk_splat_job job = *shape_of(c);
    job.means = buffer(c, "means");
    job.covariances = buffer(c, "covariances");
    job.depths = buffer(c, "depths");
    job.opacities = buffer(c, "opacities");
    job.colors = buffer(c, "colors");
    job.image = buffer(c, "image");
    return job;
}

static void setup(wm_case *c) {
    wmk_splat_job *size = shape_of(c);
    *size = (wmk_splat_job){.gaussians = wm_axis_size(c, "gaussians"),
                            .width = wm_axis_size(c, "width"),
                            .height = wm_axis_size(c, "height"),
                            .background = {0.1F, 0.2F, 0.3F}};
    limit_host(c, size->gaussians + size->width * size->height / 256, 5000);
    wm_input(c, "means", WM_F32, saturating_mul(size->gaussians, 2));
    wm_input(c, "covariances", WM_F32, saturating_mul(size->gaussians, 3));
    wm_input(c, "opacities", WM_F32, size->gaussians);
    wm_input_uniform(c, "depths", WM_F32, size->gaussians, 0.2, 50);
    wm_input_uniform(c, "colors", WM_F32, saturating_mul(size->gaussians, 3), 0, 1);
    wm_output(c, "image", WM_F32, 3 * size->width * size->height);
    make_scene(c);
    wmk_splat_job job = describe_scene(c, wm_host);
    size->most_intersections = splat_count_intersections(&job);
    wm_work(c, (wm_cost){.items = size->gaussians,
                         .bytes = 40 * size->gaussians + 12 * size->width * size->height});
}

static size_t next_tile(wm_case *c, size_t tile) {
    size_t tiles = splat_tile_count(shape_of(c));
    return wm_next_checked(c, tile, tiles, 4 * 256 * (shape_of(c)->most_intersections / tiles + 1));
}

/* When called as the reference, it may draw only a subset of the tiles. */
static void on_host(wm_case *c) {
    wmk_splat_job job = describe_scene(c, wm_host);
    splat_bins bins;
    wm_phase(c, "emit");
    if (!splat_bin(&job, &bins)) {
        splat_bins_free(&bins);
        wm_skip(c, "the host has no memory for the intersections");
    }
    wm_phase(c, "blend");
    for (size_t tile = 0; tile < splat_tile_count(&job); tile = next_tile(c, tile)) {
        splat_draw_tile(&job, &bins, tile);
    }
    splat_bins_free(&bins);
}

static void check(wm_case *c) {
    wmk_splat_job job = describe_scene(c, wm_host);
    splat_errors errors = {0};
    for (size_t tile = 0; tile < splat_tile_count(&job); tile = next_tile(c, tile)) {
        splat_compare_tile(&job, wm_expected(c, "image"), tile, &errors);
    }
    if (!splat_errors_pass(&errors)) {
        wm_wrong(c, "%zu of %zu pixels differ, by up to %g", errors.outliers, errors.pixels,
                 errors.max_error);
    }
}

static prepared *state_of(wm_case *c) {
    return wm_variant_state(c, sizeof(prepared));
}

static void name_phase(void *c, const char *name) {
    wm_phase(c, name);
}

static void prepare_with(wm_case *c, __typeof__(wmk_splat_baseline) *launcher) {
    prepared *state = state_of(c);
    *state = (prepared){.job = describe_scene(c, wm_device)};
    state->job.on_stage = name_phase;
    state->job.context = c;
    skip_if_unsupported(c, launcher(&state->job, NULL, &state->scratch_bytes, wm_stream(c)));
    state->scratch = wm_scratch(c, state->scratch_bytes);
}

static void prepare_baseline(wm_case *c) {
    prepare_with(c, wmk_splat_baseline);
}

static void prepare_tuned(wm_case *c) {
    prepare_with(c, wmk_splat_tuned);
    state_of(c)->intersections = wm_scratch(c, sizeof(uint64_t));
}

static void baseline(wm_case *c) {
    prepared *state = state_of(c);
    wm_cuda(c,
            wmk_splat_baseline(&state->job, state->scratch, &state->scratch_bytes, wm_stream(c)));
}

/* The capacity is the baseline's count, which is never too small. */
static void tuned(wm_case *c) {
    prepared *state = state_of(c);
    wm_cuda(c, wmk_splat_tuned_async(&state->job, state->intersections, state->scratch,
                                     &state->scratch_bytes, wm_stream(c)));
}

WM_SUITE(splat, .description = "exact against square tile binning of Gaussians",
         .axes = {{"gaussians", "1000:1000000:x10"},
                  {"width", "1920", "0:2^19"},
                  {"height", "1080", "0:2^19"},
                  {"visible", "1.0", "0:1"}},
         .points = {"visible=1", "gaussians=1000000 visible=0,0.01,0.1,1",
                    "gaussians=3,30,300,3000 width=256 height=256"},
         .setup = setup, .reference = on_host, .check = check,
         .variants = {{"baseline", baseline, prepare_baseline},
                      {"tuned", tuned, prepare_tuned},
                      {"host", on_host, .host = true}});
