#include "launcher.h"

#include <cuda_runtime_api.h>

int wmk_wait(wmk_stream stream) {
    return (int)cudaStreamSynchronize(stream);
}
