#include "on_gpu.h"
#include "splat_host.h"

typedef struct gaussian {
    float mean[2];
    float covariance[3];
    float depth;
    float opacity;
} gaussian;

static const float BACKGROUND[3] = {0.25F, 0.5F, 0.75F};

static wmk_splat_job make_job(const gaussian *scene, size_t count, size_t width, size_t height) {
    float *means = random_floats(2 * count, 0, 0);
    float *covariances = random_floats(3 * count, 0, 0);
    float *depths = random_floats(count, 0, 0);
    float *opacities = random_floats(count, 0, 0);
    for (size_t i = 0; i < count; i++) {
        memcpy(means + 2 * i, scene[i].mean, sizeof scene[i].mean);
        memcpy(covariances + 3 * i, scene[i].covariance, sizeof scene[i].covariance);
        depths[i] = scene[i].depth;
        opacities[i] = scene[i].opacity;
    }
    wmk_splat_job job = {count,
                         width,
                         height,
                         0,
                         means,
                         covariances,
                         depths,
                         opacities,
                         random_floats(3 * count, 0, 1),
                         {BACKGROUND[0], BACKGROUND[1], BACKGROUND[2]},
                         random_floats(3 * width * height, 0, 0)};
    job.most_intersections = splat_count_intersections(&job);
    return job;
}

static size_t image_bytes(const wmk_splat_job *job) {
    return 3 * job->width * job->height * sizeof(float);
}

static wmk_splat_job upload_job(const wmk_splat_job *host) {
    wmk_splat_job job = *host;
    size_t floats = job.gaussians * sizeof(float);
    job.means = upload(host->means, 2 * floats);
    job.covariances = upload(host->covariances, 3 * floats);
    job.depths = upload(host->depths, floats);
    job.opacities = upload(host->opacities, floats);
    job.colors = upload(host->colors, 3 * floats);
    job.image = on_device(image_bytes(host));
    return job;
}

static int draw(__typeof__(wmk_splat_tuned) *launcher, const wmk_splat_job *host, float **image) {
    wmk_splat_job job = upload_job(host);
    size_t bytes = 0;
    int error = launcher(&job, NULL, &bytes, NULL);
    error = error != 0 ? error : launcher(&job, on_device(bytes), &bytes, NULL);
    *image = download(job.image, error == 0 ? image_bytes(host) : 0);
    free_device_memory();
    return error;
}

static int draw_async(const wmk_splat_job *job, void *scratch, size_t *bytes, wmk_stream stream) {
    uint64_t *intersections = on_device(sizeof *intersections);
    int error = wmk_splat_tuned_async(job, intersections, scratch, bytes, stream);
    bool fits = error != 0 || scratch == NULL ||
                *(uint64_t *)download(intersections, sizeof(uint64_t)) <= job->most_intersections;
    return fits ? error : WMK_SPLAT_NO_ROOM;
}

static float *draw_and_compare_variants(const wmk_splat_job *host) {
    float *baseline = NULL;
    float *tuned = NULL;
    assert_cuda(draw(wmk_splat_baseline, host, &baseline));
    assert_cuda(draw(wmk_splat_tuned, host, &tuned));
    assert_floats("tuned", tuned, baseline, 3 * host->width * host->height, 0, 0);
    assert_cuda(draw(draw_async, host, &tuned));
    assert_floats("async", tuned, baseline, 3 * host->width * host->height, 0, 0);
    return tuned;
}

/* Returns the number of pixels that are not the background. */
static size_t draw_and_check(const gaussian *scene, size_t count, size_t width, size_t height) {
    wmk_splat_job host = make_job(scene, count, width, height);
    wmk_splat_job drawn = host;
    drawn.image = draw_and_compare_variants(&host);
    splat_bins bins;
    splat_errors errors = {0};
    assert_true(splat_bin(&host, &bins));
    for (size_t tile = 0; tile < splat_tile_count(&host); tile++) {
        splat_draw_tile(&host, &bins, tile);
        splat_compare_tile(&drawn, host.image, tile, &errors);
    }
    splat_bins_free(&bins);
    if (!splat_errors_pass(&errors)) {
        fail_msg("%zu of %zu pixels differ, by up to %g", errors.outliers, errors.pixels,
                 errors.max_error);
    }
    size_t covered = 0;
    for (size_t i = 0; i < width * height; i++) {
        covered += drawn.image[3 * i] != BACKGROUND[0];
    }
    return covered;
}

static void an_empty_view_is_the_background(void **state) {
    (void)state;
    const gaussian far[] = {{{-100, 20}, {4, 0, 4}, 1, 0.9F}, {{20, 1e9F}, {4, 0, 4}, 1, 0.9F}};
    assert_int_equal(draw_and_check(far, 0, 40, 40), 0);
    assert_int_equal(draw_and_check(far, LENGTH(far), 40, 40), 0);
    assert_int_equal(draw_and_check(far, LENGTH(far), 0, 40), 0);
}

static void each_tile_has_a_bin_even_with_few_intersections(void **state) {
    (void)state;
    const gaussian three[] = {{{8, 8}, {1, 0, 1}, 3, 0.9F},
                              {{136, 120}, {1, 0, 1}, 2, 0.9F},
                              {{232, 248}, {1, 0, 1}, 1, 0.9F}};
    assert_int_equal(draw_and_check(three, 3, 256, 256), 3 * draw_and_check(three, 1, 256, 256));
}

static void the_last_intersection_may_be_alone_in_its_tile(void **state) {
    (void)state;
    const gaussian scene[] = {
        {{8, 8}, {1, 0, 1}, 1, 0.9F}, {{8, 8}, {1, 0, 1}, 2, 0.9F}, {{56, 56}, {1, 0, 1}, 3, 0.9F}};
    size_t one = draw_and_check(scene + 2, 1, 64, 64);
    assert_true(one > 0);
    assert_int_equal(draw_and_check(scene, 3, 64, 64), 2 * one);
}

static void broken_gaussians_are_culled(void **state) {
    (void)state;
    const gaussian broken[] = {
        {{8, 8}, {NAN, 0, 4}, 1, 0.9F},      {{8, 8}, {4, 0, INFINITY}, 1, 0.9F},
        {{8, 8}, {4, 4, 4}, 1, 0.9F},        {{8, 8}, {1, 5, 1}, 1, 0.9F},
        {{8, 8}, {-4, 0, -4}, 1, 0.9F},      {{NAN, 8}, {4, 0, 4}, 1, 0.9F},
        {{8, INFINITY}, {4, 0, 4}, 1, 0.9F}, {{8, 8}, {4, 0, 4}, -1, 0.9F},
        {{8, 8}, {4, 0, 4}, NAN, 0.9F},      {{8, 8}, {4, 0, 4}, 1, NAN},
        {{8, 8}, {0, 0, 0}, 1, 0.9F},
    };
    assert_int_equal(draw_and_check(broken, LENGTH(broken), 33, 17), 0);
}

/* There are few distinct depths, so many are tied. */
static gaussian *random_scene(size_t count, double side, double thinnest) {
    gaussian *scene = for_this_test(allocate(count, sizeof *scene));
    for (size_t i = 0; i < count; i++) {
        double major = pow(400, random_fraction());
        double minor = major * pow(thinnest, random_fraction());
        double sine = sin(M_PI * random_fraction() - M_PI_2);
        const float *mean = random_floats(2, -20, side + 20);
        scene[i] = (gaussian){{mean[0], mean[1]},
                              {(float)(minor + (major - minor) * (1 - sine * sine)),
                               (float)((major - minor) * sine * sqrt(1 - sine * sine)),
                               (float)(minor + (major - minor) * sine * sine)},
                              (float)(1 + random_below(5)),
                              (float)(0.99 * pow(random_fraction(), 2))};
    }
    return scene;
}

static void random_scenes(void **state) {
    (void)state;
    for (size_t i = 0; i < LENGTH(EDGE_SIZES); i++) {
        size_t width = 1 + random_below(130);
        draw_and_check(random_scene(EDGE_SIZES[i], 130, 0.01), EDGE_SIZES[i], width,
                       1 + random_below(130));
    }
}

/* Float32 cannot match the reference here, but culling tiles must still change no pixel. */
static void needles_give_the_same_image_in_both_variants(void **state) {
    (void)state;
    wmk_splat_job host = make_job(random_scene(3000, 700, 1e-8), 3000, 700, 700);
    draw_and_compare_variants(&host);
}

static void many_opaque_gaussians_stop_the_pixels_early(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    gaussian *scene = random_scene(COUNT, 600, 0.5);
    for (size_t i = 0; i < COUNT; i++) {
        scene[i].opacity = 0.99F - scene[i].opacity;
    }
    wmk_splat_job host = make_job(scene, COUNT, 600, 600);
    assert_true(host.most_intersections > 6 * (uint64_t)COUNT);
    draw_and_compare_variants(&host);
}

/* Each Gaussian is a dot or two, so that a pixel shows the order of those far down its list. */
static void a_tile_sorts_a_list_of_any_length(void **state) {
    (void)state;
    const size_t lengths[] = {128, 129, 384, 385, 641, 1153, 1920, 1921, 3840, 3841, 9001, 40009};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        gaussian *scene = for_this_test(allocate(lengths[i], sizeof *scene));
        for (size_t j = 0; j < lengths[i]; j++) {
            const float *mean = random_floats(2, 0.5, 15.5);
            float depth = (float)(1 + random_below(i % 2 == 0 ? 1000000 : 50));
            scene[j] = (gaussian){{mean[0], mean[1]}, {0.3F, 0, 0.3F}, depth, 0.02F};
        }
        assert_true(draw_and_check(scene, lengths[i], 16, 16) > 100);
    }
}

/* They take two waves of blocks with private counters on a GPU of up to 146 SMs. */
static void large_scenes_have_over_a_million_gaussians(void **state) {
    (void)state;
    enum { COUNT = 1200001 };
    gaussian *scene = for_this_test(allocate(COUNT, sizeof *scene));
    const float *values = random_floats((size_t)3 * COUNT, 0, 1);
    for (size_t i = 0; i < COUNT; i++) {
        const float *own = values + 3 * i;
        scene[i] = (gaussian){{1000 * own[0], 700 * own[1]}, {1, 0, 2}, 1 / own[2], 0.1F};
    }
    wmk_splat_job host = make_job(scene, COUNT, 999, 701);
    draw_and_compare_variants(&host);
}

static void a_few_gaussians_may_cover_a_large_image(void **state) {
    (void)state;
    gaussian *scene = random_scene(700, 1500, 0.1);
    for (size_t i = 0; i < 700; i += 3) {
        for (size_t j = 0; j < 3; j++) {
            scene[i].covariance[j] *= 1e4F;
        }
    }
    wmk_splat_job host = make_job(scene, 700, 1500, 1100);
    draw_and_compare_variants(&host);
}

/* The second replay has a Gaussian in four tiles, with room for three. */
static void a_captured_frame_reports_too_many_intersections(void **state) {
    (void)state;
    wmk_splat_job host = make_job(&(gaussian){{8, 16}, {2, 0, 2}, 1, 0.9F}, 1, 32, 32);
    host.most_intersections = 3;
    const float *expected = draw_and_compare_variants(&host);
    wmk_splat_job job = upload_job(&host);
    uint64_t *intersections = on_device(sizeof *intersections);
    size_t bytes = 0;
    assert_cuda(wmk_splat_tuned_async(&job, NULL, NULL, &bytes, NULL));
    void *scratch = on_device(bytes);
    assert_int_equal(wmk_splat_tuned_async(&job, NULL, scratch, &bytes, NULL), WMK_INVALID);
    cudaGraph_t graph = NULL;
    cudaGraphExec_t frame = NULL;
    assert_cuda(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeThreadLocal));
    assert_cuda(wmk_splat_tuned_async(&job, intersections, scratch, &bytes, cudaStreamPerThread));
    assert_cuda(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    assert_cuda(cudaGraphInstantiateWithFlags(&frame, graph, 0));
    for (uint64_t tiles = 2; tiles <= 4; tiles += 2) {
        assert_cuda(cudaGraphLaunch(frame, NULL));
        assert_int_equal(*(uint64_t *)download(intersections, sizeof(uint64_t)), tiles);
        assert_floats("image", download(job.image, image_bytes(&job)), expected,
                      3 * job.width * job.height, 0, 0);
        assert_cuda(
            cudaMemcpy((float *)job.means, &(float){16}, sizeof(float), cudaMemcpyHostToDevice));
    }
    assert_cuda(cudaGraphExecDestroy(frame));
    assert_cuda(cudaGraphDestroy(graph));
    free_device_memory();
}

static void invalid_jobs_are_refused(void **state) {
    (void)state;
    wmk_splat_job host = make_job(&(gaussian){{16, 16}, {9, 0, 9}, 1, 0.9F}, 1, 32, 32);
    float *image = NULL;
    host.most_intersections = 3;
    assert_int_equal(draw(wmk_splat_baseline, &host, &image), WMK_SPLAT_NO_ROOM);
    assert_int_equal(draw(wmk_splat_tuned, &host, &image), WMK_SPLAT_NO_ROOM);
    assert_int_equal(draw(draw_async, &host, &image), WMK_SPLAT_NO_ROOM);
    host.colors = NULL;
    assert_int_equal(draw(wmk_splat_baseline, &host, &image), WMK_INVALID);
    assert_int_equal(draw(wmk_splat_tuned, &host, &image), WMK_INVALID);
}

int main(void) {
    require_gpu();
    const struct CMUnitTest tests[] = {
        TEST(an_empty_view_is_the_background),
        TEST(each_tile_has_a_bin_even_with_few_intersections),
        TEST(the_last_intersection_may_be_alone_in_its_tile),
        TEST(broken_gaussians_are_culled),
        TEST(random_scenes),
        TEST(needles_give_the_same_image_in_both_variants),
        TEST(a_tile_sorts_a_list_of_any_length),
        TEST(a_few_gaussians_may_cover_a_large_image),
        TEST(a_captured_frame_reports_too_many_intersections),
        TEST(invalid_jobs_are_refused),
        TEST(many_opaque_gaussians_stop_the_pixels_early),
        TEST(large_scenes_have_over_a_million_gaussians),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
