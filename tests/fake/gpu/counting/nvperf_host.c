/* Built as libnvperf_host.so, without which the fake CUPTI counts nothing. */
#include "context.h"

__attribute__((constructor)) static void on_load(void) {
    fake_context.has_nvperf = true;
}
