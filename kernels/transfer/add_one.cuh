/* The work that the bytes travel for. */
#pragma once

#include "common.cuh"

namespace wmk {

/* Both are aligned to 16 bytes, and they may be the same. */
int launch_add_one(const uint8_t *in, uint8_t *out, uint64_t bytes, cudaStream_t stream);

} // namespace wmk
