/* The image that the range profiler fills, and from which the host API computes metrics. */
#ifndef FAKE_COUNTER_DATA_H
#define FAKE_COUNTER_DATA_H

#include "fake.h"

typedef enum raw_counter {
    RAW_BLOCKS,
    RAW_CYCLES, /* of all SMs */
    RAW_INSTRUCTIONS,
    RAW_SECTORS,
    RAW_COLD_SECTORS,
    RAW_WAVEFRONTS,
    RAW_COUNTERS
} raw_counter;

/* Each counter is collected in one of the passes. */
typedef struct counter_data {
    double values[RAW_COUNTERS];
    bool is_decoded;
} counter_data;

#endif
