#include "common.cuh"
#include "transfer/transfer.h"

namespace wmk {

/* Bound by device memory, which is so much faster than the bus that it hardly counts. */
__global__ void add_one(uint8_t *data, uint64_t bytes) {
    constexpr unsigned ONES = 0x01010101;
    uint64_t i = sizeof(uint4) * thread_index();
    if (i + sizeof(uint4) <= bytes) {
        auto &word = *reinterpret_cast<uint4 *>(data + i);
        word = {__vadd4(word.x, ONES), __vadd4(word.y, ONES), __vadd4(word.z, ONES),
                __vadd4(word.w, ONES)};
        return;
    }
    for (; i < bytes; i++) {
        data[i]++;
    }
}

} // namespace wmk

int wmk_transfer_whole(const wmk_transfer_job *job, wmk_stream stream) {
    using namespace wmk;
    if (job->bytes == 0) {
        return 0;
    }
    if (!all_given(job->in, job->out, job->staging) || !aligned_for_float4(job->staging)) {
        return WMK_INVALID;
    }
    WMK_TRY(cudaMemcpyAsync(job->staging, job->in, job->bytes, cudaMemcpyHostToDevice, stream));
    add_one<<<blocks_for(divide_up(job->bytes, sizeof(uint4))), THREADS, 0, stream>>>(job->staging,
                                                                                      job->bytes);
    WMK_TRY(cudaGetLastError());
    return cudaMemcpyAsync(job->out, job->staging, job->bytes, cudaMemcpyDeviceToHost, stream);
}
