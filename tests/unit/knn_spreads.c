/* Each distribution has the property that it is there for. */
#include "knn_spreads_host.h"
#include "support/hash.h"
#include "testing.h"

enum { ROWS = 6400, DIMS = 3 };

typedef float point[DIMS];

static double seeded(const void *context, uint32_t sequence, uint64_t index) {
    (void)context;
    return hash_fraction(hash_at(1, sequence), index);
}

/* Two clouds. */
static point *make(const char *spread, uint32_t sequence) {
    point *points = for_this_test(allocate(ROWS, sizeof *points));
    knn_rows rows = {(float *)points, ROWS, ROWS / 2, DIMS, seeded, NULL, sequence};
    knn_fill(knn_find_spread(spread), &rows);
    return points;
}

static double length_of(const point p) {
    return hypotf(hypotf(p[0], p[1]), p[2]);
}

static void a_sphere_is_covered_evenly(void **state) {
    (void)state;
    point *points = make("sphere", KNN_POINT_SEQUENCE);
    int in_cap = 0;
    for (size_t i = 0; i < ROWS; i++) {
        assert_near(length_of(points[i]), 1, 1e-6);
        in_cap += points[i][2] > 0.9;
    }
    assert_in_range(in_cap, ROWS / 20 - 50, ROWS / 20 + 50);
}

static void offsets_and_outliers_are_far_away(void **state) {
    (void)state;
    point *moved = make("offset", KNN_POINT_SEQUENCE);
    point *points = make("outliers", KNN_POINT_SEQUENCE);
    int far = 0;
    for (size_t i = 0; i < ROWS; i++) {
        assert_true(moved[i][1] >= 1000 && moved[i][1] <= 1001);
        far += length_of(points[i]) > 100;
    }
    assert_in_range(far, 40, 90);
}

static void queries_and_points_share_their_duplicates(void **state) {
    (void)state;
    point *queries = make("duplicates", KNN_QUERY_SEQUENCE);
    point *points = make("duplicates", KNN_POINT_SEQUENCE);
    int repeated = 0;
    for (size_t i = 0; i < 400; i++) {
        int copies = 0;
        for (size_t j = 0; j < ROWS; j++) {
            copies += queries[i][0] == points[j][0] && queries[i][1] == points[j][1];
        }
        assert_true(copies == 0 || copies > 100);
        repeated += copies > 0;
    }
    assert_in_range(repeated, 160, 240);
}

static void a_lidar_sees_the_ground_and_walls_in_either_order(void **state) {
    (void)state;
    for (int scans = 0; scans < 2; scans++) {
        point *points = make(scans ? "lidar_scan" : "lidar", KNN_POINT_SEQUENCE);
        int on_ground = 0;
        int turns_back = 0;
        for (size_t i = 1; i < ROWS; i++) {
            assert_true(points[i][2] > -1.82 && length_of(points[i]) < 82);
            on_ground += points[i][2] < -1.78;
            turns_back += points[i - 1][0] * points[i][1] < points[i - 1][1] * points[i][0];
        }
        assert_in_range(on_ground, ROWS / 2, ROWS * 9 / 10);
        assert_true(scans ? turns_back == 0 : turns_back > ROWS / 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sphere_is_covered_evenly),
        TEST(offsets_and_outliers_are_far_away),
        TEST(queries_and_points_share_their_duplicates),
        TEST(a_lidar_sees_the_ground_and_walls_in_either_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
