/* k nearest neighbors: what does fixing dims and k at compile time buy? */
#include <warpmark/parameters.h>

#include "common.h"
#include "knn_host.h"
#include "knn_spreads_host.h"

typedef int plain_launcher(const wmk_knn_job *job, wmk_stream stream);

typedef struct prepared {
    wmk_knn_job job;
    plain_launcher *launcher;
    int threads;
    int group;
    void *scratch;
    size_t scratch_bytes;
} prepared;

static wmk_knn_job *shape_of(wm_case *c) {
    return wm_point_state(c, sizeof(wmk_knn_job));
}

static void fill_rows(wm_case *c, const char *name, uint32_t sequence, size_t per_cloud,
                      const knn_spread *spread) {
    const wmk_knn_job *size = shape_of(c);
    knn_fill(spread, &(knn_rows){wm_host(c, name), size->batch * per_cloud, per_cloud, size->dims,
                                 random_of_case, c, sequence});
}

static void fill_lengths(wm_case *c, const char *name, uint32_t sequence, size_t rows) {
    int64_t *lengths = wm_host(c, name);
    for (size_t cloud = 0; cloud < shape_of(c)->batch; cloud++) {
        lengths[cloud] = (int64_t)(wm_random(c, sequence + 3, cloud) * ((double)rows + 1));
    }
}

static void declare_buffers(wm_case *c, const wmk_knn_job *size) {
    const knn_spread *spread = knn_find_spread(wm_axis_text(c, "spread"));
    if (spread != NULL && spread->only_dims != 0 && spread->only_dims != size->dims) {
        wm_skip(c, "this spread has %zu dimensions", spread->only_dims);
    }
    size_t rows = saturating_mul(size->batch, size->queries);
    wm_input_uniform(c, "queries", WM_F32, saturating_mul(rows, size->dims), 0, 1);
    wm_input_uniform(c, "points", WM_F32,
                     saturating_mul(saturating_mul(size->batch, size->points), size->dims), 0, 1);
    wm_output(c, "distances", WM_F32, saturating_mul(rows, size->k));
    wm_output(c, "indices", WM_I64, saturating_mul(rows, size->k));
    wm_tolerance(c, "distances", knn_tolerance(size), 0);
    if (spread != NULL) {
        fill_rows(c, "queries", KNN_QUERY_SEQUENCE, size->queries, spread);
        fill_rows(c, "points", KNN_POINT_SEQUENCE, size->points, spread);
    } else if (axis_is(c, "spread", "ragged")) {
        wm_input(c, "query_lengths", WM_I64, size->batch);
        wm_input(c, "point_lengths", WM_I64, size->batch);
        fill_lengths(c, "query_lengths", KNN_QUERY_SEQUENCE, size->queries);
        fill_lengths(c, "point_lengths", KNN_POINT_SEQUENCE, size->points);
    }
}

static size_t count_pairs(wm_case *c) {
    const wmk_knn_job *size = shape_of(c);
    if (!axis_is(c, "spread", "ragged")) {
        return saturating_mul(saturating_mul(size->batch, size->queries), size->points);
    }
    const int64_t *queries = wm_host(c, "query_lengths");
    const int64_t *points = wm_host(c, "point_lengths");
    size_t pairs = 0;
    for (size_t cloud = 0; cloud < size->batch; cloud++) {
        pairs += (size_t)(queries[cloud] * points[cloud]);
    }
    return pairs;
}

static wm_cost brute_force_work(wm_case *c) {
    size_t inputs = wm_count(c, "queries") + wm_count(c, "points");
    return (wm_cost){.items = shape_of(c)->batch * shape_of(c)->queries,
                     .bytes = 4 * inputs + 12 * wm_count(c, "indices"),
                     .flops = 3 * count_pairs(c) * shape_of(c)->dims};
}

static void setup(wm_case *c) {
    wmk_knn_job *size = shape_of(c);
    *size = (wmk_knn_job){.batch = wm_axis_size(c, "batch"),
                          .queries = wm_axis_size(c, "queries"),
                          .points = wm_axis_size(c, "points"),
                          .dims = wm_axis_size(c, "dims"),
                          .k = wm_axis_size(c, "k"),
                          .norm = (int)wm_axis_int(c, "norm")};
    size_t pairs = saturating_mul(saturating_mul(size->batch, size->queries), size->points);
    limit_host(c, saturating_mul(pairs, size->dims + size->k / 8), 1 << 23);
    declare_buffers(c, size);
    wm_work(c, brute_force_work(c));
}

static wmk_knn_job describe(wm_case *c, buffer_getter *buffer) {
    wmk_knn_job job = *shape_of(c);
    job.query_values = buffer(c, "queries");
    job.point_values = buffer(c, "points");
    job.distances = buffer(c, "distances");
    job.indices = buffer(c, "indices");
    if (axis_is(c, "spread", "ragged")) {
        job.query_lengths = (wmk_lengths){wm_host(c, "query_lengths"), buffer(c, "query_lengths")};
        job.point_lengths = (wmk_lengths){wm_host(c, "point_lengths"), buffer(c, "point_lengths")};
    }
    return job;
}

/* When called as the reference, it may compute only a subset of the rows. */
static void on_host(wm_case *c) {
    wmk_knn_job job = describe(c, wm_host);
    size_t rows = job.batch * job.queries;
    size_t operations = job.points * (job.dims + 1) + job.k * job.k;
    for (size_t row = 0; row < rows; row = wm_next_checked(c, row, rows, operations)) {
        knn_row_on_host(&job, row);
    }
}

/* Ties may come out in any order, so indices are checked through their distances. */
static void check(wm_case *c) {
    wm_compare(c, "distances");
    wmk_knn_job job = describe(c, wm_host);
    for (size_t row = 0; row < job.batch * job.queries; row++) {
        const char *error = knn_row_error(&job, row);
        if (error != NULL) {
            wm_wrong(c, "row %zu: %s", row, error);
        }
    }
}

static prepared *state_of(wm_case *c) {
    return wm_variant_state(c, sizeof(prepared));
}

/* A launcher reports an unsupported shape even for an empty batch. */
static void prepare_plain(wm_case *c, plain_launcher *launcher) {
    *state_of(c) = (prepared){.job = describe(c, wm_device), .launcher = launcher};
    wmk_knn_job empty = state_of(c)->job;
    empty.batch = 0;
    skip_if_unsupported(c, launcher(&empty, wm_stream(c)));
}

static void prepare_generic(wm_case *c) {
    prepare_plain(c, wmk_knn_generic);
}

static void prepare_dims(wm_case *c) {
    prepare_plain(c, wmk_knn_specialized_dims);
}

static void prepare_specialized(wm_case *c) {
    prepare_plain(c, wmk_knn_specialized);
}

static void prepare_registers(wm_case *c) {
    prepare_plain(c, wmk_knn_registers);
    state_of(c)->threads = (int)wm_parameter_int(c, "threads");
    state_of(c)->group = (int)wm_parameter_int(c, "group");
}

static void registers(wm_case *c) {
    const prepared *state = state_of(c);
    wm_cuda(c, wmk_knn_registers_with(&state->job, state->threads, state->group, wm_stream(c)));
}

static void plain(wm_case *c) {
    wm_cuda(c, state_of(c)->launcher(&state_of(c)->job, wm_stream(c)));
}

/* Pruning skips most distances, so the brute-force FLOP count does not apply to it. The filter
 * multiplies and adds, but does not subtract. */
static void prepare_tuned(wm_case *c) {
    prepared *state = state_of(c);
    state->job = describe(c, wm_device);
    wm_cuda(c, wmk_knn_tuned(&state->job, NULL, &state->scratch_bytes, wm_stream(c)));
    state->scratch = wm_scratch(c, state->scratch_bytes);
    wm_cost work = brute_force_work(c);
    work.flops = wmk_knn_tuned_prunes(&state->job) ? 0 : work.flops;
    if (wmk_knn_tuned_filters(&state->job)) {
        work.flops = work.flops / 3 * 2;
        wm_flops_kind(c, WM_FLOPS_TENSOR_FP16);
    }
    wm_work(c, work);
}

static void tuned(wm_case *c) {
    prepared *state = state_of(c);
    wm_cuda(c, wmk_knn_tuned(&state->job, state->scratch, &state->scratch_bytes, wm_stream(c)));
}

WM_SUITE(knn, .description = "specialized against generic nearest neighbors",
         .axes = {{"batch", "1"},
                  {"queries", "8192"},
                  {"points", "8192"},
                  {"dims", "3", "1:"},
                  {"k", "8"},
                  {"norm", "2", "1,2"},
                  {"spread", "uniform",
                   "uniform,clustered,ragged,offset,outliers,duplicates,sphere,lidar,lidar_scan"}},
         .points = {"k=1,2,4,8,16,32,128", "dims=2,3,4,8,16,32,64", "points=2^8:2^18:x4",
                    "queries=2^6:2^16:x4", "norm=1", "spread=clustered",
                    "batch=32 queries=1024 points=1024 k=16 spread=uniform,ragged"},
         .setup = setup, .reference = on_host, .check = check,
         .variants = {{"generic", plain, prepare_generic},
                      {"specialized_dims", plain, prepare_dims},
                      {"specialized", plain, prepare_specialized},
                      {"registers", registers, prepare_registers},
                      {"tuned", tuned, prepare_tuned},
                      {"host", on_host, .host = true}});

WM_TUNING("knn", "registers", .parameters = {{"threads", "4:1024:x2", "64"}, {"group", "1,4,16"}});
