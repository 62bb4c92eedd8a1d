/* A kernel of known duration. */
#ifndef WARPMARK_KERNELS_SPIN_H
#define WARPMARK_KERNELS_SPIN_H

#include "../launcher.h"

/* One thread waits for `cycles` of its multiprocessor's clock, and stores how many it saw pass. */
WMK_API int wmk_spin(uint64_t cycles, uint64_t *waited, wmk_stream stream);

#endif
