#include "knn_search.h"

static wmk_lengths make_lengths(size_t batch, size_t rows) {
    int64_t *lengths = for_this_test(allocate(batch, sizeof *lengths));
    for (size_t i = 0; i < batch; i++) {
        lengths[i] = (int64_t)(i % 3 == 1 ? random_below(3) % (rows + 1) : random_below(rows + 1));
    }
    return (wmk_lengths){lengths, upload(lengths, batch * sizeof *lengths)};
}

void make_ragged(wmk_knn_job *host) {
    if (host->batch > 0) {
        host->query_lengths = make_lengths(host->batch, host->queries);
        host->point_lengths = make_lengths(host->batch, host->points);
    }
}

wmk_knn_job solve_and_upload(wmk_knn_job *host) {
    size_t rows = host->batch * host->queries;
    host->distances = for_this_test(allocate(rows * host->k, sizeof(float)));
    host->indices = for_this_test(allocate(rows * host->k, sizeof(int64_t)));
    for (size_t row = 0; row < rows; row++) {
        knn_row_on_host(host, row);
    }
    wmk_knn_job device = *host;
    size_t row_bytes = host->dims * sizeof(float);
    device.query_values = upload(host->query_values, rows * row_bytes);
    device.point_values = upload(host->point_values, host->batch * host->points * row_bytes);
    return device;
}

void allocate_results(wmk_knn_job *device) {
    size_t slots = device->batch * device->queries * device->k;
    device->distances = on_device(slots * sizeof(float));
    device->indices = on_device(slots * sizeof(int64_t));
}

void assert_neighbors(const char *what, const wmk_knn_job *host, const wmk_knn_job *device) {
    what = for_this_test(text_format("%s, shape %g %g %g %g %g, norm %d", what, (double)host->batch,
                                     (double)host->queries, (double)host->points,
                                     (double)host->dims, (double)host->k, host->norm));
    size_t slots = host->batch * host->queries * host->k;
    wmk_knn_job result = *host;
    result.distances = download(device->distances, slots * sizeof(float));
    result.indices = download(device->indices, slots * sizeof(int64_t));
    assert_floats(what, result.distances, host->distances, slots, knn_tolerance(host), 0);
    for (size_t row = 0; row < host->batch * host->queries; row++) {
        const char *error = knn_row_error(&result, row);
        if (error != NULL) {
            fail_msg("%s: row %zu: %s", what, row, error);
        }
    }
}
