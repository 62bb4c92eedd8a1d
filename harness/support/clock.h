/* The host's clocks. */
#ifndef SUPPORT_CLOCK_H
#define SUPPORT_CLOCK_H

#include <stdint.h>
#include <time.h>

#include "support/number.h"

static inline int64_t clock_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline double clock_seconds(void) {
    return (double)clock_nanoseconds() * 1e-9;
}

/* Now, as 2026-01-31T23:59:59Z. */
static inline label clock_date(void) {
    label date;
    time_t now = time(NULL);
    strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    return date;
}

#endif
