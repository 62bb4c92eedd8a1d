/* What the tests on the fake GPU share. */
#ifndef FAKE_FAKE_TESTING_H
#define FAKE_FAKE_TESTING_H

#include "scale.h"
#include "testing.h"

/* Starts a command that saves a new run in r. Later options override these. */
#define RUN "fake_gpu run --require-gpu --no-charts --rounds 1 --cache hot --out r "
#define RESUME "fake_gpu run --resume --no-charts --out r "

/* The same after removing r, with some variables set. */
#define RUN_WITH(variables) "rm -rf r *.passes; " variables " " RUN

/* The status of a test program whose tests all count, which takes CUPTI's range profiler. */
#define RUN_COUNTING_TESTS(tests)                                                                  \
    (HAS_RANGE_PROFILER ? cmocka_run_group_tests(tests, NULL, NULL)                                \
                        : (puts("skipped: this needs CUDA 12.6 update 2 or later"), EXIT_SKIPPED))

/* What a launch costs the host while CUPTI records. */
enum { TRACED_LAUNCH_NS = FAKE_LAUNCH_NS + FAKE_TRACING_NS };

/* The case is ok, and every one of its samples is exactly so long. */
#define assert_time(loaded, id, nanoseconds)                                                       \
    check_time(case_in(loaded, id), nanoseconds, __FILE__, __LINE__)

static inline void check_time(const case_result *found, double nanoseconds, const char *file,
                              int line) {
    check_case(found, STATUS_OK, NULL, file, line);
    for (size_t round = 0; round < found->round_count; round++) {
        for (size_t i = 0; i < found->rounds[round].count; i++) {
            check_near(found->rounds[round].times[i], nanoseconds, 0, file, line);
        }
    }
}

#endif
