/* Calls what only the Python package does, which cannot load the fake runtime itself. */
#include "python/binding.h"
#include "scale.h"

enum { BLOCK_BYTES = 40, OFFSET = 12, TENSOR_BYTES = 22 };

/* Each byte of an unaligned tensor must count, and none after it. */
static void change_each_byte(wm_case *c) {
    char *block = wm_scratch(c, BLOCK_BYTES);
    wm_cuda(c, (int)cudaMemset(block, 0, BLOCK_BYTES));
    for (int i = OFFSET; i < BLOCK_BYTES; i++) {
        uint64_t before = wm_script_checksum_memory(c, block + OFFSET, TENSOR_BYTES, true);
        wm_cuda(c, (int)cudaMemsetAsync(block + i, 1, 1, wm_stream(c)));
        bool differs = wm_script_checksum_memory(c, block + OFFSET, TENSOR_BYTES, true) != before;
        if (differs != (i < OFFSET + TENSOR_BYTES)) {
            wm_fail(c, "the checksum is wrong about byte %d", i);
        }
    }
}

WM_SUITE(parameter, SCALE_STEPS, .variants = {{"checksums", launch_scale, change_each_byte}});
