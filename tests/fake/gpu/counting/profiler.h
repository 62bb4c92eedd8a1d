/* What the fake CUPTI's three ways to count share. */
#ifndef FAKE_PROFILER_H
#define FAKE_PROFILER_H

#include <cupti.h>

#include "context.h"

#define FAKE_CHIP "FK100"

/* Starts a function of CUPTI. It returns an error that FAKE_FAIL injects, or refuses a call that is
 * out of order or has wrong parameters. */
#define REQUIRE(is_valid)                                                                          \
    do {                                                                                           \
        CUptiResult refusal = fake_refusal(__func__, is_valid);                                    \
        if (refusal != CUPTI_SUCCESS) {                                                            \
            return refusal;                                                                        \
        }                                                                                          \
    } while (0)

CUptiResult fake_refusal(const char *function, bool is_valid);

/* Chooses the process's way to count, which sees kernels while fake_context.counting is set. Fails
 * if the process has one already, or if the context is not that of the open GPU. */
bool fake_choose_counter(CUcontext context, void (*on_counted)(const fake_kernel *kernel));

/* The launches of each kernel with a listing. */
typedef struct fake_tally {
    struct fake_tallied {
        fake_kernel kernel;
        uint64_t launches;
    } items[64];
    size_t count;
} fake_tally;

void fake_tally_add(fake_tally *self, const fake_kernel *kernel);

#endif
