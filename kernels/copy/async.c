/* All three copies are issued before one wait, so their launches and their work overlap. */
#include "checked.h"
#include "copy/copy.h"

int wmk_copy_async(const wmk_copy_job *job, const wmk_stream *streams) {
    for (int i = 0; i < WMK_COPY_ARRAYS; i++) {
        WMK_TRY(wmk_copy_one(job, i, streams[i]));
    }
    return (int)cudaDeviceSynchronize();
}
