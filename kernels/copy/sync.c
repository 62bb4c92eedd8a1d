/* The host waits after each copy, so it pays three round trips to the GPU. */
#include "checked.h"
#include "copy/copy.h"

int wmk_copy_sync(const wmk_copy_job *job, const wmk_stream *streams) {
    for (int i = 0; i < WMK_COPY_ARRAYS; i++) {
        WMK_TRY(wmk_copy_one(job, i, streams[i]));
        WMK_TRY(cudaStreamSynchronize(streams[i]));
    }
    return 0;
}
