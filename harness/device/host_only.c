/* What a build without the CUDA toolkit has in place of this folder: no GPU, and no NVTX. */
#include "device/counting.h"
#include "device/ranges.h"
#include "support/text.h"

void device_initialize(void) {
}

device_state device_open(int index, problem *reason) {
    (void)index;
    problem_set(reason, EXIT_LACKING, "no GPU: this program was built without CUDA");
    return DEVICE_ABSENT;
}

bool counting_load(problem *error) {
    return LACKING(error, "this program was built without CUDA");
}

text_list device_models(void) {
    return (text_list){0};
}

char *device_error_text(int error) {
    return text_format("CUDA error %d", error);
}

static size_t open_ranges;

void range_push(const char *name, uint32_t rgb, int64_t payload) {
    (void)name;
    (void)rgb;
    (void)payload;
    open_ranges++;
}

void range_pop_to(size_t depth) {
    open_ranges = depth < open_ranges ? depth : open_ranges;
}

size_t range_depth(void) {
    return open_ranges;
}

void range_name_thread(const char *name) {
    (void)name;
}
